#include "study/dead_path_findings.h"

#include "base/text.h"
#include "study/answers.h"

const StudyKey dead_path_key = {
    .question = "Does a path that never runs slow a shader down?",
    .variants = TERMS({"spec", "a specialization constant removes the dead path"},
                      {"branch", "the dead path is there, behind a branch"},
                      {"shuffle", "as branch, with a subgroup shuffle in the path"},
                      {"vote", "as branch, with a subgroup vote on the condition"},
                      {"shuffle+vote", "as branch, with both"},
                      {"pipelines", "two pipelines, of which the lean one runs"},
                      {"spec+array", "as spec, but the path's shared array stays"}),
    .params = TERMS({"live",
                     "the work that does run: bound by memory or arithmetic, or a loop of loads (load-loop) "
                     "or arithmetic (math-loop) with the dead path inside it"},
                    {"condition", "of the branch: pushed, or loaded by each thread"},
                    {"values", "that the dead path holds at once, which take registers"},
                    {"shared_kib", "KiB of shared memory that the dead path uses"},
                    {"queue", "the kind of Vulkan queue"}),
};

static const char WITHOUT_PATH[] = "without the path";

static Params on_own_queue(const StudyContext *context) {
    return on_queue(context, context->queue, ALL_ROWS);
}

// ", on the graphics queue"; nothing where the device has one kind only.
static const char *naming(const StudyContext *context, QueueKind queue) {
    return queue && device_other_queue(context->device, queue)
               ? arena_format(context->arena, ", on the %s queue", queue_name(queue))
               : "";
}

static Params sweep(const StudyContext *context, const char *live, const char *fixed, double value) {
    return on_queue(
        context, context->queue,
        PARAMS({"live", .text = live}, {"condition", .text = "pushed"}, {fixed, .number = value}));
}

static VariantPairs dead(const StudyContext *context, Params where) {
    return evidence_compare(context, where, "branch", "spec");
}

static void answer_cost(const StudyContext *context) {
    VariantPairs largest = evidence_last(dead(context, sweep(context, "memory", "shared_kib", 0)));
    double values = largest.count ? pair_number(largest.items, "values") : 0;
    answer_compare(context, largest,
                   (AnswerWords){dead_path_key.question,
                                 arena_format(context->arena,
                                              "when the path holds %g values at once, the shader", values),
                                 "without it", &YES_IF_SLOWER});

    // The probes show that the dead path is there. Its values must also be in registers.
    double registers = largest.count ? result_registers(largest.items->variant) : 0;
    if (registers > 0) {
        bool are_few = registers < values / 2 || registers <= result_registers(largest.items->over);
        answer_add(context, "Does a dead path claim registers?", largest.items,
                   "%s: with %g values in it, the shader has %g registers instead of %g.%s",
                   are_few ? "Few" : "Yes", values, registers, result_registers(largest.items->over),
                   are_few ? " So these times do not show what a shortage of registers costs." : "");
    }
}

// ---- Registers and shared memory

// Those that every experiment of a sweep has.
static StringList swept_variants(const StudyContext *context) {
    StringList names = {0};
    LIST_ADD(context->arena, &names, "spec");
    LIST_ADD(context->arena, &names, "branch");
    LIST_ADD(context->arena, &names, "pipelines");
    return names;
}

