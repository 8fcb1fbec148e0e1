// Writes each sum + a*b as an fma, which is what a GPU's compiler makes of it.
//
// That holds the rounding still. A compiler that knows a loop's length unrolls it, drops the 0 of
// 0 + a*b + c*d, and may then fuse the other product with the addition.
#include <spirv/unified1/GLSL.std.450.h>

#include "rewrite/passes.h"
#include "spirv/names.h"

static bool is_product(const Instruction *instruction) {
    return instruction->opcode == SpvOpFMul || instruction->opcode == SpvOpVectorTimesScalar;
}

static bool is_precise(const Module *module, const Instruction *instruction) {
    return decoration_find(module, instruction, SpvDecorationNoContraction) != NULL;
}

// By an instruction's index.
static const uint32_t *count_uses(Arena *arena, const Module *module) {
    uint32_t *uses = ARENA_NEW(arena, uint32_t, module->count);
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count; i++) {
            uses[definition_of(module, user->words[i])->index] += user->roles[i] == ROLE_VALUE;
        }
    }
    return uses;
}

// Null where a compiler may not fuse, or has a choice: of two products, or of one that is needed anyway.
static const Instruction *product_to_fuse(const Module *module, const Instruction *sum,
                                          const uint32_t *uses) {
    const Instruction *left = definition_of(module, word_at(sum, 3));
    const Instruction *right = definition_of(module, word_at(sum, 4));
    const Instruction *product = is_product(left) ? left : right;
    const Instruction *type = definition_of(module, sum->type);
    ScalarType number;
    bool is_plain =
        scalar_type_of(module, type->opcode == SpvOpTypeVector ? type->words[2] : type->result, &number);
    return sum->opcode == SpvOpFAdd && is_plain && is_product(left) != is_product(right) &&
                   uses[product->index] == 1 && !is_precise(module, sum) && !is_precise(module, product)
               ? product
               : NULL;
}

static void fuse(Edit *edit, const Instruction *sum, const Instruction *product) {
    uint32_t factor = product->words[4];
    edit_replace(edit, sum);
    if (product->opcode == SpvOpVectorTimesScalar) {
        uint32_t length = word_at(definition_of(edit->module, sum->type), 3);
        factor = edit_splat(edit, TO_PLACE, factor, sum->type, length);
    }
    uint32_t addend = sum->words[3] == product->result ? sum->words[4] : sum->words[3];
    EMIT(edit, TO_PLACE, SpvOpExtInst, sum->type, sum->result, edit_glsl_set(edit), GLSLstd450Fma,
         product->words[3], factor, addend);
    EMIT(edit, TO_DECORATIONS, SpvOpDecorate, sum->result, SpvDecorationNoContraction);
}

size_t fuse_sums(Edit *edit, const SpirvEntry *entry) {
    if (module_declares(&entry->module, CAPABILITY_FLOAT_CONTROLS_2)) {
        return 0; // it says for itself what may be fused, in terms that rule out NoContraction
    }
    const uint32_t *uses = count_uses(edit->arena, &entry->module);
    size_t fused = 0;
    EACH_IN_FUNCTIONS (sum, &entry->module) {
        const Instruction *product = product_to_fuse(&entry->module, sum, uses);
        if (product && entry_runs(entry, sum)) {
            fuse(edit, sum, product);
            fused++;
        }
    }
    return fused;
}
