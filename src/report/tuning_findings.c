#include "report/tuning_findings.h"

#include <math.h>

#include "measure/bench.h"
#include "model/format.h"
#include "report/cells.h"
#include "report/tuning_keys.h"
#include "stats/stats.h"

const VariantResult *tuning_variant(Arena *arena, const ExperimentResult *experiment, const Params *values) {
    return result_variant(experiment, params_format(arena, values));
}

Params tuning_values(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant) {
    LIST_EACH (const TunedPoint, point, &experiment->tuning->points) {
        if (text_equal(params_format(arena, &point->values), variant->name)) {
            return point->values;
        }
    }
    return variant == experiment->variants.items ? experiment->tuning->present : (Params){0};
}

const char *tuning_format_ratio(Arena *arena, double ratio) {
    return arena_format(arena, ratio < 0.1 ? "%.2g×" : "%.2f×", ratio);
}

static void say(Arena *arena, Result *result, const char *text) {
    LIST_ADD(arena, &result->findings, (Finding){.text = text});
}

static bool has_rival(Arena *arena, const ExperimentResult *experiment) {
    LIST_EACH (const TunedPoint, point, &experiment->tuning->points) {
        if (point->ratio > 0 &&
            tuning_variant(arena, experiment, &point->values) != experiment->variants.items) {
            return true;
        }
    }
    return false;
}

static const char *answer_for(Arena *arena, const ExperimentResult *experiment) {
    const Tuning *tuning = experiment->tuning;
    const VariantResult *baseline = experiment->variants.items;
    const VariantResult *best = tuning_variant(arena, experiment, &tuning->best);
    const char *name = params_format(arena, &tuning->best);
    if (best == baseline && !has_rival(arena, experiment)) {
        return arena_format(arena, "Nothing was compared with the present values, %s, which take %s: %s.",
                            name, text_duration(arena, baseline->median_ns),
                            (double)tuning->tried < tuning->space
                                ? "the search ended before another point had a time"
                                : "no other point of the space has a time");
    }
    if (best == baseline) {
        bool is_open = false;
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            is_open |= variant->ratio.verdict == VERDICT_UNCLEAR && variant->ratio.value < 1;
        }
        return arena_format(arena, "Keep %s: %s than these present values, which take %s.%s", name,
                            !tuning->is_confirmed ? "so far nothing was faster"
                                                  : "nothing that was tried proved faster",
                            text_duration(arena, baseline->median_ns),
                            is_open ? " Some may be; more --max-time could tell." : "");
    }
    if (!tuning->is_confirmed) {
        return arena_format(arena,
                            "The best so far is %s, at about %s the time of the present values. That is "
                            "not confirmed, and may be too good.",
                            name, tuning_format_ratio(arena, tuning_searched_ratio(tuning, &tuning->best)));
    }
    const char *times = arena_format(arena, ", %s against %s", text_duration(arena, best->median_ns),
                                     text_duration(arena, baseline->median_ns));
    return arena_format(arena, "Use %s: it takes %s the time of the present values (95%% interval %s)%s.",
                        name, format_ratio(arena, best->ratio), format_interval(arena, best->ratio),
                        ratio_is_noisy(experiment, best) ? "" : times);
}

// Follows the name of the best single choice.
static const char *gain_of_overall(Arena *arena, const Result *result) {
    double least = (double)INFINITY;
    double most = 0;
    bool is_present = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const VariantResult *single = tuning_variant(arena, experiment, &experiment->tuning->best_overall);
        bool is_baseline = single == experiment->variants.items;
        double ratio = single && !is_baseline ? single->ratio.value : 1;
        is_present &= is_baseline;
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    return is_present
               ? ", the present values"
               : arena_format(arena, ": by the shape, it takes about %s to %s the time of the present values",
                              tuning_format_ratio(arena, least), tuning_format_ratio(arena, most));
}

static const char *answer_for_all(Arena *arena, const Result *result) {
    const Params *overall = &result->experiments.items[0].tuning->best_overall;
    const ExperimentResult *dearest = NULL;
    Ratio price = {0};
    bool is_confirmed = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const VariantResult *single = tuning_variant(arena, experiment, overall);
        const VariantResult *best = tuning_variant(arena, experiment, &experiment->tuning->best);
        is_confirmed &= experiment->tuning->is_confirmed;
        Ratio ratio = single && best && single != best
                          ? bench_compare(experiment, single, best, result->settings.threshold_percent)
                          : (Ratio){0};
        if (ratio.verdict != VERDICT_NONE && ratio.verdict != VERDICT_SAME &&
            ratio.value > fmax(price.value, 1)) {
            price = ratio;
            dearest = experiment;
        }
    }
    if (!overall->count) {
        return "No point that was tried works in every shape.";
    }
    const char *name = params_format(arena, overall);
    if (!is_confirmed) {
        return arena_format(arena, "The best single choice so far is %s. That is not confirmed.", name);
    }
    return arena_format(arena, "The best single choice for the %zu shapes is %s%s. %s",
                        result->experiments.count, name, gain_of_overall(arena, result),
                        dearest ? arena_format(arena, "It costs most for %s, where it takes %s.",
                                               params_format(arena, &dearest->params),
                                               ratio_phrase(arena, price, "that shape's own best"))
                                : "No shape proved faster with values of its own.");
}

// Those of a finalist's values that are not the best's.
static const char *differences_of(Arena *arena, const ExperimentResult *experiment,
                                  const VariantResult *variant) {
    Params values = tuning_values(arena, experiment, variant);
    Params differing = {0};
    LIST_EACH (Param, value, &values) {
        if (!params_match(&experiment->tuning->best, &(Params){value, 1})) {
            LIST_ADD(arena, &differing, *value);
        }
    }
    return differing.count ? params_format(arena, &differing) : variant->name;
}

