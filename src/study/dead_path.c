// What does a path that never runs cost, and why? The shader is dead_path.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/code_answers.h"
#include "study/dead_path_findings.h"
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

const Study study_dead_path = {
    .name = "dead-path",
    .key = &dead_path_key,
    .order = 60, // last, since its other queue takes a new logical device, which ends all pipelines
    .plan = plan,
    .build = build,
    .conclude = dead_path_conclude,
    .read_code = dead_path_read_code,
};
