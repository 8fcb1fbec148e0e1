// Dispatches with their descriptors and push constants, ready to be recorded any number of times.
#include <string.h>

#include "gpu/internal.h"

typedef struct {
    const Dispatch *dispatch;
    const GpuPipeline *pipeline;
    VkDescriptorSet *sets;
    const void *push; // the whole range
    const GpuBuffer *indirect;
} Step;

struct GpuWork {
    Arena arena;
    VkDescriptorPool pool;
    LIST(Step) steps;
};

static const GpuBuffer *bound_buffer(const GpuWorkDesc *desc, Slot slot, Error *error) {
    for (size_t i = 0; i < desc->binding_count; i++) {
        if (slot_equal(desc->bindings[i].slot, slot)) {
            return desc->bindings[i].buffer;
        }
    }
    error_set(error, EXIT_BAD_INPUT, "no buffer was given for set %u, binding %u", slot.set, slot.binding);
    return NULL;
}

static bool create_pool(Gpu *gpu, GpuWork *work, const GpuWorkDesc *desc, Error *error) {
    uint32_t sets = 1; // no count may be zero
    uint32_t buffers = 1;
    for (size_t i = 0; i < desc->dispatch_count; i++) {
        sets += desc->pipelines[i]->set_count;
        buffers += (uint32_t)desc->pipelines[i]->needs.buffers.count;
    }
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffers},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, buffers}};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = sets,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    return VULKAN_CREATE(error, &work->pool, vkCreateDescriptorPool, gpu->device, &info);
}

static bool write_descriptors(Gpu *gpu, const GpuWorkDesc *desc, const Step *step, Error *error) {
    LIST_EACH (const NeededBuffer, needed, &step->pipeline->needs.buffers) {
        const GpuBuffer *buffer = bound_buffer(desc, needed->slot, error);
        if (!buffer) {
            return false;
        }
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = step->sets[needed->slot.set],
            .dstBinding = needed->slot.binding,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(needed),
            .pBufferInfo = &(VkDescriptorBufferInfo){.buffer = buffer->handle, .range = buffer->size},
        };
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    return true;
}

static bool add_step(Gpu *gpu, GpuWork *work, const GpuWorkDesc *desc, size_t index, Error *error) {
    const Dispatch *dispatch = &desc->dispatches[index];
    const GpuPipeline *pipeline = desc->pipelines[index];
    uint8_t *push = ARENA_NEW(&work->arena, uint8_t, push_range_bytes(pipeline));
    if (dispatch->push.size) {
        memcpy(push, dispatch->push.data, MIN_OF(dispatch->push.size, push_range_bytes(pipeline)));
    }
    Step step = {dispatch, pipeline, ARENA_NEW(&work->arena, VkDescriptorSet, pipeline->set_count), push,
                 dispatch->indirect ? bound_buffer(desc, dispatch->indirect_slot, error) : NULL};
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = work->pool,
                                        .descriptorSetCount = pipeline->set_count,
                                        .pSetLayouts = pipeline->set_layouts};
    LIST_ADD(&work->arena, &work->steps, step);
    return (step.indirect || !dispatch->indirect) &&
           (pipeline->set_count == 0 ||
            VULKAN(error, vkAllocateDescriptorSets, gpu->device, &info, step.sets)) &&
           write_descriptors(gpu, desc, &step, error);
}

GpuWork *gpu_work_create(Gpu *gpu, const GpuWorkDesc *desc, Error *error) {
    Arena arena = {0};
    GpuWork *work = ARENA_NEW(&arena, GpuWork, 1);
    work->arena = arena;
    bool ok = create_pool(gpu, work, desc, error);
    for (size_t i = 0; ok && i < desc->dispatch_count; i++) {
        ok = add_step(gpu, work, desc, i, error);
    }
    if (!ok) {
        gpu_work_destroy(gpu, work);
        return NULL;
    }
    return work;
}

void gpu_work_destroy(Gpu *gpu, GpuWork *work) {
    if (!work) {
        return;
    }
    if (!gpu->stuck) {
        vkDestroyDescriptorPool(gpu->device, work->pool, NULL);
    }
    Arena arena = work->arena;
    arena_free(&arena);
}

static void bind(Gpu *gpu, const Step *step) {
    const GpuPipeline *pipeline = step->pipeline;
    VkPipelineBindPoint point =
        pipeline->needs.is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
    vkCmdBindPipeline(gpu->commands, point, pipeline->handle);
    if (pipeline->set_count) {
        vkCmdBindDescriptorSets(gpu->commands, point, pipeline->layout, 0, pipeline->set_count, step->sets, 0,
                                NULL);
    }
    if (push_range_bytes(pipeline)) {
        vkCmdPushConstants(gpu->commands, pipeline->layout, pipeline_stages(pipeline), 0,
                           push_range_bytes(pipeline), step->push);
    }
}

static void launch(Gpu *gpu, const Step *step) {
    const uint32_t *groups = step->dispatch->groups;
    uint32_t x = MAX_OF(groups[0], 1);
    uint32_t y = MAX_OF(groups[1], 1);
    uint32_t z = MAX_OF(groups[2], 1);
    if (!step->pipeline->needs.is_compute) {
        const VkStridedDeviceAddressRegionKHR none = {0};
        vkCmdTraceRaysKHR(gpu->commands, &step->pipeline->ray_generation, &none, &none,
                          &step->pipeline->callables, x, y, z);
    } else if (step->indirect) {
        vkCmdDispatchIndirect(gpu->commands, step->indirect->handle, step->dispatch->indirect_offset);
    } else {
        vkCmdDispatch(gpu->commands, x, y, z);
    }
}

// It is inside the timed bracket, so it is no wider than an application's would be.
static void record_barrier_between(Gpu *gpu, const GpuWork *work) {
    VkPipelineStageFlags shaders = 0;
    LIST_EACH (const Step, step, &work->steps) {
        shaders |= step->pipeline->needs.is_compute ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                                    : VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
    }
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                         VK_ACCESS_INDIRECT_COMMAND_READ_BIT,
    };
    VkPipelineStageFlags stages = shaders | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    vkCmdPipelineBarrier(gpu->commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void work_bind_first(Gpu *gpu, const GpuWork *work) {
    bind(gpu, &work->steps.items[0]);
}

void work_dispatch(Gpu *gpu, const GpuWork *work) {
    launch(gpu, &work->steps.items[0]);
    for (size_t i = 1; i < work->steps.count; i++) {
        const Step *step = &work->steps.items[i];
        if (!step->dispatch->overlaps) {
            record_barrier_between(gpu, work);
        }
        bind(gpu, step);
        launch(gpu, step);
    }
}
