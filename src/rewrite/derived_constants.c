#include "rewrite/derived_constants.h"

#include <stdlib.h>

#define LONG_CHAIN 32 // instructions; it also bounds the recursion in moved_value

// The ids that an access chain to a mover's location needs.
typedef struct MemberReader {
    uint32_t pointer_type;
    Words indices;
} MemberReader;

static bool is_moved_operand(const Moved *moved, const Instruction *constant, uint32_t position) {
    return constant->roles[position] == ROLE_VALUE &&
           moved_constant(moved, constant->words[position])->cost &&
           definition_of(&moved->entry->module, constant->words[position])->index < constant->index;
}

Moved moved_find(Edit *edit, const SpirvEntry *entry, const Movers *movers) {
    const Module *module = &entry->module;
    Moved moved = {edit,
                   entry,
                   movers,
                   ARENA_NEW(edit->arena, MovedConstant, module_global_count(module)),
                   ARENA_NEW(edit->arena, MemberReader, movers->count),
                   TO_PLACE};
    EACH_GLOBAL (global, module) {
        MovedConstant *constant = &moved.constants[global->index];
        constant->mover = mover_of(module, global, movers);
        uint32_t operands_cost = 0;
        for (uint32_t i = 3; i < global->count && is_derived_constant(global); i++) {
            operands_cost +=
                is_moved_operand(&moved, global, i) ? moved_constant(&moved, global->words[i])->cost : 0;
        }
        if (constant->mover || operands_cost) {
            constant->cost = MIN_OF(operands_cost + 1 + global->count / 8, LONG_CHAIN);
        }
    }
    return moved;
}

static uint32_t load(Moved *moved, const Mover *mover) {
    Edit *edit = moved->edit;
    const Location *location = &mover->location;
    MemberReader *reader = &moved->readers[mover - moved->movers->items];
    uint32_t type = edit_scalar_type(edit, location->type);
    if (!reader->pointer_type) {
        reader->pointer_type = edit_new_id(edit);
        uint32_t storage = word_at(definition_of(edit->module, location->variable), 3);
        EMIT(edit, TO_LAST_GLOBALS, SpvOpTypePointer, reader->pointer_type, storage, type);
        LIST_EACH (const uint32_t, index, &location->indices) {
            LIST_ADD(edit->arena, &reader->indices, edit_constant(edit, (Scalar){SCALAR_U32, *index}));
        }
    }
    uint32_t pointer = COMPUTE(edit, moved->to, SpvOpAccessChain, reader->pointer_type, location->variable);
    edit_extend(edit, moved->to, reader->indices.items, reader->indices.count);
    return COMPUTE(edit, moved->to, SpvOpLoad, type, pointer);
}

// The bits are taken as a specialization entry's would be: one SpecId may be declared with several types.
static uint32_t read_root(Moved *moved, const Instruction *root, const Mover *mover) {
    Edit *edit = moved->edit;
    ScalarType stored = mover->location.type;
    ScalarType wanted = layout_of(&moved->entry->layouts, root->type)->number;
    uint32_t value = load(moved, mover);
    if (wanted == stored) {
        return value;
    }
    if (wanted == SCALAR_BOOL) {
        if (stored != SCALAR_U32) {
            value = COMPUTE(edit, moved->to, SpvOpBitcast, edit_scalar_type(edit, SCALAR_U32), value);
        }
        return COMPUTE(edit, moved->to, SpvOpINotEqual, root->type, value,
                       edit_constant(edit, (Scalar){SCALAR_U32, 0}));
    }
    if (wanted == SCALAR_F16) {
        uint32_t halves =
            COMPUTE(edit, moved->to, SpvOpBitcast, edit_vector_type(edit, SCALAR_F16, 2), value);
        return COMPUTE(edit, moved->to, SpvOpCompositeExtract, root->type, halves, 0);
    }
    return COMPUTE(edit, moved->to, scalar_size(wanted) < 4 ? SpvOpSConvert : SpvOpBitcast, root->type,
                   value);
}

