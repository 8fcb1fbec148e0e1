// The engine's own dispatches: the floor, the cache's eviction, and the gauge of the GPU's clock.
#pragma once

#include "gpu/gpu.h"

typedef struct {
    Dispatch dispatch;
    GpuDescriptor inputs[2]; // bound after its own buffer, if it has any
    GpuBuffer *buffer;
    GpuWork *work;
} Instrument;

// Takes one that has its dispatch, and binds a buffer of zeros. It must be closed even after a failure.
bool instrument_open(Gpu *gpu, bool robust, Instrument *instrument, uint64_t buffer_bytes, Error *error);
void instrument_close(Gpu *gpu, Instrument *instrument);

// Whether its shader can see all of such a buffer.
bool instrument_can_bind(const Gpu *gpu, uint64_t bytes);

// Runs it once, and reads the one word of its buffer.
bool instrument_ask(Gpu *gpu, const Instrument *instrument, uint32_t *answer, Error *error);

enum { MOST_EVICTION_WINDOWS = 16 };

// Reads the windows of its buffer in turn. One window, read again and again, would stay in the cache, and a
// mebibyte more would then make the difference between evicting little and nearly all.
typedef struct {
    Instrument instrument; // with the windows in place of its work
    GpuWork *windows[MOST_EVICTION_WINDOWS];
    size_t window_count, turn;
    uint64_t bytes; // that were asked for
} Eviction;

// Zero is closed. It must stay where it is while it is open.
typedef struct {
    Instrument empty, gauge;
    Eviction eviction;
} Instruments;

bool instruments_open(Gpu *gpu, bool robust, Instruments *instruments, Error *error); // but for eviction
bool instruments_open_eviction(Gpu *gpu, bool robust, Instruments *instruments, uint64_t bytes, Error *error);
void instruments_record_eviction(Gpu *gpu, Instruments *instruments);
void instruments_close(Gpu *gpu, Instruments *instruments);

// The median of `count` brackets in one submission.
bool instrument_time(Gpu *gpu, const Instrument *instrument, size_t count, double *median_ns, Error *error);
