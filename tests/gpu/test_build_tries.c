#include "support/testing.h"

#include "gpu/build_tries.h"

#define MS 1e6

// Takes as many of the four times as it wants.
static BuildTries tries_of(const double times_ms[4]) {
    BuildTries tries = build_tries_start(times_ms[0] * MS);
    while (tries.wants_another) {
        build_tries_add(&tries, times_ms[tries.count] * MS);
    }
    return tries;
}

static void a_long_build_is_made_once(void **state) {
    (void)state;
    assert_int_equal(tries_of((double[]){61, 50, 50, 50}).count, 1);
}

static void a_disturbed_try_is_replaced(void **state) {
    (void)state;
    BuildTries tries = tries_of((double[]){16, 10.2, 10, 9});
    assert_int_equal(tries.count, 3);
    assert_near(tries.best_ns, 10 * MS, 0);
    assert_int_equal(tries_of((double[]){20, 30, 25, 15}).count, 4);
}

static void a_cache_never_gives_the_time_even_by_steps(void **state) {
    (void)state;
    assert_near(tries_of((double[]){50, 1, 1, 1}).best_ns, 50 * MS, 0);
    assert_near(tries_of((double[]){50, 30, 18, 10}).best_ns, 30 * MS, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_long_build_is_made_once),
        TEST(a_disturbed_try_is_replaced),
        TEST(a_cache_never_gives_the_time_even_by_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
