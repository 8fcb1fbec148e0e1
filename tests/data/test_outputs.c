// Fills, comparison and sorting.
#include "support/testing.h"

#include <math.h>

#include "data/compare.h"
#include "data/fill.h"
#include "data/sort.h"

static OutputDiff compare_f32(Tolerance tolerance, const float *actual, const float *expected, size_t count) {
    OutputDiff diff =
        output_diff_start(SCALAR_F32, tolerance, (Bytes){(const uint8_t *)expected, count * sizeof(float)});
    output_diff_add(&diff, 0, actual, expected, count);
    return diff;
}

static uint64_t differing(float actual, float expected) {
    return compare_f32((Tolerance){0}, &actual, &expected, 1).differing;
}

static void rounding_passes_and_its_size_is_kept(void **state) {
    (void)state;
    OutputDiff diff =
        compare_f32((Tolerance){0}, (float[]){1, nextafterf(2, 3), 1e-7F}, (float[]){1, 2, 0}, 3);
    assert_int_equal(diff.differing, 0);
    assert_near(diff.max_error, 0x1p-22, 0);
    assert_int_equal(differing(1.0001F, 1), 1);
}

static void tiny_outputs_are_held_to_their_own_scale(void **state) {
    (void)state;
    assert_int_equal(differing(0, 1e-9F), 1);
    assert_int_equal(
        compare_f32((Tolerance){.has_atol = true, .atol = 1e-6}, &(float){0}, &(float){1e-9F}, 1).differing,
        0);
}

static void a_zero_rtol_is_exact(void **state) {
    (void)state;
    assert_int_equal(
        compare_f32((Tolerance){.has_rtol = true}, &(float){nextafterf(1, 2)}, &(float){1}, 1).differing, 1);
}

static void nan_and_infinity_match_only_their_like(void **state) {
    (void)state;
    assert_int_equal(differing(-NAN, NAN), 0);
    assert_int_equal(differing(INFINITY, INFINITY), 0);
    assert_int_equal(differing(-0.0F, 0), 0);
    assert_int_equal(differing(NAN, 1), 1);
    assert_int_equal(differing(1, NAN), 1);
    assert_int_equal(differing(1, INFINITY), 1);
    assert_int_equal(differing(-INFINITY, INFINITY), 1);
}

static void an_unwritten_element_is_no_ordinary_nan(void **state) {
    float poison = 0;
    fill_word(POISON_WORD, 0, &poison, sizeof poison);
    OutputDiff diff = compare_f32((Tolerance){0}, &poison, &(float){NAN}, 1);
    assert_contains(output_diff_describe(*state, &diff, 1), "[0] is unwritten, expected nan");
}

static void large_integers_compare_exactly(void **state) {
    uint64_t expected[] = {7, UINT64_MAX};
    OutputDiff diff = output_diff_start(SCALAR_U64, (Tolerance){.has_rtol = true, .rtol = 1}, (Bytes){0});
    output_diff_add(&diff, 100, (uint64_t[]){7, UINT64_MAX - 1}, expected, 2);
    assert_string_equal(
        output_diff_describe(*state, &diff, 102),
        "1 of 102 elements differ\n[101] is 18446744073709551614, expected 18446744073709551615");
}

static Resource random_buffer(ScalarType type, double low, double high) {
    bool is_float = scalar_is_float(type);
    Fill fill = {FILL_RANDOM,
                 is_float ? scalar_from_double(type, low) : scalar_from_integer(type, (uint64_t)(int64_t)low),
                 is_float ? scalar_from_double(type, high)
                          : scalar_from_integer(type, (uint64_t)(int64_t)high)};
    return (Resource){.type = type, .count = 20000, .fill = fill};
}

static void *filled(Arena *arena, const Resource *buffer, uint64_t seed) {
    void *data = arena_alloc(arena, resource_size(buffer), 1);
    fill_part(buffer, seed, 0, data, resource_size(buffer));
    return data;
}

static void random_fills_span_their_range_and_sort(void **state) {
    for (ScalarType type = SCALAR_U32; type <= SCALAR_F64; type++) {
        double low = scalar_is_float(type) || scalar_is_signed(type) ? -100 : 3;
        Resource buffer = random_buffer(type, low, 100);
        void *data = filled(*state, &buffer, 1);
        uint64_t sum = 0;
        for (size_t i = 0; i < buffer.count; i++) {
            sum += scalar_load(type, data, i).bits;
        }
        sort_elements(type, data, buffer.count);
        for (size_t i = 0; i < buffer.count; i++) {
            sum -= scalar_load(type, data, i).bits;
            assert_true(i == 0 || scalar_to_double(scalar_load(type, data, i - 1)) <=
                                      scalar_to_double(scalar_load(type, data, i)));
        }
        assert_int_equal(sum, 0);
        double least = scalar_to_double(scalar_load(type, data, 0));
        double most = scalar_to_double(scalar_load(type, data, buffer.count - 1));
        assert_true(low <= least && least < low + 0.2);
        assert_true(scalar_is_float(type) ? 99.8 < most && most < 100 : most == 100);
    }
}

