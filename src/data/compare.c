#include "data/compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "data/elements.h"
#include "data/fill.h"
#include "data/magnitude.h"
#include "data/texel_compare.h"
#include "model/half.h"

double usual_rtol(ScalarType type) {
    return type == SCALAR_F16 ? 4e-3 : type == SCALAR_F32 ? 1e-5 : 1e-12;
}

OutputDiff output_diff_start(ScalarType type, Tolerance tolerance, Bytes reference) {
    OutputDiff diff = {.type = type, .given = tolerance};
    if (scalar_is_float(type)) {
        diff.magnitude = typical_magnitude(type, reference);
        diff.rtol = tolerance.has_rtol ? tolerance.rtol : usual_rtol(type);
        // Capped, so that a loose rtol stays relative.
        diff.atol = tolerance.has_atol ? tolerance.atol : fmin(diff.rtol, usual_rtol(type)) * diff.magnitude;
    }
    return diff;
}

static bool fits_f16(double value) {
    return scalar_to_double(scalar_from_double(SCALAR_F16, value)) == value;
}

static void note_miss(OutputDiff *diff, Difference pair) {
    double actual = scalar_to_double(pair.actual);
    double expected = scalar_to_double(pair.expected);
    double miss = fabs(actual - expected) / (diff->magnitude + fabs(expected));
    diff->worst_miss =
        scalar_is_float(diff->type) && !isnan(miss) ? MAX_OF(diff->worst_miss, miss) : (double)INFINITY;
    if (isfinite(diff->worst_miss)) {
        diff->least_rtol = MAX_OF(diff->least_rtol, (fabs(actual - expected) - diff->atol) / fabs(expected));
        diff->actual_in_f16 += fits_f16(actual) && actual != floor(actual);
        diff->expected_in_f16 += fits_f16(expected) && expected != floor(expected);
    }
}

static bool floats_agree(OutputDiff *diff, Difference pair) {
    double actual = scalar_to_double(pair.actual);
    double expected = scalar_to_double(pair.expected);
    if (isnan(actual) && isnan(expected)) {
        return !fill_is_poison(pair.actual, pair.index) && !fill_is_poison(pair.expected, pair.index);
    }
    double error = fabs(actual - expected);
    if (!isfinite(error)) {
        return false;
    }
    diff->max_error = MAX_OF(diff->max_error, error);
    return error <= diff->atol + diff->rtol * fabs(expected);
}

static bool numbers_agree(OutputDiff *diff, Difference pair) {
    if (pair.actual.bits == pair.expected.bits) {
        return true;
    }
    if (scalar_is_float(diff->type)) {
        return floats_agree(diff, pair) && !diff->given.by_bits;
    }
    const TexelInfo *encoding = member_encoding(diff->member);
    if (encoding) {
        return encoded_numbers_agree(encoding, diff->given, pair.actual.bits, pair.expected.bits,
                                     &diff->max_error);
    }
    if (!fill_is_poison(pair.actual, pair.index)) {
        double error = fabs(scalar_to_double(pair.actual) - scalar_to_double(pair.expected));
        diff->max_error = MAX_OF(diff->max_error, error);
    }
    return false;
}

bool output_diff_allows(const OutputDiff *diff, Difference pair) {
    OutputDiff trial = *diff;
    return numbers_agree(&trial, pair);
}

static void compare_each(OutputDiff *diff, uint64_t first, const void *actual, const void *expected,
                         size_t count) {
    ScalarType type = diff->type;
    size_t size = scalar_size(type);
    for (size_t i = 0; i < count; i++) {
        Difference pair = {
            first + i, {type, element_load(actual, i, size)}, {type, element_load(expected, i, size)}};
        if (numbers_agree(diff, pair)) {
            continue;
        }
        if (diff->differing < SHOWN_DIFFERENCES) {
            diff->first[diff->differing] = pair;
        }
        diff->differing++;
        note_miss(diff, pair);
    }
}

// The usual case, in loops that vectorize: all pass, by a margin that covers this loop's own rounding.
// Non-negative floats order as their bits do, and compilers will vectorize only an integer maximum.
static bool f32_all_pass(OutputDiff *diff, const float *actual, const float *expected, size_t count) {
    float rtol = (float)fmin(diff->rtol * 0.999, 0.5);
    float atol = (float)fmin(diff->atol * 0.999, 1e30);
    int32_t largest = 0;
    int32_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        float error = fabsf(actual[i] - expected[i]);
        int32_t bits = 0;
        memcpy(&bits, &error, sizeof bits);
        largest = MAX_OF(largest, bits);
        failures += !(error <= atol + rtol * fabsf(expected[i]));
    }
    double error = scalar_to_double((Scalar){SCALAR_F32, (uint32_t)largest});
    if (failures || !isfinite(error)) {
        return false;
    }
    diff->max_error = MAX_OF(diff->max_error, error);
    return true;
}

