// A Vulkan device that runs and times dispatches. No Vulkan type crosses this header.
//
// The order of use: gpu_open; for each experiment, gpu_pipeline and gpu_admit for its dispatches, gpu_start,
// then buffers, works and submissions; gpu_close. Errors have the status EXIT_DEVICE_FAILED unless noted.
// After a submission fails, only the calls that destroy may be made. Those accept null.
#pragma once

#include "model/device.h"
#include "model/experiment.h"
#include "spirv/requirements.h"

typedef struct Gpu Gpu;
typedef struct GpuBuffer GpuBuffer;
typedef struct GpuImage GpuImage;
typedef struct GpuPipeline GpuPipeline;
typedef struct GpuWork GpuWork;

// ---- Devices

typedef struct {
    const char *device; // an index or part of a name; null: the best one
    bool validate;      // any message of the validation layer then fails with EXIT_CHECK_FAILED
    double timeout_s;   // for one submission
    bool cold_compiles; // turns the drivers' shader caches off, for this whole process
    bool only_compiles; // nothing will run, and nobody reads a compile time
    bool disassembles;  // see PipelineFacts
    uint64_t idle;      // a bit for the index of each device that is known to execute nothing
    // Called around whatever may never return. A submission that times out is never left. May be null.
    void (*on_driver_call)(void *context, bool entering);
    // Told when other threads begin and cease to have pipelines to build. May be null.
    void (*on_building_beside)(void *context, bool building);
    void *context;
} GpuDesc;

typedef struct {
    LIST(DeviceInfo) devices;
    size_t chosen; // by GpuDesc.device
} GpuList;

bool gpu_list(Arena *arena, const GpuDesc *desc, GpuList *list, Error *error);

Gpu *gpu_open(const GpuDesc *desc, Error *error);
bool gpu_close(Gpu *gpu, Error *error);
const DeviceInfo *gpu_info(const Gpu *gpu);
size_t gpu_index(const Gpu *gpu); // in gpu_list

// Whether the device can run the dispatch; if so, gpu_start will enable what it needs. A missing feature has
// the status EXIT_DEVICE_FAILED and a passed limit EXIT_BAD_INPUT.
bool gpu_admit(Gpu *gpu, const GpuPipeline *pipeline, const Dispatch *dispatch, Error *why_not);

// What passes do with a resource, beyond what any buffer allows.
enum {
    GPU_USE_SAMPLED = 1, // an image or a texel buffer, as are the next five
    GPU_USE_STORAGE = 2,
    GPU_USE_ATOMICS = 4,
    GPU_USE_LINEAR = 8,
    GPU_USE_REDUCTION = 16,
    GPU_USE_CLEAR = 32,
    GPU_USE_ADDRESS = 64,
};
typedef unsigned GpuUses;

// Likewise for an image or a texel buffer, for a sampler, and for taking the addresses of buffers.
bool gpu_admit_image(const Gpu *gpu, const Image *image, GpuUses uses, QueueKind queue, Error *why_not);
bool gpu_admit_sampler(Gpu *gpu, Sampler sampler, Error *why_not);
bool gpu_admit_addresses(Gpu *gpu, Error *why_not);

// What a logical device is made for. It gets no other queue: on NVIDIA's GPUs, merely having a graphics queue
// changes the times on a compute queue.
typedef struct {
    bool robust;
    QueueKind queue; // one that the device lacks stands for its first
} GpuMode;

// Whether there is a logical device of that mode, with all that the admitted dispatches need.
bool gpu_is_ready(const Gpu *gpu, GpuMode mode);

// Makes the logical device, in place of any earlier one. No buffer or work may exist.
bool gpu_start(Gpu *gpu, GpuMode mode, Error *error);

// ---- Pipelines, which belong to the Gpu

typedef struct {
    double compile_ns;  // of its first, cold build
    bool is_instrument; // so nobody reads that time
    bool has_run;
    Params statistics; // of several executables, the largest of each
    uint32_t executables;
    bool has_shared_memory;
    const char *disassembly; // null unless it was asked for, and the driver gives it
} PipelineFacts;

// Finds the dispatch's pipeline among the earlier ones, or reads its modules. Compiles nothing yet.
GpuPipeline *gpu_pipeline(Gpu *gpu, const Dispatch *dispatch, bool robust, Error *error);

// Once, before the first request. Without it, requests do nothing.
void gpu_allow_builders(Gpu *gpu, unsigned threads);

// Lets another thread build an admitted pipeline for the present logical device, after those requested
// before.
void gpu_pipeline_request(Gpu *gpu, GpuPipeline *pipeline);

// Builds it, or waits for the thread that does. Only then may it be used, or its facts read.
bool gpu_pipeline_build(Gpu *gpu, GpuPipeline *pipeline, Error *error);

// Of all its stages. An unbounded array has the length that the dispatch gave it.
const ShaderRequirements *gpu_pipeline_requirements(const GpuPipeline *pipeline);
PipelineFacts *gpu_pipeline_facts(GpuPipeline *pipeline);

