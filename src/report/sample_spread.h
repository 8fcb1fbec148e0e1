// How a variant's samples lie around their median.
#pragma once

#include "model/result.h"

typedef struct {
    double low_ns, high_ns;
} Spread;

// A copy in which each variant has `sorted_ns`, which spares the functions below a sort at each call.
Result spread_sorted(Arena *arena, const Result *result);

// The middle 90% of the samples, widened to hold the median.
Spread spread_of(const VariantResult *variant);

// Adds 1 to `bins` in all. They span the spread, and the outer two also take the samples beyond it.
void spread_count(const VariantResult *variant, Spread spread, double *bins, size_t bin_count);

typedef struct {
    const char *histogram; // in block characters: "▂▅█▃▁"
    const char *span;      // "-0.4% to +0.6%"
} Sketch;

// Of the spread. Both are null without samples.
Sketch spread_sketch(Arena *arena, const VariantResult *variant);
