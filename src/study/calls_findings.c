#include "study/calls_findings.h"

#include "base/text.h"
#include "study/findings.h"

const StudyKey calls_key = {
    .question = "What does a call cost when it cannot be inlined?",
};

// The claim: a call through a pointer takes this many times as long as a switch.
static const double CLAIMED_LOW = 1.05;
static const double CLAIMED_HIGH = 1.08;

static const Params ALL = {0};

static void conclude_claim(const StudyContext *context, const VariantPairs *indirect) {
    size_t more = 0;
    size_t less = 0;
    size_t within = 0;
    LIST_EACH (const VariantPair, pair, indirect) {
        Ratio ratio = pair->ratio;
        more += ratio.low > CLAIMED_HIGH;
        less += ratio.high < CLAIMED_LOW;
        within += ratio.low >= CLAIMED_LOW && ratio.high <= CLAIMED_HIGH;
    }
    size_t unclear = indirect->count - more - less - within;
    Text text = {.arena = context->arena};
    text_add(&text,
             "An indirect call costs the claimed 5-8%% in %zu of %zu workloads, more in %zu and less in %zu",
             within, indirect->count, more, less);
    if (unclear) {
        text_add(&text, "; for %zu it is unclear", unclear);
    }
    const char *joint = ". Callable shaders take";
    const char *other = "a switch in the same stage";
    for (size_t body = 0; body < COUNT_OF(bodies); body++) {
        VariantPairs some =
            evidence_compare(context, PARAMS({"body", .text = bodies[body]}), "callable", "raygen");
        if (some.count) {
            text_add(&text, "%s %s with %s bodies", joint, evidence_range(context, &some, other),
                     bodies[body]);
            joint = ", and";
            other = "that switch";
        }
    }
    study_add_finding(context, "%s.", text_string(&text));
}

static void conclude_indirect(const StudyContext *context) {
    VariantPairs indirect = evidence_compare(context, ALL, "callable", "raygen");
    VariantPairs launch = evidence_compare(context, ALL, "raygen", "switch");
    if (!indirect.count || !launch.count) {
        study_add_finding(context,
                          "Indirect calls were not measured: this device did not run callable shaders, "
                          "which are Vulkan's only kind.");
        return;
    }
    conclude_claim(context, &indirect);
    study_add_finding(context, "Apart from any call, the switch in a ray-generation shader takes %s.",
                      evidence_range(context, &launch, "the one in a compute shader"));
}

static void conclude_dont_inline(const StudyContext *context) {
    VariantPairs called = evidence_compare(context, ALL, "dont-inline", "switch");
    if (!called.count) {
        return;
    }
    size_t known = 0;
    size_t changed = 0;
    LIST_EACH (const VariantPair, pair, &called) {
        known += result_code_size(pair->variant) > 0;
        changed += result_code_size(pair->variant) != result_code_size(pair->over);
    }
    const char *honoured = "The driver reports no code size, so it may have inlined them anyway";
    if (changed) {
        honoured =
            arena_format(context->arena,
                         "The mark changed the code's size in %zu of %zu workloads, so the driver heeds it",
                         changed, known);
    } else if (known) {
        honoured = "The code's size never changed, so the driver ignores the mark and this is not the cost "
                   "of a call";
    }
    study_add_finding(context, "Functions marked DontInline take %s. %s.",
                      evidence_range(context, &called, "the inlined switch"), honoured);
}

static void conclude_argument(const StudyContext *context) {
    static const char *const callers[] = {"switch", "dont-inline", "callable"};
    StringList parts = {0};
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        Ratio ratio = evidence_across(
            context, study_timed(context, row_of(context, "uniform", "heavy", "constant"), callers[i]),
            study_timed(context, row_of(context, "uniform", "heavy", "pushed"), callers[i]));
        if (ratio.verdict != VERDICT_NONE) {
            LIST_ADD(context->arena, &parts,
                     arena_format(context->arena, "%s for %s", evidence_factor(context, ratio), callers[i]));
        }
    }
    if (parts.count) {
        study_add_finding(context,
                          "A constant argument in place of a pushed one scales a heavy body's time by %s.",
                          text_join(context->arena, &parts, ", "));
    }
}

static void conclude_pipelines(const StudyContext *context) {
    VariantPairs uniform =
        evidence_compare(context, PARAMS({"selector", .text = "uniform"}), "pipelines", "switch");
    VariantPairs mixed =
        evidence_compare(context, PARAMS({"selector", .text = "per-item"}), "pipelines", "switch");
    if (uniform.count && mixed.count) {
        study_add_finding(
            context,
            "The host's table of pipelines takes %s with a uniform selector. With one for each item, "
            "and the items binned beforehand, it takes %s.",
            evidence_range(context, &uniform, "the switch"), evidence_range(context, &mixed, "the switch"));
    }
}

void calls_conclude(const StudyContext *context) {
    conclude_indirect(context);
    conclude_dont_inline(context);
    conclude_argument(context);
    conclude_pipelines(context);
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
