// What does a path that never runs cost, and why? The shader is dead_path.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/findings.h"
#include "study/scramble_reference.h"

enum { SPEC_LIVE = 1, SPEC_LOADED, SPEC_KEEP, SPEC_VALUES, SPEC_SLOTS, SPEC_SHUFFLE, SPEC_VOTE };
enum { RARE = 0, COMMON = 1, MOST_VALUES = 200, DEAD_ROUNDS = 2, LAUNCH_BINDING = 3 };
enum { PROBE_THREADS = 4 * SCRAMBLED_WORKGROUP, PROBE_ROUNDS = 3 };

typedef enum { MEMORY, ARITHMETIC, LOAD_LOOP, MATH_LOOP } Live;

static const struct {
    const char *name;
    uint32_t item_divisor, rounds;
} lives[] = {
    [MEMORY] = {"memory", 1, 0},
    [ARITHMETIC] = {"arithmetic", 4, 256},
    [LOAD_LOOP] = {"load-loop", 16, 32},
    [MATH_LOOP] = {"math-loop", 4, 256},
};

typedef struct {
    uint32_t tag, rounds, dead_rounds, threads;
} DeadPathPush;

// ---- The table

static const struct {
    const char *condition;
    Live live;
    uint32_t values, shared_kib;
    bool in_quick;
} rows[] = {
    {"pushed", MEMORY, 1, 0, true},    {"pushed", MEMORY, 16},       {"pushed", MEMORY, 32},
    {"pushed", MEMORY, 64, 0, true},   {"pushed", MEMORY, 128},      {"pushed", MEMORY, MOST_VALUES},
    {"pushed", MEMORY, 1, 4},          {"pushed", MEMORY, 1, 8},     {"pushed", MEMORY, 1, 16, true},
    {"pushed", MEMORY, 1, 32},         {"loaded", MEMORY, 1},        {"loaded", MEMORY, 64},
    {"pushed", ARITHMETIC, 1},         {"pushed", ARITHMETIC, 16},   {"pushed", ARITHMETIC, 32, 0, true},
    {"pushed", ARITHMETIC, 64},        {"pushed", ARITHMETIC, 128},  {"pushed", ARITHMETIC, MOST_VALUES},
    {"pushed", ARITHMETIC, 1, 4},      {"pushed", ARITHMETIC, 1, 8}, {"pushed", ARITHMETIC, 1, 16},
    {"pushed", ARITHMETIC, 1, 32},     {"loaded", ARITHMETIC, 1},    {"loaded", ARITHMETIC, 64},
    {"pushed", LOAD_LOOP, 1, 0, true}, {"loaded", LOAD_LOOP, 1},     {"pushed", MATH_LOOP, 1},
    {"loaded", MATH_LOOP, 1, 0, true},
};

// Of the queue that the run does not use; QUEUE_ANY when there is none, or the user chose one.
static QueueKind other_queue(const StudyContext *context) {
    return context->settings->queue ? QUEUE_ANY : device_other_queue(context->device, context->queue);
}

static Params on_queue(const StudyContext *context, QueueKind queue, Params params) {
    params = params_copy(context->arena, &params);
    if (queue) {
        LIST_ADD(context->arena, &params, (Param){"queue", queue_name(queue)});
    }
    return params;
}

static Params on_own_queue(const StudyContext *context) {
    return on_queue(context, context->queue, (Params){0});
}

// ", on the graphics queue"; nothing where the device has one kind only.
static const char *naming(const StudyContext *context, QueueKind queue) {
    return queue && device_other_queue(context->device, queue)
               ? arena_format(context->arena, ", on the %s queue", queue_name(queue))
               : "";
}

static void add_row(const StudyContext *context, StudyTable *table, size_t i, QueueKind queue) {
    if (!context->quick || rows[i].in_quick) {
        study_add_row(
            context, table,
            on_queue(context, queue,
                     PARAMS({"live", .text = lives[rows[i].live].name},
                            {"condition", .text = rows[i].condition}, {"values", .number = rows[i].values},
                            {"shared_kib", .number = rows[i].shared_kib})));
    }
}

static void plan(const StudyContext *context, StudyTable *table) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        add_row(context, table, i, context->queue);
    }
    for (size_t i = 0; other_queue(context) && i < COUNT_OF(rows); i++) {
        if (rows[i].live == MEMORY && text_equal(rows[i].condition, "pushed")) {
            add_row(context, table, i, other_queue(context));
        }
    }
}