static bool f16_all_pass(OutputDiff *diff, const uint16_t *actual, const uint16_t *expected, size_t count) {
    enum { BATCH = 1024 };
    float got[BATCH];
    float wanted[BATCH];
    OutputDiff trial = *diff;
    for (size_t done = 0; done < count; done += BATCH) {
        size_t length = MIN_OF(count - done, (size_t)BATCH);
        for (size_t i = 0; i < length; i++) {
            got[i] = half_to_float(actual[done + i]);
            wanted[i] = half_to_float(expected[done + i]);
        }
        if (!f32_all_pass(&trial, got, wanted, length)) {
            return false;
        }
    }
    diff->max_error = trial.max_error;
    return true;
}

static bool f64_all_pass(OutputDiff *diff, const double *actual, const double *expected, size_t count) {
    double largest = 0;
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        double error = fabs(actual[i] - expected[i]);
        largest = MAX_OF(largest, error);
        failures += !(error <= diff->atol + diff->rtol * fabs(expected[i]) && error < (double)INFINITY);
    }
    diff->max_error = failures ? diff->max_error : MAX_OF(diff->max_error, largest);
    return failures == 0;
}

bool output_diff_all_pass(OutputDiff *diff, const void *actual, const void *expected, size_t count) {
    if (diff->given.by_bits) {
        return false;
    }
    return (diff->type == SCALAR_F16 && f16_all_pass(diff, actual, expected, count)) ||
           (diff->type == SCALAR_F32 && f32_all_pass(diff, actual, expected, count)) ||
           (diff->type == SCALAR_F64 && f64_all_pass(diff, actual, expected, count));
}

void output_diff_add(OutputDiff *diff, uint64_t first, const void *actual, const void *expected,
                     size_t count) {
    enum { BLOCK = 4096 };
    size_t size = scalar_size(diff->type);
    for (size_t done = 0; done < count; done += BLOCK) {
        size_t length = MIN_OF(count - done, (size_t)BLOCK);
        const void *a = (const uint8_t *)actual + done * size;
        const void *e = (const uint8_t *)expected + done * size;
        if (memcmp(a, e, length * size) != 0 && !output_diff_all_pass(diff, a, e, length)) {
            compare_each(diff, first + done, a, e, length);
        }
    }
}

static const char *describe_value(Arena *arena, const TexelInfo *encoding, Scalar value, uint64_t index) {
    // One byte in 256 looks like poison by chance.
    return fill_is_poison(value, index) && scalar_size(value.type) > 1 ? "unwritten"
           : encoding ? encoded_number_format(arena, encoding, value)
                      : scalar_format(arena, value);
}

const char *output_diff_describe(Arena *arena, const OutputDiff *diff, uint64_t count) {
    Text text = {.arena = arena};
    BufferMember plain = member_plain(diff->type, 0);
    text_add(&text, "%" PRIu64 " of %" PRIu64 " %s differ", diff->differing, count,
             diff->member && diff->member->image ? "texels" : "elements");
    const TexelInfo *encoding = member_encoding(diff->member);
    if (scalar_is_float(diff->type)) {
        text_add(&text, " (rtol %.3g, atol %.3g)", diff->rtol, diff->atol);
    } else if (encoding && encoding->kind != CHANNEL_UINT) {
        Tolerance tolerance = channel_tolerance(encoding, 0, diff->given);
        text_add(&text, " (rtol %.3g, atol %.3g)", tolerance.rtol, tolerance.atol);
    }
    for (size_t i = 0; i < MIN_OF(diff->differing, (uint64_t)SHOWN_DIFFERENCES); i++) {
        const Difference *pair = &diff->first[i];
        text_add(&text, "\n%s is %s, expected %s",
                 member_label(arena, diff->member ? diff->member : &plain, pair->index),
                 describe_value(arena, encoding, pair->actual, pair->index),
                 describe_value(arena, encoding, pair->expected, pair->index));
    }
    return text_string(&text);
}

#define COUNT_EQUAL(Type)                                      \
    for (size_t i = 0; i < count; i++) {                       \
        equal += ((const Type *)a)[i] == ((const Type *)b)[i]; \
    }

uint32_t count_equal_elements(ScalarType type, const void *a, const void *b, uint32_t count) {
    uint32_t equal = 0;
    switch (scalar_size(type)) {
    case 1:
        COUNT_EQUAL(uint8_t)
        break;
    case 2:
        COUNT_EQUAL(uint16_t)
        break;
    case 4:
        COUNT_EQUAL(uint32_t)
        break;
    default:
        COUNT_EQUAL(uint64_t)
    }
    return equal;
}

// Floats of one sign order as their bits do, and those of opposite signs are far apart in them.
#define COUNT_MOVED(Type)                                                    \
    for (size_t i = 0; i < count; i++) {                                     \
        Type distance = (Type)(((const Type *)a)[i] - ((const Type *)b)[i]); \
        moved += (Type)(distance + ROUNDING_STEPS) > 2 * ROUNDING_STEPS;     \
    }

uint32_t count_moved_elements(ScalarType type, const void *a, const void *b, uint32_t count) {
    enum { ROUNDING_STEPS = 4 };
    uint32_t moved = 0;
    switch (type) {
    case SCALAR_F16:
        COUNT_MOVED(uint16_t)
        return moved;
    case SCALAR_F32:
        COUNT_MOVED(uint32_t)
        return moved;
    case SCALAR_F64:
        COUNT_MOVED(uint64_t)
        return moved;
    default:
        return count - count_equal_elements(type, a, b, count);
    }
}