// ---- Buffers, in the device's own memory

// A buffer has this much memory, since fills and the engine's shaders take whole words.
static inline uint64_t whole_words(uint64_t size) {
    return (size + 3) / 4 * 4;
}

// It may hold what an earlier one did.
GpuBuffer *gpu_buffer_create(Gpu *gpu, uint64_t size, Error *error);
void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer);

// Contents travel in order, in pieces of this size or less, so the host never needs a whole copy.
enum { GPU_CHUNK_BYTES = 16 << 20 };
typedef struct {
    void *data;
    uint64_t offset;
    size_t size;
} GpuChunk;
typedef bool (*GpuChunkVisitor)(void *context, GpuChunk chunk, Error *error);

// Of contents that repeat after `period` bytes, unless that is 0, only the start is asked for.
bool gpu_buffer_write(Gpu *gpu, GpuBuffer *buffer, uint64_t period, GpuChunkVisitor produce, void *context,
                      Error *error);
bool gpu_buffer_read(Gpu *gpu, GpuBuffer *buffer, GpuChunkVisitor consume, void *context, Error *error);
bool gpu_buffer_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word, Error *error);

// A buffer with a zone on either side, which starts as zeros and catches stray writes. All calls above see
// only what lies between. One that is too large to allocate with the zones has none.
enum { GPU_GUARD_BYTES = 256 << 10 };
GpuBuffer *gpu_buffer_create_guarded(Gpu *gpu, uint64_t size, GpuUses uses, Error *error);
bool gpu_buffer_is_guarded(const GpuBuffer *buffer);
uint64_t gpu_buffer_address(const Gpu *gpu, const GpuBuffer *buffer); // takes GPU_USE_ADDRESS

// How many bytes from the buffer the furthest change lies; 0 when there is none.
typedef struct {
    uint64_t before, after;
} GpuBreach;

bool gpu_guards_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word, Error *error);
bool gpu_guards_inspect(Gpu *gpu, GpuBuffer *buffer, uint32_t word, GpuBreach *breach, Error *error);

// ---- Images. Their texels come from and go to buffers, laid out as model/image.h says.

// It must be written before any other use.
GpuImage *gpu_image_create(Gpu *gpu, const Image *shape, GpuUses uses, Error *error);
void gpu_image_destroy(Gpu *gpu, GpuImage *image);

// ---- Work: passes with their resources bound

// Its binding's kind says which parts count.
typedef struct {
    GpuBuffer *buffer;
    uint64_t offset, range; // in bytes; the range may reach into a guard zone
    TexelFormat format;     // of a texel buffer
    GpuImage *image;
    uint32_t level, levels; // as in a Bind
    Sampler sampler;
} GpuDescriptor;

// A dispatch, or without one the clearing of `image` or else of `target`.
typedef struct {
    const Dispatch *dispatch;   // must outlive the work
    GpuPipeline *pipeline;      // built
    const GpuDescriptor *bound; // one for each element of each binding of the pipeline's requirements
    GpuBuffer *target;          // of a dispatch: where an indirect one reads its grid
    GpuImage *image;
    Bytes push;      // in place of the dispatch's, which lacks the addresses
    uint32_t repeat; // 0 counts as 1
} GpuPass;

GpuWork *gpu_work_create(Gpu *gpu, const GpuPass *passes, size_t count, Error *error);
void gpu_work_destroy(Gpu *gpu, GpuWork *work);

// ---- Submissions. Each recorded step waits for the one before it.

enum { GPU_MAX_BRACKETS = 512 }; // in one submission

typedef struct {
    double brackets_ns[GPU_MAX_BRACKETS];
    double device_ns; // from the first timestamp to the last
    double host_ns;   // from submitting until it had finished
} GpuTimes;

bool gpu_begin(Gpu *gpu, Error *error);
void gpu_record_copy(Gpu *gpu, GpuBuffer *to, const GpuBuffer *from); // of one size
void gpu_record_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word);
void gpu_record_image_write(Gpu *gpu, GpuImage *to, const GpuBuffer *from);
void gpu_record_image_read(Gpu *gpu, GpuBuffer *to,
                           const GpuImage *from); // of one that is stored to or cleared
void gpu_record_work(Gpu *gpu, const GpuWork *work);
void gpu_record_passes(Gpu *gpu, const GpuWork *work, size_t first, size_t end); // at least one
void gpu_record_timed_work(Gpu *gpu, const GpuWork *work);   // needs a device with a tick_ns
void gpu_record_timed_passes(Gpu *gpu, const GpuWork *work); // a bracket for each, with all its repeats

// Submits and waits. `times` may be null.
bool gpu_submit(Gpu *gpu, GpuTimes *times, Error *error);

// The step in which timestamps were seen to advance, which can be many ticks.
double gpu_resolution_ns(const Gpu *gpu);
