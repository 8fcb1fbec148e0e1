#include "submissions.h"

#include "plan.h"
#include "profile.h"

static void count_submitted(Device *device, VkQueue queue, VkCommandBuffer handle) {
    CommandBuffer *commands = command_buffer_of(device, handle);
    if (!commands) {
        return;
    }
    if (device->role == ROLE_CAPTURE) {
        profile_submitted(commands, queue);
    } else {
        plan_counts()->dispatches += commands->applied.all;
        plan_counts()->planned_dispatches += commands->applied.planned;
        plan_counts()->replaced_dispatches += commands->applied.replaced;
    }
    LIST_EACH (const VkCommandBuffer, secondary, &commands->secondaries) {
        count_submitted(device, queue, *secondary);
    }
}

static VkResult collect(Device *device, VkResult result) {
    if (device->role == ROLE_CAPTURE && result == VK_SUCCESS) {
        profile_collect(device);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                                             VkFence fence) {
    Device *device = device_of(queue);
    for (uint32_t batch = 0; batch < count; batch++) {
        for (uint32_t i = 0; i < batches[batch].commandBufferCount; i++) {
            count_submitted(device, queue, batches[batch].pCommandBuffers[i]);
        }
    }
    return collect(device, device->next.QueueSubmit(queue, count, batches, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL submit_2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                                               VkFence fence) {
    Device *device = device_of(queue);
    for (uint32_t batch = 0; batch < count; batch++) {
        for (uint32_t i = 0; i < batches[batch].commandBufferInfoCount; i++) {
            count_submitted(device, queue, batches[batch].pCommandBufferInfos[i].commandBuffer);
        }
    }
    return collect(device, device->next.QueueSubmit2(queue, count, batches, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice handle, uint32_t count, const VkFence *fences,
                                                      VkBool32 all, uint64_t timeout) {
    Device *device = device_of(handle);
    return collect(device, device->next.WaitForFences(handle, count, fences, all, timeout));
}

static VKAPI_ATTR VkResult VKAPI_CALL poll_fence(VkDevice handle, VkFence fence) {
    Device *device = device_of(handle);
    return collect(device, device->next.GetFenceStatus(handle, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_semaphores(VkDevice handle, const VkSemaphoreWaitInfo *info,
                                                          uint64_t timeout) {
    Device *device = device_of(handle);
    return collect(device, device->next.WaitSemaphores(handle, info, timeout));
}

static VkResult collect_idle(Device *device, VkQueue queue, VkResult result) {
    if (result == VK_SUCCESS) {
        profile_note_idle(device, queue);
    }
    return collect(device, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_queue(VkQueue queue) {
    Device *device = device_of(queue);
    return collect_idle(device, queue, device->next.QueueWaitIdle(queue));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_device(VkDevice handle) {
    Device *device = device_of(handle);
    return collect_idle(device, VK_NULL_HANDLE, device->next.DeviceWaitIdle(handle));
}

const Hook submit_hooks[] = {HOOK(QueueSubmit, submit), HOOK(QueueSubmit2, submit_2), {0}};

const Hook wait_hooks[] = {HOOK(WaitForFences, wait_for_fences),      HOOK(GetFenceStatus, poll_fence),
                           HOOK(WaitSemaphores, wait_for_semaphores), HOOK(QueueWaitIdle, wait_for_queue),
                           HOOK(DeviceWaitIdle, wait_for_device),     {0}};
