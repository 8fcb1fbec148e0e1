// One pass over a buffer after a run, a chunk at a time.
#pragma once

#include "data/buffer_diff.h"
#include "measure/loaded_experiment.h"

typedef struct Scan {
    // What to do.
    const LoadedResource *held;
    Bytes reference;     // to compare with, repeated; whole for an unordered buffer
    bool against_fill;   // compare with what it held before the run instead
    Arena *keep_in;      // keep its contents, unless it still holds its fill
    const char *dump_to; // a path

    // A bit for each byte offset at which a number of an output still held the first poison; null until there
    // is one. In a rerun, a number with a bit that holds `poison` is unwritten, and is read as the first.
    uint8_t *unwritten;
    bool is_rerun;
    uint32_t poison;

    // What it found, in the numbers of the buffer's layout.
    uint64_t untouched; // hold what they held before; in a rerun of an output, did so both times
    uint64_t moved;     // of a buffer with a fill: changed by more than rounding
    uint64_t digest;    // not of a rerun
    BufferDiff diff;
    uint8_t *kept;
    bool is_unsteady; // the baseline leaves other values in it from run to run
} Scan;

typedef LIST(Scan) Scans;

const Scan *scan_of(const Scans *scans, const Resource *resource); // null when there is none

static inline uint64_t scan_written(const Scan *scan) {
    return scan->held->layout.count - scan->untouched;
}

// Empty when nothing was kept.
static inline Bytes scan_contents(const Scan *scan) {
    return (Bytes){scan->kept, scan->kept ? resource_size(scan->held->resource) : 0};
}

// What to do after a run on this poison, to see whether it left what the first one did.
Scan scan_rerun(const Scan *first, uint32_t poison);

// `unwritten` and `diff` are allocated in the arena.
bool scan_buffer(LoadedExperiment *loaded, Arena *arena, Scan *scan, Error *error);
