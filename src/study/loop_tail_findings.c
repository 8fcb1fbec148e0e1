#include "study/loop_tail_findings.h"

#include "base/text.h"
#include "study/answers.h"
#include "study/loop_tail_trips.h"

enum { AGREEMENT_PERCENT = 20 }; // how far from the prediction a time may lie and still bear it out

const StudyKey loop_tail_key = {
    .question = "Do threads that leave a loop early wait for the last one?",
    .variants =
        TERMS({"even", "every item loops equally often"}, {"random", "items loop from 0 to twice the mean"},
              {"long-tail", "most loops are short, and a few very long"},
              {"sorted", "the long tail, sorted by length beforehand"},
              {"regroup", "the long tail, regrouped by regroup.glsl"},
              {"regroup-random", "the random lengths, regrouped likewise"}),
    .params = TERMS({"mean", "trips round the loop for each item; every variant has the same total"}),
};

static const char EVEN[] = "with loops of equal length";

// In the longest loops, where memory matters least.
static VariantPairs over_even(const StudyContext *context, const char *variant) {
    return evidence_last(evidence_compare(context, ALL_ROWS, variant, "even"));
}

static const char *judge_waiting(Ratio measured, double predicted) {
    double margin = 1 + AGREEMENT_PERCENT / 100.0;
    if (measured.low > predicted * margin) {
        return "For more than its own subgroup";
    }
    if (measured.high < predicted / margin) {
        return "For less than its whole subgroup";
    }
    if (measured.low < predicted / margin || measured.high > predicted * margin) {
        return "Perhaps for the last of its subgroup";
    }
    return "For the last of its subgroup";
}

static void answer_waiting(const StudyContext *context) {
    VariantPairs tail = over_even(context, "long-tail");
    answer_compare(context, tail,
                   (AnswerWords){loop_tail_key.question, "with a few very long loops, the same total work",
                                 EVEN, &YES_IF_SLOWER});
    if (tail.count && evidence_effect(context, tail.items->ratio) == VERDICT_SLOWER) {
        LoopTailWork work = trips_work(context, &tail.items->experiment->params);
        double predicted = trips_predicted_ratio(context, work, trips_draw(context, work, SPREAD_LONG_TAIL));
        answer_add(context, "For whom does a finished thread wait?", tail.items,
                   "%s, which predicts %.2f× against the measured %s.",
                   judge_waiting(tail.items->ratio, predicted), predicted,
                   answer_factor(context, tail.items->ratio));
    }
}

static void answer_spreads(const StudyContext *context) {
    VariantPairs by_mean = evidence_compare(context, ALL_ROWS, "long-tail", "even");
    if (by_mean.count > 1) {
        VariantPairs shortest = evidence_first(by_mean);
        answer_compare(context, shortest,
                       (AnswerWords){"What does the long tail cost in the shortest loops?",
                                     arena_format(context->arena, "at a mean of %g trips, the work",
                                                  pair_number(shortest.items, "mean")),
                                     EVEN});
    }
    answer_compare(context, evidence_compare(context, ALL_ROWS, "random", "even"),
                   (AnswerWords){"What do random lengths cost?", "the work", EVEN});
    answer_compare(context, over_even(context, "sorted"),
                   (AnswerWords){"Does sorting the items by length cure the long tail?", "the work", EVEN,
                                 &YES_UNLESS_SLOWER});
}

static void answer_regrouping(const StudyContext *context, const char *question, const char *regrouped,
                              const char *plain) {
    VariantPairs all = evidence_compare(context, ALL_ROWS, regrouped, plain);
    VariantPairs wins = evidence_onset(all, VERDICT_FASTER);
    const char *subject =
        !wins.count ? "in the longest loops, it"
        : wins.count == all.count
            ? "at every mean that was tried, it"
            : arena_format(context->arena, "from a mean of %g trips, it", pair_number(wins.items, "mean"));
    answer_compare(context, wins.count ? wins : evidence_last(all),
                   (AnswerWords){question, subject, "the plain loop", &YES_IF_FASTER});
}

static void answer_regrouping_loss(const StudyContext *context) {
    VariantPairs worst =
        evidence_extreme(evidence_join(context, evidence_compare(context, ALL_ROWS, "regroup", "long-tail"),
                                       evidence_compare(context, ALL_ROWS, "regroup-random", "random")),
                         VERDICT_SLOWER);
    if (worst.count) {
        const char *subject =
            arena_format(context->arena, "for %s at a mean of %g trips, it",
                         text_equal(worst.items->over->name, "random") ? "random lengths" : "the long tail",
                         pair_number(worst.items, "mean"));
        answer_compare(context, worst,
                       (AnswerWords){"Where does regrouping lose most?", subject, "the plain loop"});
    }
}

void loop_tail_conclude(const StudyContext *context) {
    answer_waiting(context);
    answer_spreads(context);
    answer_regrouping(context, "Does regrouping pay for the long tail?", "regroup", "long-tail");
    answer_regrouping(context, "Does regrouping pay for random lengths?", "regroup-random", "random");
    answer_regrouping_loss(context);
    study_add_plot(context, (Plot){.name = "loop-tail",
                                   .title = "The same iterations, spread unevenly",
                                   .x = "mean",
                                   .x_label = "mean trips of an item",
                                   .log_x = true});
}
