#include "data/summary.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "data/compare.h"
#include "data/elements.h"
#include "data/fill.h"
#include "data/sort.h"

enum { SUM_COUNT = 4, WEIGHT_BITS = 16 };

#define LARGEST_SUMMED 1e100 // so that squares stay finite
#define FINEST_RTOL 1e-11    // what sums with the 15 digits of a result file can resolve

// Four independent chains, which keeps up with the cache.
static uint64_t digest_of_bytes(BufferPiece piece) {
    enum { LANES = 4, STEP = LANES * sizeof(uint64_t) };
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    size_t done = 0;
    for (; done + STEP <= piece.size; done += STEP) {
        for (size_t i = 0; i < LANES; i++) {
            uint64_t word = 0;
            memcpy(&word, piece.data + done + i * sizeof word, sizeof word);
            uint64_t mixed = (lanes[i] + word) * 0x9e3779b97f4a7c15U;
            lanes[i] = mixed ^ mixed >> 29;
        }
    }
    uint64_t digest = piece.offset;
    for (size_t i = 0; i < LANES; i++) {
        digest = random_at(digest, lanes[i]);
    }
    for (; done < piece.size; done++) {
        digest = random_at(digest, piece.data[done]);
    }
    return digest;
}

static uint64_t digest_of_member(const BufferMember *member, bool unordered, BufferPiece piece) {
    uint64_t digest = 0;
    size_t size = scalar_size(member->type);
    uint64_t end = member_count_within(member, piece.offset + piece.size);
    for (uint64_t i = member_count_within(member, piece.offset); i < end; i++) {
        uint64_t offset = member_offset(member, i);
        uint64_t bits = element_load(piece.data + (offset - piece.offset), 0, size);
        digest += random_at(unordered ? member->offset : offset, bits);
    }
    return digest;
}

uint64_t summary_digest(const BufferLayout *layout, bool unordered, BufferPiece piece) {
    if (layout->is_dense && !unordered) {
        return digest_of_bytes(piece);
    }
    uint64_t digest = 0;
    LIST_EACH (const BufferMember, member, &layout->members) {
        digest += digest_of_member(member, unordered, piece);
    }
    return digest;
}

// A float's bits are a logarithm that is straight between powers of two. Its slope is at most 2 / (x +
// scale).
static double compress(double value, double scale) {
    double ends[2] = {scale, fabs(value) + scale};
    int64_t bits[2];
    memcpy(bits, ends, sizeof bits);
    return copysign((double)(bits[1] - bits[0]) * 0x1p-52, value);
}

// The power of four at or above it. The steps avoid round numbers, where rounding would pick the side.
static int scale_exponent(double magnitude) {
    return magnitude > 0 ? 2 * (int)ceil(log2(magnitude) / 2 + 0.137) : 0;
}

typedef struct {
    FloatSummary *summary; // its slacks are sums of squares until the end
    const BufferMember *member;
    OutputDiff tolerance;
    double scale;
    double weight; // of the compressed values, so that a coarse type does not drown a fine one
} MemberSummer;

// Runs are summed apart, which keeps the rounding of the sums small.
static void sum_run(const MemberSummer *summer, MemberRun run, const void *numbers) {
    FloatSummary *summary = summer->summary;
    ScalarType type = summer->member->type;
    size_t size = scalar_size(type);
    double plain[SUM_COUNT] = {0};
    double compressed[SUM_COUNT] = {0};
    double squares = 0;
    for (size_t i = 0; i < run.count; i++) {
        Scalar number = {type, element_load(numbers, i, size)};
        double value = scalar_to_double(number);
        uint64_t weights = random_at(0, member_offset(summer->member, run.first + i));
        if (!isfinite(value)) {
            summary->exact += random_at(weights, isinf(value) ? value > 0 : 2U + fill_is_poison(number, 0));
            continue;
        }
        double bounded = MAX_OF(MIN_OF(value, LARGEST_SUMMED), -LARGEST_SUMMED);
        double small = compress(bounded, summer->scale) * summer->weight;
        double allowed = summer->tolerance.atol + summer->tolerance.rtol * fabs(bounded);
        squares += allowed * allowed;
        for (size_t k = 0; k < SUM_COUNT; k++) {
            double weight = (double)(uint16_t)(weights >> k * WEIGHT_BITS) * 0x1p-15 - 1;
            plain[k] += weight * bounded;
            compressed[k] += weight * small;
        }
    }
    for (size_t k = 0; k < SUM_COUNT; k++) {
        summary->plain.sums.items[k] += plain[k];
        summary->compressed.sums.items[k] += compressed[k];
    }
    summary->plain.slack += squares;
}

