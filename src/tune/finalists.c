#include "tune/finalists.h"

#include <math.h>

#include "measure/bench.h"

enum { BEST_OVERALL = 6, BEST_OF_A_SHAPE = 2 };

size_t finalists_most(size_t shapes) {
    return BEST_OVERALL + (shapes > 1 ? BEST_OF_A_SHAPE * shapes : 0);
}

// `shape` is past the last for all together.
static double cost_in(const TuneSearch *search, const TuneAttempt *attempt, size_t shape) {
    double sum = 0;
    for (size_t i = 0; attempt->costs && i < search->shapes; i++) {
        sum += i == shape || shape == search->shapes ? log(attempt->costs[i]) : 0;
    }
    return attempt->costs ? sum : (double)INFINITY;
}

static bool is_present_everywhere(const TuneSpace *space, const GridPoint *point) {
    LIST_EACH (const TunedShape, shape, &space->shapes) {
        GridPoint present;
        if (!tune_space_find(space, &shape->present, &present) || !grid_points_equal(&present, point)) {
            return false;
        }
    }
    return true;
}

// Adds the `count` best, where they are not there yet.
static void add_best(Arena *arena, const TuneSpace *space, const TuneSearch *search, size_t shape,
                     size_t count, GridPoints *finalists) {
    bool *is_taken = ARENA_NEW(arena, bool, search->attempts.count);
    while (count) {
        const TuneAttempt *best = NULL;
        double least = (double)INFINITY;
        for (size_t i = 0; i < search->attempts.count; i++) {
            double cost = cost_in(search, &search->attempts.items[i], shape);
            if (!is_taken[i] && cost < least) {
                least = cost;
                best = &search->attempts.items[i];
            }
        }
        if (!best) {
            return;
        }
        is_taken[best - search->attempts.items] = true;
        bool is_new = !is_present_everywhere(space, &best->point);
        count -= is_new;
        if (is_new && !grid_points_have(finalists, &best->point)) {
            LIST_ADD(arena, finalists, best->point);
        }
    }
}

GridPoints finalists_choose(Arena *arena, const TuneSpace *space, const TuneSearch *search) {
    GridPoints finalists = {0};
    add_best(arena, space, search, search->shapes, BEST_OVERALL, &finalists);
    for (size_t shape = 0; shape < search->shapes; shape++) {
        add_best(arena, space, search, shape, BEST_OF_A_SHAPE, &finalists);
    }
    return finalists;
}

double finalist_ratio(const ExperimentResult *result, const VariantResult *variant) {
    return !variant_has_time(variant)               ? (double)INFINITY
           : variant == result->variants.items      ? 1
           : variant->ratio.verdict == VERDICT_NONE ? (double)INFINITY
                                                    : variant->ratio.value;
}

GridPoints finalists_in_order(Arena *arena, const TuneSpace *space, const GridPoints *finalists,
                              const ExperimentResult *result) {
    GridPoints ordered = {ARENA_NEW(arena, GridPoint, finalists->count), finalists->count};
    double *ratios = ARENA_NEW(arena, double, finalists->count);
    for (size_t i = 0; i < finalists->count; i++) {
        Params values = tune_space_values(arena, space, &finalists->items[i]);
        double ratio = finalist_ratio(result, result_variant(result, params_format(arena, &values)));
        size_t at = i;
        for (; at > 0 && ratios[at - 1] > ratio; at--) {
            ratios[at] = ratios[at - 1];
            ordered.items[at] = ordered.items[at - 1];
        }
        ratios[at] = ratio;
        ordered.items[at] = finalists->items[i];
    }
    return ordered;
}

const VariantResult *finalists_winner(const ExperimentResult *result, double threshold_percent) {
    const VariantResult *winner = result->variants.items;
    LIST_EACH (const VariantResult, variant, &result->variants) {
        if (variant_has_time(variant) && variant->ratio.verdict == VERDICT_FASTER &&
            bench_compare(result, variant, winner, threshold_percent).verdict == VERDICT_FASTER) {
            winner = variant;
        }
    }
    return winner;
}
