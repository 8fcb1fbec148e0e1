// Wording a study's findings. Each is one question with a short answer that has one figure. The first answers
// the study's own question, for a reader who has seen neither its key nor its table.
#pragma once

#include "study/findings.h"

// `source` holds the figure's experiment, and may be null.
PRINTF_LIKE(4)
void answer_add(const StudyContext *context, const char *question, const VariantPair *source,
                const char *format, ...);

// For the study's own question, which always gets an answer.
void answer_not_measured(const StudyContext *context, const char *question);

// What opens an answer, when all of its pairs bear that out. Any may be null.
typedef struct {
    const char *slower, *faster; // beyond the margin
    const char *above, *below;   // within it, but not surely within the run's threshold
    const char *same;
} AnswerOpenings;

extern const AnswerOpenings YES_IF_SLOWER, YES_IF_FASTER, YES_UNLESS_SLOWER, NOTHING_IF_SAME;

// "Yes": "in a loop, it" takes 3.00× as long as "a constant".
typedef struct {
    const char *question;
    const char *subject, *other;
    const AnswerOpenings *openings; // may be null
    const char *sequel;             // a sentence that follows a clear answer; may be null
} AnswerWords;

// Answers with the pairs' ratio, or with the range of their ratios, or says that it is unclear. With no pair
// it adds nothing, unless it is the study's first finding, which says that it was not measured.
void answer_compare(const StudyContext *context, VariantPairs pairs, AnswerWords words);

// "1.25×", or "0.93× to 1.60×" when the interval is too wide for one number.
const char *answer_factor(const StudyContext *context, Ratio ratio);
