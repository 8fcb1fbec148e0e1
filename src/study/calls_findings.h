// What the study `calls` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "study/study.h"

static const char *const selectors[] = {"uniform", "per-item"};
static const char *const bodies[] = {"light", "heavy"};

static inline Params row_of(const StudyContext *context, const char *selector, const char *body,
                            const char *argument) {
    return params_copy(context->arena, &PARAMS({"selector", .text = selector}, {"body", .text = body},
                                               {"argument", .text = argument}));
}

extern const StudyKey calls_key;

void calls_conclude(const StudyContext *context);
