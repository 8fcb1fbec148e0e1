#include "model/experiment.h"

Bind dispatch_bind(const Dispatch *dispatch, Slot slot) {
    LIST_EACH (const Bind, bind, &dispatch->binds) {
        if (slot_equal(bind->slot, slot)) {
            return *bind;
        }
    }
    return (Bind){slot, {.slot = slot}};
}

void variant_add_dispatch(Arena *arena, Variant *variant, Dispatch dispatch) {
    LIST_ADD(arena, &variant->passes, (Pass){PASS_DISPATCH, dispatch});
}
