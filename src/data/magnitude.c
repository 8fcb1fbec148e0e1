#include "data/magnitude.h"

#include <math.h>

#include "base/random.h"
#include "data/compare.h"
#include "data/sort.h"

enum {
    WIDE_GAP = 1000,  // a factor between neighbouring magnitudes that parts two kinds of value
    LEAST_SHARE = 32, // a rarer kind needs a wider gap, and a few samples, to be no chance cancellation
    WIDER_GAP = 100000,
    LEAST_SAMPLES = 3,
    FEW_VALUES = 8,
};

size_t sampled_index(size_t sample, uint64_t count) {
    return count <= SAMPLED_ELEMENTS ? sample : (size_t)(random_at(0, sample) % count);
}

static size_t count_distinct(const double *sorted, size_t count) {
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        distinct += i == 0 || sorted[i] != sorted[i - 1];
    }
    return distinct;
}

// What cancellation leaves of zeros, as in a Fourier transform: tiny in itself and beside the larger values,
// which are no mask, since they vary.
static bool is_residue(const double *sorted, size_t small, size_t count, double rtol) {
    size_t large = count - small;
    return sorted[small - 1] < 10 * rtol && sorted[small - 1] < rtol * sorted[small + large / 2] &&
           count_distinct(sorted + small, large) > MAX_OF(large / 4, (size_t)FEW_VALUES);
}

static size_t count_smallest_kind(const double *sorted, size_t count, double rtol) {
    for (size_t i = 1; i < count; i++) {
        bool is_common = i > count / LEAST_SHARE;
        if ((is_common || i >= LEAST_SAMPLES) &&
            sorted[i] > (is_common ? WIDE_GAP : WIDER_GAP) * sorted[i - 1] &&
            !is_residue(sorted, i, count, rtol)) {
            return i;
        }
    }
    return count;
}

double typical_magnitude(ScalarType type, Bytes values) {
    double magnitudes[SAMPLED_ELEMENTS];
    size_t found = 0;
    size_t count = values.size / scalar_size(type);
    for (size_t i = 0; i < MIN_OF(count, (size_t)SAMPLED_ELEMENTS); i++) {
        double magnitude = fabs(scalar_to_double(scalar_load(type, values.data, sampled_index(i, count))));
        if (isfinite(magnitude) && magnitude > 0) {
            magnitudes[found++] = magnitude;
        }
    }
    if (found == 0) {
        return 0;
    }
    sort_elements(SCALAR_F64, magnitudes, found);
    found = count_smallest_kind(magnitudes, found, usual_rtol(type));
    double quartile = magnitudes[(found - 1) / 4];
    size_t distinct = 1;
    for (size_t i = 1; i < found; i++) {
        if (magnitudes[i] != magnitudes[distinct - 1]) {
            magnitudes[distinct++] = magnitudes[i];
        }
    }
    if (distinct >= FEW_VALUES) {
        return fmin(quartile, magnitudes[(distinct - 1) / 4]);
    }
    // So few values may all be sentinels, and a sample may have missed the rest.
    return count >= SAMPLED_ELEMENTS ? 0 : fmin(magnitudes[0], 1);
}
