// Runs a study without Vulkan, on a device whose times a test makes up.
#pragma once

#include <string.h>

#include "base/text.h"
#include "study/study.h"
#include "support/testing.h"

typedef struct {
    double ns;                   // 0: the variant is skipped
    double noise;                // 0.5: samples lie from 1/1.5 to 1.5 times `ns`
    double registers, code_size; // 0: the driver does not say
} MadeUp;

typedef MadeUp (*MadeUpDevice)(const Params *params, const char *variant);

typedef struct {
    const Result *result;
    const char *findings; // a line each
    const char *answer;   // to the study's own question
} Conclusions;

// The device has 32 lanes in a subgroup, and one kind of queue.
StudyContext made_up_context(Arena *arena, const Study *study);

// Every experiment has all the variants of the study's key.
Conclusions made_up_conclude(Arena *arena, const Study *study, MadeUpDevice device);

// Where the named plot has its mark; 0 when it has none. The plot must exist.
double made_up_mark(const Conclusions *conclusions, const char *plot);

// The experiment that the study builds for a row.
Experiment made_up_build(Arena *arena, const Study *study, Params row);

// The share of items in which two variants' expected outputs differ.
double made_up_difference(const Experiment *a, const char *variant_a, const Experiment *b,
                          const char *variant_b);

// Devices for any study: one whose times say nothing, and one that runs nothing.
MadeUp made_up_noise(const Params *params, const char *variant);
MadeUp made_up_nothing(const Params *params, const char *variant);

static inline bool param_is(const Params *params, const char *name, const char *text) {
    return text_equal(params_text(params, name), text);
}

#define assert_lacks(text, part) assert_null(strstr(text, part))
