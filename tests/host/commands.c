#include "host.h"

VkCommandBuffer commands_new(Host *host, VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        host->command_pool, level, 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(host->device, &info, &commands));
    return commands;
}

void commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage) {
    VkCommandBufferInheritanceInfo nothing = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage, &nothing};
    CHECK(vkBeginCommandBuffer(commands, &info));
}

VkCommandBuffer commands_start(Host *host) {
    VkCommandBuffer commands = commands_new(host, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    commands_begin(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    return commands;
}

void commands_barrier(VkCommandBuffer commands) {
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, stages,
                         stages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange part, VkImageLayout from,
                   VkImageLayout to) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = part};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 1, &barrier);
}

void commands_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y) {
    vkCmdDispatch(commands, x, y, 1);
    commands_barrier(commands);
}

void commands_submit(Host *host, uint32_t count, const VkCommandBuffer *commands) {
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = count,
                         .pCommandBuffers = commands};
    pthread_mutex_lock(&host->queue->lock);
    CHECK(vkQueueSubmit(host->queue->handle, 1, &info, host->fence));
    pthread_mutex_unlock(&host->queue->lock);
    CHECK(vkWaitForFences(host->device, 1, &host->fence, VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(host->device, 1, &host->fence));
}

void commands_finish(Host *host, VkCommandBuffer commands) {
    CHECK(vkEndCommandBuffer(commands));
    commands_submit(host, 1, &commands);
    vkFreeCommandBuffers(host->device, host->command_pool, 1, &commands);
}
