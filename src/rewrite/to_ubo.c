// Gives values a place in a new uniform buffer. Its members are scalars, so every layout rule agrees on them.
#include "rewrite/passes.h"

void to_ubo(Edit *edit, const SpirvEntry *entry, Movers *movers, Slot slot) {
    uint32_t variable = block_create(edit, entry, SpvStorageClassUniform, movers);
    EMIT(edit, TO_DECORATIONS, SpvOpDecorate, variable, SpvDecorationDescriptorSet, slot.set);
    EMIT(edit, TO_DECORATIONS, SpvOpDecorate, variable, SpvDecorationBinding, slot.binding);
}
