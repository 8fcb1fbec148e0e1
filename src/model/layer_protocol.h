// What the tool and its Vulkan layer tell each other. Both come from one build and run on one machine, so the
// files are plain structures in the host's byte order, and are not public.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define LAYER_NAME "VK_LAYER_UNSWITCH_capture"
#define LAYER_PROTOCOL 1
#define LAYER_MAX_PUSH_BYTES 256

// For one pipeline, so that a member that never repeats leaves twins for the others.
#define LAYER_MOST_LEARNED_TWINS 64

// The environment. With neither folder the layer passes everything on.
#define LAYER_CAPTURE_FOLDER "UNSWITCH_LAYER_CAPTURE" // absolute; for the logs and the saved data
#define LAYER_DATA_BUDGET "UNSWITCH_LAYER_BUDGET"     // in bytes
#define LAYER_ONLY "UNSWITCH_LAYER_ONLY"              // a glob over the names of the kernels to save
#define LAYER_APPLY_FOLDER "UNSWITCH_LAYER_APPLY"     // absolute; it holds the two files below

#define LAYER_LOG_ENDING ".log"
#define LAYER_PLAN_FILE "plan"
#define LAYER_COUNTS_FILE "counts"

// A log or a plan is a row of records. Each is this header, `bytes` of content, and zeros up to a multiple
// of 8. Each process appends to a log of its own, which may end anywhere. Ids count from 1 within a log, and
// a record comes before any that uses its id.
typedef struct {
    uint32_t kind; // LayerRecordKind
    uint32_t bytes;
} LayerRecord;

#define LAYER_PADDED(bytes) (((uint64_t)(bytes) + 7) / 8 * 8)

typedef enum {
    RECORD_START = 1,   // LayerStart; the first
    RECORD_DEVICE,      // LayerDevice
    RECORD_MODULE,      // its hash as a uint64_t, then its words; it may come again
    RECORD_KERNEL,      // LayerKernel, then its LayerConstants by id, then its entry point's name with a zero
    RECORD_BUILD,       // LayerBuild, for each pipeline or shader object that was made
    RECORD_NAME,        // a kernel's id as a uint32_t, then its debug name with a zero
    RECORD_SHAPE,       // LayerShape, then the pushed bytes; those that the module never reads are zero
    RECORD_COUNTS,      // LayerCounts, of work that was submitted
    RECORD_TIMES,       // LayerTimes, of work that has run
    RECORD_STRETCH,     // LayerStretch
    RECORD_SNAPSHOT,    // see layer_snapshot.h
    RECORD_COST,        // LayerCost; they add up
    RECORD_WITHDRAWN,   // a shape's id as a uint32_t: its snapshot has made room for another
    RECORD_DATA_LOST,   // no content: a snapshot's data could not be written
    RECORD_STOPPED,     // why nothing more is recorded, with a zero: "the host has no memory left"
    RECORD_PLAN,        // LayerPlan; a plan's first
    RECORD_PLAN_KERNEL, // LayerPlanKernel, its LayerPlanMembers, its values, then the twins' modules
} LayerRecordKind;

typedef struct {
    uint32_t protocol;
    uint32_t process;
} LayerStart;

// As in VkPhysicalDeviceProperties.
typedef struct {
    uint32_t vendor, device, driver_version;
} LayerDeviceIds;

typedef struct {
    uint32_t id;
    LayerDeviceIds ids;
    uint32_t is_software;
    // Among the queues that the program made. On an H100 that decides a kernel's speed, whichever queue it is
    // submitted to, and a replay makes only one.
    uint32_t has_graphics_queue;
    char name[256];
} LayerDevice;

enum {
    KERNEL_ROBUST = 1,            // robustBufferAccess, by the device's feature or the pipeline's own state
    KERNEL_ROBUST_2 = 2,          // robustBufferAccess2, likewise
    KERNEL_FULL_SUBGROUPS = 4,    // required
    KERNEL_ANY_SUBGROUP_SIZE = 8, // allowed by a flag
    KERNEL_SHADER_OBJECT = 16,
    KERNEL_DESCRIPTOR_BUFFERS = 32, // of a pipeline; a shader object does not say
};

// A module's entry point with its constants and its pipeline's state.
typedef struct {
    uint32_t id, device;
    uint64_t module; // its hash; 0 when the layer was not shown the code
    uint64_t hash;   // of the module, entry point, constants, flags and subgroup size: the same in every run
    uint32_t flags;
    uint32_t subgroup_size; // that is required; 0 when none is
    uint32_t constant_count;
    uint32_t unused;
} LayerKernel;

typedef struct {
    uint32_t id; // SpecId, which the module may not have
    uint32_t bytes;
    uint64_t bits;
} LayerConstant;

typedef struct {
    uint32_t kernel;
    uint32_t made_together; // by one call, whose time they share equally
    uint64_t compile_ns;
} LayerBuild;

// The layer remembers a limited number of shapes. Past that, equal ones come again under new ids. A shape
// that is never counted was recorded and not submitted.
typedef struct {
    uint32_t id, kernel;
    uint32_t groups[3]; // zeros when indirect
    uint32_t is_indirect;
    uint64_t binds; // a hash of the sizes of what is bound
} LayerShape;

typedef struct {
    uint32_t shape, dispatches;
} LayerCount;

// One dispatch alone between barriers, timed as the tool times a sample. Not every shape gets one.
typedef struct {
    uint32_t shape;
    uint32_t beside_copies; // a snapshot's, which disturb the cache: use it only for want of another
    double ns;
    uint32_t stands_for; // so many dispatches, since early ones are timed more often than later ones
    uint32_t unused;
} LayerTime;

#define LAYER_SPARSEST_TIMING 16 // one dispatch in so many

#define LAYER_STRETCH_DISPATCHES 16

// Dispatches in a row, timed together with nothing added between them. Alone, each pays for its barriers and
// timestamps and overlaps with no other.
typedef struct {
    double ns;
    uint32_t shapes[LAYER_STRETCH_DISPATCHES];
} LayerStretch;

typedef struct {
    uint64_t host_ns; // of the program's threads, in reading modules, taking snapshots and writing files
    uint64_t copy_ns; // of the GPU, in snapshots' copies
} LayerCost;

typedef struct {
    uint32_t protocol;
    LayerDeviceIds ids;  // the plan is for this device and driver alone
    uint32_t most_twins; // alive at once, in one process
} LayerPlan;

typedef struct {
    uint64_t hash; // LayerKernel's
    uint32_t member_count;
    uint32_t value_count; // each is a uint64_t for each member; their twins are built with the pipeline
    uint32_t word_count;
    uint32_t unrolled_word_count; // of a second module, for the twins of those values; 0: the first serves
} LayerPlanKernel;

// A push member that the twins' module takes as a constant.
typedef struct {
    uint32_t offset, bytes;
    uint32_t constant; // SpecId
    uint32_t unused;
} LayerPlanMember;

// The counts file. The tool writes it full of zeros; every process maps it and adds to it, so a crash loses
// nothing. Dispatches are counted as they are submitted, and only where the plan has kernels for the device.
typedef struct {
    _Atomic uint64_t planned_devices, other_devices;
    _Atomic uint64_t planned_pipelines; // that the program made
    _Atomic uint64_t dispatches, planned_dispatches, replaced_dispatches;
    _Atomic uint64_t twins, learned_twins; // built; of those, for values that the plan did not list
    _Atomic uint64_t failed_twins;
    _Atomic uint64_t capped_dispatches; // recorded with no twin, since no more were allowed
    _Atomic uint64_t compile_ns;
} LayerApplied;
