// What a switch on a value that is the same for every thread costs, by the way that the value reaches the
// shader.
#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "study/build.h"
#include "study/findings.h"

enum { TYPES = 3, WORKGROUP = 256, TYPICAL_DEPTH = 64, PROBE_DEPTH = 3 };
enum { SPEC_TYPE, SPEC_WEIGHT, SPEC_BODY };
enum { PLAIN, STORING, ROLLED }; // the values of SPEC_BODY

typedef struct {
    const char *precision, *body;
    uint32_t weight, depth;
    bool in_quick;
} UniformRow;

// Each row is run for all three types.
static const UniformRow rows[] = {
    {"f32", "plain", 1, 1, true},   {"f32", "plain", 1, 4},    {"f32", "plain", 1, 16},
    {"f32", "plain", 1, 64, true},  {"f32", "plain", 1, 256},  {"f32", "plain", 4, 64},
    {"f32", "plain", 16, 64, true}, {"f32", "plain", 64, 64},  {"f32", "storing", 1, 64, true},
    {"f32", "rolled", 1, 64, true}, {"f64", "plain", 1, 1},    {"f64", "plain", 1, 64, true},
    {"f64", "plain", 16, 64},       {"f64", "storing", 1, 64}, {"f64", "rolled", 1, 64},
};

static Params row_params(Arena *arena, UniformRow row) {
    return params_copy(arena, &PARAMS({"precision", .text = row.precision}, {"body", .text = row.body},
                                      {"weight", .number = row.weight}, {"depth", .number = row.depth}));
}

static void plan(const StudyContext *context, StudyTable *table) {
    for (const UniformRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        // A quick run tries all types on the main row, and the second on the others.
        bool is_main = row->depth == TYPICAL_DEPTH && row->weight == 1 && text_equal(row->body, "plain") &&
                       text_equal(row->precision, "f32");
        for (uint32_t type = 0; type < TYPES; type++) {
            if (!context->quick || (row->in_quick && (is_main || type == 1))) {
                Params params = row_params(context->arena, *row);
                params_add_number(context->arena, &params, "type", type);
                study_add_row(context, table, params);
            }
        }
    }
}

// ---- The experiment

typedef struct {
    uint32_t type, depth, store_stride, one; // the shader's push block
} UniformPush;

typedef struct {
    ScalarType precision;
    uint32_t body, weight, items;
    UniformPush push;
} Workload;

static double apply(const Workload *workload, double value) {
    uint32_t type = workload->push.type;
    value = type == 0   ? value * 0.91 + 0.05
            : type == 1 ? value * value * 0.5 + 0.2
                        : sqrt(fabs(value) + 0.1) * 0.7;
    for (uint32_t i = 1; i < workload->weight; i++) {
        value = value * 0.999 + 0.0004 + 0.0001 * type;
    }
    return value;
}

// With a stride, the store of every step is kept, one after another.
static void add_buffers(const StudyContext *context, Experiment *experiment, const Workload *workload) {
    ScalarType real = workload->precision;
    UniformPush push = workload->push;
    size_t period = push.store_stride ? push.store_stride : STUDY_PERIOD;
    size_t layers = push.store_stride ? push.depth : 1;
    void *inputs = ARENA_NEW(context->arena, double, period);
    void *expected = ARENA_NEW(context->arena, double, period *layers);
    for (size_t item = 0; item < period; item++) {
        Scalar input =
            scalar_from_double(real, random_bits_to_unit(random_at(context->settings->seed, item)));
        double first = scalar_to_double(input);
        double value = first;
        scalar_store(input, inputs, item);
        for (size_t step = 0; step < push.depth; step++) {
            value = apply(workload, value);
            scalar_store(scalar_from_double(real, value + first), expected, item + step * push.store_stride);
        }
    }
    Resource outputs = study_output("outputs", 1, real, workload->items * layers, expected, period * layers);
    // Vulkan holds a square root in f64 only to the precision of f32.
    outputs.tolerance = (Tolerance){.has_rtol = true,
                                    .rtol = real == SCALAR_F32 ? 5e-5
                                            : push.type == 2   ? 1e-6
                                                               : 1e-12};
    LIST_ADD(context->arena, &experiment->resources,
             study_input("inputs", 0, real, workload->items, inputs, period));
    LIST_ADD(context->arena, &experiment->resources, outputs);
}

