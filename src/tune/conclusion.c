#include "tune/conclusion.h"

#include <inttypes.h>
#include <math.h>

#include "model/format.h"
#include "report/tuning_findings.h"
#include "tune/finalists.h"
#include "tune/paste.h"

#define MOSTLY_CHANGED 0.99 // one byte in 256 keeps its value by chance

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

// The logarithm of the product of its ratios, in the last rounds or else in the search.
typedef struct {
    double value;
    double doubt; // how far its 95% interval reaches above that
} TotalCost;

static TotalCost cost_everywhere(Arena *arena, const Result *result, size_t index) {
    TotalCost cost = {0};
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const TunedPoint *point = &experiment->tuning->points.items[index];
        const VariantResult *variant = tuning_variant(arena, experiment, &point->values);
        cost.value += log(experiment->tuning->is_confirmed ? finalist_ratio(experiment, variant)
                          : point->ratio > 0               ? point->ratio
                                                           : (double)INFINITY);
        if (variant && variant->ratio.verdict != VERDICT_NONE) {
            cost.doubt = hypot(cost.doubt, log(variant->ratio.high / variant->ratio.value));
        }
    }
    return cost;
}

// A point that is each shape's winner is the best single choice, whatever a rival gains by chance. Present
// values that all shapes share are a choice too, and stay unless another proves faster over all of them.
Params tune_best_overall(Arena *arena, const Result *result) {
    const Tuning *first = result->experiments.items[0].tuning;
    bool all_agree = true;
    bool shares_present = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        all_agree &= params_equal(&experiment->tuning->best, &first->best);
        shares_present &= params_equal(&experiment->tuning->present, &first->present);
    }
    if (all_agree) {
        return first->best;
    }
    Params best = shares_present ? first->present : (Params){0};
    double limit = shares_present ? -log1p(result->settings.threshold_percent / 100) : (double)INFINITY;
    double least = (double)INFINITY;
    for (size_t i = 0; i < first->points.count; i++) {
        TotalCost cost = cost_everywhere(arena, result, i);
        if (cost.value < least && cost.value + cost.doubt < limit) {
            best = first->points.items[i].values;
            least = cost.value;
        }
    }
    return best;
}

// A check cannot tell work that was skipped from work whose result was there already.
static void warn_of_unchanged(Arena *arena, ExperimentResult *experiment) {
    const VariantResult *baseline = experiment->variants.items;
    LIST_EACH (const OutputResult, output, &baseline->outputs) {
        if (output->in_place && output->reference != REFERENCE_IGNORED &&
            (double)output->written < MOSTLY_CHANGED * (double)output->count) {
            LIST_ADD(arena, &experiment->warnings,
                     arena_format(arena,
                                  "The present values change only %" PRIu64 " of the %" PRIu64
                                  " elements of %s. If the others hold their results already, a point that "
                                  "skips them passes; another fill would show that.",
                                  output->written, output->count,
                                  output->named
                                      ? output->name
                                      : arena_format(arena, "binding %s",
                                                     format_binding(arena, output->slot, output->name))));
        }
    }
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
        if (!params_equal(&tunings[i]->best, &tunings[i]->present)) {
            warn_of_unchanged(arena, experiment);
        }
    }
    Params overall = count > 1 ? tune_best_overall(arena, result) : (Params){0};
    for (size_t i = 0; i < count; i++) {
        tunings[i]->best_overall = overall;
        tunings[i]->paste_overall = tune_paste(arena, space, &overall);
    }
    tuning_findings_add(arena, result);
}
