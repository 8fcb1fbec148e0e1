#include "support/testing.h"

#include <math.h>

#include "tune/search.h"

static const double sizes[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};

static bool fits(void *context, const GridPoint *point) {
    (void)context;
    return point->at[0] + point->at[1] <= 12;
}

static Grid grid_of(Arena *arena, size_t axes) {
    Grid grid = {0};
    for (size_t i = 0; i < axes; i++) {
        LIST_ADD(arena, &grid.axes, (GridAxis){COUNT_OF(sizes), sizes});
    }
    LIST_ADD(arena, &grid.rules, (GridRule){3, fits});
    assert_true(grid_open(arena, &grid, &(size_t){0}));
    return grid;
}

// 1 at its best. Two pairs of axes interact, one has a cliff beside its best value, one fails beyond that,
// and any further axis is idle. Each shape wants another first value.
static double time_of(const GridPoint *point, size_t shape) {
    const uint16_t *at = point->at;
    double time = 1 + 0.15 * fabs(at[0] - 7.0 + 5.0 * (double)shape) + 0.2 * fabs(at[0] + at[1] - 10.0) +
                  0.1 * fabs(at[2] - 6.0) + 0.1 * fabs(at[3] - at[2] + 2.0);
    return at[2] > 7 ? (double)INFINITY : at[2] > 6 ? 5 * time : time;
}

// Each batch is told only after `lag` more have been proposed.
static TuneSearch run(Arena *arena, Grid *grid, uint64_t seed, size_t shapes, size_t trials, size_t lag) {
    TuneSearch search = {arena, grid, {seed}, shapes};
    Random noise = {seed};
    for (size_t told = 0; search.attempts.count < trials && tune_search_propose(&search, TUNE_BATCH);) {
        for (; told + lag * TUNE_BATCH < search.attempts.count; told++) {
            double costs[2];
            for (size_t shape = 0; shape < shapes; shape++) {
                costs[shape] =
                    time_of(&search.attempts.items[told].point, shape) * (1 + 0.02 * random_unit(&noise));
            }
            tune_search_tell(&search, told, costs);
        }
    }
    return search;
}

static double best_of(const TuneSearch *search, size_t shape) {
    double best = (double)INFINITY;
    LIST_EACH (const TuneAttempt, attempt, &search->attempts) {
        assert_true(grid_allows(search->grid, &attempt->point));
        best = fmin(best, time_of(&attempt->point, shape));
    }
    return best;
}

static void a_small_space_is_tried_whole_and_once(void **state) {
    Grid grid = grid_of(*state, 2);
    TuneSearch search = run(*state, &grid, 1, 1, 1000, 0);
    assert_int_equal(search.attempts.count, 79);
    LIST_EACH (const TuneAttempt, attempt, &search.attempts) {
        assert_false(tune_search_add(&search, &attempt->point));
        for (const TuneAttempt *other = search.attempts.items; other < attempt; other++) {
            assert_false(grid_points_equal(&other->point, &attempt->point));
        }
    }
}

// One point in 7,900 is the best, so as many random ones would find it in one run of 40. Five axes are idle.
static void the_best_is_found_among_a_billion(void **state) {
    Grid grid = grid_of(*state, 9);
    int found = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        TuneSearch search = run(*state, &grid, seed, 1, 200, 0);
        found += best_of(&search, 0) == 1;
    }
    assert_true(found >= 2);
}

static void times_may_come_late(void **state) {
    Grid grid = grid_of(*state, 4);
    TuneSearch search = run(*state, &grid, 1, 1, 144, 3);
    assert_near(best_of(&search, 0), 1, 0);
}

static void each_shape_gets_its_own_best(void **state) {
    Grid grid = grid_of(*state, 4);
    TuneSearch search = run(*state, &grid, 1, 2, 200, 0);
    assert_near(best_of(&search, 0), 1, 0);
    assert_near(best_of(&search, 1), 1, 0);
}

static void the_seed_decides_the_search(void **state) {
    Grid grid = grid_of(*state, 4);
    GridPoint last[3];
    for (size_t i = 0; i < 3; i++) {
        last[i] = run(*state, &grid, 1 + i / 2, 1, 32, 0).attempts.items[31].point;
    }
    assert_true(grid_points_equal(&last[0], &last[1]));
    assert_false(grid_points_equal(&last[0], &last[2]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_small_space_is_tried_whole_and_once),
        TEST(the_best_is_found_among_a_billion),
        TEST(times_may_come_late),
        TEST(each_shape_gets_its_own_best),
        TEST(the_seed_decides_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
