#include "report/case_findings.h"

#include <string.h>

#include "base/text.h"
#include "model/format.h"
#include "report/case_key.h"
#include "stats/stats.h"

enum { MOST_NAMED = 4 };  // variants or shapes that a sentence names one by one
enum { MOST_QUOTED = 2 }; // ratios that it gives with their intervals

typedef struct {
    Arena *arena;
    Result *result;
    const StringList *varied;
} Writer;

PRINTF_LIKE(2) static void tell(const Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(writer->arena, &writer->result->findings,
             (Finding){.text = arena_vformat(writer->arena, format, arguments)});
    va_end(arguments);
}

static const char *few_names(Arena *arena, const StringList *names) {
    if (names->count <= MOST_NAMED) {
        return text_list(arena, names, "and");
    }
    return arena_format(arena, "%s and %zu more",
                        text_join(arena, &(StringList){names->items, MOST_NAMED - 1}, ", "),
                        names->count - (MOST_NAMED - 1));
}

// ---- One experiment

typedef struct {
    const VariantResult *best; // the baseline, unless another is faster by its verdict
    StringList rivals;         // the timed variants that are not clearly slower than the best
    size_t timed;
} Standing;

static Ratio paired_ratio(const Writer *writer, const ExperimentResult *experiment,
                          const VariantResult *variant, const VariantResult *over) {
    Pairs pairs = {variant->samples_ns.items, over->samples_ns.items,
                   MIN_OF(variant->samples_ns.count, over->samples_ns.count), experiment->resolution_ns,
                   writer->result->settings.threshold_percent};
    return over == experiment->variants.items ? variant->ratio : stats_paired_ratio(&pairs);
}

static Standing standing_of(const Writer *writer, const ExperimentResult *experiment) {
    const VariantResult *baseline = experiment->variants.items;
    Standing standing = {.best = baseline};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->ratio.verdict == VERDICT_FASTER &&
            (standing.best == baseline || variant->ratio.value < standing.best->ratio.value)) {
            standing.best = variant;
        }
    }
    const VariantResult *best = standing.best;
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        standing.timed += variant_has_time(variant);
        if (!variant_has_time(variant) || variant == best || variant == baseline) {
            continue;
        }
        if (paired_ratio(writer, experiment, variant, best).verdict != VERDICT_SLOWER) {
            LIST_ADD(writer->arena, &standing.rivals, variant->name);
        }
    }
    return standing;
}

static const char *with_interval(Arena *arena, Ratio ratio, const char *other) {
    return arena_format(arena, "%s as long%s%s (95%% interval: %s×)", format_ratio(arena, ratio),
                        other ? " as " : "", other ? other : "", format_interval(arena, ratio));
}

static const char MORE_TIME[] = "A longer --max-time may settle it.";

static void tell_winner(const Writer *writer, const VariantResult *baseline, const Standing *standing) {
    Arena *arena = writer->arena;
    const VariantResult *best = standing->best;
    const char *ratio = with_interval(arena, best->ratio, baseline->name);
    if (standing->rivals.count) {
        tell(writer, "%s takes %s, but is not clearly ahead of %s.", best->name, ratio,
             few_names(arena, &standing->rivals));
    } else {
        tell(writer, "%s is the %s: it takes %s.", best->name,
             standing->timed > 2 ? arena_format(arena, "fastest of %zu", standing->timed) : "faster", ratio);
    }
}

// The variants of one verdict, and the one of them that is nearest to the baseline.
typedef struct {
    StringList names;
    const VariantResult *nearest;
} Group;

static Group group_of(Arena *arena, const ExperimentResult *experiment, Verdict verdict,
                      const VariantResult *except) {
    Group group = {0};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->ratio.verdict == verdict && variant != except) {
            LIST_ADD(arena, &group.names, variant->name);
            group.nearest =
                !group.nearest || variant->ratio.value < group.nearest->ratio.value ? variant : group.nearest;
        }
    }
    return group;
}

