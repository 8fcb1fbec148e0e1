#include "advise/advise.h"

#include "advise/changes.h"
#include "advise/sentences.h"
#include "advise/trial.h"
#include "base/text.h"

typedef struct {
    Bench *bench;
    Arena *arena;
    const Question *question;
    size_t count; // of candidates
    double threshold_percent;
    size_t steps;
    const char *note; // of the first set of the last step
    Ratio control;    // the last to be measured
} Adviser;

// The survey's trials: nothing specialized, then these two for each candidate, then the control.
enum { SURVEY_NONE };

static size_t survey_all_but(size_t key) {
    return 1 + 2 * key;
}

static size_t survey_only(size_t key) {
    return 2 + 2 * key;
}

static size_t survey_control(size_t count) {
    return 1 + 2 * count;
}

// Last, where the baseline is a rewrite.
static size_t survey_original(size_t count) {
    return 2 + 2 * count;
}

static Trials survey_trials(const Adviser *adviser) {
    Arena *arena = adviser->arena;
    KeySet all = key_set_filled(arena, adviser->count, true);
    KeySet none = key_set_filled(arena, adviser->count, false);
    Trials trials = {0};
    bool moves_a_member = false;
    if (adviser->count) {
        LIST_ADD(arena, &trials, (Trial){TRIAL_ALL_PUSHED, none});
    }
    for (size_t key = 0; key < adviser->count; key++) {
        const Candidate *candidate = &adviser->question->candidates.items[key];
        LIST_ADD(arena, &trials,
                 (Trial){arena_format(arena, "all but %s", candidate->name),
                         key_set_with(arena, all, adviser->count, key, false)});
        LIST_ADD(arena, &trials,
                 (Trial){arena_format(arena, "only %s", candidate->name),
                         key_set_with(arena, none, adviser->count, key, true)});
        moves_a_member |= candidate->is_pushed;
    }
    if (adviser->count) {
        LIST_ADD(arena, &trials, (Trial){TRIAL_CONTROL, all});
    }
    // Then the baseline is itself a rewrite, and must agree with the shader as it is.
    if (moves_a_member) {
        LIST_ADD(arena, &trials, (Trial){TRIAL_ORIGINAL});
    }
    return trials;
}

// Of the first shape in which it is off, if there is one.
static Ratio control_in(const Adviser *adviser, const TrialResults *results, size_t index) {
    LIST_EACH (const ExperimentResult *const, result, results) {
        Ratio control = (*result)->variants.items[1 + index].ratio;
        if (control_is_off(control, adviser->threshold_percent)) {
            return control;
        }
    }
    return trials_worst(results, index, adviser->threshold_percent);
}

static void note_first_trial(Adviser *adviser, const TrialResults *results) {
    adviser->note = NULL;
    LIST_EACH (const ExperimentResult *const, result, results) {
        const VariantResult *first = &(*result)->variants.items[1];
        adviser->note = first->origin.spilled_to_uniform ? first->note : adviser->note;
    }
}

static bool measure_sets(void *context, const KeySet *sets, size_t count, Ratio *ratios, Error *error) {
    Adviser *adviser = context;
    Trials trials = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(adviser->arena, &trials,
                 (Trial){trial_name(adviser->arena, adviser->question, sets[i]), sets[i]});
    }
    TrialResults results;
    const char *step = arena_format(adviser->arena, "step-%zu", ++adviser->steps);
    if (!trials_measure(adviser->bench, adviser->question, step, &trials, &results, error)) {
        return false;
    }
    note_first_trial(adviser, &results);
    for (size_t i = 0; i < count; i++) {
        ratios[i] = trials_worst(&results, i, adviser->threshold_percent);
        if (key_set_is_full(sets[i], adviser->count)) {
            adviser->control = control_in(adviser, &results, i);
        }
    }
    return true;
}

static bool try_hoisting(const Adviser *adviser, Conclusion *conclusion, Error *error) {
    bool any = false;
    for (size_t key = 0; key < adviser->count; key++) {
        any |= decision_for(conclusion, key) == DECISION_SPECIALIZE &&
               adviser->question->candidates.items[key].values > 1;
    }
    if (!any) {
        return true;
    }
    Trials trials = {0};
    TrialResults results;
    LIST_ADD(adviser->arena, &trials, (Trial){TRIAL_HOISTED, conclusion->found.kept, .hoisted = true});
    if (trials_measure(adviser->bench, adviser->question, "hoisting", &trials, &results, error)) {
        conclusion->hoisted = trials_worst(&results, 0, adviser->threshold_percent);
        conclusion->not_hoisted =
            conclusion->hoisted.verdict == VERDICT_NONE ? "it gave wrong output or could not run" : NULL;
        return true;
    }
    // Too many combinations of values, say: the advice stands without it.
    conclusion->not_hoisted = arena_string(adviser->arena, error->message);
    return error->status == EXIT_BAD_INPUT;
}

