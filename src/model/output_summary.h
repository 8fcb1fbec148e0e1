// What a result keeps of an output's contents: enough to tell whether another run's are the same, rounded
// otherwise, or changed. Stored files depend on how data/summary.c computes each of these.
#pragma once

#include "base/arena.h"

// Digests are kept short enough for every JSON reader to hold exactly.
#define DIGEST_MASK (((uint64_t)1 << 48) - 1)

// Sums of all values under fixed random weights between -1 and 1.
typedef struct {
    LIST(double) sums;
    double slack; // the root of the sum of the squared errors that the tolerance allows
} WeightedSums;

// Of the values that the output was found to match, or of a baseline's own. Unordered ones are sorted first.
typedef struct {
    uint64_t exact; // a digest of what no rounding changes: integers, and the places of NaNs and infinities
    WeightedSums plain;
    WeightedSums compressed; // of logarithms, beside which no sentinel hides a change
    uint64_t scales;         // a digest of where the logarithms start; they compare only when it is equal
    double level;            // the sum of log2 of its members' typical magnitudes
} FloatSummary;

typedef struct {
    uint64_t digest;            // of all its bits
    const FloatSummary *floats; // null when it has none
} OutputSummary;
