// What the study `divergence` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "study/scramble_reference.h"
#include "study/study.h"

enum { LARGEST_STEPS = 64, USUAL_STEPS = 16, LONGEST_RUN = SCRAMBLED_WORKGROUP };

static inline Params two_sided(const StudyContext *context, double steps, double run) {
    return params_copy(context->arena,
                       &PARAMS({"sides", .number = 2}, {"steps", .number = steps}, {"run", .number = run}));
}

static inline Params one_sided(const StudyContext *context, double lanes) {
    return params_copy(context->arena, &PARAMS({"sides", .number = 1}, {"steps", .number = USUAL_STEPS},
                                               {"lanes", .number = lanes}));
}

extern const StudyKey divergence_key;

void divergence_conclude(const StudyContext *context);
