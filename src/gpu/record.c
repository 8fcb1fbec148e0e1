// Passes with their descriptors and push constants, ready to be recorded any number of times.
#include <string.h>

#include "gpu/internal.h"

typedef struct {
    const Dispatch *dispatch; // null: it clears the image or the target
    const GpuPipeline *pipeline;
    VkDescriptorSet *sets;
    const void *push; // the whole range
    const GpuBuffer *target;
    const GpuImage *image;
    uint32_t repeat;
} Step;

struct GpuWork {
    Arena arena;
    VkDescriptorPool pool;
    Views views;
    LIST(Step) steps;
};

static bool add_step(Gpu *gpu, GpuWork *work, const GpuPass *pass, Error *error) {
    Step step = {pass->dispatch, pass->pipeline, .target = pass->target, .image = pass->image,
                 .repeat = MAX_OF(pass->repeat, 1)};
    if (step.dispatch) {
        uint8_t *push = ARENA_NEW(&work->arena, uint8_t, push_range_bytes(step.pipeline));
        Bytes given = pass->push.size ? pass->push : step.dispatch->push;
        if (given.size) {
            memcpy(push, given.data, MIN_OF(given.size, push_range_bytes(step.pipeline)));
        }
        step.push = push;
        step.sets = ARENA_NEW(&work->arena, VkDescriptorSet, step.pipeline->set_count);
    }
    LIST_ADD(&work->arena, &work->steps, step);
    return !step.dispatch || descriptors_write(gpu, work->pool, &work->views, pass, step.sets, error);
}

GpuWork *gpu_work_create(Gpu *gpu, const GpuPass *passes, size_t count, Error *error) {
    Arena arena = {0};
    GpuWork *work = ARENA_NEW(&arena, GpuWork, 1);
    work->arena = arena;
    work->views.arena = &work->arena;
    bool ok = descriptors_create_pool(gpu, passes, count, &work->pool, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_step(gpu, work, &passes[i], error);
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
        views_destroy(gpu, &work->views);
    }
    Arena arena = work->arena;
    arena_free(&arena);
}

static void bind(Gpu *gpu, const Step *step) {
    if (!step->dispatch) {
        return;
    }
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
    if (step->image) {
        image_record_clear(gpu, step->image);
        return;
    }
    if (!step->dispatch) {
        buffer_record_fill(gpu, step->target, 0);
        return;
    }
    const uint32_t *groups = step->dispatch->groups;
    uint32_t x = MAX_OF(groups[0], 1);
    uint32_t y = MAX_OF(groups[1], 1);
    uint32_t z = MAX_OF(groups[2], 1);
    if (!step->pipeline->needs.is_compute) {
        const VkStridedDeviceAddressRegionKHR none = {0};
        vkCmdTraceRaysKHR(gpu->commands, &step->pipeline->ray_generation, &none, &none,
                          &step->pipeline->callables, x, y, z);
    } else if (step->target) {
        vkCmdDispatchIndirect(gpu->commands, step->target->handle,
                              step->target->start + step->dispatch->grid_offset);
    } else {
        vkCmdDispatch(gpu->commands, x, y, z);
    }
}

// It is inside the timed bracket, so it is no wider than an application's would be.
static void record_barrier_between(Gpu *gpu, const GpuWork *work) {
    VkPipelineStageFlags working = 0;
    LIST_EACH (const Step, step, &work->steps) {
        working |= !step->dispatch                    ? VK_PIPELINE_STAGE_TRANSFER_BIT
                   : step->pipeline->needs.is_compute ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                                      : VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
    }
    VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT |
                           (working & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT : 0);
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = writes,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | writes | VK_ACCESS_UNIFORM_READ_BIT |
                         VK_ACCESS_INDIRECT_COMMAND_READ_BIT,
    };
    VkPipelineStageFlags stages = working | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    vkCmdPipelineBarrier(gpu->commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

size_t work_pass_count(const GpuWork *work) {
    return work->steps.count;
}

void work_bind_first(Gpu *gpu, const GpuWork *work, size_t first) {
    bind(gpu, &work->steps.items[first]);
}

void work_dispatch(Gpu *gpu, const GpuWork *work, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const Step *step = &work->steps.items[i];
        if (i > first) {
            if (!step->dispatch || !step->dispatch->overlaps) {
                record_barrier_between(gpu, work);
            }
            bind(gpu, step);
        }
        launch(gpu, step);
        for (uint32_t done = 1; done < step->repeat; done++) {
            record_barrier_between(gpu, work);
            launch(gpu, step);
        }
    }
}
