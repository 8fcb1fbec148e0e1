#include "report/case_findings.h"

#include "base/text.h"
#include "model/format.h"
#include "stats/stats.h"

enum { MOST_NAMED = 4 };  // variants or shapes that a sentence names one by one
enum { MOST_QUOTED = 2 }; // ratios that it gives with their intervals

typedef struct {
    Arena *arena;
    Result *result;
} Writer;

static void add_finding(const Writer *writer, const Text *text) {
    if (text->length) {
        LIST_ADD(writer->arena, &writer->result->findings, (Finding){.text = text_string(text)});
    }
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
        Pairs pairs = {variant->samples_ns.items, best->samples_ns.items,
                       MIN_OF(variant->samples_ns.count, best->samples_ns.count), experiment->resolution_ns,
                       writer->result->settings.threshold_percent};
        if ((best == baseline ? variant->ratio : stats_paired_ratio(&pairs)).verdict != VERDICT_SLOWER) {
            LIST_ADD(writer->arena, &standing.rivals, variant->name);
        }
    }
    return standing;
}

static const char *with_interval(Arena *arena, Ratio ratio, const char *baseline) {
    return arena_format(arena, "%s as long as %s (95%% interval: %s×)", format_ratio(arena, ratio), baseline,
                        format_interval(arena, ratio));
}

static void tell_winner(Text *text, const VariantResult *baseline, const Standing *standing) {
    Arena *arena = text->arena;
    const VariantResult *best = standing->best;
    text_add(text, "%s takes %s, which is %s.", best->name, format_time(arena, best->median_ns),
             with_interval(arena, best->ratio, baseline->name));
    if (standing->rivals.count) {
        text_add(text, " It is not clearly ahead of %s.", few_names(arena, &standing->rivals));
    } else if (standing->timed > 2) {
        text_add(text, " It is the best of the %zu that were timed.", standing->timed);
    }
}

// The variants of one verdict, and the one of them that is nearest to the baseline.
typedef struct {
    StringList names;
    const VariantResult *nearest;
} Group;

static Group group_of(Arena *arena, const ExperimentResult *experiment, Verdict verdict) {
    Group group = {0};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->ratio.verdict == verdict) {
            LIST_ADD(arena, &group.names, variant->name);
            group.nearest =
                !group.nearest || variant->ratio.value < group.nearest->ratio.value ? variant : group.nearest;
        }
    }
    return group;
}

static void tell_baseline_holds(Text *text, const ExperimentResult *experiment, double threshold_percent) {
    Arena *arena = text->arena;
    const VariantResult *baseline = experiment->variants.items;
    const char *time = format_time(arena, baseline->median_ns);
    Group same = group_of(arena, experiment, VERDICT_SAME);
    Group unclear = group_of(arena, experiment, VERDICT_UNCLEAR);
    Group slower = group_of(arena, experiment, VERDICT_SLOWER);
    StringList clauses = {0};
    if (same.nearest) {
        LIST_ADD(arena, &clauses,
                 arena_format(arena, "%s %s within %g%% of it", few_names(arena, &same.names),
                              same.names.count > 1 ? "are" : "is", threshold_percent));
    }
    if (unclear.names.count > 1) {
        LIST_ADD(arena, &clauses, arena_format(arena, "%s are unclear", few_names(arena, &unclear.names)));
    } else if (unclear.nearest) {
        LIST_ADD(arena, &clauses,
                 arena_format(arena, "%s takes %s", unclear.nearest->name,
                              ratio_phrase(arena, unclear.nearest->ratio, baseline->name)));
    }
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->ratio.verdict == VERDICT_SLOWER &&
            (slower.names.count <= MOST_QUOTED || variant == slower.nearest)) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s takes %s", variant->name,
                                  with_interval(arena, variant->ratio, baseline->name)));
        }
    }
    if (slower.names.count > MOST_QUOTED) {
        LIST_ADD(arena, &clauses, arena_format(arena, "%zu others are slower too", slower.names.count - 1));
    }
    if (!clauses.count) {
        text_add(text, "%s takes %s.", baseline->name, time);
        return;
    }
    if (!slower.nearest && !unclear.nearest) {
        text_add(text, "There is no measurable difference from %s, at %s", baseline->name, time);
    } else if (!same.nearest && !unclear.nearest) {
        text_add(text, "%s is the %s, at %s", baseline->name, slower.names.count > 1 ? "fastest" : "faster",
                 time);
    } else {
        text_add(text, "Nothing is clearly faster than %s, at %s", baseline->name, time);
    }
    text_add(text, ": %s.%s", text_join(arena, &clauses, "; "),
             unclear.nearest ? " A longer --max-time may settle what is unclear." : "");
}

