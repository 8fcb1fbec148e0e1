#include "model/experiment.h"

Bind dispatch_bind_element(const Dispatch *dispatch, Slot slot, uint32_t element) {
    LIST_EACH (const Bind, bind, &dispatch->binds) {
        if (slot_equal(bind->slot, slot) && bind->element == element) {
            return *bind;
        }
    }
    return (Bind){slot, {.slot = slot}, .element = element, .sampler = {.slot = slot, .is_sampler = true}};
}

uint32_t dispatch_array_length(const Dispatch *dispatch, Slot slot) {
    uint32_t length = 1;
    LIST_EACH (const Bind, bind, &dispatch->binds) {
        length = slot_equal(bind->slot, slot) ? MAX_OF(length, bind->element + 1) : length;
    }
    return length;
}

void variant_add_dispatch(Arena *arena, Variant *variant, Dispatch dispatch) {
    LIST_ADD(arena, &variant->passes, (Pass){PASS_DISPATCH, dispatch});
}
