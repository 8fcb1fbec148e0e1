#include "study/answers.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"

const AnswerOpenings YES_IF_SLOWER = {"Yes", "No", "Hardly", "No", "No"};
const AnswerOpenings YES_IF_FASTER = {"No", "Yes", "No", "Hardly", "No"};
const AnswerOpenings YES_UNLESS_SLOWER = {"Not wholly", "Yes", "Yes", "Yes", "Yes"};
const AnswerOpenings NOTHING_IF_SAME = {.above = "Little", .same = "Next to nothing"};

void answer_add(const StudyContext *context, const char *question, const VariantPair *source,
                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *answer = arena_vformat(context->arena, format, arguments);
    va_end(arguments);
    answer[0] = (char)toupper((unsigned char)answer[0]);
    LIST_ADD(context->arena, &context->result->findings,
             (Finding){context->name, arena_format(context->arena, "%s %s", question, answer), question,
                       answer, source ? source->experiment->id : NULL});
}

void answer_not_measured(const StudyContext *context, const char *question) {
    answer_add(context, question, NULL, "Not measured: this device did not run the shaders that would tell.");
}

const char *answer_factor(const StudyContext *context, Ratio ratio) {
    return ratio_is_rough(ratio) ? ratio_span(context->arena, ratio.low, ratio.high)
                                 : ratio_span(context->arena, ratio.value, ratio.value);
}

// A ratio may be unclear by the run's threshold, and still surely small.
static bool is_unclear(const StudyContext *context, Ratio ratio) {
    return ratio.verdict == VERDICT_UNCLEAR && evidence_effect(context, ratio) == VERDICT_UNCLEAR;
}

typedef struct {
    Ratio first;        // of those that are clear
    double least, most; // of their values
    double reach;       // of their intervals from 1, in percent
    size_t clear;
    bool differs; // some verdict is slower or faster
} PairSurvey;

static PairSurvey survey(const StudyContext *context, VariantPairs pairs) {
    PairSurvey found = {.least = (double)INFINITY};
    LIST_EACH (const VariantPair, pair, &pairs) {
        Ratio ratio = pair->ratio;
        if (!is_unclear(context, ratio)) {
            found.first = found.clear++ ? found.first : ratio;
            found.least = fmin(found.least, ratio.value);
            found.most = fmax(found.most, ratio.value);
            found.reach = fmax(found.reach, 100 * fmax(ratio.high - 1, 1 - ratio.low));
            found.differs |= ratio.verdict == VERDICT_SLOWER || ratio.verdict == VERDICT_FASTER;
        }
    }
    return found;
}

static bool is_same(const StudyContext *context, const PairSurvey *found) {
    return !found->differs && found->reach <= context->settings->threshold_percent;
}

// Words that fit after "takes".
static const char *time_phrase(const StudyContext *context, const PairSurvey *found, const char *other) {
    Arena *arena = context->arena;
    if (!found->differs) {
        return arena_format(arena, "%sthe same time as %s", is_same(context, found) ? "" : "about ", other);
    }
    return found->clear == 1 || found->least == found->most
               ? ratio_phrase(arena, found->first, other)
               : arena_format(arena, "%s as long as %s", ratio_span(arena, found->least, found->most), other);
}

// `within` stands for all that is within the margin.
static const char *opening_at(const StudyContext *context, const AnswerOpenings *openings, const char *within,
                              double ratio) {
    Verdict effect = evidence_effect(context, (Ratio){.low = ratio, .high = ratio});
    return effect == VERDICT_SLOWER ? openings->slower : effect == VERDICT_FASTER ? openings->faster : within;
}

// A small difference is "hardly" one only if it may lie on the side that was asked about.
static const char *opening_within(const StudyContext *context, VariantPairs pairs,
                                  const AnswerOpenings *openings, const PairSurvey *found) {
    if (is_same(context, found)) {
        return openings->same;
    }
    double threshold = context->settings->threshold_percent / 100;
    bool may_be_above = false;
    bool may_be_below = false;
    LIST_EACH (const VariantPair, pair, &pairs) {
        may_be_above |= pair->ratio.high > 1 + threshold;
        may_be_below |= pair->ratio.low < 1 - threshold;
    }
    bool asks_about_below = text_equal(openings->above, openings->same);
    return may_be_below && (asks_about_below || !may_be_above) ? openings->below : openings->above;
}

// The one that holds all over every pair's interval.
static const char *opening_of(const StudyContext *context, VariantPairs pairs, const AnswerOpenings *openings,
                              const PairSurvey *found) {
    const char *within = opening_within(context, pairs, openings, found);
    const char *first = opening_at(context, openings, within, pairs.items->ratio.value);
    bool holds = true;
    LIST_EACH (const VariantPair, pair, &pairs) {
        Ratio ratio = pair->ratio;
        double nearest_to_same = fmin(fmax(1, ratio.low), ratio.high);
        holds = holds && text_equal(first, opening_at(context, openings, within, ratio.low)) &&
                text_equal(first, opening_at(context, openings, within, ratio.high)) &&
                text_equal(first, opening_at(context, openings, within, nearest_to_same));
    }
    return holds ? first : NULL;
}

static bool has_findings(const StudyContext *context) {
    const Result *result = context->result;
    return result->findings.count &&
           text_equal(result->findings.items[result->findings.count - 1].study, context->name);
}

void answer_compare(const StudyContext *context, VariantPairs pairs, AnswerWords words) {
    if (!pairs.items) {
        if (!has_findings(context)) {
            answer_not_measured(context, words.question);
        }
        return;
    }
    Arena *arena = context->arena;
    PairSurvey found = survey(context, pairs);
    size_t unclear = pairs.count - found.clear;
    const VariantPair *source = pairs.count == 1 ? pairs.items : NULL;
    if (source && unclear) {
        answer_add(context, words.question, source, "Unclear: the ratio of the times is anywhere from %s.",
                   ratio_span(arena, source->ratio.low, source->ratio.high));
        return;
    }
    if (unclear > found.clear) {
        answer_add(context, words.question, NULL, "Unclear in %zu of %zu experiments.", unclear, pairs.count);
        return;
    }
    const char *opening = words.openings ? opening_of(context, pairs, words.openings, &found) : NULL;
    answer_add(context, words.question, source, "%s%s%s takes %s%s.%s%s", opening ? opening : "",
               opening ? ": " : "", words.subject, time_phrase(context, &found, words.other),
               unclear ? arena_format(arena, " (%zu of %zu unclear)", unclear, pairs.count) : "",
               words.sequel ? " " : "", words.sequel ? words.sequel : "");
}
