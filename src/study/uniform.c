// What a switch on a value that is the same for every thread costs, by the way that the value reaches the
// shader.
#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "study/build.h"
#include "study/code_answers.h"
#include "study/uniform_findings.h"

enum { TYPES = 3, WORKGROUP = 256, PROBE_DEPTH = 3 };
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

const Study study_uniform = {
    .name = "uniform",
    .key = &uniform_key,
    .order = 0,
    .plan = plan,
    .build = build,
    .conclude = uniform_conclude,
    .read_code = uniform_read_code,
};