// How the others compare with the baseline, but for the one that has been `told` of.
static void tell_others(const Writer *writer, const ExperimentResult *experiment, const VariantResult *told) {
    Arena *arena = writer->arena;
    const char *baseline = experiment->variants.items->name;
    Group same = group_of(arena, experiment, VERDICT_SAME, told);
    Group unclear = group_of(arena, experiment, VERDICT_UNCLEAR, told);
    Group slower = group_of(arena, experiment, VERDICT_SLOWER, told);
    if (same.nearest) {
        tell(writer, "%s take%s the same time as %s, within %g%%.", few_names(arena, &same.names),
             same.names.count > 1 ? "" : "s", baseline, writer->result->settings.threshold_percent);
    }
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->ratio.verdict == VERDICT_SLOWER && variant != told &&
            (slower.names.count <= MOST_QUOTED || variant == slower.nearest)) {
            tell(writer, "%s takes %s.", variant->name, with_interval(arena, variant->ratio, baseline));
        }
    }
    if (slower.names.count > MOST_QUOTED) {
        tell(writer, "%zu others are slower than %s too.", slower.names.count - 1, baseline);
    }
    if (unclear.nearest) {
        tell(writer, "It is unclear how %s compare%s with %s. %s", few_names(arena, &unclear.names),
             unclear.names.count > 1 ? "" : "s", baseline, MORE_TIME);
    }
}

static void tell_baseline_holds(const Writer *writer, const ExperimentResult *experiment,
                                const Standing *standing, const VariantResult *told) {
    const VariantResult *baseline = standing->best;
    const char *time = format_time(writer->arena, baseline->median_ns);
    const VariantResult *slower = group_of(writer->arena, experiment, VERDICT_SLOWER, NULL).nearest;
    if (standing->timed == 1) {
        tell(writer, "%s takes %s.", baseline->name, time);
    } else if (standing->timed == 2 && !told && slower) {
        tell(writer, "%s is the faster: %s takes %s.", baseline->name, slower->name,
             with_interval(writer->arena, slower->ratio, NULL));
        told = slower;
    } else if (standing->timed > 2 && standing->rivals.count) {
        tell(writer, "Nothing is clearly faster than %s, at %s.", baseline->name, time);
    } else if (standing->timed > 2) {
        tell(writer, "%s is the fastest of %zu, at %s.", baseline->name, standing->timed, time);
    }
    tell_others(writer, experiment, told);
}

// The one variant that has the varied values in that form, if it was timed; else null.
static const VariantResult *only_of_form(const ExperimentResult *experiment, Form form) {
    const VariantResult *found = NULL;
    size_t count = 0;
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->origin.has_form && variant->origin.form == form) {
            found = variant;
            count++;
        }
    }
    return count == 1 && variant_has_time(found) ? found : NULL;
}

static bool compares_spec_with_push(const Result *result) {
    const ExperimentResult *first = result->experiments.items;
    return result->experiments.count == 1 && variant_has_time(first->variants.items) &&
           only_of_form(first, FORM_SPEC) && only_of_form(first, FORM_PUSH);
}

// Answers whether the shader is faster with specialization constants.
static void tell_specializing(const Writer *writer, const ExperimentResult *experiment) {
    Arena *arena = writer->arena;
    const VariantResult *spec = only_of_form(experiment, FORM_SPEC);
    const VariantResult *push = only_of_form(experiment, FORM_PUSH);
    bool is_pushed = push == experiment->variants.items; // the ratio is then the table's, the other way up
    Ratio ratio = is_pushed ? spec->ratio : paired_ratio(writer, experiment, push, spec);
    bool several = writer->varied->count > 1;
    const char *pushing = push->origin.spilled_to_uniform ? "a uniform buffer"
                          : several                       ? "push constants"
                                                          : "a push constant";
    const char *subject = is_pushed ? "it" : arena_format(arena, "with %s it", pushing);
    const char *other = is_pushed ? arena_format(arena, "with %s", pushing) : NULL;
    if (ratio.verdict == VERDICT_SAME) {
        tell(writer, "No: with %s it takes the same time, within %g%%.", pushing,
             writer->result->settings.threshold_percent);
    } else if (ratio.verdict == VERDICT_SLOWER || ratio.verdict == VERDICT_FASTER) {
        tell(writer, "%s: %s takes %s.", (ratio.verdict == VERDICT_FASTER) == is_pushed ? "Yes" : "No",
             subject, with_interval(arena, ratio, other));
    } else {
        tell(writer, "Unclear: %s takes %s. %s", subject, with_interval(arena, ratio, other), MORE_TIME);
    }
}

