#include "study/uniform_findings.h"

#include "base/text.h"
#include "study/findings.h"

const StudyKey uniform_key = {
    .question = "What does a switch on a push constant cost, against a specialization constant?",
};

typedef struct {
    const char *precision, *body;
    uint32_t weight, depth;
} UniformLoop;

// The experiment, among a row's types, in which `push` is furthest behind.
static const ExperimentResult *worst_type(const StudyContext *context, UniformLoop row) {
    StudyResults found =
        study_select(context, PARAMS({"precision", .text = row.precision}, {"body", .text = row.body},
                                     {"weight", .number = row.weight}, {"depth", .number = row.depth}));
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
        UniformLoop row;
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

void uniform_conclude(const StudyContext *context) {
    const ExperimentResult *typical = worst_type(context, (UniformLoop){"f32", "plain", 1, TYPICAL_DEPTH});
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
