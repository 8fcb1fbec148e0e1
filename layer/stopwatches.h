// Timestamps around one dispatch. The GPU itself copies them to mapped memory and then raises a flag, so they
// can be read at any time without a call or a wait. The caller holds a lock for all but recording.
#pragma once

#include "layer.h"

#define STOPWATCH_COUNT 8192

typedef struct {
    VkQueryPool queries;
    HostBuffer readings;
    uint32_t idle[STOPWATCH_COUNT];
    uint32_t idle_count;
} Stopwatches;

typedef struct {
    double dispatch_ns; // negative when the stamps make no sense
    double copies_ns;
} StopwatchTimes;

// One stopwatch in one command buffer.
typedef struct {
    const Device *device;
    const Stopwatches *all;
    uint32_t index;
    VkCommandBuffer commands;
    uint32_t timestamp_bits;
    bool is_reset;   // so `open` need not do that
    bool has_copies; // a snapshot's, which come between `open` and `start`, and between `stop` and `close`
} Stopwatch;

// False unless more than `spare` are idle, and the device has memory for them.
bool stopwatch_take(const Device *device, Stopwatches *all, uint32_t spare, uint32_t *index);
void stopwatch_give_back(Stopwatches *all, uint32_t index);
void stopwatches_destroy(const Device *device, Stopwatches *all);

void stopwatch_record_reset(const Stopwatch *watch);

// Each ends in a full barrier, but for the dispatch, which follows `start` as it does in the tool's samples.
void stopwatch_record_open(const Stopwatch *watch);
void stopwatch_record_start(const Stopwatch *watch);
void stopwatch_record_stop(const Stopwatch *watch);
void stopwatch_record_close(const Stopwatch *watch);

void stopwatch_arm(const Stopwatch *watch); // before each submission

// False until the GPU has passed `close`; the host then sees all that was written before it.
bool stopwatch_read(const Stopwatch *watch, StopwatchTimes *times);
