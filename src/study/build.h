// What studies have in common: building experiments, and reading their results for a finding.
#pragma once

#include "study/study.h"

// Inputs repeat with this period, so that a CPU reference computes one period and every item is still
// compared. It is prime, so no workgroup, subgroup or tile size divides it.
enum { STUDY_PERIOD = 4099 };

void study_add_row(const StudyContext *context, StudyTable *table, Params row);

// The embedded module spirv/NAME.spv. An unknown name is a mistake in the study, and ends the process.
Shader study_shader(const char *name);

void study_specialize(const StudyContext *context, Shader *shader, uint32_t id, uint32_t value);

// A lasting copy of a value, for push constants and small buffers.
#define STUDY_BYTES(context, value) \
    ((Bytes){arena_copy((context)->arena, &(value), sizeof(value)), sizeof(value)})

// `count` elements in set 0 that repeat the `period` elements at `values`, which must last.
Buffer study_input(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *values,
                   size_t period);

// The same for what must be written.
Buffer study_output(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *expected,
                    size_t period);

// Adds a variant of one dispatch. The pointer is good until the next variant is added.
Variant *study_add_variant(const StudyContext *context, Experiment *experiment, const char *name,
                           Dispatch dispatch);

// An empty probe of `experiment`, to be filled like it.
Experiment *study_add_probe(const StudyContext *context, Experiment *experiment);

// ---- Results

typedef LIST(const ExperimentResult *) StudyResults;

// This study's experiments that have the given parameters, in the order of its table.
StudyResults study_select(const StudyContext *context, Params where);

// The variant in the first such experiment; null unless it has a time.
const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant);

// One timed variant over another of the same experiment, paired.
Ratio study_compare(const StudyContext *context, const VariantResult *variant, const VariantResult *over);

// Words that fit after "takes", and claim no more than the verdict does: "3.01× as long as spec",
// "4% less time than spec", "the same time as spec", "an unclear 0.93× to 1.20× the time of spec".
const char *study_phrase(const StudyContext *context, Ratio ratio, const char *other);

PRINTF_LIKE(2) void study_add_finding(const StudyContext *context, const char *format, ...);

// Copies `where` and sets the study. A plot with fewer than two experiments is left out.
void study_add_plot(const StudyContext *context, Plot plot);
