#include "data/summary.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "data/compare.h"
#include "data/elements.h"
#include "data/fill.h"
#include "data/slices.h"
#include "data/sort.h"
#include "data/texel_compare.h"
#include "data/texels.h"
#include "model/half.h"

enum { SUM_COUNT = 4, SUMMED_APART = 4096 };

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

static inline uint64_t digest_in_any_order(size_t size, uint64_t seed, const void *numbers, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        digest += random_at(seed, element_load(numbers, i, size));
    }
    return digest;
}

static uint64_t digest_of_member(const BufferMember *member, bool unordered, BufferPiece piece) {
    uint64_t digest = 0;
    size_t size = scalar_size(member->type);
    RunSpace space;
    for (MemberRun run = run_first(member, piece); run.count; run = run_next(run)) {
        const void *numbers = run_gather(run, piece, space);
        if (unordered) {
            digest += WITH_CONSTANT_SIZE(size, digest_in_any_order, member->offset, numbers, run.count);
            continue;
        }
        for (size_t i = 0; i < run.count; i++) {
            digest += random_at(member_offset(member, run.first + i), element_load(numbers, i, size));
        }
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

// Runs are summed apart and then added in order, which keeps the rounding small and the same on every host.
typedef struct {
    double plain[SUM_COUNT], compressed[SUM_COUNT];
    double squares; // of the allowed errors
    uint64_t exact;
} RunSums;

typedef struct {
    const BufferMember *member;
    const uint8_t *numbers; // side by side
    uint64_t stream;        // of its random weights
    OutputDiff tolerance;
    double scale;
    double weight; // of the compressed values, so that a coarse type does not drown a fine one
    RunSums *runs;
} MemberSummer;

// Numbers made ready in loops of their own, which vectorize, for the sums, whose order is fixed.
enum { BATCH = 128 };
typedef struct {
    size_t first, count;
    double values[BATCH];
    union {
        uint64_t whole[BATCH];
        uint16_t parts[BATCH * SUM_COUNT];
    } random;
    double weights[BATCH * SUM_COUNT];
} SumBatch;

static void draw_weights(const BufferMember *member, uint64_t stream, SumBatch *batch) {
    const BufferMember own = *member; // which no store can change
    for (size_t i = 0; i < batch->count; i++) {
        batch->random.whole[i] = random_at(stream, member_offset(&own, batch->first + i));
    }
    for (size_t i = 0; i < COUNT_OF(batch->weights); i++) {
        batch->weights[i] = (double)((float)batch->random.parts[i] * 0x1p-15F - 1);
    }
}

static void load_values(ScalarType type, const void *numbers, SumBatch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        size_t index = batch->first + i;
        batch->values[i] = type == SCALAR_F32   ? (double)((const float *)numbers)[index]
                           : type == SCALAR_F64 ? ((const double *)numbers)[index]
                                                : (double)half_to_float(((const uint16_t *)numbers)[index]);
    }
}

static void sum_batch(const MemberSummer *summer, const SumBatch *batch, RunSums *total) {
    RunSums sums = *total;
    for (size_t i = 0; i < batch->count; i++) {
        double value = batch->values[i];
        if (!(fabs(value) <= LARGEST_SUMMED)) {
            if (!isfinite(value)) {
                Scalar number = scalar_load(summer->member->type, summer->numbers, batch->first + i);
                sums.exact += random_at(batch->random.whole[i],
                                        isinf(value) ? value > 0 : 2U + fill_is_poison(number, 0));
                continue;
            }
            value = copysign(LARGEST_SUMMED, value);
        }
        double small = compress(value, summer->scale) * summer->weight;
        double allowed = summer->tolerance.atol + summer->tolerance.rtol * fabs(value);
        sums.squares += allowed * allowed;
        for (size_t k = 0; k < SUM_COUNT; k++) {
            sums.plain[k] += batch->weights[i * SUM_COUNT + k] * value;
            sums.compressed[k] += batch->weights[i * SUM_COUNT + k] * small;
        }
    }
    *total = sums;
}

static void sum_slice(void *context, Slice slice) {
    const MemberSummer *summer = context;
    SumBatch batch = {.first = slice.first};
    for (size_t end = slice.first + slice.count; batch.first < end; batch.first += BATCH) {
        batch.count = MIN_OF(end - batch.first, (size_t)BATCH);
        draw_weights(summer->member, summer->stream, &batch);
        load_values(summer->member->type, summer->numbers, &batch);
        sum_batch(summer, &batch, &summer->runs[batch.first / SUMMED_APART]);
    }
}

// The summary's slacks are sums of squares until the end.
static void add_run(FloatSummary *summary, const RunSums *run) {
    for (size_t k = 0; k < SUM_COUNT; k++) {
        summary->plain.sums.items[k] += run->plain[k];
        summary->compressed.sums.items[k] += run->compressed[k];
    }
    summary->plain.slack += run->squares;
    summary->exact += run->exact;
}

static void sum_member(FloatSummary *summary, const BufferMember *member, const Resource *resource,
                       Bytes values, uint64_t stream) {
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
    size_t runs = (count + SUMMED_APART - 1) / SUMMED_APART;
    MemberSummer summer = {
        .member = member,
        .numbers = numbers,
        .stream = stream,
        .tolerance = tolerance,
        .scale = ldexp(1, exponent),
        .weight = 1 / fmax(usual_rtol(member->type), FINEST_RTOL),
        .runs = ARENA_NEW(&scratch, RunSums, runs),
    };
    for_each_slice(count, sum_slice, &summer);
    for (size_t i = 0; i < runs; i++) {
        add_run(summary, &summer.runs[i]);
    }
    double step = 2 * fmax(tolerance.rtol, tolerance.atol / summer.scale) * summer.weight;
    summary->compressed.slack += (double)count * step * step;
    summary->level += tolerance.magnitude > 0 ? log2(tolerance.magnitude) : 0;
    summary->scales = random_at(summary->scales, (uint64_t)exponent);
    arena_free(&scratch);
}

// Normalized and packed channels are rounded as floats are.
static bool is_rounded_channel(const BufferMember *member) {
    const TexelInfo *encoding = member_encoding(member);
    return encoding && encoding->kind != CHANNEL_UINT;
}

typedef struct {
    const BufferMember *member;
    uint32_t channel;
    const uint8_t *texels;
    float *values;
} ChannelDecoder;

static void decode_slice(void *context, Slice slice) {
    const ChannelDecoder *decoder = context;
    const BufferMember *member = decoder->member;
    const TexelInfo *encoding = member_encoding(member);
    for (size_t i = slice.first; i < slice.first + slice.count; i++) {
        Scalar number = scalar_load(member->type, decoder->texels + member_offset(member, i), 0);
        decoder->values[i] = (float)channel_decode(encoding, decoder->channel, number.bits);
    }
}

// Each channel gets weights of its own, or swapping two would change no sum.
static void sum_channels(FloatSummary *summary, const BufferMember *member, const Resource *resource,
                         Bytes values) {
    const TexelInfo *encoding = member_encoding(member);
    size_t count = member_count_within(member, values.size);
    Arena scratch = {0};
    ChannelDecoder decoder = {member, 0, values.data, ARENA_NEW(&scratch, float, count)};
    for (; decoder.channel < (texel_is_packed(encoding) ? encoding->channels : 1); decoder.channel++) {
        for_each_slice(count, decode_slice, &decoder);
        BufferMember floats = member_plain(SCALAR_F32, count * sizeof(float));
        Resource rules = {.tolerance = channel_tolerance(encoding, decoder.channel, resource->tolerance),
                          .unordered = resource->unordered};
        sum_member(summary, &floats, &rules, (Bytes){(uint8_t *)decoder.values, count * sizeof(float)},
                   1 + member->offset + decoder.channel);
    }
    arena_free(&scratch);
}

const FloatSummary *summary_of_floats(Arena *arena, const BufferLayout *layout, const Resource *resource,
                                      Bytes values) {
    bool has_floats = false;
    LIST_EACH (const BufferMember, member, &layout->members) {
        has_floats |= scalar_is_float(member->type) || is_rounded_channel(member);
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
            sum_member(summary, member, resource, values, 0);
        } else if (is_rounded_channel(member)) {
            sum_channels(summary, member, resource, values);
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