// The one variant that pushes the varied values; else null.
static const VariantResult *only_pushed(const ExperimentResult *experiment) {
    const VariantResult *found = NULL;
    size_t count = 0;
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->origin.has_form && variant->origin.form == FORM_PUSH) {
            found = variant;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static void tell_break_even(Text *text, const ExperimentResult *experiment, const VariantResult *best) {
    const VariantResult *baseline = experiment->variants.items;
    const VariantResult *pushed = only_pushed(experiment);
    const VariantResult *paired = best != baseline ? best
                                  : pushed && pushed != baseline
                                      ? pushed
                                      : group_of(text->arena, experiment, VERDICT_SLOWER).nearest;
    if (paired && paired->break_even > 0) {
        const char *count = format_estimate(text->arena, paired->break_even);
        text_add(text, "Against %s, %s has saved the %s that it takes to compile after about %s dispatch%s.",
                 (best == baseline ? paired : baseline)->name, best->name,
                 format_time(text->arena, best->compile_ns), count, text_equal(count, "1") ? "" : "es");
    }
}

static void conclude_one(const Writer *writer, const ExperimentResult *experiment, bool moves_values) {
    const VariantResult *baseline = experiment->variants.items;
    if (!variant_has_time(baseline)) {
        return;
    }
    Standing standing = standing_of(writer, experiment);
    Text text = {.arena = writer->arena};
    if (standing.best != baseline) {
        tell_winner(&text, baseline, &standing);
    } else {
        tell_baseline_holds(&text, experiment, writer->result->settings.threshold_percent);
    }
    add_finding(writer, &text);
    Text price = {.arena = writer->arena};
    if (moves_values) {
        tell_break_even(&price, experiment, standing.best);
    }
    add_finding(writer, &price);
}

// ---- Several experiments

static const char *shape_name(Arena *arena, const ExperimentResult *experiment) {
    return params_format(arena, &experiment->params);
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
    Text text = {.arena = arena};
    if (span.least != span.most) {
        text_add(&text, "The time goes from %s at %s to %s at %s.", format_time(arena, span.least->median_ns),
                 shape_name(arena, span.at_least), format_time(arena, span.most->median_ns),
                 shape_name(arena, span.at_most));
    }
    add_finding(writer, &text);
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
    Text text = {.arena = arena};
    if (clauses.count) {
        text_add(&text, "Against %s, %s is %s.", baseline, name, text_join(arena, &clauses, "; "));
    }
    if (clear.least != clear.most &&
        (clear.least->ratio.verdict != VERDICT_SAME || clear.most->ratio.verdict != VERDICT_SAME)) {
        text_add(&text, " %s takes from %s as long at %s to %s at %s.",
                 has_unclear ? "Where the verdict is clear, it" : "It",
                 format_ratio(arena, clear.least->ratio), shape_name(arena, clear.at_least),
                 format_ratio(arena, clear.most->ratio), shape_name(arena, clear.at_most));
    }
    add_finding(writer, &text);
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
    Text text = {.arena = arena};
    if (clauses.count > MOST_NAMED) {
        text_add(&text, "No one variant is the fastest: the winner changes from one experiment to another.");
    } else {
        text_add(&text, "The fastest variant is %s.", text_join(arena, &clauses, "; "));
    }
    add_finding(writer, &text);
}

void case_findings_add(Arena *arena, Result *result, bool moves_values) {
    Writer writer = {arena, result};
    if (result->settings.check_only || !result->experiments.count) {
        return;
    }
    const ExperimentResult *first = result->experiments.items;
    if (result->experiments.count == 1) {
        conclude_one(&writer, first, moves_values);
        return;
    }
    if (first->variants.count == 1) {
        tell_times(&writer);
    }
    for (size_t i = 1; first->variants.count <= MOST_NAMED && i < first->variants.count; i++) {
        tell_variant(&writer, first->variants.items[i].name, first->variants.items[0].name);
    }
    if (first->variants.count > 2) {
        tell_winners(&writer);
    }
}