// ---- The CPU reference

typedef struct {
    Live live;
    bool loaded;
    uint32_t values, slots;
    const uint32_t *inputs, *tags; // one period of each
    DeadPathPush push;
} DeadPathWork;

// How the shader is written.
typedef struct {
    const char *name;
    bool removed, keeps_array, shuffle, vote;
} PathForm;

static uint32_t through_registers(uint32_t value, uint32_t count) {
    uint32_t held[MOST_VALUES];
    for (uint32_t i = 0; i < count; i++) {
        held[i] = value + i;
    }
    for (uint32_t i = 0; i < DEAD_ROUNDS * count; i++) {
        held[i % count] = held[i % count] * held[(i + 1) % count] + value;
    }
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum = sum * 3 + held[i];
    }
    return sum;
}

// Only a probe comes here, and there a workgroup's threads all hold one value. So the shuffle's result is
// known, whichever threads the device makes neighbours.
static uint32_t dead_path(const DeadPathWork *work, const PathForm *form, uint32_t value) {
    value = scramble_step(1, 0, value);
    value += work->values > 1 ? through_registers(value, work->values) : 0;
    value += work->slots > 0 ? value * (value % work->slots + 2) : 0;
    return form->shuffle ? 3 * value : value;
}

static uint32_t run_thread(const DeadPathWork *work, const PathForm *form, uint32_t thread) {
    uint32_t tag = work->tags[thread];
    uint32_t value = work->inputs[thread] + tag;
    bool dead = !form->removed && (work->loaded ? tag : work->push.tag) == RARE;
    if (dead && work->live < LOAD_LOOP) {
        return dead_path(work, form, value);
    }
    for (uint32_t round = 0; work->live != MEMORY && round < work->push.rounds; round++) {
        uint32_t term = work->live == LOAD_LOOP
                            ? work->inputs[(thread + (uint64_t)round * work->push.threads) % STUDY_PERIOD]
                            : round;
        value = scramble_step(0, 0, value + (dead ? dead_path(work, form, term + value) : term));
    }
    return value;
}

static Resource expected_outputs(const StudyContext *context, const DeadPathWork *work,
                                 const PathForm *form) {
    uint32_t period = MIN_OF(work->push.threads, STUDY_PERIOD);
    uint32_t *values = ARENA_NEW(context->arena, uint32_t, period);
    for (uint32_t thread = 0; thread < period; thread++) {
        values[thread] = run_thread(work, form, thread);
    }
    return scrambled_outputs(work->push.threads, values, period);
}

// ---- The experiments

static const PathForm spec_form = {"spec", .removed = true};
static const PathForm array_form = {"spec+array", .removed = true, .keeps_array = true};
static const PathForm branch_form = {"branch"};
static const PathForm subgroup_forms[] = {
    {"shuffle", .shuffle = true},
    {"vote", .vote = true},
    {"shuffle+vote", .shuffle = true, .vote = true},
};

static Dispatch dispatch_of(const StudyContext *context, const char *module, const DeadPathWork *work) {
    Dispatch dispatch = {.shader = built_in_shader(module),
                         .push = STUDY_BYTES(context, work->push),
                         .groups = {work->push.threads / SCRAMBLED_WORKGROUP}};
    study_specialize(context, &dispatch.shader, SPEC_LIVE, work->live);
    study_specialize(context, &dispatch.shader, SPEC_LOADED, work->loaded);
    return dispatch;
}

static Dispatch full_dispatch(const StudyContext *context, const DeadPathWork *work, const PathForm *form) {
    bool subgroup = form->shuffle || form->vote;
    Dispatch dispatch = dispatch_of(context, subgroup ? "dead_path_subgroup" : "dead_path", work);
    study_specialize(context, &dispatch.shader, SPEC_KEEP, !form->removed);
    study_specialize(context, &dispatch.shader, SPEC_VALUES, work->values);
    study_specialize(context, &dispatch.shader, SPEC_SLOTS,
                     form->removed && !form->keeps_array ? 0 : work->slots);
    if (subgroup) {
        study_specialize(context, &dispatch.shader, SPEC_SHUFFLE, form->shuffle);
        study_specialize(context, &dispatch.shader, SPEC_VOTE, form->vote);
    }
    return dispatch;
}

