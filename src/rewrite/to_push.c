// Gives values a place at the end of the push block. An entry point may have only one (VUID 06674), so a
// block is created only where there is none.
#include "rewrite/passes.h"

uint64_t push_block_end(const SpirvEntry *entry) {
    return entry->push ? variable_layout(entry, entry->push)->padded : 0;
}

bool push_block_is_shared(const SpirvEntry *entry) {
    EACH_IN_FUNCTIONS (user, &entry->module) {
        for (uint32_t i = 1; entry->push && i < user->count; i++) {
            if (role_is_use(user->roles[i]) && user->words[i] == entry->push->result &&
                entry->reach[user->function] & REACHED_BY_OTHERS) {
                return true;
            }
        }
    }
    return false;
}

// Whether anything but this block has the type: a load of the whole block, say, a copy in a local, or another
// entry point's block.
static bool serves_elsewhere(const Module *module, const Instruction *variable) {
    const Instruction *structure = pointee_of(module, variable);
    EACH_INSTRUCTION (user, module) {
        if (user != variable && user->opcode == SpvOpVariable && pointee_of(module, user) == structure) {
            return true;
        }
        bool is_push_pointer =
            user->opcode == SpvOpTypePointer && user->words[2] == SpvStorageClassPushConstant;
        for (uint32_t i = 1; i < user->count && !is_push_pointer; i++) {
            char role = user->roles[i];
            if (user->words[i] == structure->result &&
                (role == ROLE_RESULT_TYPE || role == ROLE_OTHER_ID || role == ROLE_UNKNOWN)) {
                return true;
            }
        }
    }
    return false;
}

static void copy_notes(Edit *edit, const Instruction *from, uint32_t to) {
    EACH_DECORATION (decoration, edit->module, from) {
        const Instruction *source = &edit->module->instructions[decoration->source];
        if (decoration->kind == DECORATION_NAME) {
            edit_name(edit, to, decoration->member, decoration_text(edit->module, decoration));
            continue;
        }
        if (decoration->member == DECORATION_WHOLE) {
            EMIT(edit, TO_DECORATIONS, source->opcode, to);
        } else {
            uint32_t opcode = source->opcode == SpvOpDecorate ? SpvOpMemberDecorate : source->opcode;
            EMIT(edit, TO_DECORATIONS, opcode, to, decoration->member);
        }
        edit_extend(edit, TO_DECORATIONS, source->words + decoration->start,
                    source->count - decoration->start);
    }
}

// Loads the longer block, and builds a value of the old type from its first members.
static void load_old_members(Edit *edit, const Instruction *old, uint32_t longer, uint32_t pointer,
                             uint32_t result) {
    uint32_t whole = COMPUTE(edit, TO_PLACE, SpvOpLoad, longer, pointer);
    Words members = {0};
    for (uint32_t i = 0; i < old->count - 2; i++) {
        LIST_ADD(edit->arena, &members,
                 COMPUTE(edit, TO_PLACE, SpvOpCompositeExtract, old->words[2 + i], whole, i));
    }
    EMIT(edit, TO_PLACE, SpvOpCompositeConstruct, old->result, result);
    edit_extend(edit, TO_PLACE, members.items, members.count);
}

static bool points_at_block(const SpirvEntry *entry, uint32_t id) {
    const Module *module = &entry->module;
    const Instruction *pointer = definition_of(module, id);
    return entry->origins[pointer->index] == entry->push->index &&
           pointee_of(module, pointer) == pointee_of(module, entry->push);
}

static void retype_whole_uses(Edit *edit, const SpirvEntry *entry, uint32_t longer, uint32_t longer_pointer) {
    const Instruction *old = pointee_of(&entry->module, entry->push);
    EACH_IN_FUNCTIONS (user, &entry->module) {
        if (edit_is_too_large(edit)) {
            return;
        }
        if (user->type && points_at_block(entry, user->result)) {
            edit_replace(edit, user);
            edit_copy(edit, TO_PLACE, user)[1] = longer_pointer;
        } else if (user->opcode == SpvOpLoad && points_at_block(entry, user->words[3])) {
            edit_replace(edit, user);
            load_old_members(edit, old, longer, user->words[3], user->result);
        } else if (user->opcode == SpvOpCopyMemory && points_at_block(entry, user->words[2])) {
            uint32_t value = edit_new_id(edit);
            edit_replace(edit, user);
            load_old_members(edit, old, longer, user->words[2], value);
            edit_store_for_copy(edit, user, value);
        }
    }
}

void to_push(Edit *edit, const SpirvEntry *entry, Movers *movers) {
    const Instruction *variable = entry->push;
    if (!variable) {
        block_create(edit, entry, SpvStorageClassPushConstant, movers);
        return;
    }
    const Instruction *old = pointee_of(&entry->module, variable);
    bool needs_new_type = serves_elsewhere(&entry->module, variable);
    uint32_t longer = needs_new_type ? edit_new_id(edit) : old->result;
    edit_replace(edit, needs_new_type ? variable : old);
    edit_copy(edit, TO_PLACE, old)[1] = longer;
    block_add_members(edit, TO_PLACE, longer, old->count - 2, (uint32_t)push_block_end(entry),
                      variable->result, movers);
    if (needs_new_type) {
        uint32_t pointer = edit_new_id(edit);
        EMIT(edit, TO_PLACE, SpvOpTypePointer, pointer, SpvStorageClassPushConstant, longer);
        edit_copy(edit, TO_PLACE, variable)[1] = pointer;
        copy_notes(edit, old, longer);
        retype_whole_uses(edit, entry, longer, pointer);
    }
    block_list_in_interface(edit, entry, variable->result);
}
