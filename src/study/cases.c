// Is a big switch a chain of ifs, and does it churn the instruction cache? The shader is cases.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/findings.h"
#include "study/scramble_reference.h"

enum { SPEC_FORM = 1, SPEC_FIXED_CASE = 2 };
enum { USUAL_CASES = 26, MOST_CASES = 256, SMALL_STEPS = 1, LARGE_STEPS = 16, SPARSE_SPREAD = 37 };

// When every case is used in turn, workgroups start at PHASES different ones, so inputs repeat with a whole
// number of workgroups.
enum { PHASES = 17, PERIOD = PHASES * SCRAMBLED_WORKGROUP };

typedef enum { SWITCH, IF_CHAIN, SEARCH, SELECT, CHOICE_FORM_COUNT } ChoiceForm; // the shader's FORM

static const char *const forms[CHOICE_FORM_COUNT] = {"switch", "if-chain", "search", "select"};

typedef struct {
    uint32_t first_case, stride, spread, rounds, phases;
} CasesPush;

// ---- The table

typedef enum { FIRST = 1, MIDDLE = 2, LAST = 4, EVERY = 8, ALONG = FIRST | MIDDLE | LAST } Positions;

static const char *const position_names[] = {"first", "middle", "last", "every"};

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

static Params row_of(const StudyContext *context, const char *labels, const char *body, double cases,
                     const char *at) {
    return params_copy(context->arena, &PARAMS({"labels", .text = labels}, {"body", .text = body},
                                               {"cases", .number = cases}, {"at", .text = at}));
}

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

static uint32_t steps_of(const Params *params) {
    return text_equal(params_text(params, "body"), "large") ? LARGE_STEPS : SMALL_STEPS;
}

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

// ---- The findings

static void conclude_forms(const StudyContext *context) {
    Params row = row_of(context, "dense", "small", USUAL_CASES, "last");
    Text text = {.arena = context->arena};
    VariantPairs against_spec = evidence_compare(context, row, "switch", "spec");
    if (!against_spec.count) {
        return;
    }
    text_add(&text, "In the last of %d small cases, the switch takes %s", USUAL_CASES,
             ratio_phrase(context->arena, against_spec.items[0].ratio, "spec"));
    const char *joint = ". The";
    for (ChoiceForm form = IF_CHAIN; form < CHOICE_FORM_COUNT; form++) {
        VariantPairs other = evidence_compare(context, row, forms[form], "switch");
        if (other.count) {
            text_add(&text, "%s %s takes %s", joint, forms[form],
                     ratio_phrase(context->arena, other.items[0].ratio, "the switch"));
            joint = "; the";
        }
    }
    study_add_finding(context, "%s.", text_string(&text));
}

// What a form's time in the first, middle and last case says about its machine code. Null when not measured.
static const char *shape_of(const StudyContext *context, const char *labels, uint32_t cases,
                            ChoiceForm form) {
    const VariantResult *along[3];
    for (size_t at = 0; at < COUNT_OF(along); at++) {
        along[at] =
            study_timed(context, row_of(context, labels, "small", cases, position_names[at]), forms[form]);
        if (!along[at]) {
            return NULL;
        }
    }
    Ratio whole = evidence_across(context, along[2], along[0]);
    Verdict early = evidence_across(context, along[1], along[0]).verdict;
    Verdict late = evidence_across(context, along[2], along[1]).verdict;
    const char *shape = "unclear";
    if (whole.verdict == VERDICT_SAME || early == VERDICT_SAME || late == VERDICT_SAME) {
        shape = "no chain";
    } else if (early != VERDICT_UNCLEAR && late != VERDICT_UNCLEAR) {
        shape = early == late ? "a chain" : "no chain";
    }
    return arena_format(context->arena, "%.*f× among %u cases (%s)", whole.value < 10 ? 2 : 1, whole.value,
                        cases, shape);
}

static void conclude_position(const StudyContext *context, const char *labels) {
    static const uint32_t counts[] = {USUAL_CASES, MOST_CASES};
    const char *shapes[IF_CHAIN + 1];
    for (ChoiceForm form = SWITCH; form <= IF_CHAIN; form++) {
        StringList parts = {0};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const char *shape = shape_of(context, labels, counts[i], form);
            if (shape) {
                LIST_ADD(context->arena, &parts, shape);
            }
        }
        if (!parts.count) {
            return;
        }
        shapes[form] = text_join(context->arena, &parts, " and ");
    }
    study_add_finding(context,
                      "With %s labels, going from the first case to the last scales the switch's time by %s. "
                      "It scales the if-chain's by %s.",
                      labels, shapes[SWITCH], shapes[IF_CHAIN]);
}

static VariantPairs by_count(const StudyContext *context, const char *body, const char *at, ChoiceForm form) {
    return evidence_compare(context,
                            PARAMS({"labels", .text = "dense"}, {"body", .text = body}, {"at", .text = at}),
                            forms[form], "spec");
}

static double cases_in(const VariantPair *pair) {
    return params_number(pair->params, "cases");
}