static bool is_probe(const DeadPathWork *work) {
    return work->push.tag == RARE;
}

static Variant *add_form(const StudyContext *context, Experiment *experiment, const DeadPathWork *work,
                         const PathForm *form) {
    Variant *variant = study_add_variant(context, experiment, form->name, full_dispatch(context, work, form));
    if (is_probe(work)) {
        LIST_ADD(context->arena, &variant->resources, expected_outputs(context, work, form));
    }
    return variant;
}

// A lean pipeline and the full one. The host picks between them by a pushed condition. A loaded one it cannot
// see, so the lean pipeline runs first and writes the other's grid, which stays empty unless it is needed.
static void add_pipelines(const StudyContext *context, Experiment *experiment, const DeadPathWork *work) {
    static const uint32_t empty_grid[] = {0, 1, 1};
    Dispatch lean = dispatch_of(context, "dead_path_lean", work);
    Dispatch full = full_dispatch(context, work, &branch_form);
    Variant *variant =
        study_add_variant(context, experiment, "pipelines", is_probe(work) && !work->loaded ? full : lean);
    Resource launch = study_input("launch", LAUNCH_BINDING, SCALAR_U32, 3, empty_grid, 3);
    launch.ignored = true;
    LIST_ADD(context->arena, &variant->resources, launch);
    if (work->loaded) {
        full.indirect = true;
        full.grid = launch.id;
        variant_add_dispatch(context->arena, variant, full);
        variant->note = "registers are those of the empty dispatch";
    }
}

static void fill(const StudyContext *context, Experiment *experiment, const DeadPathWork *work) {
    uint32_t threads = work->push.threads;
    uint64_t inputs = (uint64_t)threads * (work->live == LOAD_LOOP ? work->push.rounds : 1);
    LIST_ADD(context->arena, &experiment->resources, scrambled_inputs(inputs, work->inputs, STUDY_PERIOD));
    LIST_ADD(context->arena, &experiment->resources, expected_outputs(context, work, &branch_form));
    LIST_ADD(context->arena, &experiment->resources,
             study_input("tags", 2, SCALAR_U32, threads, work->tags, MIN_OF(threads, STUDY_PERIOD)));
    add_form(context, experiment, work, &spec_form);
    add_form(context, experiment, work, &branch_form);
    bool tries_subgroups = work->slots == 0 && (work->values == 1 || work->values == 64);
    for (size_t i = 0; tries_subgroups && i < COUNT_OF(subgroup_forms); i++) {
        add_form(context, experiment, work, &subgroup_forms[i]);
    }
    add_pipelines(context, experiment, work);
    if (work->slots > 0) {
        add_form(context, experiment, work, &array_form)->note =
            "the path is removed, its shared array is not";
    }
}

// With `some_rare`, every other workgroup has the rare tag.
static const uint32_t *make_tags(const StudyContext *context, bool some_rare) {
    uint32_t *tags = scrambled_words(context, 1, STUDY_PERIOD);
    for (size_t i = 0; i < STUDY_PERIOD; i++) {
        tags[i] = some_rare && i / SCRAMBLED_WORKGROUP % 2 ? RARE : tags[i] | COMMON;
    }
    return tags;
}

static const uint32_t *alike_in_workgroups(const StudyContext *context, const uint32_t *words) {
    uint32_t *alike = ARENA_NEW(context->arena, uint32_t, STUDY_PERIOD);
    for (size_t i = 0; i < STUDY_PERIOD; i++) {
        alike[i] = words[i - i % SCRAMBLED_WORKGROUP];
    }
    return alike;
}

static void build(const StudyContext *context, Experiment *experiment) {
    const Params *params = &experiment->params;
    Live live = MEMORY;
    while (live < MATH_LOOP && !text_equal(lives[live].name, params_text(params, "live"))) {
        live++;
    }
    DeadPathWork work = {
        .live = live,
        .loaded = text_equal(params_text(params, "condition"), "loaded"),
        .values = (uint32_t)params_number(params, "values"),
        .slots = (uint32_t)params_number(params, "shared_kib") * 1024 / (4 * SCRAMBLED_WORKGROUP),
        .inputs = scrambled_words(context, 0, STUDY_PERIOD),
        .tags = make_tags(context, false),
        .push = {COMMON, lives[live].rounds, DEAD_ROUNDS, scrambled_items(context, lives[live].item_divisor)},
    };
    fill(context, experiment, &work);

    // The same pipelines with the condition true: the dead path is real, and the spec constant removes it.
    work.inputs = alike_in_workgroups(context, work.inputs);
    work.tags = alike_in_workgroups(context, make_tags(context, true));
    work.push = (DeadPathPush){RARE, PROBE_ROUNDS, DEAD_ROUNDS, PROBE_THREADS};
    fill(context, study_add_probe(context, experiment), &work);
}