// How the cost grows with the parameter `plot.x`.
static void conclude_sweep(const StudyContext *context, const char *live, Plot plot) {
    Arena *arena = context->arena;
    const char *queue = naming(context, queue_named(params_text(&plot.where, "queue")));
    bool of_values = text_equal(plot.x, "values");
    VariantPairs all = dead(context, plot.where);
    VariantPairs costly = evidence_onset(all, VERDICT_SLOWER);
    // Where it becomes large, a cost of a percent or two is not yet the start.
    for (VariantPairs rest = costly; rest.count; rest = (VariantPairs){rest.items + 1, rest.count - 1}) {
        if (evidence_effect(context, rest.items->ratio) == VERDICT_SLOWER) {
            costly = rest;
            break;
        }
    }
    VariantPairs told = costly.count ? costly : evidence_last(all);
    if (all.count >= 2) {
        double size = pair_number(told.items, plot.x);
        const char *question =
            arena_format(arena, "What %s cost beside work bound by %s%s?",
                         of_values ? "do a dead path's values" : "does a dead path's shared memory", live,
                         of_values ? "" : queue);
        const char *subject = costly.count == all.count ? "at any size, the shader"
                                                        : arena_format(arena, "%s %g %s, the shader",
                                                                       told.count > 1 ? "from" : "with", size,
                                                                       of_values ? "values" : "KiB");
        answer_compare(context, told, (AnswerWords){question, subject, WITHOUT_PATH});
    }
    plot.name = arena_format(arena, "%s-%s", plot.name, live);
    plot.title = arena_format(arena, "%s, beside a path bound by %s%s", plot.title, live, queue);
    plot.variants = swept_variants(context);
    evidence_plot(context, plot, costly.items, "the cost starts");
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
        conclude_sweep(context, live, values);
    }
    for (size_t i = 0; i < COUNT_OF(lives); i++) {
        const char *live = lives[i];
        shared.where = sweep(context, live, "values", 1);
        conclude_sweep(context, live, shared);
    }
    if (other_queue(context)) {
        shared.name =
            arena_format(context->arena, "dead-path-shared-%s-queue", queue_name(other_queue(context)));
        shared.where = on_queue(context, other_queue(context), PARAMS({"values", .number = 1}));
        conclude_sweep(context, "memory", shared);
    }
}

// By the experiment whose cost differs most between the two kinds of queue.
static void answer_queues(const StudyContext *context) {
    static const char question[] = "Does the kind of queue matter?";
    QueueKind other = other_queue(context);
    VariantPairs there = other ? dead(context, on_queue(context, other, ALL_ROWS)) : (VariantPairs){0};
    double widest = 0;
    const VariantPair *own = NULL;
    const VariantPair *others = NULL;
    LIST_EACH (const VariantPair, pair, &there) {
        const Params *params = &pair->experiment->params;
        Params shared = {params->items, params->count - 1}; // the queue comes last
        const VariantPair *here = dead(context, on_queue(context, context->queue, shared)).items;
        double gap =
            here ? MAX_OF(here->ratio.low / pair->ratio.high, pair->ratio.low / here->ratio.high) : 0;
        if (gap > widest) {
            widest = gap;
            own = here;
            others = pair;
        }
    }
    if (own && widest > 1 + EVIDENCE_MARGIN_PERCENT / 100.0) {
        double kib = pair_number(own, "shared_kib");
        answer_add(context, question, own,
                   "Yes: a dead path that holds %s costs %s on the %s queue, and %s on the %s queue.",
                   kib > 0 ? arena_format(context->arena, "%g KiB of shared memory", kib)
                           : arena_format(context->arena, "%g values", pair_number(own, "values")),
                   answer_factor(context, own->ratio), queue_name(context->queue),
                   answer_factor(context, others->ratio), queue_name(other));
    } else if (own) {
        answer_add(context, question, NULL, "No cost is shown to differ by over %d%% on the %s queue.",
                   EVIDENCE_MARGIN_PERCENT, queue_name(other));
    }
}

// ---- The smallest paths

static VariantPairs of_one_step(const StudyContext *context, const char *live, const char *variant,
                                const char *over) {
    Params where = PARAMS({"live", .text = live}, {"values", .number = 1}, {"shared_kib", .number = 0});
    return evidence_compare(context, on_queue(context, context->queue, where), variant, over);
}

static void answer_by_place(const StudyContext *context, const char *what, const char *without,
                            const char *variant, const char *over) {
    const struct {
        const char *name;
        VariantPairs pairs;
    } places[] = {
        {"outside a loop", evidence_join(context, of_one_step(context, "memory", variant, over),
                                         of_one_step(context, "arithmetic", variant, over))},
        {"in a loop of loads", of_one_step(context, "load-loop", variant, over)},
        {"in a loop of arithmetic", of_one_step(context, "math-loop", variant, over)},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        answer_compare(
            context, places[i].pairs,
            (AnswerWords){arena_format(context->arena, "Does %s cost anything %s?", what, places[i].name),
                          "the shader", without, &YES_IF_SLOWER});
    }
}

