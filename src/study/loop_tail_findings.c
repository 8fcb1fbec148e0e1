#include "study/loop_tail_findings.h"

#include "base/text.h"
#include "study/findings.h"
#include "study/loop_tail_trips.h"

const StudyKey loop_tail_key = {
    .question = "Do threads that leave a loop early wait for the last one?",
};

enum { AGREEMENT_PERCENT = 20 }; // how far from the prediction a time may lie and still bear it out

// In the longest loops, where memory matters least. Null when the two were not timed.
static const VariantPair *compare(const StudyContext *context, const char *variant, const char *over) {
    VariantPairs all = evidence_compare(context, (Params){0}, variant, over);
    return evidence_last(&all);
}

static const char *judge_waiting(Ratio measured, double predicted) {
    double margin = 1 + AGREEMENT_PERCENT / 100.0;
    if (measured.verdict == VERDICT_UNCLEAR) {
        return "It is unclear whether threads that leave a loop early wait";
    }
    if (measured.verdict != VERDICT_SLOWER) {
        return "Threads that leave a loop early do not hold the work up";
    }
    if (measured.low > predicted * margin) {
        return "Threads that leave a loop early wait, and for more than their own subgroup's last";
    }
    if (measured.high < predicted / margin) {
        return "Threads that leave a loop early cost time, but less than waiting for their subgroup's last "
               "would";
    }
    if (measured.low < predicted / margin || measured.high > predicted * margin) {
        return "Threads that leave a loop early cost time, perhaps that of waiting for their subgroup's last";
    }
    return "Threads that leave a loop early wait for the last one of their subgroup";
}

static void conclude_waiting(const StudyContext *context) {
    const VariantPair *tail = compare(context, "long-tail", "even"),
                      *random = compare(context, "random", "even");
    if (!tail || !random) {
        return;
    }
    LoopTailWork work = trips_work(context, tail->params);
    double for_tail = trips_predicted_ratio(context, work, trips_draw(context, work, SPREAD_LONG_TAIL));
    double for_random = trips_predicted_ratio(context, work, trips_draw(context, work, SPREAD_RANDOM));
    study_add_finding(
        context,
        "%s. At a mean of %u trips, a long tail takes %s, where the longest of each %u lanes predicts "
        "%.2f×; a random spread takes %s that time, against %.2f×.",
        judge_waiting(tail->ratio, for_tail), work.mean,
        ratio_phrase(context->arena, tail->ratio, "an even spread"), context->device->subgroup_size, for_tail,
        evidence_factor(context, random->ratio), for_random);
}

static void conclude_sorting(const StudyContext *context) {
    const VariantPair *sorted = compare(context, "sorted", "even");
    if (sorted) {
        study_add_finding(context, "Sorted beforehand, the same long tail takes %s.",
                          ratio_phrase(context->arena, sorted->ratio, "an even spread"));
    }
}

static void conclude_regrouping(const StudyContext *context, const char *regrouped, const char *plain,
                                const char *spread) {
    VariantPairs by_mean = evidence_compare(context, (Params){0}, regrouped, plain);
    if (!by_mean.count) {
        return;
    }
    const VariantPair *onset = evidence_onset(&by_mean, VERDICT_FASTER);
    const char *outcome = "in the longest loops it is no clear win";
    if (onset) {
        outcome = arena_format(context->arena, "it wins from a mean of %g trips%s",
                               params_number(onset->params, "mean"),
                               onset == by_mean.items ? ", the fewest tried" : "");
    }
    study_add_finding(context, "Regrouped by trip count, %s takes %s: %s.", spread,
                      evidence_range(context, &by_mean, "the plain loop"), outcome);
}

void loop_tail_conclude(const StudyContext *context) {
    conclude_waiting(context);
    conclude_sorting(context);
    conclude_regrouping(context, "regroup", "long-tail", "the long tail");
    conclude_regrouping(context, "regroup-random", "random", "the random spread");
    study_add_plot(context, (Plot){.name = "loop-tail",
                                   .title = "The same iterations, spread unevenly",
                                   .x = "mean",
                                   .x_label = "mean trips of an item",
                                   .log_x = true});
}
