// What the study `mixed` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "study/study.h"

enum { FEW_TYPES = 3, USUAL_DEPTH = 64 };

static inline Params row(const StudyContext *context, double types, const char *mix, double depth) {
    return params_copy(context->arena,
                       &PARAMS({"types", .number = types}, {"mix", .text = mix}, {"depth", .number = depth}));
}

extern const StudyKey mixed_key;

void mixed_conclude(const StudyContext *context);
