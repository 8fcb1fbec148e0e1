// Medians, intervals and verdicts. Pure functions; docs/method.md gives the reasoning.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/ratio.h"

// The fewest pairs of which a 95% interval can be made without assuming a distribution.
enum { STATS_MIN_PAIRS = 6 };

// Below this, a GPU's times are coarse beside the threshold.
#define STATS_SHORT_NS 20e3

// Of at least one value, in any order; `fraction` is from 0 to 1.
double stats_quantile(const double *values, size_t count, double fraction);
double stats_median(const double *values, size_t count);

// The median over the lowest level that three values in a row kept to; 1 when there are fewer. One stray
// value cannot raise it, but a series that spent most of its time above an earlier or later level does.
double stats_median_over_best(const double *values, size_t count);

// "slower" or "faster" when the interval lies wholly beyond the threshold, "same" when wholly within it.
Verdict stats_verdict(double low, double high, double threshold_percent);

typedef struct {
    const double *variant,
        *baseline; // positive nanoseconds; those with one index were taken in the same round
    size_t count;
    double resolution; // the step of the clock
    double threshold_percent;
} Pairs;

// The median of the pairs' ratios, or for short times of the ratios of groups' means. The interval holds its
// 95% even when the caller stops at the first of the looks of stats_next_look that satisfies
// stats_is_settled. Fewer than STATS_MIN_PAIRS give no ratio.
Ratio stats_paired_ratio(const Pairs *pairs);

// Whether the ratio has a verdict and is tight enough to quote.
bool stats_is_settled(Ratio ratio);

// Whether the ratio is known to lie close to an edge of the threshold, so close that `growth` times as many
// pairs would still leave it unclear.
bool stats_stays_on_edge(Ratio ratio, double threshold_percent, double growth);

// How many pairs to have at the next look, given how many there are now (0 at first).
size_t stats_next_look(size_t count);