static void say_equals(Arena *arena, Result *result, const ExperimentResult *experiment) {
    double threshold = result->settings.threshold_percent;
    const VariantResult *best = tuning_variant(arena, experiment, &experiment->tuning->best);
    StringList same = {0};
    StringList unclear = {0};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        Verdict verdict = best && variant != best
                              ? bench_compare(experiment, variant, best, threshold).verdict
                              : VERDICT_NONE;
        if (verdict == VERDICT_SAME || verdict == VERDICT_UNCLEAR) {
            LIST_ADD(arena, verdict == VERDICT_SAME ? &same : &unclear,
                     differences_of(arena, experiment, variant));
        }
    }
    if (same.count) {
        say(arena, result,
            arena_format(arena, "As good, within %g%%, after one of these changes: %s.", threshold,
                         text_join(arena, &same, "; ")));
    }
    if (unclear.count) {
        say(arena, result,
            arena_format(arena, "Too close to tell from it, after one of these changes: %s.",
                         text_join(arena, &unclear, "; ")));
    }
}

// The effect that noise alone could show: two trials, each as far off as the finalists' usually were.
static double noise_of_effects(Arena *arena, const ExperimentResult *experiment) {
    LIST(double) errors = {0};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        Params values = tuning_values(arena, experiment, variant);
        double searched = tuning_searched_ratio(experiment->tuning, &values);
        if (searched > 0 && variant->ratio.verdict != VERDICT_NONE) {
            LIST_ADD(arena, &errors, fabs(log(searched / variant->ratio.value)));
        }
    }
    return errors.count ? exp(2 * stats_median(errors.items, errors.count)) : 1;
}

static void say_keys(Arena *arena, Result *result, const ExperimentResult *experiment) {
    enum { ENOUGH_PAIRS = 3 };
    TunedKeys keys = tuning_keys(arena, experiment->tuning);
    double least_effect = fmax(TUNING_NEAR_BEST, noise_of_effects(arena, experiment));
    StringList large = {0};
    StringList small = {0};
    LIST_EACH (const TunedKey, key, &keys) {
        if (key->pairs >= ENOUGH_PAIRS && key->effect >= least_effect) {
            LIST_ADD(arena, &large,
                     arena_format(arena, "%s (%.2f×)", format_key(arena, key->name), key->effect));
        } else if (key->pairs_with_best >= ENOUGH_PAIRS && key->effect_on_best >= least_effect) {
            LIST_ADD(arena, &large,
                     arena_format(arena, "%s (%.2f× at the best point)", format_key(arena, key->name),
                                  key->effect_on_best));
        } else if (key->pairs >= ENOUGH_PAIRS && key->effect < TUNING_NEAR_BEST &&
                   key->effect_on_best < least_effect) {
            LIST_ADD(arena, &small, format_key(arena, key->name));
        }
    }
    Text text = {.arena = arena};
    if (large.count) {
        text_add(&text, "What matters, by the usual effect of changing it alone: %s.",
                 text_list_whole(arena, &large, "and"));
    }
    if (small.count) {
        text_add(&text, "%sChanging %s usually moves the time by less than %.0f%%.", large.count ? " " : "",
                 text_list_whole(arena, &small, "or"), 100 * (TUNING_NEAR_BEST - 1));
    }
    if (keys.count > 1 && text.length) {
        say(arena, result, text_string(&text));
    }
}

static void say_trials(Arena *arena, Result *result, const Tuning *tuning) {
    static const char *const fates[] = {[TRIAL_DROPPED] = "dropped early as slow",
                                        [TRIAL_WRONG] = "that gave wrong output",
                                        [TRIAL_SKIPPED] = "that could not be built or run",
                                        [TRIAL_CRASHED] = "on which the driver crashed, hung or failed"};
    size_t counts[TRIAL_OUTCOMES] = {0};
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        counts[point->outcome]++;
    }
    StringList parts = {0};
    for (TrialOutcome outcome = TRIAL_DROPPED; outcome < TRIAL_OUTCOMES; outcome++) {
        if (counts[outcome]) {
            LIST_ADD(arena, &parts, arena_format(arena, "%zu %s", counts[outcome], fates[outcome]));
        }
    }
    Text text = {.arena = arena};
    if (!tuning->space_is_estimate && (double)tuning->tried == tuning->space) {
        text_add(&text, "Tried the whole space of %s", format_count(arena, tuning->tried, "point"));
    } else {
        text_add(&text, "Tried %zu of %s%s points", (size_t)tuning->tried,
                 tuning->space_is_estimate ? "an estimated " : "",
                 (tuning->space_is_estimate ? format_estimate : format_whole)(arena, tuning->space));
    }
    if (tuning->combinations > tuning->space) {
        text_add(&text, " (%s before the conditions)", format_whole(arena, tuning->combinations));
    }
    text_add(&text, "%s%s.", parts.count ? ", with " : "",
             parts.count ? text_list_whole(arena, &parts, "and") : "");
    if (2 * counts[TRIAL_WRONG] > tuning->tried) {
        text_add(
            &text,
            " So many are wrong that a condition of --where or a tolerance may be missing, or the present "
            "values may be placeholders.");
    }
    say(arena, result, text_string(&text));
}

void tuning_findings_add(Arena *arena, Result *result) {
    const ExperimentResult *first = result->experiments.items;
    if (result->experiments.count == 1) {
        say(arena, result, answer_for(arena, first));
        say_equals(arena, result, first);
        say_keys(arena, result, first);
    } else {
        say(arena, result, answer_for_all(arena, result));
        LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
            say(arena, result,
                format_labelled(arena, params_format(arena, &experiment->params),
                                answer_for(arena, experiment)));
        }
    }
    say_trials(arena, result, first->tuning);
}
