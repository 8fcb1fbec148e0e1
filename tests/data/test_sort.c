#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "data/slices.h"
#include "data/sort.h"

static int compare_integers(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a;
    int64_t y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static void assert_sorts_as_qsort_does(ScalarType type, size_t count, uint64_t varying_bits) {
    Arena arena = {0};
    void *elements = arena_alloc(&arena, count, scalar_size(type));
    int64_t *expected = ARENA_NEW(&arena, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        Scalar value = scalar_from_integer(type, random_at(3, i) & varying_bits);
        scalar_store(value, elements, i);
        expected[i] = scalar_to_integer(value);
    }
    sort_elements(type, elements, count);
    qsort(expected, count, sizeof *expected, compare_integers);
    size_t misplaced = 0;
    for (size_t i = 0; i < count; i++) {
        misplaced += scalar_to_integer(scalar_load(type, elements, i)) != expected[i];
    }
    arena_free(&arena);
    assert_int_equal(misplaced, 0);
}

static void integers_of_any_count_and_spread_are_sorted(void **state) {
    (void)state;
    const ScalarType types[] = {SCALAR_U8, SCALAR_I16, SCALAR_U32, SCALAR_I32, SCALAR_I64};
    const size_t counts[] = {0, 1, 2, 3, 23, 24, 25, 255, 2047, 2048, 20000};
    const uint64_t spreads[] = {UINT64_MAX, 0, 1, 0xfff, 0x8000000180000101};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            for (size_t s = 0; s < COUNT_OF(spreads); s++) {
                assert_sorts_as_qsort_does(types[t], counts[c], spreads[s]);
            }
        }
    }
}

static void buckets_that_are_shared_among_cores_again_are_sorted(void **state) {
    (void)state;
    assert_sorts_as_qsort_does(SCALAR_I32, 2 * SLICE_LENGTH + 9999, 0x800fffff);
}

static void every_nan_comes_last(void **state) {
    (void)state;
    float values[] = {-NAN, 1, INFINITY, NAN, 0, -0.0F, -INFINITY, -2};
    sort_elements(SCALAR_F32, values, COUNT_OF(values));
    assert_memory_equal(values, ((float[]){-INFINITY, -2, -0.0F, 0, 1, INFINITY, NAN, NAN}), sizeof values);
}

static void a_difference_in_any_slice_tells_arrays_apart(void **state) {
    enum { COUNT = 2 * SLICE_LENGTH + 1 };
    uint8_t *a = ARENA_NEW(*state, uint8_t, COUNT);
    uint8_t *b = ARENA_NEW(*state, uint8_t, COUNT);
    b[COUNT - 1] = 1;
    assert_false(same_elements(SCALAR_U8, a, b, COUNT));
    a[0] = 1;
    assert_true(same_elements(SCALAR_U8, a, b, COUNT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_of_any_count_and_spread_are_sorted),
        TEST(buckets_that_are_shared_among_cores_again_are_sorted),
        TEST(every_nan_comes_last),
        TEST(a_difference_in_any_slice_tells_arrays_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
