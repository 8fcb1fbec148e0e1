// Recording, the timed bracket, and waiting for a submission.
#include "base/os.h"
#include "gpu/internal.h"
#include "gpu/ticks.h"

// At the first submission, since compiling needs none of this.
static bool submit_open(Gpu *gpu, Error *error) {
    uint32_t family = gpu->physical.families[gpu->mode.queue].index;
    vkGetDeviceQueue(gpu->device, family, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = family};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2 * GPU_MAX_BRACKETS};
    if (!VULKAN_CREATE(error, &gpu->command_pool, vkCreateCommandPool, gpu->device, &pool)) {
        return false;
    }
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = gpu->command_pool,
                                            .commandBufferCount = 1};
    return VULKAN(error, vkAllocateCommandBuffers, gpu->device, &commands, &gpu->commands) &&
           VULKAN_CREATE(error, &gpu->fence, vkCreateFence, gpu->device, &fence) &&
           VULKAN_CREATE(error, &gpu->timestamps, vkCreateQueryPool, gpu->device, &queries);
}

void submit_close(Gpu *gpu) {
    gpu_buffer_destroy(gpu, gpu->staging);
    gpu->staging = NULL;
    vkDestroyQueryPool(gpu->device, gpu->timestamps, NULL);
    vkDestroyFence(gpu->device, gpu->fence, NULL);
    vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
    gpu->timestamps = VK_NULL_HANDLE;
    gpu->fence = VK_NULL_HANDLE;
    gpu->command_pool = VK_NULL_HANDLE;
}

bool gpu_begin(Gpu *gpu, Error *error) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    gpu->brackets = 0;
    return (gpu->timestamps || submit_open(gpu, error)) &&
           VULKAN(error, vkResetCommandPool, gpu->device, gpu->command_pool, 0) &&
           VULKAN(error, vkBeginCommandBuffer, gpu->commands, &info);
}

static void record_barrier_before(Gpu *gpu, VkPipelineStageFlags stages, VkAccessFlags access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = access};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &barrier, 0, NULL,
                         0, NULL);
}

