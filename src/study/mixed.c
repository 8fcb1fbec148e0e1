// Each item carries its own function number: is anything faster than a switch? The shaders are mixed*.comp.
#include "mixed.h"

#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "scramble.h"
#include "study/build.h"
#include "study/code_answers.h"
#include "study/mixed_findings.h"

enum { SPEC_EXACT, SPEC_TYPES, SPEC_BIN };
enum { BINDING_TYPES, BINDING_VALUES, BINDING_RESULTS, BINDING_BINS, BINDING_SORTED, BINDING_SLOTS };

enum {
    DOMINANT_TYPE = 2,                // of the skewed and single mixes
    DOMINANT_PERCENT = 90,            // of the skewed mix; the rest is random
    TYPES_PERIOD = 64 * STUDY_PERIOD, // far longer than any tile
    PROBE_ITEMS = 10007,              // several tiles and a ragged one
    PROBE_DEPTH = 2,
};

// Vulkan lets a sine be off by 2^-11, and repeating a function gathers up to four such errors.
static const Tolerance tolerance = {.has_atol = true, .atol = 2e-3, .has_rtol = true};

static const char *const mixes[] = {"random", "skewed", "single"};

static void plan(const StudyContext *context, StudyTable *table) {
    if (context->quick) {
        study_add_row(context, table, row(context, OP_COUNT, "random", 1));
        for (size_t mix = 0; mix < COUNT_OF(mixes); mix++) {
            study_add_row(context, table, row(context, OP_COUNT, mixes[mix], USUAL_DEPTH));
        }
        study_add_row(context, table, row(context, FEW_TYPES, "random", 1));
        return;
    }
    static const double type_counts[] = {OP_COUNT, FEW_TYPES}, depths[] = {1, 16, USUAL_DEPTH, 256};
    for (size_t types = 0; types < COUNT_OF(type_counts); types++) {
        for (size_t mix = 0; mix < COUNT_OF(mixes); mix++) {
            for (size_t depth = 0; depth < COUNT_OF(depths); depth++) {
                study_add_row(context, table, row(context, type_counts[types], mixes[mix], depths[depth]));
            }
        }
    }
}

// ---- The items and their CPU reference

typedef struct {
    uint32_t items, types, depth;
    const char *mix;
    bool has_unknown_types;
    bool exact; // integers, all different, instead of floats
} MixedWork;

// Words hold a float's bits unless the work is exact.
typedef struct {
    const uint32_t *values;
    const uint32_t *results; // a row for each type, and one for unknown types
    uint32_t period;         // of the values, and the length of a row
} Reference;

static void step_all(uint32_t type, float *values, size_t count) {
#define STEP_ALL(formula)                \
    for (size_t i = 0; i < count; i++) { \
        float v = values[i];             \
        values[i] = (formula);           \
    }                                    \
    break;
#define CASE(number, formula) \
    case number:              \
        STEP_ALL(formula)
    switch (type) {
        FOR_EACH_OP(CASE)
    default:
        STEP_ALL(MIXED_DEFAULT_OP)
    }
}

static Reference float_reference(const StudyContext *context, const MixedWork *work) {
    float *values = ARENA_NEW(context->arena, float, STUDY_PERIOD);
    float *results = ARENA_NEW(context->arena, float, (work->types + 1) * STUDY_PERIOD);
    Random random = {context->settings->seed};
    for (size_t i = 0; i < STUDY_PERIOD; i++) {
        values[i] = OP_INPUT_LOW + (OP_INPUT_HIGH - OP_INPUT_LOW) * (float)random_unit(&random);
    }
    for (uint32_t type = 0; type <= work->types; type++) {
        float *of_type = memcpy(results + type * STUDY_PERIOD, values, STUDY_PERIOD * sizeof *values);
        for (uint32_t step = 0; step < work->depth; step++) {
            step_all(type < work->types ? type : OP_COUNT, of_type, STUDY_PERIOD);
        }
    }
    // Copied, because C does not let floats be read as words.
    return (Reference){
        .values = arena_copy(context->arena, values, STUDY_PERIOD * sizeof *values),
        .results = arena_copy(context->arena, results, (work->types + 1) * STUDY_PERIOD * sizeof *results),
        .period = STUDY_PERIOD};
}

