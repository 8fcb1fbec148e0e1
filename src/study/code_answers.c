#include "study/code_answers.h"

#include <math.h>

#include "study/cases_findings.h"
#include "study/uniform_findings.h"

#define ONLY_A_RUN "Only a run can tell."

// In each experiment that matches `where` and compiled both, in the order of the study's table.
static VariantPairs compiled(const StudyContext *context, Params where, const char *variant,
                             const char *over) {
    VariantPairs pairs = {0};
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        VariantPair pair = {experiment, result_variant(experiment, variant),
                            result_variant(experiment, over)};
        if (text_equal(experiment->study, context->name) && params_match(&experiment->params, &where) &&
            pair.variant && pair.variant->status == STATUS_OK && pair.over &&
            pair.over->status == STATUS_OK) {
            LIST_ADD(context->arena, &pairs, pair);
        }
    }
    return pairs;
}

static const VariantPair *last_of(VariantPairs pairs) {
    return pairs.count ? &pairs.items[pairs.count - 1] : NULL;
}

static const VariantPair *with_largest(VariantPairs pairs, const char *param) {
    const VariantPair *largest = pairs.items;
    LIST_EACH (const VariantPair, pair, &pairs) {
        largest = pair_number(pair, param) > pair_number(largest, param) ? pair : largest;
    }
    return largest;
}

static const char *own_question(const StudyContext *context) {
    return result_study(context->result, context->name)->question;
}

// With an experiment all the same, since that says whose answer it is.
static void answer_not_compiled(const StudyContext *context, const char *question) {
    const Result *result = context->result;
    answer_add(context, question, &(VariantPair){&result->experiments.items[result->experiments.count - 1]},
               "Not compiled: this target lacks what those shaders need.");
}

static void answer_contrast(const StudyContext *context, const char *question, const VariantPair *pair,
                            const char *opening, const char *subject, const char *other) {
    if (!pair) {
        answer_not_compiled(context, question);
        return;
    }
    const char *contrast = code_contrast(context->arena, result_code(pair->variant), result_code(pair->over));
    if (contrast) {
        answer_add(context, question, pair, "%s%s has %s for %s.", opening, subject, contrast, other);
    } else {
        answer_add(context, question, pair, "%s%s has the same %s as %s.", opening, subject,
                   code_is_same(pair->variant->code, pair->over->code) ? "code" : "figures", other);
    }
}

// Adds nothing where the driver shows no code.
static void answer_same_code(const StudyContext *context, const char *question, VariantPairs pairs) {
    size_t same = 0;
    LIST_EACH (const VariantPair, pair, &pairs) {
        same += code_is_same(pair->variant->code, pair->over->code);
    }
    if (pairs.count && pairs.items->variant->code.hash) {
        answer_add(context, question, pairs.items, "%s: in %zu of %zu experiments.",
                   same == pairs.count ? "Yes"
                   : same              ? "Sometimes"
                                       : "No",
                   same, pairs.count);
    }
}

void uniform_read_code(const StudyContext *context) {
    Params typical = PARAMS({"precision", .text = "f32"}, {"body", .text = "plain"}, {"weight", .number = 1},
                            {"depth", .number = TYPICAL_DEPTH}, {"type", .number = 1});
    answer_contrast(context, own_question(context), last_of(compiled(context, typical, "push", "spec")),
                    ONLY_A_RUN " ", "In a light loop, push", "spec");
    answer_same_code(context,
                     "Does a specialization constant give the same code as a constant in the source?",
                     compiled(context, ALL_ROWS, "baked", "spec"));
    answer_contrast(context, "What does hoisting the switch take?",
                    last_of(compiled(context, typical, "hoisted", "spec")), "", "In that loop, hoisted",
                    "spec");
}

static double extra_branches(const VariantPair *pair) {
    return params_number(&pair->variant->driver_statistics, "Branches") -
           params_number(&pair->over->driver_statistics, "Branches");
}

