#include "data/magnitude.h"

#include <math.h>

#include "base/random.h"
#include "data/sort.h"

enum {
    WIDE_GAP = 1000,  // a factor between neighbouring magnitudes that parts two kinds of value
    LEAST_SHARE = 32, // one in so many is a kind of its own, and no chance cancellation
    FEW_VALUES = 8,
};

size_t sampled_index(size_t sample, uint64_t count) {
    return count <= SAMPLED_ELEMENTS ? sample : (size_t)(random_at(0, sample) % count);
}

static size_t count_smallest_kind(const double *sorted, size_t count) {
    for (size_t i = 1 + count / LEAST_SHARE; i < count; i++) {
        if (sorted[i] > WIDE_GAP * sorted[i - 1]) {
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
    found = count_smallest_kind(magnitudes, found);
    double quartile = magnitudes[(found - 1) / 4];
    size_t distinct = 1;
    for (size_t i = 1; i < found; i++) {
        if (magnitudes[i] != magnitudes[distinct - 1]) {
            magnitudes[distinct++] = magnitudes[i];
        }
    }
    // So few values may all be sentinels.
    return distinct < FEW_VALUES ? fmin(magnitudes[0], 1) : fmin(quartile, magnitudes[(distinct - 1) / 4]);
}
