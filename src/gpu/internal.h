// What the files of this folder share.
#pragma once

#include <stdatomic.h>
#include <volk.h>

#include "base/os.h"
#include "gpu/features.h"
#include "gpu/gpu.h"
#include "gpu/matrix_shapes.h"

struct GpuBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkBufferUsageFlags usage;
    uint64_t start; // of its contents in `handle`; 0 unless it has guard zones
    uint64_t size;
    void *mapped; // of a buffer that the host can reach
};

struct GpuImage {
    VkImage handle;
    VkDeviceMemory memory;
    uint64_t allocated_bytes;
    Image shape;
    VkImageLayout layout; // whenever it is not being written from a buffer
};

typedef struct {
    Sampler sampler;
    VkSampler handle;
} KnownSampler;

typedef struct {
    Arena *arena;
    LIST(VkImageView) of_images;
    LIST(VkBufferView) of_buffers;
} Views;

typedef struct {
    atomic_uint count;
    char first[2048];
    bool is_outdated; // the first says that the layer does not know a feature structure
} ValidationLog;

typedef struct {
    VkInstance handle;
    uint32_t api_version;
    VkDebugUtilsMessengerEXT messenger;
    ValidationLog log;
} Instance;

struct Gpu {
    Arena arena;
    GpuDesc desc;
    Instance instance;
    Physical physical;
    size_t index;
    MatrixShapes matrix_shapes; // read when a module first needs them

    FeatureSet wanted, enabled;
    GpuMode mode;
    VkDevice device;

    VkQueue queue;
    bool stuck; // a submission may still be running, so nothing may be destroyed or waited for

    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps;
    uint32_t brackets; // recorded in `commands`
    uint64_t tick_step;
    GpuBuffer *staging;
    uint64_t allocated_bytes; // spares included
    GpuBuffer *spares[32];    // the oldest first
    size_t spare_count;
    LIST(KnownSampler) samplers;

    LIST(ShaderCode) modules;
    LIST(GpuPipeline *) pipelines;
    OsPool *builders;
    size_t requests; // pipelines that were given to them, and not yet collected
};

struct GpuPipeline {
    LIST(Shader) stages; // compute; or ray generation, then its callables
    uint32_t asked_subgroup_size;
    bool asked_full_subgroups, any_subgroup_size;
    bool robust;

    StringList entries; // of the stages
    ShaderRequirements needs;
    LIST(const Binding *) unbounded; // the arrays among them that took their length from a dispatch
    uint32_t subgroup_size;          // that is required of the driver; 0: none
    bool full_subgroups;
    PipelineFacts facts;

    Gpu *gpu;
    Arena arena; // for what a builder allocates
    OsTask build;
    bool is_requested;
    const Error *failure;

    VkDescriptorSetLayout *set_layouts;
    uint32_t set_count;
    VkPipelineLayout layout;
    VkPipeline handle;
    GpuBuffer *shader_table;
    VkStridedDeviceAddressRegionKHR ray_generation, callables;
};

#define INSTALL_A_DRIVER \
    "Install your GPU's Vulkan driver, or lavapipe to run on the CPU (Debian: mesa-vulkan-drivers)."

// vk_error.c: reports a failed call by its name and its result's.
bool vulkan_succeeded(VkResult result, const char *function, Error *error);
#define VULKAN(error, function, ...) vulkan_succeeded(function(__VA_ARGS__), #function, error)

// For a call that makes an object. What a failed call leaves in the handle is undefined, so it is cleared.
#define VULKAN_CREATE(error, handle, function, ...) \
    (VULKAN(error, function, __VA_ARGS__, NULL, handle) || (*(handle) = VK_NULL_HANDLE, error_false()))

static inline void watch_driver(const GpuDesc *desc, bool entering) {
    if (desc->on_driver_call) {
        desc->on_driver_call(desc->context, entering);
    }
}

static inline uint32_t push_range_bytes(const GpuPipeline *pipeline) {
    return (pipeline->needs.push_bytes + 3) / 4 * 4;
}