static uint32_t vector_length(const Moved *moved, uint32_t type) {
    const Instruction *declared = definition_of(&moved->entry->module, type);
    return declared->opcode == SpvOpTypeVector && declared->words[3] <= 4 ? declared->words[3] : 0;
}

// A constant `n != 0 ? m / n : 0` divides whatever n is, and drops the result. At run time that division is
// undefined behaviour, from which a compiler may conclude that n is not 0. So divide by 1 there.
static uint32_t nonzero(Moved *moved, uint32_t divisor, uint32_t type) {
    Edit *edit = moved->edit;
    ScalarType number = layout_of(&moved->entry->layouts, type)->number;
    uint32_t length = vector_length(moved, type);
    uint32_t zero = edit_constant(edit, (Scalar){number, 0});
    uint32_t one = edit_constant(edit, (Scalar){number, 1});
    uint32_t bool_type =
        length ? edit_vector_type(edit, SCALAR_BOOL, length) : edit_scalar_type(edit, SCALAR_BOOL);
    if (length) {
        zero = edit_splat(moved->edit, moved->to, zero, type, length);
        one = edit_splat(moved->edit, moved->to, one, type, length);
    }
    uint32_t is_zero = COMPUTE(edit, moved->to, SpvOpIEqual, bool_type, divisor, zero);
    return COMPUTE(edit, moved->to, SpvOpSelect, type, is_zero, one, divisor);
}

static bool divides(uint32_t opcode) {
    return opcode >= SpvOpUDiv && opcode <= SpvOpSMod && opcode != SpvOpFDiv;
}

static uint32_t derive(Moved *moved, const Instruction *constant) {
    const Module *module = &moved->entry->module;
    bool is_operation = constant->opcode == SpvOpSpecConstantOp;
    uint32_t opcode = is_operation ? constant->words[3] : SpvOpCompositeConstruct;
    uint32_t first = is_operation ? 4 : 3;
    uint32_t count = constant->count - first;
    uint32_t *operands = ARENA_NEW(moved->edit->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t operand = constant->words[first + i];
        operands[i] = is_moved_operand(moved, constant, first + i) ? moved_value(moved, operand) : operand;
    }
    const Instruction *divisor = definition_of(module, word_at(constant, 5));
    if (divides(opcode) && divisor->opcode != SpvOpConstant) {
        operands[1] = nonzero(moved, operands[1], divisor->type);
    }
    return edit_compute(moved->edit, moved->to, opcode, constant->type, operands, count);
}

uint32_t moved_value(Moved *moved, uint32_t id) {
    MovedConstant *constant = moved_constant(moved, id);
    if (!constant->cost || constant->parameter) {
        return constant->parameter ? constant->parameter : id;
    }
    uint32_t scope = constant->cost == LONG_CHAIN ? moved->function : moved->block;
    if (constant->made_in != scope) {
        const Instruction *declared = definition_of(&moved->entry->module, id);
        constant->made =
            constant->mover ? read_root(moved, declared, constant->mover) : derive(moved, declared);
        constant->made_in = scope;
    }
    return constant->made;
}

static void queue_long_operands(Moved *moved, const Instruction *user, Words *queue) {
    for (uint32_t i = 1; i < user->count; i++) {
        MovedConstant *operand = moved_constant(moved, user->words[i]);
        if (user->roles[i] == ROLE_VALUE && operand->cost == LONG_CHAIN &&
            operand->queued_in != moved->function) {
            operand->queued_in = moved->function;
            LIST_ADD(moved->edit->arena, queue, (uint32_t)(operand - moved->constants));
        }
    }
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void moved_compute_long_chains(Moved *moved, const Instruction *function) {
    const Instruction *instructions = moved->entry->module.instructions;
    Words queue = {0};
    EACH_IN_FUNCTION (user, function) {
        queue_long_operands(moved, user, &queue);
    }
    for (size_t i = 0; i < queue.count; i++) {
        queue_long_operands(moved, &instructions[queue.items[i]], &queue);
    }
    if (queue.count) {
        qsort(queue.items, queue.count, sizeof *queue.items, compare_indices); // operands come first
    }
    LIST_EACH (const uint32_t, index, &queue) {
        moved_value(moved, instructions[*index].result);
    }
}
