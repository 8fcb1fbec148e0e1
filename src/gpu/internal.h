// What the files of this folder share.
#pragma once

#include <stdatomic.h>
#include <volk.h>

#include "gpu/features.h"
#include "gpu/gpu.h"

struct GpuBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t start; // of its contents in `handle`; 0 unless it has guard zones
    uint64_t size;
    void *mapped; // of a buffer that the host can reach
};

typedef struct {
    VkInstance handle;
    uint32_t api_version;
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_messages;
    char first_validation_message[2048];
} Instance;

struct Gpu {
    Arena arena;
    GpuDesc desc;
    Instance instance;
    Physical physical;
    size_t index;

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
    uint64_t allocated_bytes;

    LIST(ShaderCode) modules;
    LIST(GpuPipeline *) pipelines;
};

struct GpuPipeline {
    LIST(Shader) stages; // compute; or ray generation, then its callables
    uint32_t asked_subgroup_size;
    bool asked_full_subgroups, any_subgroup_size;
    bool robust;

    StringList entries; // of the stages
    ShaderRequirements needs;
    uint32_t subgroup_size; // that is required of the driver; 0: none
    bool full_subgroups;
    PipelineFacts facts;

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
bool instance_is_clean(Instance *instance, Error *error); // of validation messages

// buffer.c
void buffer_record_fill(Gpu *gpu, const GpuBuffer *buffer, uint32_t word); // with no barrier
GpuBuffer *buffer_create_local(Gpu *gpu, uint64_t size, VkBufferUsageFlags usage, Error *error);

// descriptors.c
VkDescriptorType descriptor_type(const Binding *binding);
bool descriptors_create_pool(Gpu *gpu, const GpuPass *passes, size_t count, VkDescriptorPool *pool,
                             Error *error);
bool descriptors_write(Gpu *gpu, VkDescriptorPool pool, const GpuPass *pass, VkDescriptorSet *sets,
                       Error *error);

// pipeline_build.c
void pipeline_unbuild(Gpu *gpu, GpuPipeline *pipeline);
VkShaderStageFlags pipeline_stages(const GpuPipeline *pipeline);

// ray_tracing.c
bool ray_tracing_create(Gpu *gpu, const GpuPipeline *pipeline, const VkPipelineShaderStageCreateInfo *stages,
                        VkPipelineCreateFlags flags, VkPipeline *handle, Error *error);
bool ray_tracing_make_shader_table(Gpu *gpu, GpuPipeline *pipeline, Error *error);

// pipeline_statistics.c
bool statistics_read(Gpu *gpu, VkPipeline captured, Params *statistics, Error *error);

// submit.c
void submit_close(Gpu *gpu);
void record_full_barrier(Gpu *gpu);

// record.c: the two halves of recording a work, so that a timestamp can stand between them.
void work_bind_first(Gpu *gpu, const GpuWork *work);
void work_dispatch(Gpu *gpu, const GpuWork *work);
