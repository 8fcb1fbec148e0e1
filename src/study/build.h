// Building a study's experiments.
#pragma once

#include "measure/embedded_spirv.h"
#include "study/study.h"

// Inputs repeat with this period, so that a CPU reference computes one period and every item is still
// compared. It is prime, so no workgroup, subgroup or tile size divides it.
enum { STUDY_PERIOD = 4099 };

void study_add_row(const StudyContext *context, StudyTable *table, Params row);

void study_specialize(const StudyContext *context, Shader *shader, uint32_t id, uint32_t value);

// A lasting copy of a value, for push constants and small buffers.
#define STUDY_BYTES(context, value) \
    ((Bytes){arena_copy((context)->arena, &(value), sizeof(value)), sizeof(value)})

// `count` elements in set 0 that repeat the `period` elements at `values`, which must last.
Resource study_input(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *values,
                     size_t period);

// The same for what must be written.
Resource study_output(const char *name, uint32_t binding, ScalarType type, uint64_t count,
                      const void *expected, size_t period);

// Adds a variant of one dispatch. The pointer is good until the next variant is added.
Variant *study_add_variant(const StudyContext *context, Experiment *experiment, const char *name,
                           Dispatch dispatch);

// An empty probe of `experiment`, to be filled like it.
Experiment *study_add_probe(const StudyContext *context, Experiment *experiment);

// Items in a tile of regroup.glsl's default configuration, for items of up to 8 bytes.
enum { GRID_REGROUP_TILE = 256 * 6 };

// The host's side of shaders/grid.glsl: enough workgroups for `items`, in rows that every device accepts. The
// last row may have some to spare.
Dispatch grid_dispatch(Shader shader, Bytes push, uint32_t items, uint32_t items_per_group);
