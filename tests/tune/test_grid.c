#include "support/testing.h"

#include "tune/grid.h"

// Over axes whose values are their indices.
typedef struct {
    size_t first, second;
    unsigned sum;
} SumRule;

static bool adds_up(void *context, const GridPoint *point) {
    const SumRule *rule = context;
    return point->at[rule->first] + point->at[rule->second] == (int)rule->sum;
}

static bool stays_below(void *context, const GridPoint *point) {
    const SumRule *rule = context;
    return point->at[rule->first] + point->at[rule->second] < (int)rule->sum;
}

static Grid grid_of(Arena *arena, size_t axes, size_t values) {
    Grid grid = {0};
    for (size_t i = 0; i < axes; i++) {
        LIST_ADD(arena, &grid.axes, (GridAxis){values});
    }
    return grid;
}

static void add_rule(Arena *arena, Grid *grid, bool (*holds)(void *, const GridPoint *), SumRule rule) {
    LIST_ADD(arena, &grid->rules,
             (GridRule){1U << rule.first | 1U << rule.second, holds, arena_copy(arena, &rule, sizeof rule)});
}

static void a_small_space_is_listed_once_each(void **state) {
    Grid grid = grid_of(*state, 3, 4);
    add_rule(*state, &grid, stays_below, (SumRule){0, 2, 3});
    assert_true(grid_open(*state, &grid, &(size_t){0}));
    assert_true(grid.is_listed && grid.is_exact);
    assert_near(grid.size, 6 * 4, 0);
    bool seen[4][4][4] = {0};
    for (size_t i = 0; i < 24; i++) {
        GridPoint point = grid_at(&grid, i);
        assert_true(grid_allows(&grid, &point));
        assert_false(seen[point.at[0]][point.at[1]][point.at[2]]);
        seen[point.at[0]][point.at[1]][point.at[2]] = true;
    }
}

static void rare_points_are_counted_without_trying_the_others(void **state) {
    Grid grid = grid_of(*state, 6, 100);
    for (size_t axis = 0; axis < 4; axis++) {
        add_rule(*state, &grid, adds_up, (SumRule){axis, axis + 1, 99});
    }
    assert_true(grid_open(*state, &grid, &(size_t){0}));
    assert_near(grid.combinations, 1e12, 0);
    assert_true(grid.is_exact);
    assert_near(grid.size, 1e4, 0);
    assert_true(grid.steps < 100000);
}

static void a_space_too_large_to_count_is_estimated_and_drawn_from(void **state) {
    Grid grid = grid_of(*state, 5, 100);
    for (size_t axis = 1; axis < 5; axis++) {
        add_rule(*state, &grid, stays_below, (SumRule){0, axis, 100});
    }
    assert_true(grid_open(*state, &grid, &(size_t){0}));
    assert_false(grid.is_exact || grid.is_listed);
    assert_near(grid.size, 2050333330, 2e8); // the sum of the fourth powers up to 100
    Random random = {1};
    unsigned highest = 0;
    for (int i = 0; i < 200; i++) {
        GridPoint point = grid_draw(&grid, &random);
        assert_true(grid_allows(&grid, &point));
        highest = MAX_OF(highest, point.at[0]);
    }
    assert_true(highest > 90);
}

static void the_first_rule_to_empty_the_space_is_blamed(void **state) {
    Grid grid = grid_of(*state, 4, 10);
    add_rule(*state, &grid, stays_below, (SumRule){0, 1, 3});
    add_rule(*state, &grid, stays_below, (SumRule){2, 3, 5});
    add_rule(*state, &grid, adds_up, (SumRule){1, 2, 7});
    add_rule(*state, &grid, stays_below, (SumRule){0, 3, 9});
    size_t blamed = 0;
    assert_false(grid_open(*state, &grid, &blamed));
    assert_int_equal(blamed, 2);
    assert_true(grid.is_exact);
}

static void a_repair_changes_only_what_it_must(void **state) {
    Grid grid = grid_of(*state, 3, 10);
    add_rule(*state, &grid, adds_up, (SumRule){0, 1, 9});
    assert_true(grid_open(*state, &grid, &(size_t){0}));
    GridPoint point = {{1, 3, 5}};
    assert_true(grid_repair(&grid, &(Random){1}, 1U << 1, &point));
    assert_true(grid_points_equal(&point, &(GridPoint){{6, 3, 5}}));
    assert_false(grid_repair(&grid, &(Random){1}, 3, &(GridPoint){{1, 3, 5}}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_small_space_is_listed_once_each),
        TEST(rare_points_are_counted_without_trying_the_others),
        TEST(a_space_too_large_to_count_is_estimated_and_drawn_from),
        TEST(the_first_rule_to_empty_the_space_is_blamed),
        TEST(a_repair_changes_only_what_it_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
