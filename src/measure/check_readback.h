// One pass over a buffer after a run, a chunk at a time.
#pragma once

#include "data/compare.h"
#include "measure/loaded_experiment.h"

typedef struct {
    // What to do.
    const LoadedResource *held;
    uint32_t poison;     // that an output held before the run
    Bytes reference;     // to compare with, repeated
    void *sortable;      // for an unordered buffer: the same, whole, which the scan may reorder
    bool against_fill;   // compare with what it held before the run instead
    Arena *keep_in;      // keep its contents, unless it still holds its fill
    const char *dump_to; // a path

    // A bit for each element of an output that still held its poison; null until there is one. A second scan,
    // after a run on the other poison, clears the bits of those that were written after all.
    uint8_t *unwritten;
    bool is_second;

    // What it found.
    uint64_t
        untouched; // elements that hold what they held before; in a second scan, those that did both times
    OutputDiff diff;
    uint8_t *kept;
} Scan;

typedef LIST(Scan) Scans;

const Scan *scan_of(const Scans *scans, const Resource *resource); // null when there is none

static inline uint64_t scan_written(const Scan *scan) {
    return scan->held->resource->count - scan->untouched;
}

static inline void scan_compare_with(Scan *scan, uint8_t *whole) {
    scan->reference = (Bytes){whole, resource_size(scan->held->resource)};
    scan->sortable = whole;
}

// `unwritten` is allocated in the arena.
bool scan_buffer(LoadedExperiment *loaded, Arena *arena, Scan *scan, Error *error);
