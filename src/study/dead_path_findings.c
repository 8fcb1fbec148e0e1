#include "study/dead_path_findings.h"

#include "base/text.h"
#include "study/findings.h"

const StudyKey dead_path_key = {
    .question = "What does a path that never runs cost, and why?",
};

static Params on_own_queue(const StudyContext *context) {
    return on_queue(context, context->queue, (Params){0});
}

// ", on the graphics queue"; nothing where the device has one kind only.
static const char *naming(const StudyContext *context, QueueKind queue) {
    return queue && device_other_queue(context->device, queue)
               ? arena_format(context->arena, ", on the %s queue", queue_name(queue))
               : "";
}

// A shuffle or a vote "matters" when it changes the time by more than this, and by more than the threshold.
static const double NOTABLE = 1.1;

static Params sweep(const StudyContext *context, const char *live, const char *fixed, double value) {
    return on_queue(
        context, context->queue,
        PARAMS({"live", .text = live}, {"condition", .text = "pushed"}, {fixed, .number = value}));
}

// " (72 registers against 16)", or nothing when the driver does not say.
static const char *registers_of(const StudyContext *context, const VariantPair *pair) {
    double registers = result_registers(pair->variant);
    return registers > 0 ? arena_format(context->arena, " (%g registers against %g)", registers,
                                        result_registers(pair->over))
                         : "";
}

// Those that every experiment of a sweep has.
static StringList swept_variants(const StudyContext *context) {
    StringList names = {0};
    LIST_ADD(context->arena, &names, "spec");
    LIST_ADD(context->arena, &names, "branch");
    LIST_ADD(context->arena, &names, "pipelines");
    return names;
}

// How the cost grows with the parameter `plot.x`, which counts in `unit`.
static void conclude_sweep(const StudyContext *context, const char *live, Plot plot, const char *unit) {
    QueueKind queue = queue_named(params_text(&plot.where, "queue"));
    VariantPairs all = evidence_compare(context, plot.where, "branch", "spec");
    const VariantPair *most = evidence_last(&all);
    const VariantPair *onset = evidence_onset(&all, VERDICT_SLOWER);
    if (all.count >= 2) {
        bool of_values = text_equal(plot.x, "values");
        Text text = {.arena = context->arena};
        text_add(&text, "Bound by %s%s, a shader whose dead path holds %g %s%s takes %s%s.", live,
                 naming(context, queue), params_number(most->params, plot.x), unit,
                 of_values ? "" : " of shared memory", ratio_phrase(context->arena, most->ratio, "spec"),
                 of_values ? registers_of(context, most) : "");
        if (onset && onset != most) {
            text_add(&text, " The cost starts at %g %s%s.", params_number(onset->params, plot.x), unit,
                     of_values ? registers_of(context, onset) : "");
        }
        study_add_finding(context, "%s", text_string(&text));
    }
    plot.name = arena_format(context->arena, "%s-%s", plot.name, live);
    plot.title = arena_format(context->arena, "%s, beside a path bound by %s%s", plot.title, live,
                              naming(context, queue));
    plot.variants = swept_variants(context);
    evidence_plot(context, plot, onset, "the cost starts");
}

static void conclude_sweeps(const StudyContext *context) {
    static const char *const lives[] = {"memory", "arithmetic"};
    Plot values = {.name = "dead-path-values",
                   .title = "Values held by the dead path",
                   .x = "values",
                   .x_label = "values in the dead path"};
    Plot shared = {.name = "dead-path-shared",
                   .title = "Shared memory of the dead path",
                   .x = "shared_kib",
                   .x_label = "KiB of shared memory"};
    for (size_t i = 0; i < COUNT_OF(lives); i++) {
        const char *live = lives[i];
        values.where = sweep(context, live, "shared_kib", 0);
        conclude_sweep(context, live, values, "values");
    }
    for (size_t i = 0; i < COUNT_OF(lives); i++) {
        const char *live = lives[i];
        shared.where = sweep(context, live, "values", 1);
        conclude_sweep(context, live, shared, "KiB");
    }
    if (other_queue(context)) {
        shared.name =
            arena_format(context->arena, "dead-path-shared-%s-queue", queue_name(other_queue(context)));
        shared.where = on_queue(context, other_queue(context), PARAMS({"values", .number = 1}));
        conclude_sweep(context, "memory", shared, "KiB");
    }
}

