#include "stopwatches.h"

#include "gpu/ticks.h"

enum { STAMP_START, STAMP_STOP, STAMP_OPEN, STAMP_CLOSE, STAMP_COUNT };

typedef struct {
    uint64_t stamps[STAMP_COUNT];
    uint64_t is_finished;
} Reading;

#define ALL_COMMANDS VK_PIPELINE_STAGE_ALL_COMMANDS_BIT

static bool create(const Device *device, Stopwatches *all) {
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = STOPWATCH_COUNT * STAMP_COUNT};
    VkQueryPool queries;
    if (!host_buffer_create(device, STOPWATCH_COUNT * sizeof(Reading), &all->readings) ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &queries) != VK_SUCCESS) {
        host_buffer_destroy(device, &all->readings);
        recording_stop("the device has no memory left for timestamps");
        return false;
    }
    all->queries = queries;
    for (uint32_t i = STOPWATCH_COUNT; i-- > 0;) {
        stopwatch_give_back(all, i);
    }
    return true;
}

bool stopwatch_take(const Device *device, Stopwatches *all, uint32_t spare, uint32_t *index) {
    if ((!all->queries && !create(device, all)) || all->idle_count <= spare) {
        return false;
    }
    *index = all->idle[--all->idle_count];
    return true;
}

void stopwatch_give_back(Stopwatches *all, uint32_t index) {
    all->idle[all->idle_count++] = index;
}

void stopwatches_destroy(const Device *device, Stopwatches *all) {
    device->next.DestroyQueryPool(device->handle, all->queries, NULL);
    host_buffer_destroy(device, &all->readings);
}

static void record_stamp(const Stopwatch *watch, uint32_t stamp) {
    watch->device->next.CmdWriteTimestamp(watch->commands, ALL_COMMANDS, watch->all->queries,
                                          watch->index * STAMP_COUNT + stamp);
}

void stopwatch_record_reset(const Stopwatch *watch) {
    watch->device->next.CmdResetQueryPool(watch->commands, watch->all->queries, watch->index * STAMP_COUNT,
                                          STAMP_COUNT);
}

void stopwatch_record_open(const Stopwatch *watch) {
    if (!watch->is_reset) {
        stopwatch_record_reset(watch);
    }
    if (watch->has_copies) {
        record_stamp(watch, STAMP_OPEN);
        record_full_barrier(watch->device, watch->commands);
    }
}

void stopwatch_record_start(const Stopwatch *watch) {
    record_full_barrier(watch->device, watch->commands);
    // After a reset of queries or a small copy, an H100 takes 2.7 µs longer over the next dispatch. That
    // falls on this one, which has the program's pipeline and no workgroups.
    watch->device->next.CmdDispatch(watch->commands, 0, 0, 0);
    record_full_barrier(watch->device, watch->commands);
    record_stamp(watch, STAMP_START);
    // A timestamp waits for earlier commands but holds no later one back; this barrier does.
    watch->device->next.CmdPipelineBarrier(watch->commands, ALL_COMMANDS, ALL_COMMANDS, 0, 0, NULL, 0, NULL,
                                           0, NULL);
}

void stopwatch_record_stop(const Stopwatch *watch) {
    record_stamp(watch, STAMP_STOP);
    record_full_barrier(watch->device, watch->commands);
}

static void record_barrier_before_host(const Stopwatch *watch) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT |
                                                VK_ACCESS_MEMORY_WRITE_BIT};
    watch->device->next.CmdPipelineBarrier(watch->commands, ALL_COMMANDS,
                                           ALL_COMMANDS | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL,
                                           0, NULL);
}

void stopwatch_record_close(const Stopwatch *watch) {
    const DeviceCalls *next = &watch->device->next;
    VkBuffer readings = watch->all->readings.buffer;
    VkDeviceSize offset = watch->index * sizeof(Reading);
    if (watch->has_copies) {
        record_stamp(watch, STAMP_CLOSE);
    }
    next->CmdCopyQueryPoolResults(watch->commands, watch->all->queries, watch->index * STAMP_COUNT,
                                  watch->has_copies ? STAMP_COUNT : STAMP_OPEN, readings, offset,
                                  sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    record_barrier_before_host(watch);
    next->CmdFillBuffer(watch->commands, readings, offset + offsetof(Reading, is_finished), sizeof(uint64_t),
                        1);
    record_barrier_before_host(watch);
}

static volatile Reading *reading_of(const Stopwatch *watch) {
    return (volatile Reading *)watch->all->readings.mapped + watch->index;
}

void stopwatch_arm(const Stopwatch *watch) {
    reading_of(watch)->is_finished = 0;
}

// A command buffer in simultaneous use may be writing its stamps again, and two runs' stamps would pass for
// one long dispatch. The GPU writes the start first, so a start that stays put across the other reads is
// sound.
bool stopwatch_read(const Stopwatch *watch, StopwatchTimes *times) {
    volatile const Reading *live = reading_of(watch);
    if (!live->is_finished) {
        return false;
    }
    atomic_thread_fence(memory_order_acquire);
    const Reading seen = *live;
    atomic_thread_fence(memory_order_acquire);
    uint64_t ticks = ticks_between(seen.stamps[STAMP_START], seen.stamps[STAMP_STOP], watch->timestamp_bits);
    uint64_t with_copies =
        ticks_between(seen.stamps[STAMP_OPEN], seen.stamps[STAMP_CLOSE], watch->timestamp_bits);
    uint64_t half_turn = ticks_between(1, 0, watch->timestamp_bits) / 2;
    bool is_sound = live->stamps[STAMP_START] == seen.stamps[STAMP_START] && ticks < half_turn;
    bool has_copies = is_sound && watch->has_copies && with_copies > ticks && with_copies < half_turn;
    double period = (double)watch->device->properties.limits.timestampPeriod;
    *times = (StopwatchTimes){is_sound ? ticks_to_ns(ticks, period) : -1,
                              has_copies ? ticks_to_ns(with_copies - ticks, period) : 0};
    return true;
}