static Reference exact_reference(const StudyContext *context, const MixedWork *work) {
    uint32_t *values = ARENA_NEW(context->arena, uint32_t, work->items);
    uint32_t *results = ARENA_NEW(context->arena, uint32_t, (work->types + 1) * work->items);
    for (uint32_t i = 0; i < work->items; i++) {
        values[i] = i;
        for (uint32_t type = 0; type <= work->types; type++) {
            results[type * work->items + i] = scramble_step(type, 0, i);
        }
    }
    return (Reference){values, results, work->items};
}

static uint32_t *draw_types(const StudyContext *context, const MixedWork *work, uint32_t count) {
    uint64_t dominant_percent = text_equal(work->mix, "single")   ? 100
                                : text_equal(work->mix, "skewed") ? DOMINANT_PERCENT
                                                                  : 0;
    uint32_t *types = ARENA_NEW(context->arena, uint32_t, count);
    Random random = {~context->settings->seed};
    for (uint32_t i = 0; i < count; i++) {
        bool dominant = random_below(&random, 100) < dominant_percent;
        types[i] = dominant ? DOMINANT_TYPE : (uint32_t)random_below(&random, work->types);
    }
    // Only in the second half, so that the first keeps its tiles of one type.
    const uint32_t unknown[] = {work->types, work->types + 1, 256, 1U << 31, UINT32_MAX};
    for (uint32_t i = count / 2; work->has_unknown_types && i < count; i += 11) {
        types[i] = unknown[i % COUNT_OF(unknown)];
    }
    return types;
}

// All of the work's items, which repeat `types`, in order of type.
static uint32_t *sort_types(const StudyContext *context, const MixedWork *work, const uint32_t *types,
                            uint32_t period) {
    uint32_t counts[OP_COUNT + 1] = {0};
    for (uint32_t i = 0; i < period; i++) {
        counts[MIN_OF(types[i], work->types)] += work->items / period + (i < work->items % period);
    }
    uint32_t *sorted = ARENA_NEW(context->arena, uint32_t, work->items), *next = sorted;
    for (uint32_t type = 0; type <= work->types; type++) {
        for (uint32_t i = 0; i < counts[type]; i++) {
            *next++ = type;
        }
    }
    return sorted;
}

static ScalarType value_type(const MixedWork *work) {
    return work->exact ? SCALAR_U32 : SCALAR_F32;
}

// Adds the types, and the results that they must give. `period` is all items, or a multiple of the
// reference's.
static void add_types(const StudyContext *context, Resources *buffers, const MixedWork *work,
                      const Reference *reference, const uint32_t *types, uint32_t period) {
    uint32_t *expected = ARENA_NEW(context->arena, uint32_t, period);
    for (uint32_t i = 0, column = 0; i < period; i++) {
        expected[i] = reference->results[MIN_OF(types[i], work->types) * reference->period + column];
        column = column + 1 < reference->period ? column + 1 : 0;
    }
    Resource results =
        study_output("results", BINDING_RESULTS, value_type(work), work->items, expected, period);
    results.tolerance = work->exact ? (Tolerance){0} : tolerance;
    LIST_ADD(context->arena, buffers,
             study_input("types", BINDING_TYPES, SCALAR_U32, work->items, types, period));
    LIST_ADD(context->arena, buffers, results);
}

// ---- The variants

static Dispatch dispatch_of(const StudyContext *context, const MixedWork *work, const char *module,
                            uint32_t items, uint32_t items_per_group) {
    const uint32_t push[] = {work->items, work->depth};
    Shader shader = built_in_shader(module);
    study_specialize(context, &shader, SPEC_EXACT, work->exact);
    return grid_dispatch(shader, STUDY_BYTES(context, push), items, items_per_group);
}

static Dispatch one_pass(const StudyContext *context, const MixedWork *work, const char *name,
                         uint32_t items_per_group) {
    const char *module = arena_format(context->arena, "mixed_%s_%u", name, work->types);
    return dispatch_of(context, work, module, work->items, items_per_group);
}