static void the_digest_ignores_order_but_not_how_often_a_value_occurs(void **state) {
    (void)state;
    assert_true(same_elements(SCALAR_U16, (uint16_t[]){1, 2, 2, 9}, (uint16_t[]){2, 9, 1, 2}, 4));
    assert_false(same_elements(SCALAR_U16, (uint16_t[]){1, 2, 2, 9}, (uint16_t[]){1, 1, 2, 9}, 4));
    assert_false(same_elements(SCALAR_U16, (uint16_t[]){1, 4}, (uint16_t[]){2, 3}, 2));
}

static void random_fills_differ_by_seed_and_by_slot(void **state) {
    Resource buffer = random_buffer(SCALAR_F32, 0, 1);
    const void *first = filled(*state, &buffer, 1);
    assert_memory_equal(first, filled(*state, &buffer, 1), 64);
    assert_memory_not_equal(first, filled(*state, &buffer, 2), 64);
    buffer.id.slot.binding = 1;
    assert_memory_not_equal(first, filled(*state, &buffer, 1), 64);
}

static void any_part_of_a_fill_matches_the_whole(void **state) {
    uint16_t pattern[] = {5, 6, 7};
    Resource buffer = random_buffer(SCALAR_U16, 9, 60000);
    buffer.count = 200000;
    buffer.fill.bytes = (Bytes){(const uint8_t *)pattern, sizeof pattern};
    for (buffer.fill.kind = FILL_POISON; buffer.fill.kind <= FILL_BYTES; buffer.fill.kind++) {
        const uint16_t *whole = filled(*state, &buffer, 1);
        uint16_t part[11];
        fill_part(&buffer, 1, 2 * 199001, part, sizeof part);
        assert_memory_equal(part, whole + 199001, sizeof part);
        const uint16_t wanted[] = {
            [FILL_POISON] = 0x7ffa, [FILL_INDEX] = 199001 % 65536, [FILL_CONST] = 9, [FILL_BYTES] = 7};
        assert_true(buffer.fill.kind == FILL_RANDOM || part[0] == wanted[buffer.fill.kind]);
    }
}

// Records of 7 bytes, so that the parts of a buffer of u8 cut through every member.
static void fills_by_member_do_not_depend_on_the_parts(void **state) {
    Resource plain = {
        .type = SCALAR_U8, .count = 7 * 3000 + 3, .fill = {FILL_RANDOM, {SCALAR_U8, 0}, {SCALAR_U8, 255}}};
    MemberFill members[] = {
        {member_plain(SCALAR_U8, plain.count), plain.fill},
        {{.type = SCALAR_F16, .repeats = {{0, 7}}, .depth = 1},
         {FILL_RANDOM, scalar_from_double(SCALAR_F16, 1), scalar_from_double(SCALAR_F16, 2)}},
        {{.type = SCALAR_U16, .offset = 2, .repeats = {{0, 7}, {2, 2}}, .depth = 2}, {FILL_INDEX}},
    };
    Resource buffer = plain;
    buffer.fill = (Fill){FILL_MEMBERS, .members = {members, COUNT_OF(members)}};
    const uint8_t *before = filled(*state, &plain, 1);
    const uint8_t *whole = filled(*state, &buffer, 1);
    for (size_t record = 0; record < 3000; record++) {
        const uint8_t *bytes = whole + 7 * record;
        assert_in_range(bytes[1], 0x3c, 0x3f);
        assert_int_equal(bytes[4] | bytes[5] << 8, 2 * record + 1);
        assert_int_equal(bytes[6], before[7 * record + 6]);
    }
    assert_int_equal(whole[plain.count - 1], before[plain.count - 1]); // half a number has no room
    for (size_t step = 1; step < 12; step++) {
        uint8_t *pieces = arena_alloc(*state, plain.count, 1);
        for (size_t at = 0; at < plain.count; at += step) {
            fill_part(&buffer, 1, at, pieces + at, MIN_OF(step, plain.count - at));
        }
        assert_memory_equal(pieces, whole, plain.count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rounding_passes_and_its_size_is_kept),
        TEST(tiny_outputs_are_held_to_their_own_scale),
        TEST(a_zero_rtol_is_exact),
        TEST(nan_and_infinity_match_only_their_like),
        TEST(an_unwritten_element_is_no_ordinary_nan),
        TEST(large_integers_compare_exactly),
        TEST(random_fills_span_their_range_and_sort),
        TEST(fills_by_member_do_not_depend_on_the_parts),
        TEST(the_digest_ignores_order_but_not_how_often_a_value_occurs),
        TEST(random_fills_differ_by_seed_and_by_slot),
        TEST(any_part_of_a_fill_matches_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