static void add_variants(const StudyContext *context, Experiment *experiment, const Workload *workload) {
    static const char *const forms[] = {"spec", "push", "ubo", "baked", "hoisted"};
    uint32_t type = workload->push.type;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *form = forms[i];
        const char *module = text_equal(form, "baked") ? arena_format(context->arena, "baked%u", type) : form;
        Shader shader = built_in_shader(
            arena_format(context->arena, "uniform_%s_%s", module, scalar_type_name(workload->precision)));
        study_specialize(context, &shader, SPEC_WEIGHT, workload->weight);
        study_specialize(context, &shader, SPEC_BODY, workload->body);
        if (text_equal(form, "spec")) {
            study_specialize(context, &shader, SPEC_TYPE, type);
        }
        Dispatch dispatch = {shader, .push = STUDY_BYTES(context, workload->push),
                             .groups = {workload->items / WORKGROUP}};
        Variant *variant = study_add_variant(context, experiment, form, dispatch);
        if (text_equal(form, "ubo")) {
            LIST_ADD(context->arena, &variant->resources,
                     study_input("choice", 2, SCALAR_U32, 4, STUDY_BYTES(context, type).data, 1));
        }
    }
}

static uint32_t body_named(const char *name) {
    return text_equal(name, "storing") ? STORING : text_equal(name, "rolled") ? ROLLED : PLAIN;
}

static void build(const StudyContext *context, Experiment *experiment) {
    const Params *params = &experiment->params;
    Workload workload = {
        .precision = text_equal(params_text(params, "precision"), "f64") ? SCALAR_F64 : SCALAR_F32,
        .body = body_named(params_text(params, "body")),
        .weight = (uint32_t)params_number(params, "weight"),
        .items = context->items,
        .push = {(uint32_t)params_number(params, "type"), (uint32_t)params_number(params, "depth"), .one = 1},
    };
    workload.items /= workload.precision == SCALAR_F64 ? 2 : 1; // the same bytes
    add_buffers(context, experiment, &workload);
    add_variants(context, experiment, &workload);

    // After a few steps, one more or less still shows.
    Experiment *probe = study_add_probe(context, experiment);
    workload.items = 4 * WORKGROUP;
    workload.push.depth = PROBE_DEPTH;
    workload.push.store_stride = workload.body == STORING ? workload.items : 0;
    add_buffers(context, probe, &workload);
    add_variants(context, probe, &workload);
}

// ---- The finding

// The experiment, among a row's types, in which `push` is furthest behind.
static const ExperimentResult *worst_type(const StudyContext *context, UniformRow row) {
    StudyResults found = study_select(context, row_params(context->arena, row));
    const ExperimentResult *worst = NULL;
    double worst_ratio = 0;
    LIST_EACH (const ExperimentResult *, experiment, &found) {
        const VariantResult *push = result_variant(*experiment, "push");
        if (push && push->ratio.value > worst_ratio) {
            worst = *experiment;
            worst_ratio = push->ratio.value;
        }
    }
    return worst;
}

static const char *against_spec(const StudyContext *context, const ExperimentResult *experiment,
                                const char *form) {
    const VariantResult *variant = result_variant(experiment, form);
    return ratio_phrase(context->arena, variant ? variant->ratio : (Ratio){0}, "spec");
}