static void tell_break_even(const Writer *writer, const ExperimentResult *experiment,
                            const VariantResult *best) {
    Arena *arena = writer->arena;
    const VariantResult *baseline = experiment->variants.items;
    const VariantResult *pushed = only_of_form(experiment, FORM_PUSH);
    const VariantResult *paired = best != baseline ? best
                                  : pushed && pushed != baseline
                                      ? pushed
                                      : group_of(arena, experiment, VERDICT_SLOWER, NULL).nearest;
    if (paired && paired->break_even > 0) {
        const char *count = format_estimate(arena, paired->break_even);
        tell(writer, "Against %s, %s has saved the %s that it takes to compile after about %s dispatch%s.",
             (best == baseline ? paired : baseline)->name, best->name, format_time(arena, best->compile_ns),
             count, text_equal(count, "1") ? "" : "es");
    }
}

static void conclude_one(const Writer *writer, const ExperimentResult *experiment) {
    const VariantResult *baseline = experiment->variants.items;
    if (!variant_has_time(baseline)) {
        return;
    }
    Standing standing = standing_of(writer, experiment);
    const VariantResult *told = NULL; // whose ratio to the baseline the answer gives
    if (compares_spec_with_push(writer->result)) {
        const VariantResult *spec = only_of_form(experiment, FORM_SPEC);
        const VariantResult *push = only_of_form(experiment, FORM_PUSH);
        told = spec == baseline ? push : push == baseline ? spec : NULL;
        tell_specializing(writer, experiment);
    }
    if (standing.best == baseline) {
        tell_baseline_holds(writer, experiment, &standing, told);
    } else if (!told || standing.timed > 2) {
        tell_winner(writer, baseline, &standing);
    }
    if (writer->varied->count) {
        tell_break_even(writer, experiment, standing.best);
    }
}

// ---- Several experiments

static const char *shape_name(Arena *arena, const ExperimentResult *experiment) {
    Params named = params_copy(arena, &experiment->params);
    LIST_EACH (Param, param, &named) {
        param->name = format_key(arena, param->name);
    }
    return params_format(arena, &named);
}

static const char *where(const Writer *writer, const StringList *shapes) {
    size_t total = writer->result->experiments.count;
    return shapes->count == total ? "in every experiment"
           : shapes->count <= MOST_NAMED
               ? arena_format(writer->arena, "at %s", text_list(writer->arena, shapes, "and"))
               : arena_format(writer->arena, "in %zu of the %zu experiments", shapes->count, total);
}

// The least and the most of a quantity, and where they were.
typedef struct {
    const ExperimentResult *at_least, *at_most;
    const VariantResult *least, *most;
} Span;

static void widen(Span *span, const ExperimentResult *experiment, const VariantResult *variant,
                  bool by_ratio) {
    if (!span->least || (by_ratio ? variant->ratio.value < span->least->ratio.value
                                  : variant->median_ns < span->least->median_ns)) {
        span->at_least = experiment;
        span->least = variant;
    }
    if (!span->most || (by_ratio ? variant->ratio.value >= span->most->ratio.value
                                 : variant->median_ns >= span->most->median_ns)) {
        span->at_most = experiment;
        span->most = variant;
    }
}

static void tell_times(const Writer *writer) {
    Arena *arena = writer->arena;
    Span span = {0};
    LIST_EACH (const ExperimentResult, experiment, &writer->result->experiments) {
        if (variant_has_time(experiment->variants.items)) {
            widen(&span, experiment, experiment->variants.items, false);
        }
    }
    if (span.least != span.most) {
        tell(writer, "The time goes from %s at %s to %s at %s.", format_time(arena, span.least->median_ns),
             shape_name(arena, span.at_least), format_time(arena, span.most->median_ns),
             shape_name(arena, span.at_most));
    }
}