// The comparisons that are clearly beyond NOTABLE in the direction of `verdict`, and how many might be.
static VariantPairs notable(const StudyContext *context, const VariantPairs *all, Verdict verdict,
                            size_t *unclear) {
    VariantPairs found = {0};
    LIST_EACH (const VariantPair, pair, all) {
        Ratio ratio = pair->ratio;
        double least = verdict == VERDICT_SLOWER ? ratio.low : 1 / ratio.high;
        double most = verdict == VERDICT_SLOWER ? ratio.high : 1 / ratio.low;
        if (ratio.verdict == verdict && least > NOTABLE) {
            LIST_ADD(context->arena, &found, *pair);
        } else if (ratio.verdict != VERDICT_SAME && most > NOTABLE) {
            ++*unclear;
        }
    }
    return found;
}

static const char *tally(const StudyContext *context, size_t count, size_t total, size_t unclear) {
    return arena_format(context->arena, "by over %.0f%% in %zu of %zu shaders%s", 100 * (NOTABLE - 1), count,
                        total, unclear ? arena_format(context->arena, " (%zu unclear)", unclear) : "");
}

static void describe_worst_shuffle(const StudyContext *context, const VariantPairs *slowed, Text *text) {
    const VariantPair *worst = slowed->items;
    LIST_EACH (const VariantPair, pair, slowed) {
        worst = pair->ratio.value > worst->ratio.value ? pair : worst;
    }
    text_add(text, " The worst is %s with a %s condition, which takes %s%s",
             params_text(worst->params, "live"), params_text(worst->params, "condition"),
             ratio_phrase(context->arena, worst->ratio, "without it"), registers_of(context, worst));
    double size = result_code_size(worst->variant);
    if (size > 0 && size * NOTABLE < result_code_size(worst->over)) {
        text_add(text, "; its code shrinks from %.0f to %.0f bytes, as when a loop is no longer unrolled",
                 result_code_size(worst->over), size);
    }
    text_add(text, ".");
}

static void conclude_shuffle(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, on_own_queue(context), "shuffle", "branch");
    VariantPairs voted = evidence_compare(context, on_own_queue(context), "shuffle+vote", "shuffle");
    if (!all.count || !voted.count) {
        study_add_finding(context, "Shuffles and votes were not measured: this device did not run them.");
        return;
    }
    size_t unclear = 0;
    VariantPairs slowed = notable(context, &all, VERDICT_SLOWER, &unclear);
    Text text = {.arena = context->arena};
    text_add(&text, "A shuffle in the dead path, alone, slows the live one %s.",
             tally(context, slowed.count, all.count, unclear));
    if (slowed.count) {
        describe_worst_shuffle(context, &slowed, &text);
    }
    study_add_finding(context, "%s", text_string(&text));

    VariantPairs plain = evidence_compare(context, on_own_queue(context), "vote", "branch");
    size_t plain_unclear = 0;
    size_t plain_helped = notable(context, &plain, VERDICT_FASTER, &plain_unclear).count;
    unclear = 0;
    VariantPairs helped = notable(context, &voted, VERDICT_FASTER, &unclear);
    StringList names = {0};
    LIST_EACH (const VariantPair, pair, &helped) {
        LIST_ADD(context->arena, &names,
                 arena_format(context->arena, "%s with a %s condition", params_text(pair->params, "live"),
                              params_text(pair->params, "condition")));
    }
    study_add_finding(context, "A vote helps %s without the shuffle, and %s with it%s%s.",
                      tally(context, plain_helped, plain.count, plain_unclear),
                      tally(context, helped.count, voted.count, unclear), names.count ? ": " : "",
                      text_join(context->arena, &names, ", "));
}

