// Stored results hold summaries, and are compared with new ones. So the fingerprints here never change.
#include "support/testing.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "data/census.h"
#include "data/fill.h"
#include "data/summary.h"

enum { COUNT = 600001 }; // long enough to be shared among cores, and no multiple of anything

typedef enum { IN_ORDER, UNORDERED } Order;

// Both signs over many binades. Every 4096 numbers of the first half hold each kind of special value.
static Bytes awkward_values(Arena *arena, ScalarType type) {
    const double special[] = {(double)NAN, -(double)NAN, (double)INFINITY, -(double)INFINITY, 0, -0.0, 1e200,
                              -1e-42,      1e-310};
    size_t size = scalar_size(type);
    uint8_t *data = arena_alloc(arena, COUNT, size);
    for (size_t i = 0; i < COUNT; i++) {
        size_t kind = i < COUNT / 2 ? i % 4096 : SIZE_MAX;
        double value = ldexp(2 * random_bits_to_unit(random_at(1, i)) - 1, (int)(random_at(2, i) % 12) - 6);
        scalar_store(scalar_from_double(type, kind < COUNT_OF(special) ? special[kind] : value), data, i);
        if (kind == COUNT_OF(special)) {
            fill_word(POISON_WORD, 0, data + i * size, size);
        }
    }
    return (Bytes){data, COUNT * size};
}

static uint64_t add_sums(uint64_t digest, const WeightedSums *sums) {
    for (size_t i = 0; i < sums->sums.count; i++) {
        digest = random_at(digest, scalar_from_double(SCALAR_F64, sums->sums.items[i]).bits);
    }
    return random_at(digest, scalar_from_double(SCALAR_F64, sums->slack).bits);
}

static uint64_t fingerprint(Arena *arena, ScalarType type, BufferLayout declared, Order order) {
    Resource resource = {.type = type, .count = COUNT, .unordered = order == UNORDERED};
    Bytes values = awkward_values(arena, type);
    BufferLayout layout = buffer_layout_fit(arena, &declared, type, values.size);
    const FloatSummary *floats = summary_of_floats(arena, &layout, &resource, values);
    uint64_t digest = random_at(summary_digest(&layout, resource.unordered, piece_of(values)), floats->exact);
    digest = random_at(random_at(digest, floats->scales), (uint64_t)llround(floats->level * 1e6));
    return add_sums(add_sums(digest, &floats->plain), &floats->compressed);
}

static void plain_arrays_keep_their_summaries(void **state) {
    BufferLayout plain = {0};
    assert_int_equal(fingerprint(*state, SCALAR_F16, plain, IN_ORDER), 0x9141faf28b73ae64);
    assert_int_equal(fingerprint(*state, SCALAR_F32, plain, IN_ORDER), 0xa4b380d42607f2e6);
    assert_int_equal(fingerprint(*state, SCALAR_F64, plain, IN_ORDER), 0x762f73ca71f798fd);
    assert_int_equal(fingerprint(*state, SCALAR_F16, plain, UNORDERED), 0xdba3e8f6a843ddad);
    assert_int_equal(fingerprint(*state, SCALAR_F32, plain, UNORDERED), 0xb47e79acfd7f61fc);
    assert_int_equal(fingerprint(*state, SCALAR_F64, plain, UNORDERED), 0x7c7e3713c85c17d8);
}

// struct { float weight; uint id; float samples[3]; } and a word of padding.
static BufferMember members[] = {
    {"[].weight", SCALAR_F32, 0, {{0, 24}}, 1, 1},
    {"[].id", SCALAR_U32, 4, {{0, 24}}, 1, 1},
    {"[].samples[]", SCALAR_F32, 8, {{0, 24}, {3, 4}}, 2, 1},
};
static const BufferLayout records = {.members = {members, COUNT_OF(members)}};

static void records_keep_their_summaries(void **state) {
    assert_int_equal(fingerprint(*state, SCALAR_F32, records, IN_ORDER), 0x15d76462ac06393c);
    assert_int_equal(fingerprint(*state, SCALAR_F32, records, UNORDERED), 0xa94083d927ec2cdd);
}

static void the_census_tells_poison_from_nan_and_infinity(void **state) {
    enum { ROUNDS = COUNT / 2 / 4096 + 1 };
    for (ScalarType type = SCALAR_F16; type <= SCALAR_F64; type++) {
        Bytes values = awkward_values(*state, type);
        BufferLayout layout = buffer_layout_fit(*state, &(BufferLayout){0}, type, values.size);
        FloatCensus census = float_census(&layout, values);
        assert_int_equal(census.written, COUNT - ROUNDS);
        assert_int_equal(census.nan, 2 * ROUNDS);
        assert_int_equal(census.infinite, (type == SCALAR_F64 ? 2 : 3) * ROUNDS); // 1e200 overflows
    }
}

static void the_census_leaves_out_integers_and_padding(void **state) {
    const float values[] = {NAN, NAN, 1, INFINITY, 2, NAN, 3, INFINITY, NAN, 4, 5, NAN};
    BufferLayout layout = buffer_layout_fit(*state, &records, SCALAR_F32, sizeof values);
    FloatCensus census = float_census(&layout, (Bytes){(const uint8_t *)values, sizeof values});
    assert_int_equal(census.written, 8);
    assert_int_equal(census.nan, 2);
    assert_int_equal(census.infinite, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(plain_arrays_keep_their_summaries),
        TEST(records_keep_their_summaries),
        TEST(the_census_tells_poison_from_nan_and_infinity),
        TEST(the_census_leaves_out_integers_and_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
