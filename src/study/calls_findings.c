#include "study/calls_findings.h"

#include "base/text.h"
#include "study/answers.h"

const StudyKey calls_key = {
    .question = "What does a call through a function pointer cost, against a switch?",
    .variants = TERMS({"switch", "a switch among 8 inlined functions"},
                      {"dont-inline", "the same, with functions marked DontInline"},
                      {"raygen", "the same switch in a ray-generation shader"},
                      {"callable", "callable shaders: Vulkan's function pointers"},
                      {"pipelines", "the host picks a pipeline for each function"}),
    .params = TERMS({"selector", "uniform: all items call one function; per-item: each its own"},
                    {"body", "of a function: light (1 step of arithmetic) or heavy (128)"},
                    {"argument", "a divisor in every step: pushed, or a specialization constant"}),
};

// The claim: a call through a pointer takes this many times as long as a switch.
static const double CLAIMED_LOW = 1.05;
static const double CLAIMED_HIGH = 1.08;

// Callable shaders are held against a switch in their own stage, so that the launch of rays cancels out.
static VariantPairs pointers(const StudyContext *context, Params where) {
    return evidence_compare(context, where, "callable", "raygen");
}

static void answer_pointer(const StudyContext *context) {
    VariantPairs light = evidence_first(pointers(context, PARAMS({"body", .text = "light"})));
    if (!light.count) {
        answer_add(
            context, calls_key.question, NULL,
            "Not measured: this device ran no callable shaders, which are Vulkan's only function pointers.");
        return;
    }
    const char *subject = text_equal(pair_text(light.items, "selector"), "uniform")
                              ? "with small functions, the call"
                              : "with small functions that differ from item to item, the call";
    answer_compare(context, light,
                   (AnswerWords){calls_key.question, subject, "a switch in the same shader stage"});
}

static void answer_claim(const StudyContext *context) {
    static const char question[] = "Does a function pointer cost the 5-8% that is claimed?";
    VariantPairs all = pointers(context, ALL_ROWS);
    size_t outside = 0;
    size_t within = 0;
    LIST_EACH (const VariantPair, pair, &all) {
        outside += pair->ratio.low > CLAIMED_HIGH || pair->ratio.high < CLAIMED_LOW;
        within += pair->ratio.low >= CLAIMED_LOW && pair->ratio.high <= CLAIMED_HIGH;
    }
    if (2 * within > all.count) {
        answer_add(context, question, NULL, "Yes, in %zu of %zu workloads.", within, all.count);
    } else if (2 * outside > all.count) {
        answer_add(context, question, NULL, "No: its cost lies outside that range in %zu of %zu workloads.",
                   outside, all.count);
    } else if (all.count) {
        answer_add(context, question, NULL, "Unclear: it does in %zu of %zu workloads, and does not in %zu.",
                   within, all.count, outside);
    }
}

static void answer_pointer_ranges(const StudyContext *context) {
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        answer_compare(context, pointers(context, PARAMS({"body", .text = bodies[i]})),
                       (AnswerWords){arena_format(context->arena,
                                                  "What does a pointer to a %s function cost?", bodies[i]),
                                     "the call", "a switch in the same stage"});
    }
    answer_compare(context, evidence_compare(context, ALL_ROWS, "raygen", "switch"),
                   (AnswerWords){"What does the ray-generation stage cost, apart from any call?",
                                 "its switch", "the one in a compute shader"});
}

static void answer_heeded(const StudyContext *context) {
    static const char question[] = "Does the driver heed DontInline?";
    VariantPairs called = evidence_compare(context, ALL_ROWS, "dont-inline", "switch");
    size_t known = 0;
    size_t changed = 0;
    LIST_EACH (const VariantPair, pair, &called) {
        known += result_code_size(pair->variant) > 0;
        changed += result_code_size(pair->variant) != result_code_size(pair->over);
    }
    if (changed) {
        answer_add(context, question, NULL, "Yes: it changes the code's size in %zu of %zu workloads.",
                   changed, known);
    } else if (known) {
        answer_add(context, question, NULL,
                   "No: the code's size never changes, so its times are not those of a call.");
    } else if (called.count) {
        answer_add(context, question, NULL, "Unclear: the driver reports no code size.");
    }
}

static void answer_by_selector(const StudyContext *context, const char *variant, const char *question,
                               const char *subject) {
    static const char *const whens[] = {"all items call one function", "each item picks its own function"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        answer_compare(
            context, evidence_compare(context, PARAMS({"selector", .text = selectors[i]}), variant, "switch"),
            (AnswerWords){arena_format(context->arena, "%s when %s?", question, whens[i]),
                          i == 0 ? "it" : subject, "the inlined switch"});
    }
}

static void answer_arguments(const StudyContext *context) {
    static const Term callers[] = {{"switch", "that is inlined"},
                                   {"dont-inline", "marked DontInline"},
                                   {"callable", "behind a pointer"}};
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        answer_compare(context,
                       evidence_between(context, row_of(context, "uniform", "heavy", "constant"),
                                        row_of(context, "uniform", "heavy", "pushed"), callers[i].name),
                       (AnswerWords){arena_format(context->arena,
                                                  "Does a constant argument speed up a heavy function %s?",
                                                  callers[i].meaning),
                                     "it", "with a pushed one", &YES_IF_FASTER});
    }
}

void calls_conclude(const StudyContext *context) {
    answer_pointer(context);
    answer_claim(context);
    answer_pointer_ranges(context);
    answer_heeded(context);
    answer_by_selector(context, "dont-inline", "What does DontInline cost", "it");
    answer_arguments(context);
    answer_by_selector(context, "pipelines", "What does a table of pipelines save",
                       "with the items sorted beforehand, it");
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        study_add_plot(
            context,
            (Plot){.name = arena_format(context->arena, "calls-%s", selectors[i]),
                   .title = arena_format(context->arena, "Ways to call, with a %s selector", selectors[i]),
                   .where = PARAMS({"selector", .text = selectors[i]}, {"argument", .text = "pushed"}),
                   .x = "body",
                   .x_label = "body",
                   .log_y = true});
    }
    study_add_plot(context,
                   (Plot){.name = "calls-argument",
                          .title = "What a constant argument saves in a heavy body",
                          .where = PARAMS({"selector", .text = "uniform"}, {"body", .text = "heavy"}),
                          .x = "argument",
                          .x_label = "argument",
                          .y = PLOT_TIME});
}