// Only `apply` depends on the kind of work; the other passes share their pipelines with the exact probe.
static Dispatch binned_pass(const StudyContext *context, MixedWork work, const char *name, uint32_t items) {
    work.exact = work.exact && text_equal(name, "apply");
    Dispatch dispatch = dispatch_of(context, &work, arena_format(context->arena, "mixed_binned_%s", name),
                                    items, MIXED_THREADS * MIXED_BINNED_PER_THREAD);
    study_specialize(context, &dispatch.shader, SPEC_TYPES, work.types);
    return dispatch;
}

static Resource scratch(const char *name, uint32_t binding, uint64_t words) {
    return (Resource){.id.slot.binding = binding, .label = name, .count = words, .ignored = true};
}

static void add_binned(const StudyContext *context, Experiment *experiment, const MixedWork *work) {
    Arena *arena = context->arena;
    Variant *binned =
        study_add_variant(context, experiment, "binned", binned_pass(context, *work, "clear", 1));
    LIST_ADD(arena, &binned->resources, scratch("bins", BINDING_BINS, (work->types + 1) * MIXED_BIN_WORDS));
    LIST_ADD(arena, &binned->resources, scratch("sorted", BINDING_SORTED, work->items));
    LIST_ADD(arena, &binned->resources, scratch("slots", BINDING_SLOTS, work->items));

    variant_add_dispatch(arena, binned, binned_pass(context, *work, "count", work->items));
    variant_add_dispatch(arena, binned, binned_pass(context, *work, "plan", 1));
    variant_add_dispatch(arena, binned, binned_pass(context, *work, "sort", work->items));
    for (uint32_t bin = 0; bin <= work->types; bin++) {
        Dispatch apply = binned_pass(context, *work, "apply", 1);
        study_specialize(context, &apply.shader, SPEC_BIN, bin);
        apply.indirect = true;
        apply.grid.slot.binding = BINDING_BINS;
        apply.grid_offset = sizeof(uint32_t) * MIXED_BIN_WORDS * bin;
        apply.overlaps = bin > 0;
        variant_add_dispatch(arena, binned, apply);
    }
    variant_add_dispatch(arena, binned, binned_pass(context, *work, "restore", work->items));
}

static void fill(const StudyContext *context, Experiment *experiment, const MixedWork *work) {
    Reference reference = work->exact ? exact_reference(context, work) : float_reference(context, work);
    uint32_t period = MIN_OF(work->items, (uint32_t)TYPES_PERIOD);
    const uint32_t *types = draw_types(context, work, period);
    LIST_ADD(context->arena, &experiment->resources,
             study_input("values", BINDING_VALUES, value_type(work), work->items, reference.values,
                         reference.period));
    add_types(context, &experiment->resources, work, &reference, types, period);

    Dispatch plain = one_pass(context, work, "switch", MIXED_THREADS);
    study_add_variant(context, experiment, "switch", plain);
    study_add_variant(context, experiment, "select", one_pass(context, work, "select", MIXED_THREADS));
    add_binned(context, experiment, work);
    study_add_variant(context, experiment, "regroup", one_pass(context, work, "regroup", GRID_REGROUP_TILE));

    Variant *presorted = study_add_variant(context, experiment, "presorted", plain);
    presorted->note = "different input order";
    add_types(context, &presorted->resources, work, &reference, sort_types(context, work, types, period),
              work->items);
}

// At depth, the functions have forgotten their inputs and a misplaced item would pass. So the timed pipelines
// also run at a small depth, and the same shaders run exact work.
static void build(const StudyContext *context, Experiment *experiment) {
    MixedWork work = {.items = context->items,
                      .types = (uint32_t)params_number(&experiment->params, "types"),
                      .depth = (uint32_t)params_number(&experiment->params, "depth"),
                      .mix = params_text(&experiment->params, "mix")};
    fill(context, experiment, &work);

    work.items = PROBE_ITEMS;
    work.depth = PROBE_DEPTH;
    work.has_unknown_types = true;
    Experiment *shallow = study_add_probe(context, experiment);
    fill(context, shallow, &work);

    work.exact = true;
    fill(context, study_add_probe(context, shallow), &work);
}

const Study study_mixed = {
    .name = "mixed",
    .key = &mixed_key,
    .order = 30,
    .plan = plan,
    .build = build,
    .conclude = mixed_conclude,
    .read_code = mixed_read_code,
};