static void add_typical_sentence(const StudyContext *context, const ExperimentResult *typical, Text *text) {
    const VariantResult *push = result_variant(typical, "push");
    text_add(text, "In a loop of %d light steps of the worst type (%.0f), push takes %s and hoisted takes %s",
             TYPICAL_DEPTH, params_number(&typical->params, "type"), against_spec(context, typical, "push"),
             against_spec(context, typical, "hoisted"));
    if (push->ratio.verdict == VERDICT_SLOWER) {
        text_add(text, "; a specialized pipeline repays its compile time after %.0f dispatches",
                 push->break_even);
    }
    text_add(text, ".");
}

// The control means nothing if the driver unrolled it all the same, and then its code is no smaller.
static const char *control_words(const StudyContext *context, const ExperimentResult *rolled) {
    Params where = params_copy(context->arena, &rolled->params);
    LIST_EACH (Param, param, &where) {
        param->text = text_equal(param->name, "body") ? "plain" : param->text;
    }
    double rolled_size = result_code_size(result_variant(rolled, "spec"));
    double plain_size = result_code_size(study_timed(context, where, "spec"));
    return rolled_size > 0 && rolled_size < plain_size
               ? "when neither loop is unrolled, which leaves the branch's own cost"
               : "when neither loop may be unrolled (though code sizes do not confirm a change)";
}

static void add_contrasts_sentence(const StudyContext *context, Text *text) {
    static const struct {
        UniformRow row;
        const char *when;
    } contrasts[] = {
        {{"f32", "plain", 1, 1}, "with a single step"},
        {{"f32", "plain", 64, TYPICAL_DEPTH}, "with 64 operations in each step"},
        {{"f32", "storing", 1, TYPICAL_DEPTH}, "when every step stores"},
        {{"f32", "rolled", 1, TYPICAL_DEPTH}},
    };
    StringList clauses = {0};
    for (size_t i = 0; i < COUNT_OF(contrasts); i++) {
        const ExperimentResult *experiment = worst_type(context, contrasts[i].row);
        if (experiment) {
            const char *when = contrasts[i].when ? contrasts[i].when : control_words(context, experiment);
            LIST_ADD(context->arena, &clauses,
                     arena_format(context->arena, "%s %s", against_spec(context, experiment, "push"), when));
        }
    }
    if (clauses.count) {
        text_add(text, " With the worst type for each, push takes %s.",
                 text_join(context->arena, &clauses, "; "));
    }
}

static void conclude(const StudyContext *context) {
    const ExperimentResult *typical = worst_type(context, (UniformRow){"f32", "plain", 1, TYPICAL_DEPTH});
    if (typical) {
        Text text = {.arena = context->arena};
        add_typical_sentence(context, typical, &text);
        add_contrasts_sentence(context, &text);
        study_add_finding(context, "%s", text_string(&text));
    }
    study_add_plot(context, (Plot){
                                .name = "uniform-depth",
                                .title = "A uniform switch in a loop, by the loop's depth (f32, type 1)",
                                .where = PARAMS({"precision", .text = "f32"}, {"body", .text = "plain"},
                                                {"weight", .number = 1}, {"type", .number = 1}),
                                .x = "depth",
                                .x_label = "steps in the loop",
                                .y = PLOT_RATIO,
                                .log_x = true,
                            });
    study_add_plot(
        context, (Plot){
                     .name = "uniform-weight",
                     .title = "A uniform switch in a loop of 64 steps, by the weight of a step (f32, type 1)",
                     .where = PARAMS({"precision", .text = "f32"}, {"body", .text = "plain"},
                                     {"depth", .number = TYPICAL_DEPTH}, {"type", .number = 1}),
                     .x = "weight",
                     .x_label = "operations in a step",
                     .y = PLOT_RATIO,
                     .log_x = true,
                 });
}

const Study study_uniform = {
    .name = "uniform",
    .question = "What does a switch on a push constant cost, against a specialization constant?",
    .order = 0,
    .plan = plan,
    .build = build,
    .conclude = conclude,
};
