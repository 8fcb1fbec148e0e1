// Is a big switch a chain of ifs, and does it churn the instruction cache? The shader is cases.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/cases_findings.h"
#include "study/code_answers.h"
#include "study/scramble_reference.h"

enum { SPEC_FORM = 1, SPEC_FIXED_CASE = 2 };
enum { SPARSE_SPREAD = 37 };

// When every case is used in turn, workgroups start at PHASES different ones, so inputs repeat with a whole
// number of workgroups.
enum { PHASES = 17, PERIOD = PHASES * SCRAMBLED_WORKGROUP };

typedef struct {
    uint32_t first_case, stride, spread, rounds, phases;
} CasesPush;

// ---- The table

typedef enum { FIRST = 1, MIDDLE = 2, LAST = 4, EVERY = 8, ALONG = FIRST | MIDDLE | LAST } Positions;

static const struct {
    const char *labels, *body;
    uint32_t cases;
    Positions full, quick;
} rows[] = {
    {"dense", "small", 2, LAST, LAST},        {"dense", "small", 8, LAST, 0},
    {"dense", "small", 26, ALONG, ALONG},     {"dense", "small", 64, LAST, 0},
    {"dense", "small", 256, ALONG, 0},        {"sparse", "small", 26, ALONG, ALONG},
    {"sparse", "small", 256, ALONG, 0},       {"dense", "large", 8, LAST | EVERY, LAST | EVERY},
    {"dense", "large", 26, ALONG | EVERY, 0}, {"dense", "large", 64, LAST | EVERY, 0},
    {"dense", "large", 256, LAST | EVERY, 0},
};

static void plan(const StudyContext *context, StudyTable *table) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Positions wanted = context->quick ? rows[i].quick : rows[i].full;
        for (size_t at = 0; at < COUNT_OF(position_names); at++) {
            if (wanted & (1U << at)) {
                study_add_row(
                    context, table,
                    row_of(context, rows[i].labels, rows[i].body, rows[i].cases, position_names[at]));
            }
        }
    }
}

// ---- The experiments

typedef struct {
    const char *module;
    uint32_t cases, steps, items;
    CasesPush push;
} CasesWork;

static CasesWork work_of(const StudyContext *context, const Params *params) {
    uint32_t cases = (uint32_t)params_number(params, "cases");
    bool sparse = text_equal(params_text(params, "labels"), "sparse");
    const char *at = params_text(params, "at");
    bool every = text_equal(at, "every");
    uint32_t position = text_equal(at, "middle") ? cases / 2 : cases - 1;
    return (CasesWork){
        .module = arena_format(context->arena, "cases_%u%s", cases, sparse ? "_sparse" : ""),
        .cases = cases,
        .steps = steps_of(params),
        .items = scrambled_items(context, 16),
        .push = {.first_case = text_equal(at, "first") ? 0 : position,
                 .stride = every,
                 .spread = sparse ? SPARSE_SPREAD : 0,
                 .rounds = context->device->kind == DEVICE_SOFTWARE ? 32 : 128,
                 .phases = every ? PHASES : 1},
    };
}

static Resource expected_outputs(const StudyContext *context, const CasesWork *work, const uint32_t *inputs) {
    const CasesPush *push = &work->push;
    uint32_t *values = arena_copy(context->arena, inputs, PERIOD * sizeof *inputs);
    for (uint32_t group = 0; group < PHASES; group++) {
        uint32_t first = push->first_case + group % push->phases * work->cases / push->phases;
        for (uint32_t round = 0; round < push->rounds; round++) {
            scrambled_apply((first + round * push->stride) % work->cases, work->steps,
                            values + group * SCRAMBLED_WORKGROUP, SCRAMBLED_WORKGROUP);
        }
    }
    return scrambled_outputs(work->items, values, PERIOD);
}

static Variant *add_variant(const StudyContext *context, Experiment *experiment, const char *name,
                            const CasesWork *work, uint32_t spec_id, uint32_t spec_value) {
    Dispatch dispatch =
        scrambled_dispatch(context, work->module, work->steps, work->items, STUDY_BYTES(context, work->push));
    study_specialize(context, &dispatch.shader, spec_id, spec_value);
    return study_add_variant(context, experiment, name, dispatch);
}

// Many cases are slow to compile. The large ones ask about the switch alone, and the search and the select
// are the same code whatever the labels.
static uint32_t forms_worth_trying(const CasesWork *work) {
    if (work->cases <= USUAL_CASES) {
        return CHOICE_FORM_COUNT;
    }
    return work->steps == LARGE_STEPS ? SWITCH + 1 : work->push.spread ? IF_CHAIN + 1 : CHOICE_FORM_COUNT;
}

static const char *reason_to_skip(const StudyContext *context, const CasesWork *work, ChoiceForm form) {
    if (work->cases < MOST_CASES || !context->device->is_lavapipe) {
        return NULL;
    }
    if (work->steps == LARGE_STEPS) {
        return "lavapipe takes minutes to compile it";
    }
    return form == IF_CHAIN ? "lavapipe computes wrong values when ifs are nested this deep" : NULL;
}

static void build(const StudyContext *context, Experiment *experiment) {
    CasesWork work = work_of(context, &experiment->params);
    const uint32_t *inputs = scrambled_words(context, 0, PERIOD);
    LIST_ADD(context->arena, &experiment->resources, scrambled_inputs(work.items, inputs, PERIOD));
    LIST_ADD(context->arena, &experiment->resources, expected_outputs(context, &work, inputs));

    Variant *spec = add_variant(context, experiment, "spec", &work, SPEC_FIXED_CASE, work.push.first_case);
    if (work.push.stride) {
        CasesWork staying = work;
        staying.push.stride = 0;
        staying.push.phases = 1;
        spec->note = "as much work, in one case";
        LIST_ADD(context->arena, &spec->resources, expected_outputs(context, &staying, inputs));
    }

    for (ChoiceForm form = SWITCH; form < forms_worth_trying(&work); form++) {
        Variant *variant = add_variant(context, experiment, forms[form], &work, SPEC_FORM, form);
        variant->skip_reason = reason_to_skip(context, &work, form);
    }
    experiment->variants.items[0].skip_reason = reason_to_skip(context, &work, SWITCH);
}

const Study study_cases = {
    .name = "cases",
    .key = &cases_key,
    .order = 50, // late, since its longest pipelines take seconds to build
    .plan = plan,
    .build = build,
    .conclude = cases_conclude,
    .read_code = cases_read_code,
};
