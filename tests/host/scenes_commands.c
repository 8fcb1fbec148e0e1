// How dispatches are recorded and submitted. They work in place, so the output shows how often each ran.
#include "host.h"

#include <unistd.h>

static VkCommandBuffer recorded(Host *host, const Stir *stir, VkCommandBufferLevel level,
                                VkCommandBufferUsageFlags usage) {
    VkCommandBuffer commands = commands_new(host, level);
    commands_begin(commands, usage);
    stir_bind(host, commands, stir);
    stir_record(commands, stir);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static void push_all(VkCommandBuffer commands, const Stir *stir) {
    vkCmdPushConstants(commands, stir->kernel.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof stir->push,
                       &stir->push);
}

// An earlier dispatch writes the grid, 5 x 1 x 1, which covers only a part of the buffer.
static void indirect(Host *host) {
    Stir writer = stir_new(host, (KernelDesc){"grid-writer"});
    writer.target =
        buffer_new(host, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    writer.push = (StirPush){.count = 4, .add = 1};
    range_write(range_part(writer.source, 0, 4), (uint32_t[]){1, 4, 0, 0});
    range_write(writer.target, (uint32_t[4]){0});
    Stir stir = stir_in_place(host, (KernelDesc){0});

    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, &writer);
    stir_dispatch(commands, &writer);
    stir_bind(host, commands, &stir);
    push_all(commands, &stir);
    vkCmdDispatchIndirect(commands, writer.target.buffer->handle, sizeof(uint32_t));
    commands_barrier(commands);
    commands_finish(host, commands);
    stir.push.count = 5 * GROUP_SIZE;
    stir_expect(&stir, 1);
}

static void dispatch_from(Host *host, const char *name, uint32_t first_group) {
    Stir stir = stir_in_place(host, (KernelDesc){name, .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT});
    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, &stir);
    push_all(commands, &stir);
    vkCmdDispatchBase(commands, first_group, 0, 0, WORDS / GROUP_SIZE - first_group, 1, 1);
    commands_barrier(commands);
    commands_finish(host, commands);
    stir.push.count -= first_group * GROUP_SIZE;
    stir.source = stir.target = range_part(stir.source, first_group * GROUP_SIZE, stir.push.count);
    stir_expect(&stir, 1);
}

static void dispatch_base(Host *host) {
    dispatch_from(host, "dispatch-base", 2);
    dispatch_from(host, "zero-base", 0);
}

static void secondary(Host *host) {
    Stir once = stir_in_place(host, (KernelDesc){0}),
         twice = stir_in_place(host, (KernelDesc){"executed-twice"});
    VkCommandBuffer inner[3] = {recorded(host, &once, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 0),
                                recorded(host, &twice, VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                         VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)};
    inner[2] = inner[1];
    VkCommandBuffer commands = commands_start(host);
    vkCmdExecuteCommands(commands, COUNT_OF(inner), inner);
    stir_bind(host, commands, &once);
    stir_record(commands, &once);
    commands_finish(host, commands);
    stir_expect(&once, 2);
    stir_expect(&twice, 2);
}

static void resubmitted(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    VkCommandBuffer commands = recorded(host, &stir, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
    for (uint32_t i = 0; i < 5; i++) {
        commands_submit(host, 1, &commands);
    }
    stir_expect(&stir, 5);
}

// In flight three times at once.
static void simultaneous(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    VkCommandBuffer commands =
        recorded(host, &stir, VK_COMMAND_BUFFER_LEVEL_PRIMARY, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(host->queue->handle, 1, &info, VK_NULL_HANDLE));
    commands_submit(host, 2, (VkCommandBuffer[]){commands, commands});
    stir_expect(&stir, 3);
}

// It ends as a crash would, with no handler run.
static void idle_exit(Host *host) {
    simultaneous(host);
    CHECK(host->numbers[0] ? vkDeviceWaitIdle(host->device) : vkQueueWaitIdle(host->queue->handle));
    _exit(0);
}

// One command buffer is reset in each of the three ways. Each time, a recording is lost and the next one
// runs.
static void reset_commands(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    VkCommandBuffer commands = commands_new(host, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (uint32_t i = 0; i < 6; i++) {
        if (i / 2 == 0) {
            CHECK(vkResetCommandBuffer(commands, 0));
        } else if (i / 2 == 1) {
            CHECK(vkResetCommandPool(host->device, host->command_pool, 0));
        }
        commands_begin(commands, 0);
        stir_bind(host, commands, &stir);
        stir_record(commands, &stir);
        CHECK(vkEndCommandBuffer(commands));
        if (i % 2) {
            commands_submit(host, 1, &commands);
            stir_expect(&stir, 1);
        }
    }
}

static void never_submitted(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    recorded(host, &stir, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
}

// Both submissions wait for a value that the CPU signals only afterwards: a layer that waited would hang.
static void timeline(Host *host) {
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(host->device, &info, NULL, &semaphore));
    host_own(host, VK_OBJECT_TYPE_SEMAPHORE, semaphore);
    Stir stir = stir_in_place(host, (KernelDesc){0});
    const uint64_t last = 3;
    for (uint64_t value = 1; value < last; value++) {
        VkSemaphoreSubmitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, semaphore, value,
                                      VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        VkSemaphoreSubmitInfo signal = wait;
        signal.value++;
        VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                              recorded(host, &stir, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0)};
        VkSubmitInfo2 submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &wait, 1, &commands, 1, &signal};
        CHECK(vkQueueSubmit2(host->queue->handle, 1, &submit, VK_NULL_HANDLE));
    }
    VkSemaphoreSignalInfo start = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, semaphore, 1};
    CHECK(vkSignalSemaphore(host->device, &start));
    VkSemaphoreWaitInfo end = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &semaphore, &last};
    CHECK(vkWaitSemaphores(host->device, &end, UINT64_MAX));
    CHECK(vkQueueWaitIdle(host->queue->handle)); // or Mesa 22 may crash as the objects are destroyed
    stir_expect(&stir, 2);
}

const Scene command_scenes[] = {
    {"indirect", indirect},
    {"dispatch-base", dispatch_base},
    {"secondary", secondary},
    {"resubmitted", resubmitted},
    {"simultaneous", simultaneous},
    {"idle-exit", idle_exit, 0, "[WHOLE_DEVICE]  waits until it is idle, and destroys nothing"},
    {"reset-commands", reset_commands},
    {"never-submitted", never_submitted},
    {"timeline", timeline, NEED_SUBMIT_2},
    {0},
};
