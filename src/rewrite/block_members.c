// New members for a push or uniform block.
#include "rewrite/passes.h"

// A block has no booleans, and narrow members need device features that the constants did not. Both take a
// word, whose low bytes the host fills.
static ScalarType stored_type(const Mover *mover) {
    ScalarType type = mover->move->key.type;
    return type == SCALAR_BOOL || scalar_size(type) < 4 ? SCALAR_U32 : type;
}

static uint64_t align_for(const Mover *mover, uint64_t offset) {
    uint64_t size = scalar_size(stored_type(mover));
    return (offset + size - 1) / size * size;
}

uint64_t block_end(const Movers *movers, uint64_t offset) {
    LIST_EACH (const Mover, mover, movers) {
        if (!mover->location.variable) {
            offset = align_for(mover, offset) + scalar_size(stored_type(mover));
        }
    }
    return offset;
}

void block_add_members(Edit *edit, Destination to, uint32_t structure, uint32_t members, uint32_t offset,
                       uint32_t variable, Movers *movers) {
    LIST_EACH (Mover, mover, movers) {
        if (mover->location.variable) {
            continue;
        }
        Key key = mover->move->key;
        Location *location = &mover->location;
        *location =
            (Location){variable, .offset = (uint32_t)align_for(mover, offset), .type = stored_type(mover)};
        LIST_ADD(edit->arena, &location->indices, members);
        edit_extend(edit, to, OPERANDS(edit_scalar_type(edit, location->type)));
        EMIT(edit, TO_DECORATIONS, SpvOpMemberDecorate, structure, members, SpvDecorationOffset,
             location->offset);
        edit_name(edit, structure, members, key.constant ? key.constant->name : key.member->path);
        offset = location->offset + (uint32_t)scalar_size(location->type);
        members++;
    }
}

uint32_t block_create(Edit *edit, const SpirvEntry *entry, SpvStorageClass storage, Movers *movers) {
    uint32_t structure = edit_new_id(edit);
    uint32_t pointer = edit_new_id(edit);
    uint32_t variable = edit_new_id(edit);
    EMIT(edit, TO_DECORATIONS, SpvOpDecorate, structure, SpvDecorationBlock);
    edit_name(edit, structure, DECORATION_WHOLE, "Moved");
    edit_name(edit, variable, DECORATION_WHOLE, "moved");
    EMIT(edit, TO_LAST_GLOBALS, SpvOpTypeStruct, structure);
    block_add_members(edit, TO_LAST_GLOBALS, structure, 0, 0, variable, movers);
    EMIT(edit, TO_LAST_GLOBALS, SpvOpTypePointer, pointer, storage, structure);
    EMIT(edit, TO_LAST_GLOBALS, SpvOpVariable, pointer, variable, storage);
    block_list_in_interface(edit, entry, variable);
    return variable;
}

void block_list_in_interface(Edit *edit, const SpirvEntry *entry, uint32_t variable) {
    EACH_HEADING (heading, &entry->module) {
        bool lacks_it = entry->module.version >= 0x10400 && heading->opcode == SpvOpEntryPoint &&
                        heading->words[2] == entry->function->result;
        for (uint32_t i = 3; i < heading->count; i++) {
            lacks_it &= heading->roles[i] != ROLE_NAMED || heading->words[i] != variable;
        }
        if (lacks_it) {
            edit_replace(edit, heading);
            edit_copy(edit, TO_PLACE, heading);
            edit_extend(edit, TO_PLACE, &variable, 1);
        }
    }
}