// instance.c
bool instance_open(Instance *instance, bool validate, Error *error);
void instance_close(Instance *instance);
bool validation_is_clean(ValidationLog *log, Error *error); // and empties it
void validation_divert(ValidationLog *log);                 // this thread's messages; null: to the instance's

// limits.c
bool within(uint64_t value, uint64_t limit, const char *what, Error *why_not);

// memory.c
uint32_t memory_type(const Gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred);
bool memory_claim(Gpu *gpu, uint64_t bytes, Error *error); // counts them as allocated, even when it fails

// image.c
VkImageCreateInfo image_create_info(const Image *image, GpuUses uses);
VkImageSubresourceRange image_range(const GpuImage *image, uint32_t level, uint32_t levels);
void image_record_clear(Gpu *gpu, const GpuImage *image); // with no barrier

// views.c
bool views_add_image(Gpu *gpu, Views *views, const Binding *binding, const GpuDescriptor *bound,
                     VkImageView *view, Error *error);
bool views_add_buffer(Gpu *gpu, Views *views, const GpuDescriptor *bound, VkBufferView *view, Error *error);
void views_destroy(Gpu *gpu, const Views *views);
bool samplers_get(Gpu *gpu, Sampler wanted, VkSampler *handle, Error *error);
void samplers_destroy(Gpu *gpu);

// buffer.c
void buffer_record_fill(Gpu *gpu, const GpuBuffer *buffer, uint32_t word); // with no barrier
GpuBuffer *buffer_create_local(Gpu *gpu, uint64_t size, VkBufferUsageFlags usage, Error *error);
bool buffer_have_staging(Gpu *gpu, Error *error);
void buffer_free(Gpu *gpu, GpuBuffer *buffer); // accepts null

// buffer_spares.c
GpuBuffer *spares_take(Gpu *gpu, const GpuBuffer *like); // null when there is none
void spares_add(Gpu *gpu, GpuBuffer *buffer);
void spares_trim(Gpu *gpu, uint64_t allocated_bytes); // frees them until no more than that is allocated

// descriptors.c
VkDescriptorType descriptor_type(const Binding *binding);
const char *descriptor_indexing_feature(const Binding *binding); // for an index that is no constant
bool descriptors_create_pool(Gpu *gpu, const GpuPass *passes, size_t count, VkDescriptorPool *pool,
                             Error *error);
bool descriptors_write(Gpu *gpu, VkDescriptorPool pool, Views *views, const GpuPass *pass,
                       VkDescriptorSet *sets, Error *error);

// pipeline_build.c
bool pipeline_compile(Gpu *gpu, GpuPipeline *pipeline, Error *error); // on any thread
void pipeline_unbuild(Gpu *gpu, GpuPipeline *pipeline);
VkShaderStageFlags pipeline_stages(const GpuPipeline *pipeline);

// pipeline_builders.c
void builders_stop(Gpu *gpu); // waits for the builds that have begun, and forgets all requests

// ray_tracing.c
bool ray_tracing_create(Gpu *gpu, const GpuPipeline *pipeline, const VkPipelineShaderStageCreateInfo *stages,
                        VkPipelineCreateFlags flags, VkPipeline *handle, Error *error);
bool ray_tracing_make_shader_table(Gpu *gpu, GpuPipeline *pipeline, Error *error);

// pipeline_statistics.c
bool statistics_read(Gpu *gpu, GpuPipeline *built, Error *error);
bool disassembly_read(Gpu *gpu, GpuPipeline *built, VkPipeline captured, Error *error);

// submit.c
void submit_close(Gpu *gpu);
void record_full_barrier(Gpu *gpu);

// record.c: the two halves of recording some passes of a work, so that a timestamp can stand between them.
size_t work_pass_count(const GpuWork *work);
void work_bind_first(Gpu *gpu, const GpuWork *work, size_t first);
void work_dispatch(Gpu *gpu, const GpuWork *work, size_t first, size_t end);