// ---- The findings

// A shuffle or a vote "matters" when it changes the time by more than this, and by more than the threshold.
static const double NOTABLE = 1.1;

static Params sweep(const StudyContext *context, Live live, const char *fixed, double value) {
    return on_queue(context, context->queue,
                    PARAMS({"live", .text = lives[live].name}, {"condition", .text = "pushed"},
                           {fixed, .number = value}));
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
    LIST_ADD(context->arena, &names, spec_form.name);
    LIST_ADD(context->arena, &names, branch_form.name);
    LIST_ADD(context->arena, &names, "pipelines");
    return names;
}

// How the cost grows with the parameter `plot.x`, which counts in `unit`.
static void conclude_sweep(const StudyContext *context, Live live, Plot plot, const char *unit) {
    QueueKind queue = queue_named(params_text(&plot.where, "queue"));
    VariantPairs all = evidence_compare(context, plot.where, "branch", "spec");
    const VariantPair *most = evidence_last(&all);
    const VariantPair *onset = evidence_onset(&all, VERDICT_SLOWER);
    if (all.count >= 2) {
        bool of_values = text_equal(plot.x, "values");
        Text text = {.arena = context->arena};
        text_add(&text, "Bound by %s%s, a shader whose dead path holds %g %s%s takes %s%s.", lives[live].name,
                 naming(context, queue), params_number(most->params, plot.x), unit,
                 of_values ? "" : " of shared memory", ratio_phrase(context->arena, most->ratio, "spec"),
                 of_values ? registers_of(context, most) : "");
        if (onset && onset != most) {
            text_add(&text, " The cost starts at %g %s%s.", params_number(onset->params, plot.x), unit,
                     of_values ? registers_of(context, onset) : "");
        }
        study_add_finding(context, "%s", text_string(&text));
    }
    plot.name = arena_format(context->arena, "%s-%s", plot.name, lives[live].name);
    plot.title = arena_format(context->arena, "%s, beside a path bound by %s%s", plot.title, lives[live].name,
                              naming(context, queue));
    plot.variants = swept_variants(context);
    evidence_plot(context, plot, onset, "the cost starts");
}

static void conclude_sweeps(const StudyContext *context) {
    Plot values = {.name = "dead-path-values",
                   .title = "Values held by the dead path",
                   .x = "values",
                   .x_label = "values in the dead path"};
    Plot shared = {.name = "dead-path-shared",
                   .title = "Shared memory of the dead path",
                   .x = "shared_kib",
                   .x_label = "KiB of shared memory"};
    for (Live live = MEMORY; live <= ARITHMETIC; live++) {
        values.where = sweep(context, live, "shared_kib", 0);
        conclude_sweep(context, live, values, "values");
    }
    for (Live live = MEMORY; live <= ARITHMETIC; live++) {
        shared.where = sweep(context, live, "values", 1);
        conclude_sweep(context, live, shared, "KiB");
    }
    if (other_queue(context)) {
        shared.name =
            arena_format(context->arena, "dead-path-shared-%s-queue", queue_name(other_queue(context)));
        shared.where = on_queue(context, other_queue(context), PARAMS({"values", .number = 1}));
        conclude_sweep(context, MEMORY, shared, "KiB");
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
    VariantPairs all = evidence_compare(context, sweep(context, MEMORY, "shared_kib", 0), "branch", "spec");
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

static void conclude(const StudyContext *context) {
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
                                   .where = sweep(context, MEMORY, "shared_kib", 0),
                                   .x = "values",
                                   .x_label = "values in the dead path",
                                   .y = PLOT_REGISTERS,
                                   .variants = swept_variants(context)});
}

const Study study_dead_path = {
    .name = "dead-path",
    .question = "What does a path that never runs cost, and why?",
    .order = 40,
    .plan = plan,
    .build = build,
    .conclude = conclude,
};
