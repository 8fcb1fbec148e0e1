// What the study `cases` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "base/text.h"
#include "study/study.h"

enum { USUAL_CASES = 26, MOST_CASES = 256, SMALL_STEPS = 1, LARGE_STEPS = 16 };

typedef enum { SWITCH, IF_CHAIN, SEARCH, SELECT, CHOICE_FORM_COUNT } ChoiceForm; // the shader's FORM

static const char *const forms[CHOICE_FORM_COUNT] = {"switch", "if-chain", "search", "select"};

static const char *const position_names[] = {"first", "middle", "last", "every"};

static inline Params row_of(const StudyContext *context, const char *labels, const char *body, double cases,
                            const char *at) {
    return params_copy(context->arena, &PARAMS({"labels", .text = labels}, {"body", .text = body},
                                               {"cases", .number = cases}, {"at", .text = at}));
}

static inline uint32_t steps_of(const Params *params) {
    return text_equal(params_text(params, "body"), "large") ? LARGE_STEPS : SMALL_STEPS;
}

extern const StudyKey cases_key;

void cases_conclude(const StudyContext *context);
