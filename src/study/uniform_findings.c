#include "study/uniform_findings.h"

#include "base/text.h"
#include "model/format.h"
#include "study/answers.h"

const StudyKey uniform_key = {
    .question = "What does a switch on a push constant cost, against a specialization constant?",
    .variants =
        TERMS({"spec", "a specialization constant chooses the case"}, {"push", "a push constant chooses it"},
              {"ubo", "a uniform buffer chooses it"}, {"baked", "a constant in the source chooses it"},
              {"hoisted", "as push, but outside the loop"}),
    .params =
        TERMS({"precision", "32-bit or 64-bit floats"},
              {"body", "the loop: plain, storing at every step, or rolled (never unrolled)"},
              {"weight", "operations in each step"}, {"depth", "steps in the loop, each with the switch"},
              {"type", "the case that runs: 0 multiply-add, 1 square, 2 square root"}),
};

static const char SPECIALIZED[] = "the specialization constant";

static Params loop(const StudyContext *context, const char *body, double weight, double depth) {
    return params_copy(context->arena, &PARAMS({"precision", .text = "f32"}, {"body", .text = body},
                                               {"weight", .number = weight}, {"depth", .number = depth}));
}

static VariantPairs pushed(const StudyContext *context, Params where) {
    return evidence_compare(context, where, "push", "spec");
}

// The type that every row has, even in a quick run, and that the plots show.
static Params of_usual_type(const StudyContext *context, Params where) {
    params_add_number(context->arena, &where, "type", 1);
    return where;
}

static VariantPairs typical(const StudyContext *context) {
    return pushed(context, of_usual_type(context, loop(context, "plain", 1, TYPICAL_DEPTH)));
}

static void answer_cost(const StudyContext *context) {
    VariantPairs once = pushed(context, of_usual_type(context, loop(context, "plain", 1, 1)));
    bool only_in_loops = typical(context).count && once.count && once.items->ratio.verdict == VERDICT_SAME &&
                         evidence_effect(context, typical(context).items->ratio) == VERDICT_SLOWER;
    answer_compare(
        context, typical(context),
        (AnswerWords){uniform_key.question, "in a light inner loop, the push constant", SPECIALIZED,
                      &NOTHING_IF_SAME,
                      .sequel = only_in_loops ? "A switch that runs once costs next to nothing." : NULL});
}

static void answer_break_even(const StudyContext *context) {
    const VariantPair *pair = typical(context).items;
    if (pair && pair->ratio.verdict == VERDICT_SLOWER && pair->variant->break_even > 0) {
        const char *count = format_estimate(context->arena, pair->variant->break_even);
        answer_add(context, "When has a specialized pipeline repaid its compile time?", pair,
                   "In a light loop of %d steps, after about %s dispatch%s.", TYPICAL_DEPTH, count,
                   text_equal(count, "1") ? "" : "es");
    }
}

static void answer_loop(const StudyContext *context, const char *question, Params where, const char *sequel) {
    answer_compare(context, pushed(context, where),
                   (AnswerWords){question, "it", SPECIALIZED, &NOTHING_IF_SAME, .sequel = sequel});
}

static double largest(const StudyContext *context, const char *param) {
    VariantPairs pairs = pushed(context, ALL_ROWS);
    double most = 0;
    LIST_EACH (const VariantPair, pair, &pairs) {
        most = MAX_OF(most, pair_number(pair, param));
    }
    return most;
}

static void answer_sizes(const StudyContext *context) {
    double depth = largest(context, "depth");
    double weight = largest(context, "weight");
    answer_loop(context, "What does the push constant cost in a single step?", loop(context, "plain", 1, 1),
                NULL);
    answer_loop(
        context,
        arena_format(context->arena, "What does the push constant cost in a loop of %g light steps?", depth),
        loop(context, "plain", 1, depth), NULL);
    answer_loop(context,
                arena_format(context->arena,
                             "What does the push constant cost when a step has %g operations?", weight),
                loop(context, "plain", weight, TYPICAL_DEPTH), NULL);
}

// The rolled loop means nothing if the driver unrolled it all the same, and then its code is no smaller.
static bool stayed_rolled(const StudyContext *context) {
    double rolled = result_code_size(
        study_timed(context, of_usual_type(context, loop(context, "rolled", 1, TYPICAL_DEPTH)), "spec"));
    return rolled > 0 && typical(context).count && rolled < result_code_size(typical(context).items->over);
}

static void answer_bodies(const StudyContext *context) {
    answer_loop(context, "What does the push constant cost when every step stores?",
                loop(context, "storing", 1, TYPICAL_DEPTH), NULL);
    answer_loop(context, "What does the branch alone cost, with neither loop unrolled?",
                loop(context, "rolled", 1, TYPICAL_DEPTH),
                stayed_rolled(context) ? NULL : "Code sizes do not confirm that unrolling stopped.");
    answer_loop(context, "What does the push constant cost in a light loop of 64-bit floats?",
                PARAMS({"precision", .text = "f64"}, {"body", .text = "plain"}, {"weight", .number = 1},
                       {"depth", .number = TYPICAL_DEPTH}),
                NULL);
}

static void answer_other_forms(const StudyContext *context) {
    answer_compare(context, evidence_compare(context, ALL_ROWS, "hoisted", "spec"),
                   (AnswerWords){"What does the switch cost when it is hoisted out of the loop?", "it",
                                 SPECIALIZED, &NOTHING_IF_SAME});
    answer_compare(context, evidence_compare(context, ALL_ROWS, "ubo", "push"),
                   (AnswerWords){"Is a uniform buffer slower than a push constant?", "it",
                                 "the push constant", &YES_IF_SLOWER});
    answer_compare(context, evidence_compare(context, ALL_ROWS, "baked", "spec"),
                   (AnswerWords){"Is a constant in the source faster than a specialization constant?", "it",
                                 SPECIALIZED, &YES_IF_FASTER});
}

void uniform_conclude(const StudyContext *context) {
    answer_cost(context);
    answer_break_even(context);
    answer_sizes(context);
    answer_bodies(context);
    answer_other_forms(context);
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
