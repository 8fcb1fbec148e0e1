// Any bytes as a capture's plan.json. What is read must have an outcome, and its JSON must be read again.
#include <stdlib.h>

#include "capture/plan_outcome.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Plan plan;
    Error error;
    if (plan_from_json(&arena, (Bytes){data, size}, &plan, &error)) {
        Text out = {.arena = &arena};
        plan_to_json(&out, &plan);
        if (!plan_from_json(&arena, (Bytes){(const uint8_t *)out.data, out.length}, &plan, &error)) {
            abort();
        }
        plan_inexactness(&arena, &plan);
        plan_outcome(&arena, &plan, &(LayerApplied){.planned_devices = size % 2, .other_devices = 1}, 1);
    }
    arena_free(&arena);
    return 0;
}
