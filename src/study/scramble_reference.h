// The CPU's side of shaders/scramble.glsl: the exact integer work that several studies time.
#pragma once

#include "scramble.h"
#include "study/build.h"

enum { SCRAMBLED_WORKGROUP = 256 };

// Random words from the run's seed, in the context's arena. Each stream is another sequence.
uint32_t *scrambled_words(const StudyContext *context, uint32_t stream, size_t count);

// Replaces each value with scramble(function, value), for a body of `steps` steps.
void scrambled_apply(uint32_t function, uint32_t steps, uint32_t *values, size_t count);

// The device's usual number of items over a power of two, but enough for more than one period.
uint32_t scrambled_items(const StudyContext *context, uint32_t divisor);

// The module with bodies of `steps` steps, and a dispatch of it with a thread for each item.
Shader scrambled_shader(const StudyContext *context, const char *module, uint32_t steps);
Dispatch scrambled_dispatch(const StudyContext *context, const char *module, uint32_t steps, uint32_t items,
                            Bytes push);

Resource scrambled_inputs(uint64_t count, const uint32_t *values, size_t period);
Resource scrambled_outputs(uint64_t count, const uint32_t *expected, size_t period);
