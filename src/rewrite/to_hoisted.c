#include "rewrite/to_hoisted.h"

#define TO TO_LAST_FUNCTIONS

// A hoisted key. Body b has its value number b / stride % count.
typedef struct {
    const Mover *mover;
    const Scalar *values;
    uint32_t count, stride;
    uint32_t pushed; // its run-time value
    ScalarType type;
} HoistedKey;

typedef LIST(HoistedKey) HoistedKeys;

static uint32_t word(Edit *edit, uint32_t value) {
    return edit_constant(edit, (Scalar){SCALAR_U32, value});
}

// Floats are compared by their bits: -0 is not 0, and a NaN is itself.
static uint32_t test_equal(Edit *edit, ScalarType type, uint32_t value, uint64_t bits) {
    uint32_t bool_type = edit_scalar_type(edit, SCALAR_BOOL);
    if (!scalar_is_float(type)) {
        uint32_t opcode = type == SCALAR_BOOL ? SpvOpLogicalEqual : SpvOpIEqual;
        return COMPUTE(edit, TO, opcode, bool_type, value, edit_constant(edit, (Scalar){type, bits}));
    }
    uint32_t word_type = edit_scalar_type(edit, SCALAR_U32);
    if (type == SCALAR_F64) {
        uint32_t words = COMPUTE(edit, TO, SpvOpBitcast, edit_vector_type(edit, SCALAR_U32, 2), value);
        uint32_t equal[2];
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t half = COMPUTE(edit, TO, SpvOpCompositeExtract, word_type, words, i);
            equal[i] = test_equal(edit, SCALAR_U32, half, (uint32_t)(bits >> 32 * i));
        }
        return COMPUTE(edit, TO, SpvOpLogicalAnd, bool_type, equal[0], equal[1]);
    }
    if (type == SCALAR_F16) {
        value =
            COMPUTE(edit, TO, SpvOpCompositeConstruct, edit_vector_type(edit, SCALAR_F16, 2), value, value);
        bits |= bits << 16;
    }
    return test_equal(edit, SCALAR_U32, COMPUTE(edit, TO, SpvOpBitcast, word_type, value), bits);
}

// The number of the body that has these values, or one past them all.
static uint32_t compute_body_number(Edit *edit, const HoistedKeys *choices, uint32_t bodies) {
    uint32_t word_type = edit_scalar_type(edit, SCALAR_U32);
    uint32_t sum = 0;
    LIST_EACH (const HoistedKey, choice, choices) {
        uint32_t term = word(edit, bodies);
        for (uint32_t i = 0; i < choice->count; i++) {
            uint32_t equal = test_equal(edit, choice->type, choice->pushed, choice->values[i].bits);
            term = COMPUTE(edit, TO, SpvOpSelect, word_type, equal, word(edit, i * choice->stride), term);
        }
        sum = sum ? COMPUTE(edit, TO, SpvOpIAdd, word_type, sum, term) : term;
    }
    return sum;
}

static uint32_t list_choices(Moved *moved, const Words *passed, HoistedKeys *choices) {
    uint32_t bodies = 1;
    LIST_EACH (const Mover, mover, moved->movers) {
        const Move *move = mover->move;
        for (size_t i = 0; i < passed->count && move->hoisted.count; i++) {
            if (moved_constant(moved, passed->items[i])->mover == mover) { // the first has the key's own type
                HoistedKey choice = {mover,
                                     move->hoisted.items,
                                     (uint32_t)move->hoisted.count,
                                     bodies,
                                     moved_value(moved, passed->items[i]),
                                     move->key.type};
                LIST_ADD(moved->edit->arena, choices, choice);
                bodies *= choice.count;
                break;
            }
        }
    }
    return bodies;
}

static uint32_t argument(Moved *moved, const HoistedKeys *choices, uint32_t body, uint32_t root) {
    LIST_EACH (const HoistedKey, choice, choices) {
        if (choice->mover == moved_constant(moved, root)->mover) {
            const SpirvEntry *entry = moved->entry;
            ScalarType type = layout_of(&entry->layouts, definition_of(&entry->module, root)->type)->number;
            return edit_constant(moved->edit,
                                 (Scalar){type, choice->values[body / choice->stride % choice->count].bits});
        }
    }
    return moved_value(moved, root);
}

static void write_case(Moved *moved, const Words *passed, const HoistedKeys *choices, uint32_t body,
                       uint32_t label, uint32_t merge) {
    const Instruction *function = moved->entry->function;
    EMIT(moved->edit, TO, SpvOpLabel, label);
    COMPUTE(moved->edit, TO, SpvOpFunctionCall, function->type, function->result);
    LIST_EACH (const uint32_t, root, passed) {
        edit_extend(moved->edit, TO, OPERANDS(argument(moved, choices, body, *root)));
    }
    EMIT(moved->edit, TO, SpvOpBranch, merge);
}

static void write_switch(Moved *moved, const Words *passed) {
    Edit *edit = moved->edit;
    HoistedKeys choices = {0};
    uint32_t bodies = list_choices(moved, passed, &choices);
    const HoistedKey *only = choices.count == 1 ? choices.items : NULL;
    bool is_direct = only && (only->type == SCALAR_U32 || only->type == SCALAR_I32);
    uint32_t selector = is_direct ? only->pushed : compute_body_number(edit, &choices, bodies);

    uint32_t merge = edit_new_id(edit);
    uint32_t dynamic = edit_new_id(edit);
    uint32_t first_label = edit->bound;
    EMIT(edit, TO, SpvOpSelectionMerge, merge, SpvSelectionControlDontFlattenMask);
    EMIT(edit, TO, SpvOpSwitch, selector, dynamic);
    for (uint32_t body = 0; body < bodies; body++) {
        edit_extend(edit, TO,
                    OPERANDS(is_direct ? (uint32_t)only->values[body].bits : body, edit_new_id(edit)));
    }
    for (uint32_t body = 0; body < bodies; body++) {
        write_case(moved, passed, &choices, body, first_label + body, merge);
    }
    write_case(moved, passed, &(HoistedKeys){0}, 0, dynamic, merge);
    EMIT(edit, TO, SpvOpLabel, merge);
}

void to_hoisted(Moved *moved, const Words *passed) {
    Edit *edit = moved->edit;
    const SpirvEntry *entry = moved->entry;
    const Instruction *body = entry->function;
    uint32_t dispatcher =
        COMPUTE(edit, TO, SpvOpFunction, body->type, SpvFunctionControlMaskNone, body->words[4]);
    edit_name(edit, dispatcher, DECORATION_WHOLE, "hoisted_switch");
    EMIT(edit, TO, SpvOpLabel, edit_new_id(edit));

    moved->to = TO;
    moved->function = moved->block = entry->module.count;
    LIST_EACH (const uint32_t, root, passed) {
        moved_constant(moved, *root)->parameter = 0;
        moved_value(moved, *root);
    }
    write_switch(moved, passed);
    edit_add(edit, TO, SpvOpReturn, NULL, 0);
    edit_add(edit, TO, SpvOpFunctionEnd, NULL, 0);

    EACH_HEADING (heading, &entry->module) {
        bool is_entry = heading->opcode == SpvOpEntryPoint && heading->words[2] == body->result;
        if (is_entry || is_mode_of_entry(entry, heading)) {
            edit_replace(edit, heading);
            edit_copy(edit, TO_PLACE, heading)[is_entry ? 2 : 1] = dispatcher;
        }
    }
}