static Worth worth_in(const Adviser *adviser, const TrialResults *results, size_t shape, size_t key) {
    const ExperimentResult *surveyed = results->items[shape];
    const VariantResult *spec = &surveyed->variants.items[0];
    const VariantResult *none = spec + 1 + SURVEY_NONE;
    const VariantResult *all_but = spec + 1 + survey_all_but(key);
    const VariantResult *only = spec + 1 + survey_only(key);
    Worth worth = {
        .key = adviser->question->candidates.items[key].name,
        .value = adviser->question->candidates.items[key].weighed_at[shape],
        .shape = adviser->question->loaded->shapes.count > 1
                     ? params_format(adviser->arena, &surveyed->params)
                     : NULL,
        .in_company = all_but->ratio,
        .alone = bench_compare(surveyed, none, only, adviser->threshold_percent),
        .registers_specialized = result_registers(spec),
        .registers_pushed = result_registers(all_but),
        .compile_ns = spec->compile_ns,
        .break_even = all_but->ratio.verdict == VERDICT_SLOWER ? all_but->break_even : 0,
    };
    if (all_but->ratio.verdict != VERDICT_NONE) {
        worth.saved_ns = (all_but->ratio.value - 1) * spec->median_ns;
        worth.saved_low_ns = (all_but->ratio.low - 1) * spec->median_ns;
        worth.saved_high_ns = (all_but->ratio.high - 1) * spec->median_ns;
    }
    if (control_is_off(adviser->control, adviser->threshold_percent)) {
        worth_withdraw_verdicts(&worth);
    }
    return worth;
}

static bool record(const Adviser *adviser, const TrialResults *surveyed, const Conclusion *conclusion,
                   Error *error) {
    Arena *arena = adviser->arena;
    Advice *advice = ARENA_NEW(arena, Advice, 1);
    *advice = (Advice){
        .specialize = decision_keys(arena, conclusion, DECISION_SPECIALIZE, DECISION_SPECIALIZE),
        .push = decision_keys(arena, conclusion, DECISION_PUSH, DECISION_PUSH_FASTER),
        .pinned = adviser->question->pinned,
        .unused = adviser->question->unused,
        .undecided = decision_keys(arena, conclusion, DECISION_UNCLEAR, DECISION_PLACEHOLDER),
        .faster_pushed = decision_keys(arena, conclusion, DECISION_PUSH_FASTER, DECISION_PUSH_FASTER),
    };
    for (size_t key = 0; key < adviser->count; key++) {
        const Candidate *candidate = &adviser->question->candidates.items[key];
        if (candidate->is_uniform) {
            LIST_ADD(arena, &advice->uniform, candidate->name);
        }
        for (size_t shape = 0; shape < surveyed->count; shape++) {
            LIST_ADD(arena, &advice->worths, worth_in(adviser, surveyed, shape, key));
        }
    }
    Result *result = bench_result(adviser->bench);
    StringList sentences = advice_sentences(arena, conclusion);
    LIST_EACH (const char *, sentence, &sentences) {
        LIST_ADD(arena, &result->findings, (Finding){.text = *sentence});
    }
    result->advice = advice;
    return advice_changes(arena, conclusion, bench_device(adviser->bench)->limits.push_bytes,
                          &advice->changes, error);
}

// Not when the shader itself fails its checks, when its specialized form differs from it, or under --check.
static bool can_advise(const Adviser *adviser, const TrialResults *surveyed) {
    size_t last = 1 + survey_original(adviser->count);
    for (size_t shape = 0; shape < surveyed->count; shape++) {
        const ExperimentResult *result = surveyed->items[shape];
        if (!variant_has_time(result->variants.items) ||
            (last < result->variants.count && result->variants.items[last].status != STATUS_OK)) {
            return false;
        }
    }
    return true;
}

static bool conclude(Adviser *adviser, const TrialResults *surveyed, Conclusion *conclusion, Error *error) {
    Ratio *all_but = ARENA_NEW(adviser->arena, Ratio, adviser->count);
    for (size_t key = 0; key < adviser->count; key++) {
        all_but[key] = trials_worst(surveyed, survey_all_but(key), adviser->threshold_percent);
    }
    conclusion->none_specialized = trials_worst(surveyed, SURVEY_NONE, adviser->threshold_percent);
    conclusion->all_but = all_but;
    if (1 + survey_original(adviser->count) < surveyed->items[0]->variants.count) {
        conclusion->original =
            trials_worst(surveyed, survey_original(adviser->count), adviser->threshold_percent);
    }
    conclusion->control = adviser->control = control_in(adviser, surveyed, survey_control(adviser->count));
    if (control_is_off(conclusion->control, adviser->threshold_percent)) {
        return true; // a search would only follow the noise
    }
    note_first_trial(adviser, surveyed);
    SearchDesc search = {
        adviser->count, adviser->threshold_percent, conclusion->none_specialized, all_but, adviser,
        measure_sets};
    if (!search_run(adviser->arena, &search, &conclusion->found, error)) {
        return false;
    }
    conclusion->control = adviser->control;
    return try_hoisting(adviser, conclusion, error);
}

static bool advise_from(Adviser *adviser, const TrialResults *surveyed, Error *error) {
    Conclusion conclusion = {adviser->question, adviser->threshold_percent, surveyed->count};
    if (adviser->count && !conclude(adviser, surveyed, &conclusion, error)) {
        return false;
    }
    conclusion.note = adviser->note;
    return record(adviser, surveyed, &conclusion, error);
}

bool advise_run(Bench *bench, const Question *question, Error *error) {
    Adviser adviser = {bench, bench_arena(bench), question, question->candidates.count,
                       bench_settings(bench)->threshold_percent};
    Trials survey = survey_trials(&adviser);
    TrialResults surveyed;
    return trials_measure(bench, question, "survey", &survey, &surveyed, error) &&
           (!can_advise(&adviser, &surveyed) || advise_from(&adviser, &surveyed, error)) &&
           trials_try_other_queue(bench, question, "survey", &survey, error);
}