void record_full_barrier(Gpu *gpu) {
    record_barrier_before(gpu, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

void gpu_record_passes(Gpu *gpu, const GpuWork *work, size_t first, size_t end) {
    record_full_barrier(gpu);
    work_bind_first(gpu, work, first);
    work_dispatch(gpu, work, first, end);
}

void gpu_record_work(Gpu *gpu, const GpuWork *work) {
    gpu_record_passes(gpu, work, 0, work_pass_count(work));
}

static void record_bracket(Gpu *gpu, const GpuWork *work, size_t first_pass, size_t end) {
    const VkPipelineStageFlagBits all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (gpu->brackets == 0) {
        vkCmdResetQueryPool(gpu->commands, gpu->timestamps, 0, 2 * GPU_MAX_BRACKETS);
    }
    uint32_t first = 2 * gpu->brackets++;
    record_full_barrier(gpu);
    work_bind_first(gpu, work, first_pass);
    vkCmdWriteTimestamp(gpu->commands, all, gpu->timestamps, first);
    // A timestamp waits for earlier commands but holds no later one back; this barrier does.
    vkCmdPipelineBarrier(gpu->commands, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
    work_dispatch(gpu, work, first_pass, end);
    vkCmdWriteTimestamp(gpu->commands, all, gpu->timestamps, first + 1);
}

void gpu_record_timed_work(Gpu *gpu, const GpuWork *work) {
    record_bracket(gpu, work, 0, work_pass_count(work));
}

void gpu_record_timed_passes(Gpu *gpu, const GpuWork *work) {
    for (size_t i = 0; i < work_pass_count(work); i++) {
        record_bracket(gpu, work, i, i + 1);
    }
}

// Most submissions are over sooner than a sleeping thread wakes. A software device needs the CPU itself.
static VkResult poll_briefly(Gpu *gpu) {
    enum { POLL_NS = 2000000 };
    uint64_t end_ns = gpu_info(gpu)->kind == DEVICE_SOFTWARE ? 0 : os_now_ns() + POLL_NS;
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT && os_now_ns() < end_ns) {
        result = vkWaitForFences(gpu->device, 1, &gpu->fence, VK_TRUE, 0);
    }
    return result;
}

static bool submit_and_wait(Gpu *gpu, Error *error) {
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    if (!VULKAN(error, vkQueueSubmit, gpu->queue, 1, &info, gpu->fence)) {
        return false;
    }
    VkResult result = poll_briefly(gpu);
    // In slices, so that time for which the process was suspended counts as one at most.
    for (uint64_t waited_s = 0; result == VK_TIMEOUT && (double)waited_s < gpu->desc.timeout_s; waited_s++) {
        double slice_s = MIN_OF(gpu->desc.timeout_s - (double)waited_s, 1);
        result = vkWaitForFences(gpu->device, 1, &gpu->fence, VK_TRUE, (uint64_t)(slice_s * 1e9));
    }
    // A time-out cancels nothing. After a loss, nothing runs any more. After another failure, it takes a wait
    // to know.
    gpu->stuck = result == VK_TIMEOUT || (result != VK_SUCCESS && result != VK_ERROR_DEVICE_LOST &&
                                          vkDeviceWaitIdle(gpu->device) != VK_SUCCESS);
    if (result == VK_TIMEOUT) {
        return FAIL(
            error, EXIT_DEVICE_FAILED,
            "the device did not finish within %g s. Look for a loop that never ends, use a smaller grid, or "
            "raise --timeout",
            gpu->desc.timeout_s);
    }
    return vulkan_succeeded(result, "vkWaitForFences", error);
}

static bool read_timestamps(Gpu *gpu, GpuTimes *times, Error *error) {
    uint64_t stamps[2 * GPU_MAX_BRACKETS];
    uint32_t count = 2 * gpu->brackets;
    if (!VULKAN(error, vkGetQueryPoolResults, gpu->device, gpu->timestamps, 0, count, count * sizeof *stamps,
                stamps, sizeof *stamps, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)) {
        return false;
    }
    double period = gpu_info(gpu)->tick_ns;
    for (uint32_t i = 1; i < count; i++) {
        uint64_t ticks =
            ticks_between(stamps[i - 1], stamps[i], gpu->physical.families[gpu->mode.queue].timestamp_bits);
        gpu->tick_step = ticks_common_step(gpu->tick_step, ticks);
        if (i % 2) {
            times->brackets_ns[i / 2] = ticks_to_ns(ticks, period);
        }
        // Summed step by step, so that a stamp that runs backwards shows as a huge time.
        times->device_ns += ticks_to_ns(ticks, period);
    }
    return true;
}

bool gpu_submit(Gpu *gpu, GpuTimes *times, Error *error) {
    record_barrier_before(gpu, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    if (!VULKAN(error, vkEndCommandBuffer, gpu->commands) ||
        !VULKAN(error, vkResetFences, gpu->device, 1, &gpu->fence) ||
        !validation_is_clean(&gpu->instance.log, error)) {
        return false;
    }
    watch_driver(&gpu->desc, true);
    uint64_t start = os_now_ns();
    bool ok = submit_and_wait(gpu, error);
    if (ok && times) {
        times->host_ns = (double)(os_now_ns() - start);
        times->device_ns = 0;
        ok = gpu->brackets == 0 || read_timestamps(gpu, times, error);
    }
    watch_driver(&gpu->desc, gpu->stuck);
    return ok && validation_is_clean(&gpu->instance.log, error);
}

double gpu_resolution_ns(const Gpu *gpu) {
    return ticks_to_ns(MAX_OF(gpu->tick_step, 1), gpu_info(gpu)->tick_ns);
}
