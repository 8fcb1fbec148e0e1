// Comparing an output with what it should be. Arrays are aligned for their type.
#pragma once

#include "model/buffer_layout.h"
#include "model/resource.h"

enum { SHOWN_DIFFERENCES = 3 };

typedef struct {
    uint64_t index;
    Scalar actual, expected;
} Difference;

typedef struct {
    ScalarType type;
    double rtol, atol;
    double magnitude;           // the reference's typical one
    const BufferMember *member; // that names the elements; may be null
    Tolerance given;            // by which a member of an encoded format goes instead: see texel_compare.h

    uint64_t differing;
    double max_error; // the largest finite one, among the elements that pass too
    Difference first[SHOWN_DIFFERENCES];

    // Of those that differ.
    double worst_miss; // |actual - expected| / (magnitude + |expected|); infinite where no tolerance helps
    double least_rtol; // that would pass them all with this atol
    uint64_t actual_in_f16, expected_in_f16; // fractions that an f16 holds exactly
} OutputDiff;

double usual_rtol(ScalarType float_type);

// The default rtol is 4e-3 for f16, 1e-5 for f32 and 1e-12 for f64. The default atol is rtol times a typical
// magnitude of `reference`: a fixed one would pass anything in an output of tiny values, such as a softmax.
OutputDiff output_diff_start(ScalarType type, Tolerance tolerance, Bytes reference);

// Compares `count` elements, of which the first has the index `first`. An infinity equals only itself. A NaN
// equals any NaN, except that poison equals only poison.
void output_diff_add(OutputDiff *diff, uint64_t first, const void *actual, const void *expected,
                     size_t count);

// Whether output_diff_add would pass the pair.
bool output_diff_allows(const OutputDiff *diff, Difference pair);

// A quick test that may fail although all pass. It notes only the largest error, and only when it succeeds.
bool output_diff_all_pass(OutputDiff *diff, const void *actual, const void *expected, size_t count);

// "12 of 4096 elements differ (rtol 1e-05, atol 2e-06)", then a line for each of the first ones.
const char *output_diff_describe(Arena *arena, const OutputDiff *diff, uint64_t count);

// How many of `count` elements have the same bits in both.
uint32_t count_equal_elements(ScalarType type, const void *a, const void *b, uint32_t count);

// How many differ by more than a few roundings can make of one value.
uint32_t count_moved_elements(ScalarType type, const void *a, const void *b, uint32_t count);
