// Turns specialization constants into literals, and folds what then depends on literals alone.
#include "rewrite/passes.h"

typedef struct {
    bool baked;   // it is a mover's constant, or depends on one
    bool open;    // it depends on a constant that is still specialized, or on something unknown
    bool literal; // it is no specialization constant of any kind once this pass is done
} Fact;

static Fact fold(Edit *edit, const Instruction *constant, Value value, const Fact *facts) {
    Fact fact = {.literal = true};
    for (uint32_t i = 3; i < constant->count; i++) {
        if (role_is_use(constant->roles[i])) {
            Fact operand = facts[global_index(edit->module, constant->words[i])];
            fact.baked |= operand.baked;
            fact.open |= operand.open;
            fact.literal &= operand.literal;
        }
    }
    ScalarType type;
    if (constant->opcode == SpvOpSpecConstantOp) {
        fact.literal =
            fact.baked && !fact.open && value.known && scalar_type_of(edit->module, constant->type, &type);
        if (fact.literal) {
            edit_make_literal(edit, constant, value.bits);
        }
    } else if (constant->opcode == SpvOpSpecConstantComposite) {
        fact.literal &= fact.baked;
        if (fact.literal) {
            edit_replace(edit, constant);
            edit_add(edit, TO_PLACE, SpvOpConstantComposite, constant->words + 1, constant->count - 1);
        }
    }
    return fact;
}

void to_baked(Edit *edit, const SpirvEntry *entry, const Movers *movers) {
    const Module *module = &entry->module;
    SpecValues baked = {0};
    LIST_EACH (const Mover, mover, movers) {
        LIST_ADD(edit->arena, &baked, (SpecValue){mover->spec_id, mover->move->value});
    }
    const Value *values = evaluate_constants(edit->arena, module, &baked);
    Fact *facts = ARENA_NEW(edit->arena, Fact, module_global_count(module));
    EACH_GLOBAL (global, module) {
        Fact *fact = &facts[global->index];
        if (mover_of(module, global, movers)) {
            edit_make_literal(edit, global, values[global->index].bits);
            *fact = (Fact){.baked = true, .literal = true};
        } else if (is_derived_constant(global)) {
            *fact = fold(edit, global, values[global->index], facts);
        } else {
            fact->literal = global->opcode >= SpvOpConstantTrue && global->opcode <= SpvOpConstantNull;
            fact->open = !fact->literal;
        }
    }
}