static void conclude_count(const StudyContext *context, ChoiceForm form) {
    VariantPairs all = by_count(context, "small", "last", form);
    if (all.count < 2) {
        return;
    }
    // A switch of two cases is an if everywhere.
    const VariantPair *fewer = all.count > 2 ? all.items + 1 : all.items;
    const VariantPair *most = evidence_last(&all);
    Ratio growth = evidence_across(context, most->variant, fewer->variant);
    Ratio over_select =
        evidence_across(context, most->variant, study_timed(context, *most->params, "select"));
    const char *meaning = "which leaves unclear how it finds a case";
    if (growth.verdict == VERDICT_SAME || growth.verdict == VERDICT_FASTER) {
        meaning = "as a jump table would";
    } else if (growth.verdict == VERDICT_SLOWER && over_select.verdict == VERDICT_FASTER) {
        meaning = "so it searches by comparisons: a jump table's time would not grow";
    } else if (growth.verdict == VERDICT_SLOWER && over_select.verdict != VERDICT_UNCLEAR) {
        meaning = "and no less than the select, as if it ran every case";
    }
    study_add_finding(context, "With %g dense cases the %s takes %s its time with %g, %s.", cases_in(most),
                      forms[form], evidence_factor(context, growth), cases_in(fewer), meaning);
}

static const char *large_cases(const StudyContext *context, const VariantPair *pair) {
    double size = result_code_size(pair->variant);
    return arena_format(
        context->arena, "%g large cases%s", cases_in(pair),
        size > 0 ? arena_format(context->arena, " (%s of code)", text_size(context->arena, (uint64_t)size))
                 : "");
}

static const VariantPair *conclude_cache(const StudyContext *context) {
    VariantPairs walks = by_count(context, "large", "every", SWITCH);
    LIST_EACH (VariantPair, walk, &walks) {
        Params staying = row_of(context, "dense", "large", cases_in(walk), "last");
        walk->ratio = evidence_across(context, walk->variant, study_timed(context, staying, "switch"));
    }
    const VariantPair *most = evidence_last(&walks);
    if (!most || most->ratio.verdict == VERDICT_NONE) {
        return NULL;
    }
    const VariantPair *onset = evidence_onset(&walks, VERDICT_SLOWER);
    const char *meaning = "There is no sign that the instruction cache is churned";
    if (onset == most) {
        meaning = "The cost starts only there, and points to the instruction cache";
    } else if (onset) {
        meaning = arena_format(context->arena, "The cost starts at %s, which points to the instruction cache",
                               large_cases(context, onset));
    } else if (most->ratio.verdict == VERDICT_UNCLEAR) {
        meaning = "Whether the instruction cache is churned is unclear";
    }
    study_add_finding(context, "Running each of %s in turn takes %s the time of staying in one. %s.",
                      large_cases(context, most), evidence_factor(context, most->ratio), meaning);
    return onset;
}

// Every case must have its own code. A step is three instructions, and no machine's are under four bytes.
static void check_code_size(const StudyContext *context) {
    static const double least_step_bytes = 8;
    VariantPairs all = evidence_compare(context, (Params){0}, "switch", "spec");
    LIST_EACH (const VariantPair, pair, &all) {
        double size = result_code_size(pair->variant);
        if (size > 0 && size < cases_in(pair) * steps_of(pair->params) * least_step_bytes) {
            study_add_finding(
                context,
                "The switch at %s has only %s of code: the compiler merged its cases, so these times "
                "are not those of a choice.",
                params_format(context->arena, pair->params), text_size(context->arena, (uint64_t)size));
            return;
        }
    }
}

static void plot_position(const StudyContext *context, const char *labels, uint32_t cases) {
    study_add_plot(context,
                   (Plot){.name = arena_format(context->arena, "cases-position-%u-%s", cases, labels),
                          .title = arena_format(context->arena, "Position among %u %s cases", cases, labels),
                          .where = PARAMS({"labels", .text = labels}, {"body", .text = "small"},
                                          {"cases", .number = cases}),
                          .x = "at",
                          .x_label = "the case that runs",
                          .log_y = true});
}

static Plot count_plot(const StudyContext *context, const char *name, const char *title, const char *body,
                       const char *at) {
    Params where = PARAMS({"labels", .text = "dense"}, {"body", .text = body}, {"at", .text = at});
    return (Plot){.name = name,
                  .title = title,
                  .where = params_copy(context->arena, &where),
                  .x = "cases",
                  .x_label = "cases",
                  .log_x = true,
                  .log_y = true};
}

static void conclude(const StudyContext *context) {
    conclude_forms(context);
    conclude_position(context, "dense");
    conclude_position(context, "sparse");
    conclude_count(context, SWITCH);
    conclude_count(context, IF_CHAIN);
    const VariantPair *churn = conclude_cache(context);
    check_code_size(context);

    study_add_plot(context,
                   count_plot(context, "cases-count", "The last of many small cases", "small", "last"));
    plot_position(context, "dense", USUAL_CASES);
    plot_position(context, "dense", MOST_CASES);
    plot_position(context, "sparse", MOST_CASES);
    evidence_plot(context, count_plot(context, "cases-cache", "Large cases, each in turn", "large", "every"),
                  churn, "slower than staying in one");
}

const Study study_cases = {
    .name = "cases",
    .question = "Is a big switch a chain of ifs, and does it churn the instruction cache?",
    .order = 20,
    .plan = plan,
    .build = build,
    .conclude = conclude,
};
