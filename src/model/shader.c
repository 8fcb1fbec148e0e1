#include "model/shader.h"

const SpecValue *spec_value_find(const SpecValues *spec, uint32_t id) {
    for (size_t i = spec->count; i-- > 0;) {
        if (spec->items[i].id == id) {
            return &spec->items[i];
        }
    }
    return NULL;
}

void spec_value_set(Arena *arena, SpecValues *spec, SpecValue value) {
    SpecValues changed = {0};
    LIST_EACH (const SpecValue, old, spec) {
        if (old->id != value.id) {
            LIST_ADD(arena, &changed, *old);
        }
    }
    LIST_ADD(arena, &changed, value);
    *spec = changed;
}