static void sum_member(FloatSummary *summary, const BufferMember *member, const Resource *resource,
                       Bytes values) {
    Arena scratch = {0};
    size_t size = scalar_size(member->type);
    size_t count = member_count_within(member, values.size);
    const uint8_t *numbers = values.data + MIN_OF(member->offset, values.size);
    if (resource->unordered || !member_is_contiguous(member)) {
        void *copy = member_copy(&scratch, member, values);
        sort_elements(member->type, copy, resource->unordered ? count : 0);
        numbers = copy;
    }
    OutputDiff tolerance =
        output_diff_start(member->type, resource->tolerance, (Bytes){numbers, count * size});
    if (tolerance.rtol > 0 || tolerance.atol > 0) {
        tolerance.rtol = fmax(tolerance.rtol, FINEST_RTOL);
    }
    int exponent = scale_exponent(fmin(tolerance.magnitude, LARGEST_SUMMED));
    MemberSummer summer = {summary, member, tolerance, ldexp(1, exponent),
                           1 / fmax(usual_rtol(member->type), FINEST_RTOL)};
    for (MemberRun run = run_first(member, piece_of(values)); run.count; run = run_next(run)) {
        sum_run(&summer, run, numbers + run.first * size);
    }
    double step = 2 * fmax(tolerance.rtol, tolerance.atol / summer.scale) * summer.weight;
    summary->compressed.slack += (double)count * step * step;
    summary->level += tolerance.magnitude > 0 ? log2(tolerance.magnitude) : 0;
    summary->scales = random_at(summary->scales, (uint64_t)exponent);
    arena_free(&scratch);
}

const FloatSummary *summary_of_floats(Arena *arena, const BufferLayout *layout, const Resource *resource,
                                      Bytes values) {
    bool has_floats = false;
    LIST_EACH (const BufferMember, member, &layout->members) {
        has_floats |= scalar_is_float(member->type);
    }
    if (!has_floats) {
        return NULL;
    }
    FloatSummary *summary = ARENA_NEW(arena, FloatSummary, 1);
    for (size_t k = 0; k < SUM_COUNT; k++) {
        LIST_ADD(arena, &summary->plain.sums, 0);
        LIST_ADD(arena, &summary->compressed.sums, 0);
    }
    LIST_EACH (const BufferMember, member, &layout->members) {
        if (scalar_is_float(member->type)) {
            sum_member(summary, member, resource, values);
        } else {
            summary->exact += digest_of_member(member, resource->unordered, piece_of(values));
        }
    }
    summary->plain.slack = fmin(sqrt(summary->plain.slack), LARGEST_SUMMED * LARGEST_SUMMED);
    summary->compressed.slack = fmin(sqrt(summary->compressed.slack), LARGEST_SUMMED * LARGEST_SUMMED);
    summary->exact &= DIGEST_MASK;
    summary->scales &= DIGEST_MASK;
    return summary;
}

static void count_floats(FloatCensus *census, const BufferMember *member, Bytes values) {
    size_t size = scalar_size(member->type);
    uint64_t unsigned_part = UINT64_MAX >> (65 - 8 * size);
    uint64_t infinity = scalar_from_double(member->type, (double)INFINITY).bits;
    uint64_t poison = 0;
    fill_word(POISON_WORD, 0, &poison, size);
    FloatCensus counted = *census;
    for (uint64_t i = 0; i < member->count; i++) {
        uint64_t bits = element_load(values.data + member_offset(member, i), 0, size);
        counted.written += bits != poison;
        counted.nan += bits != poison && (bits & unsigned_part) > infinity;
        counted.infinite += (bits & unsigned_part) == infinity;
    }
    *census = counted;
}

FloatCensus float_census(const BufferLayout *layout, Bytes values) {
    FloatCensus census = {0};
    LIST_EACH (const BufferMember, member, &layout->members) {
        if (scalar_is_float(member->type)) {
            count_floats(&census, member, values);
        }
    }
    return census;
}
