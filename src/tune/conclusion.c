#include "tune/conclusion.h"

#include <math.h>

#include "model/format.h"
#include "report/tuning_findings.h"
#include "tune/finalists.h"
#include "tune/paste.h"

static Tuning *tuning_of(Arena *arena, const TuneSpace *space, const Journal *journal, size_t shape) {
    Tuning *tuning = ARENA_NEW(arena, Tuning, 1);
    Params present = space->shapes.items[shape].present;
    *tuning = (Tuning){present, present, .space = space->grid.size,
                       .space_is_estimate = !space->grid.is_exact, .combinations = space->grid.combinations};
    LIST_EACH (const JournalEntry, entry, &journal->trials) {
        if (entry->phase == PHASE_DONE && tune_space_find(space, &entry->values, &(GridPoint){0})) {
            LIST_ADD(arena, &tuning->points,
                     (TunedPoint){entry->values, entry->outcome, entry->reason,
                                  entry->ratios.count ? entry->ratios.items[shape] : 0});
        }
    }
    tuning->tried = tuning->points.count;
    tuning->space = fmax(tuning->space, (double)tuning->tried);
    return tuning;
}

static void choose_best(Arena *arena, const ExperimentResult *experiment, double threshold_percent,
                        Tuning *tuning) {
    const char *winner = finalists_winner(experiment, threshold_percent)->name;
    double least = 1;
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        if (tuning->is_confirmed ? text_equal(params_format(arena, &point->values), winner)
                                 : point->ratio > 0 && point->ratio < least) {
            tuning->best = point->values;
            least = point->ratio;
        }
    }
}

// The sum of the logarithms of its ratios, in the last rounds or else in the search.
static double cost_everywhere(Arena *arena, const Result *result, size_t index) {
    double sum = 0;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const TunedPoint *point = &experiment->tuning->points.items[index];
        sum += log(
            experiment->tuning->is_confirmed
                ? finalist_ratio(experiment, result_variant(experiment, params_format(arena, &point->values)))
            : point->ratio > 0 ? point->ratio
                               : (double)INFINITY);
    }
    return sum;
}

// A point that is each shape's winner is the best single choice, whatever a rival gains by chance.
static Params best_overall(Arena *arena, const Result *result) {
    const Tuning *first = result->experiments.items[0].tuning;
    bool all_agree = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        all_agree &= experiment->tuning->best.count == first->best.count &&
                     params_match(&experiment->tuning->best, &first->best);
    }
    Params best = all_agree ? first->best : (Params){0};
    double least = (double)INFINITY;
    for (size_t i = 0; !all_agree && i < first->points.count; i++) {
        double cost = cost_everywhere(arena, result, i);
        best = cost < least ? first->points.items[i].values : best;
        least = fmin(least, cost);
    }
    return best;
}

void tune_conclude(Arena *arena, const TuneSpace *space, const Journal *journal, Result *result) {
    size_t count = space->shapes.count;
    bool can_answer = result->experiments.count == count;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        can_answer &= variant_has_time(experiment->variants.items);
    }
    if (!can_answer) {
        return;
    }
    Tuning *tunings[MAX_TUNED_SHAPES];
    for (size_t i = 0; i < count; i++) {
        ExperimentResult *experiment = &result->experiments.items[i];
        experiment->tuning = tunings[i] = tuning_of(arena, space, journal, i);
        tunings[i]->is_confirmed = !result->incomplete || experiment->variants.count > 1;
        choose_best(arena, experiment, result->settings.threshold_percent, tunings[i]);
        tunings[i]->paste = tune_paste(arena, space, &tunings[i]->best);
    }
    Params overall = count > 1 ? best_overall(arena, result) : (Params){0};
    for (size_t i = 0; i < count; i++) {
        tunings[i]->best_overall = overall;
        tunings[i]->paste_overall = tune_paste(arena, space, &overall);
    }
    tuning_findings_add(arena, result);
}
