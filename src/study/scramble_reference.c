#include "study/scramble_reference.h"

#include "base/random.h"

enum { SPEC_STEPS = 0, LEAST_ITEMS = 8192 };

uint32_t *scrambled_words(const StudyContext *context, uint32_t stream, size_t count) {
    Random random = {random_at(context->settings->seed, stream)};
    uint32_t *words = ARENA_NEW(context->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        words[i] = (uint32_t)random_next(&random);
    }
    return words;
}

void scrambled_apply(uint32_t function, uint32_t steps, uint32_t *values, size_t count) {
    for (uint32_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            values[i] = scramble_step(function, step, values[i]);
        }
    }
}

uint32_t scrambled_items(const StudyContext *context, uint32_t divisor) {
    return MAX_OF(context->items / divisor, LEAST_ITEMS);
}

Shader scrambled_shader(const StudyContext *context, const char *module, uint32_t steps) {
    Shader shader = built_in_shader(module);
    study_specialize(context, &shader, SPEC_STEPS, steps);
    return shader;
}

Dispatch scrambled_dispatch(const StudyContext *context, const char *module, uint32_t steps, uint32_t items,
                            Bytes push) {
    return (Dispatch){.shader = scrambled_shader(context, module, steps),
                      .push = push,
                      .groups = {(items + SCRAMBLED_WORKGROUP - 1) / SCRAMBLED_WORKGROUP}};
}

Resource scrambled_inputs(uint64_t count, const uint32_t *values, size_t period) {
    return study_input("inputs", 0, SCALAR_U32, count, values, MIN_OF(period, count));
}

Resource scrambled_outputs(uint64_t count, const uint32_t *expected, size_t period) {
    return study_output("outputs", 1, SCALAR_U32, count, expected, MIN_OF(period, count));
}