static const char *shader_of(const StudyContext *context, const VariantPair *pair) {
    return arena_format(context->arena, "%s with a %s condition", pair_text(pair, "live"),
                        pair_text(pair, "condition"));
}

static void answer_shuffles(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, on_own_queue(context), "shuffle", "branch");
    if (!all.count) {
        answer_add(context, "Does a shuffle in the dead path cost anything?", NULL,
                   "Not measured: this device did not run shuffles.");
        return;
    }
    answer_by_place(context, "a shuffle in a small dead path", "without the shuffle", "shuffle", "branch");
    const VariantPair *worst = evidence_extreme(all, VERDICT_SLOWER).items;
    if (worst && evidence_effect(context, worst->ratio) == VERDICT_SLOWER) {
        double size = result_code_size(worst->variant);
        if (size > 0 && size * (1 + EVIDENCE_MARGIN_PERCENT / 100.0) < result_code_size(worst->over)) {
            answer_add(context, "Why does the shuffle cost?", worst,
                       "It seems to stop unrolling: the code of %s shrinks from %.0f to %.0f bytes.",
                       shader_of(context, worst), result_code_size(worst->over), size);
        }
    }
}

// ---- The cures

static void answer_vote(const StudyContext *context, const char *question, const char *voted,
                        const char *plain) {
    VariantPairs all = evidence_compare(context, on_own_queue(context), voted, plain);
    size_t helped = 0;
    LIST_EACH (const VariantPair, pair, &all) {
        helped += evidence_effect(context, pair->ratio) == VERDICT_FASTER;
    }
    VariantPairs best = helped ? evidence_extreme(all, VERDICT_FASTER) : (VariantPairs){0};
    if (best.count) {
        const char *subject = arena_format(context->arena, "in %zu of %zu shaders: %s", helped, all.count,
                                           shader_of(context, best.items));
        answer_compare(context, best, (AnswerWords){question, subject, "without the vote"});
    } else {
        answer_compare(context, all,
                       (AnswerWords){question, "the shader", "without the vote", &YES_IF_FASTER});
    }
}

// It can cure only a path that costs. Elsewhere it has a price of its own.
static void answer_second_pipeline(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, on_own_queue(context), "pipelines", "spec");
    VariantPairs ailing = {0};
    VariantPairs healthy = {0};
    LIST_EACH (const VariantPair, pair, &all) {
        const VariantResult *branch = result_variant(pair->experiment, "branch");
        bool costs = variant_has_time(branch) && evidence_effect(context, branch->ratio) == VERDICT_SLOWER;
        VariantPairs *group = costs ? &ailing : &healthy;
        LIST_ADD(context->arena, group, *pair);
    }
    answer_compare(context, ailing,
                   (AnswerWords){"Does a second pipeline cure a dead path that costs?", "the shader",
                                 WITHOUT_PATH, &YES_UNLESS_SLOWER});
    answer_compare(context, healthy,
                   (AnswerWords){"What does a second pipeline cost where the dead path costs little?",
                                 "the shader", WITHOUT_PATH, &NOTHING_IF_SAME});
}

static void answer_cures(const StudyContext *context) {
    answer_vote(context, "Does it help to prove the condition uniform with a vote?", "vote", "branch");
    answer_vote(context, "Does a vote help when the path has a shuffle?", "shuffle+vote", "shuffle");
    answer_second_pipeline(context);
    answer_compare(context, evidence_compare(context, on_own_queue(context), "spec+array", "spec"),
                   (AnswerWords){"What does the shared array cost when only the path is removed?",
                                 "the shader", "without either", &NOTHING_IF_SAME});
}

void dead_path_conclude(const StudyContext *context) {
    answer_cost(context);
    conclude_sweeps(context);
    answer_queues(context);
    answer_by_place(context, "a small dead path", WITHOUT_PATH, "branch", "spec");
    answer_shuffles(context);
    answer_cures(context);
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