void divergence_read_code(const StudyContext *context) {
    VariantPairs pairs = compiled(context, PARAMS({"sides", .number = 2}), "branch", "select");
    const VariantPair *shortest = NULL; // of those whose branch can skip a side
    double flat_steps = 0;              // the longest sides that both run
    LIST_EACH (const VariantPair, pair, &pairs) {
        flat_steps = extra_branches(pair) > 0 ? flat_steps : fmax(flat_steps, pair_number(pair, "steps"));
        if (extra_branches(pair) > 0 &&
            (!shortest || pair_number(pair, "steps") < pair_number(shortest, "steps"))) {
            shortest = pair;
        }
    }
    if (shortest) {
        double steps = pair_number(shortest, "steps");
        answer_add(context, own_question(context), shortest,
                   "No: with %g steps in a side, the if has branch instructions to skip one.%s", steps,
                   flat_steps > 0
                       ? arena_format(context->arena, " With %g it has none, and both run.", flat_steps)
                       : "");
    } else {
        answer_contrast(context, own_question(context), with_largest(pairs, "steps"), ONLY_A_RUN " ",
                        "With the longest sides, branch", "select");
    }
}

void loop_tail_read_code(const StudyContext *context) {
    answer_contrast(context, own_question(context),
                    last_of(compiled(context, ALL_ROWS, "regroup", "long-tail")), ONLY_A_RUN " ",
                    "The cure, regroup,", "the plain loop");
}

void mixed_read_code(const StudyContext *context) {
    answer_contrast(context, own_question(context),
                    with_largest(compiled(context, ALL_ROWS, "regroup", "switch"), "types"), ONLY_A_RUN " ",
                    "With the most types, regroup", "the switch");
}

// A ray-tracing pipeline has several executables, so its figures do not compare with those of one.
void calls_read_code(const StudyContext *context) {
    VariantPairs marked = compiled(context, ALL_ROWS, "dont-inline", "switch");
    answer_contrast(context, own_question(context), last_of(marked), ONLY_A_RUN " ",
                    "With functions marked DontInline, the switch", "the one without");
    answer_same_code(context, "Does DontInline leave the code as it was?", marked);
}

static double extra_tests(const VariantPair *pair) {
    return pair->variant->equality_tests.value - pair->over->equality_tests.value;
}

// A chain tests each label for equality, and a search tests order. The search that is written by hand shows
// that the count tells the two apart on this target.
void cases_read_code(const StudyContext *context) {
    Params usual = row_of(context, "dense", "small", USUAL_CASES, "last");
    const VariantPair *chosen = last_of(compiled(context, usual, "switch", "spec"));
    const VariantPair *search = last_of(compiled(context, usual, "search", "spec"));
    if (chosen && search && chosen->variant->equality_tests.known) {
        bool is_branchless =
            params_find(&chosen->variant->driver_statistics, "Branches") && extra_branches(chosen) <= 0;
        bool is_chain =
            extra_tests(chosen) >= USUAL_CASES - 1 && 2 * extra_tests(search) < extra_tests(chosen);
        answer_add(context, own_question(context), chosen,
                   "%s: the %d-way switch adds %g tests for equality, where a binary search adds %g.%s",
                   is_chain ? "Yes" : "Unclear", USUAL_CASES, extra_tests(chosen), extra_tests(search),
                   is_chain && is_branchless ? " It adds no branch: every case runs, and one result is kept."
                                             : "");
    } else {
        answer_contrast(context, own_question(context), chosen, "Unclear, since the driver shows no code. ",
                        "The switch", "spec");
    }
    VariantPairs large = compiled(context, PARAMS({"body", .text = "large"}), "switch", "spec");
    if (large.count) {
        const VariantPair *largest = with_largest(large, "cases");
        answer_contrast(
            context, "How much code is a big switch?", largest, "",
            arena_format(context->arena, "With %g large cases, it", pair_number(largest, "cases")), "spec");
    }
}

void dead_path_read_code(const StudyContext *context) {
    Arena *arena = context->arena;
    VariantPairs pairs = compiled(
        context, PARAMS({"live", .text = "memory"}, {"condition", .text = "pushed"}), "branch", "spec");
    const VariantPair *values = with_largest(pairs, "values");
    const VariantPair *shared = with_largest(pairs, "shared_kib");
    if (!values || !shared) {
        answer_not_compiled(context, own_question(context));
        return;
    }
    answer_contrast(
        context, own_question(context), values, ONLY_A_RUN " ",
        arena_format(arena, "With %g values in the dead path, the shader", pair_number(values, "values")),
        "spec");
    answer_contrast(context, "What does its shared memory take?", shared, "",
                    arena_format(arena, "With %g KiB, the shader", pair_number(shared, "shared_kib")),
                    "spec");
    Params loop = PARAMS({"live", .text = "load-loop"}, {"condition", .text = "pushed"});
    answer_contrast(context, "What does a shuffle in it change?",
                    last_of(compiled(context, loop, "shuffle", "branch")), "",
                    "In a loop of loads, the shader with it", "the one without");
}