static void tell_variant(const Writer *writer, const char *name, const char *baseline) {
    static const char *const verdict_words[] = {[VERDICT_SAME] = "the same",
                                                [VERDICT_FASTER] = "faster",
                                                [VERDICT_SLOWER] = "slower",
                                                [VERDICT_UNCLEAR] = "unclear"};
    Arena *arena = writer->arena;
    StringList clauses = {0};
    Span clear = {0};
    bool has_unclear = false;
    for (Verdict verdict = VERDICT_SAME; verdict <= VERDICT_UNCLEAR; verdict++) {
        StringList shapes = {0};
        LIST_EACH (const ExperimentResult, experiment, &writer->result->experiments) {
            const VariantResult *variant = result_variant(experiment, name);
            if (variant && variant->ratio.verdict == verdict &&
                text_equal(experiment->variants.items->name, baseline)) {
                LIST_ADD(arena, &shapes, shape_name(arena, experiment));
                has_unclear |= verdict == VERDICT_UNCLEAR;
                if (verdict != VERDICT_UNCLEAR) {
                    widen(&clear, experiment, variant, true);
                }
            }
        }
        if (shapes.count) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s %s", verdict_words[verdict], where(writer, &shapes)));
        }
    }
    if (clauses.count) {
        // Two lists of values in a row would read as one.
        tell(writer, "Against %s, %s is %s.", strchr(baseline, ',') ? "the baseline" : baseline, name,
             text_join(arena, &clauses, "; "));
    }
    if (clear.least != clear.most &&
        (clear.least->ratio.verdict != VERDICT_SAME || clear.most->ratio.verdict != VERDICT_SAME)) {
        tell(writer, "%s%s takes from %s as long as %s at %s to %s at %s.",
             has_unclear ? "Where the verdict is clear, " : "", name, format_ratio(arena, clear.least->ratio),
             baseline, shape_name(arena, clear.at_least), format_ratio(arena, clear.most->ratio),
             shape_name(arena, clear.at_most));
    }
}

static void tell_winners(const Writer *writer) {
    Arena *arena = writer->arena;
    size_t count = writer->result->experiments.count;
    const char **winners = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        Standing standing = standing_of(writer, &writer->result->experiments.items[i]);
        winners[i] = standing.timed > 1 && !standing.rivals.count ? standing.best->name : NULL;
    }
    StringList told = {0};
    StringList clauses = {0};
    for (size_t i = 0; i < count; i++) {
        StringList shapes = {0};
        for (size_t j = i; j < count && !text_list_has(&told, winners[i]); j++) {
            if (text_equal(winners[j], winners[i])) {
                LIST_ADD(arena, &shapes, shape_name(arena, &writer->result->experiments.items[j]));
            }
        }
        if (shapes.count) {
            LIST_ADD(arena, &told, winners[i]);
            LIST_ADD(
                arena, &clauses,
                arena_format(arena, "%s %s", winners[i] ? winners[i] : "unsettled", where(writer, &shapes)));
        }
    }
    if (clauses.count > MOST_NAMED) {
        tell(writer, "No one variant is the fastest: the winner changes from one experiment to another.");
    } else {
        tell(writer, "The fastest variant is %s.", text_join(arena, &clauses, "; "));
    }
}

static void conclude_several(const Writer *writer) {
    const ExperimentResult *first = writer->result->experiments.items;
    if (first->variants.count == 1) {
        tell_times(writer);
    }
    if (first->variants.count > 2) {
        tell_winners(writer);
    }
    for (size_t i = 1; first->variants.count <= MOST_NAMED && i < first->variants.count; i++) {
        tell_variant(writer, first->variants.items[i].name, first->variants.items[0].name);
    }
}

void case_findings_add(Arena *arena, Result *result, const StringList *varied) {
    StringList named = {0};
    LIST_EACH (const char *const, key, varied) {
        LIST_ADD(arena, &named, format_key(arena, *key));
    }
    Writer writer = {arena, result, &named};
    if (!result->experiments.count) {
        return;
    }
    if (result->experiments.count == 1) {
        conclude_one(&writer, result->experiments.items);
    } else if (!result->settings.check_only) {
        conclude_several(&writer);
    }
    if (varied->count) {
        case_key_add(arena, result, &named, compares_spec_with_push(result));
    }
}

void case_findings_add_named(Arena *arena, Result *result, const char *name, const StringList *varied) {
    Result alone = {.device = result->device, .settings = result->settings};
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const Params *params = &experiment->params;
        if (text_equal(params_text(params, PARAM_CASE), name)) {
            LIST_ADD(arena, &alone.experiments, *experiment);
            alone.experiments.items[alone.experiments.count - 1].params =
                (Params){params->items + 1, params->count - 1};
        }
    }
    case_findings_add(arena, &alone, varied);
    LIST_EACH (const Finding, finding, &alone.findings) {
        const char *text = arena_format(arena, "%s: %s", name, finding->text);
        LIST_ADD(arena, &result->findings,
                 (Finding){.text = text, .answer = finding == alone.findings.items ? text : NULL});
    }
}
