// What does a call cost when it cannot be inlined? The shaders are calls.comp, calls.rgen and calls.rcall.
#include "base/text.h"
#include "study/build.h"
#include "study/calls_findings.h"
#include "study/code_answers.h"
#include "study/scramble_reference.h"

enum { SPEC_PER_ITEM = 1, SPEC_DIVISOR = 2, SPEC_FUNCTION = 3, SPEC_HEAVY = 4 };
enum { FUNCTIONS = 8, UNIFORM_FUNCTION = 5, DIVISOR = 7 };

typedef struct {
    uint32_t steps, passes, calls;
} Body;

static const Body light = {.steps = 1, .passes = 1, .calls = 64};
static const Body heavy = {.steps = 4, .passes = 32, .calls = 4};

typedef struct {
    uint32_t function, stride, divisor, calls, passes, first, count;
} CallsPush;

static const char *const arguments[] = {"pushed", "constant"};

static void plan(const StudyContext *context, StudyTable *table) {
    for (size_t selector = 0; selector < COUNT_OF(selectors); selector++) {
        for (size_t body = 0; body < COUNT_OF(bodies); body++) {
            for (size_t argument = 0; argument < COUNT_OF(arguments); argument++) {
                if (!context->quick || selector != body) {
                    study_add_row(context, table,
                                  row_of(context, selectors[selector], bodies[body], arguments[argument]));
                }
            }
        }
    }
}

// ---- The experiments

typedef struct {
    uint32_t items;
    Body body;
    bool per_item, constant_argument;
    uint32_t *functions; // of one period's items
    CallsPush push;
} CallsWork;

static CallsWork work_of(const StudyContext *context, const Params *params) {
    Body body = text_equal(params_text(params, "body"), "heavy") ? heavy : light;
    CallsWork work = {
        .items = scrambled_items(context, 16),
        .body = body,
        .per_item = text_equal(params_text(params, "selector"), "per-item"),
        .constant_argument = text_equal(params_text(params, "argument"), "constant"),
        .functions = scrambled_words(context, 1, STUDY_PERIOD),
        .push = {.function = UNIFORM_FUNCTION,
                 .divisor = DIVISOR,
                 .calls = body.calls,
                 .passes = body.passes},
    };
    for (size_t i = 0; i < STUDY_PERIOD; i++) {
        work.functions[i] = work.per_item ? work.functions[i] % FUNCTIONS : UNIFORM_FUNCTION;
    }
    return work;
}

static void add_buffers(const StudyContext *context, Experiment *experiment, const CallsWork *work) {
    const uint32_t *inputs = scrambled_words(context, 0, STUDY_PERIOD);
    uint32_t *values = arena_copy(context->arena, inputs, STUDY_PERIOD * sizeof *inputs);
    for (uint32_t step = 0; step < work->body.calls * work->body.passes * work->body.steps; step++) {
        for (size_t i = 0; i < STUDY_PERIOD; i++) {
            values[i] =
                scramble_step(work->functions[i], step % work->body.steps, values[i] + values[i] / DIVISOR);
        }
    }
    LIST_ADD(context->arena, &experiment->resources, scrambled_inputs(work->items, inputs, STUDY_PERIOD));
    LIST_ADD(context->arena, &experiment->resources, scrambled_outputs(work->items, values, STUDY_PERIOD));
    LIST_ADD(context->arena, &experiment->resources,
             study_input("selectors", 2, SCALAR_U32, work->items, work->functions, STUDY_PERIOD));
}

static Dispatch caller(const StudyContext *context, const char *module, const CallsWork *work,
                       uint32_t threads) {
    Dispatch dispatch =
        scrambled_dispatch(context, module, work->body.steps, threads, STUDY_BYTES(context, work->push));
    study_specialize(context, &dispatch.shader, SPEC_HEAVY, work->body.passes > 1);
    study_specialize(context, &dispatch.shader, SPEC_PER_ITEM, work->per_item);
    study_specialize(context, &dispatch.shader, SPEC_DIVISOR, work->constant_argument ? DIVISOR : 0);
    return dispatch;
}

static Dispatch ray_caller(const StudyContext *context, const char *module, const CallsWork *work) {
    Dispatch dispatch = caller(context, module, work, work->items);
    dispatch.groups[0] = work->items;
    return dispatch;
}

static Dispatch indirect_caller(const StudyContext *context, const CallsWork *work) {
    Dispatch dispatch = ray_caller(context, "calls_raygen_callable", work);
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        Shader callable = scrambled_shader(context, "calls_callable", work->body.steps);
        study_specialize(context, &callable, SPEC_HEAVY, work->body.passes > 1);
        study_specialize(context, &callable, SPEC_FUNCTION, function);
        LIST_ADD(context->arena, &dispatch.callables, callable);
    }
    return dispatch;
}

// Writes the indices of the items that call `function`, in order, and counts them.
static uint32_t bin_items(const CallsWork *work, uint32_t function, uint32_t *indices) {
    uint32_t offsets[STUDY_PERIOD];
    uint32_t in_period = 0;
    for (uint32_t i = 0; i < STUDY_PERIOD; i++) {
        if (work->functions[i] == function) {
            offsets[in_period++] = i;
        }
    }
    uint32_t count = 0;
    for (uint32_t start = 0; start < work->items; start += STUDY_PERIOD) {
        for (uint32_t i = 0; i < in_period && start + offsets[i] < work->items; i++) {
            indices[count++] = start + offsets[i];
        }
    }
    return count;
}

// The host's table: for each function in use, its own pipeline over the items that it was given.
static void add_pipelines(const StudyContext *context, Experiment *experiment, const CallsWork *work) {
    Variant variant = {.name = "pipelines",
                       .note = work->per_item ? "binning on the host is not timed" : NULL};
    uint32_t *binned = ARENA_NEW(context->arena, uint32_t, work->items);
    uint32_t filled = 0;
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        CallsWork share = *work;
        share.push.first = filled;
        filled += bin_items(work, function, binned + filled);
        share.push.count = filled - share.push.first;
        if (share.push.count > 0) {
            Dispatch dispatch = caller(context, "calls_pipeline", &share, share.push.count);
            study_specialize(context, &dispatch.shader, SPEC_FUNCTION, function);
            dispatch.overlaps = variant.passes.count > 0;
            variant_add_dispatch(context->arena, &variant, dispatch);
        }
    }
    LIST_ADD(context->arena, &variant.resources,
             study_input("binned", 3, SCALAR_U32, work->items, binned, work->items));
    LIST_ADD(context->arena, &experiment->variants, variant);
}

static void build(const StudyContext *context, Experiment *experiment) {
    CallsWork work = work_of(context, &experiment->params);
    add_buffers(context, experiment, &work);
    study_add_variant(context, experiment, "switch", caller(context, "calls_switch", &work, work.items));
    study_add_variant(context, experiment, "dont-inline",
                      caller(context, "calls_dont_inline", &work, work.items));
    study_add_variant(context, experiment, "raygen", ray_caller(context, "calls_raygen_switch", &work));
    study_add_variant(context, experiment, "callable", indirect_caller(context, &work));
    add_pipelines(context, experiment, &work);
}

const Study study_calls = {
    .name = "calls",
    .key = &calls_key,
    .order = 40,
    .plan = plan,
    .build = build,
    .conclude = calls_conclude,
    .read_code = calls_read_code,
};
