#include "advise/trial.h"

#include <string.h>

#include "base/text.h"
#include "case/variant_build.h"

#define ONLY "only "
#define ALL_BUT "all but "

bool trial_may_be_named(const char *name) {
    const char *fixed[] = {TRIAL_BASELINE, TRIAL_CONTROL, TRIAL_ALL_PUSHED, TRIAL_ORIGINAL, TRIAL_HOISTED};
    return text_list_has(&(StringList){fixed, COUNT_OF(fixed)}, name) || text_starts_with(name, ONLY) ||
           text_starts_with(name, ALL_BUT);
}

const char *trial_name(Arena *arena, const Question *question, KeySet set) {
    StringList names[2] = {{0}, {0}};
    for (size_t i = 0; i < question->candidates.count; i++) {
        LIST_ADD(arena, &names[set[i]], question->candidates.items[i].name);
    }
    if (names[true].count == 0 || names[false].count == 0) {
        return names[true].count ? TRIAL_CONTROL : TRIAL_ALL_PUSHED;
    }
    bool listed = names[true].count <= names[false].count;
    return arena_format(arena, "%s%s", listed ? ONLY : ALL_BUT, text_join(arena, &names[listed], ","));
}

static void plan_trial(Arena *arena, const Question *question, const CasePoint *point, const Trial *trial,
                       VariantPlans *plans) {
    VariantPlan plan = {trial->name, point};
    for (size_t i = 0; trial->specialized && i < question->candidates.count; i++) {
        const Candidate *candidate = &question->candidates.items[i];
        LIST_EACH (const CasePass, pass, &point->passes) {
            Key key;
            if (!candidate_key(arena, candidate, pass, &key)) {
                continue; // it is another pass's, or this shape's defines leave it out
            }
            Form at_run_time = key.uniform ? FORM_UBO : FORM_PUSH;
            Form form = !trial->specialized[i]                ? at_run_time
                        : trial->hoisted && candidate->values ? FORM_HOISTED
                                                              : FORM_SPEC;
            if (form != key_form(key)) {
                LIST_ADD(arena, &plan.placements, (Placement){pass, key, form});
            }
        }
    }
    LIST_ADD(arena, plans, plan);
}

typedef struct {
    const Question *question;
    const char *name;
    const Trials *trials;
    uint32_t push_limit;
} TrialStep;

static bool make_shape(Arena *arena, const void *context, size_t index, Experiment *experiment,
                       Error *error) {
    const TrialStep *step = context;
    const Question *question = step->question;
    Shape shape;
    VariantPlans plans = {0};
    Trial reference = {TRIAL_BASELINE, key_set_filled(arena, question->candidates.count, true)};
    if (!case_open_shape(arena, question->loaded, index, &shape, error)) {
        return false;
    }
    plan_trial(arena, question, shape.spec.points.items, &reference, &plans);
    LIST_EACH (const Trial, trial, step->trials) {
        plan_trial(arena, question, shape.spec.points.items, trial, &plans);
    }
    shape.id = arena_format(arena, "%s/%s", shape.id, step->name);
    return plans_to_experiment(arena, &shape, &plans, step->push_limit, experiment, error);
}

bool trials_measure(Bench *bench, const Question *question, const char *step, const Trials *trials,
                    TrialResults *results, Error *error) {
    *results = (TrialResults){0};
    const Result *result = bench_result(bench);
    size_t first = result->experiments.count;
    ExperimentSet set = {question->loaded->shapes.count, make_shape,
                         &(TrialStep){question, step, trials, bench_device(bench)->limits.push_bytes}};
    bench_expect(bench, set.count);
    if (!bench_foresee(bench, &set, error) || !bench_measure_all(bench, &set, error)) {
        return false;
    }
    for (size_t i = first; i < result->experiments.count; i++) {
        LIST_ADD(bench_arena(bench), results, &result->experiments.items[i]);
    }
    return true;
}

bool trials_try_other_queue(Bench *bench, const Question *question, const char *step, const Trials *trials,
                            Error *error) {
    TrialStep context = {question, step, trials, bench_device(bench)->limits.push_bytes};
    return bench_try_other_queue(
        bench, &(ExperimentSet){question->loaded->shapes.count, make_shape, &context}, error);
}

Ratio trials_worst(const TrialResults *results, size_t index, double threshold_percent) {
    Ratio worst = results->items[0]->variants.items[1 + index].ratio;
    for (size_t i = 1; i < results->count; i++) {
        worst = search_worse(worst, results->items[i]->variants.items[1 + index].ratio, threshold_percent);
    }
    return worst;
}