// The experiment whose cost differs most between the two kinds of queue.
static void conclude_queues(const StudyContext *context) {
    QueueKind other = other_queue(context);
    VariantPairs there =
        other ? evidence_compare(context, on_queue(context, other, (Params){0}), "branch", "spec")
              : (VariantPairs){0};
    double widest = 0;
    VariantPair found[2] = {{0}, {0}};
    LIST_EACH (const VariantPair, pair, &there) {
        Params shared = {pair->params->items, pair->params->count - 1}; // the queue comes last
        VariantPairs here =
            evidence_compare(context, on_queue(context, context->queue, shared), "branch", "spec");
        double gap = here.count ? MAX_OF(here.items->ratio.low / pair->ratio.high,
                                         pair->ratio.low / here.items->ratio.high)
                                : 0;
        if (gap > widest) {
            widest = gap;
            found[0] = here.items[0];
            found[1] = *pair;
        }
    }
    if (widest > NOTABLE) {
        double kib = params_number(found[0].params, "shared_kib");
        study_add_finding(
            context,
            "The queue matters. A dead path that holds %s costs %s on the "
            "%s queue, and %s on the %s queue.",
            kib > 0 ? arena_format(context->arena, "%g KiB of shared memory", kib)
                    : arena_format(context->arena, "%g values", params_number(found[0].params, "values")),
            evidence_factor(context, found[0].ratio), queue_name(context->queue),
            evidence_factor(context, found[1].ratio), queue_name(other));
    } else if (widest > 0) {
        study_add_finding(context, "No cost is shown to differ by over %.0f%% on the %s queue.",
                          100 * (NOTABLE - 1), queue_name(other));
    }
}

static void conclude_cures(const StudyContext *context) {
    VariantPairs split = evidence_compare(context, on_own_queue(context), "pipelines", "spec");
    VariantPairs array = evidence_compare(context, on_own_queue(context), "spec+array", "spec");
    if (split.count && array.count) {
        study_add_finding(
            context,
            "Two pipelines take %s. A constant that removes the path but leaves its shared array's "
            "size takes %s.",
            evidence_range(context, &split, "spec"), evidence_range(context, &array, "spec"));
    }
}

// The probes show that the dead path is there. Its values must also be in registers, or the sweep says
// nothing.
static void check_registers(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, sweep(context, "memory", "shared_kib", 0), "branch", "spec");
    const VariantPair *most = evidence_last(&all);
    double registers = most ? result_registers(most->variant) : 0;
    if (most && registers > 0 && registers < params_number(most->params, "values") / 2) {
        study_add_finding(
            context,
            "The compiler kept few of the dead path's %g values in registers%s, so these times do not "
            "show what a shortage of registers costs.",
            params_number(most->params, "values"), registers_of(context, most));
    }
}

void dead_path_conclude(const StudyContext *context) {
    conclude_shuffle(context);
    conclude_sweeps(context);
    conclude_queues(context);
    conclude_cures(context);
    check_registers(context);
    study_add_plot(context,
                   (Plot){.name = "dead-path-shuffle",
                          .title = "A small dead path, with a shuffle and a vote on a loaded condition",
                          .where = PARAMS({"condition", .text = "loaded"}, {"values", .number = 1}),
                          .x = "live",
                          .x_label = "the live path"});
    study_add_plot(context, (Plot){.name = "dead-path-registers",
                                   .title = "Registers that the dead path claims",
                                   .where = sweep(context, "memory", "shared_kib", 0),
                                   .x = "values",
                                   .x_label = "values in the dead path",
                                   .y = PLOT_REGISTERS,
                                   .variants = swept_variants(context)});
}
