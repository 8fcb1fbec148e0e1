// Comparing a buffer with what it should be, each member by its own type and magnitude.
#pragma once

#include "data/compare.h"
#include "data/gather.h"

typedef struct {
    const BufferLayout *layout; // fitted
    OutputDiff *members;
    OutputDiff strictest; // what passes its tolerance passes every member's

    uint64_t differing;
    double max_error;
    // Of an unordered buffer: two members that have the right values, but in other records.
    const BufferMember *parted[2];
} BufferDiff;

// `reference` is repeated as often as it takes, and may be empty.
BufferDiff buffer_diff_start(Arena *arena, const BufferLayout *layout, Tolerance tolerance, Bytes reference);

// `expected` is the same piece of the reference.
void buffer_diff_add(BufferDiff *diff, BufferPiece actual, const uint8_t *expected);

// A quick test that changes no diff, and may fail although all pass. When it succeeds, it raises `max_error`.
bool buffer_diff_passes(const BufferDiff *diff, BufferPiece actual, const uint8_t *expected,
                        double *max_error);

// Of whole buffers, in which the elements of each array may come in any order.
void buffer_diff_add_unordered(BufferDiff *diff, Bytes actual, Bytes expected);

// As output_diff_describe does, of the first member that differs; then the names of the others.
const char *buffer_diff_describe(Arena *arena, const BufferDiff *diff);
