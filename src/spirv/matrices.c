#include "spirv/matrices.h"

#include "spirv/entry_point.h"

enum { SIGNED_A = 1, SIGNED_B = 2, SIGNED_C = 4, SIGNED_RESULT = 8, SATURATING = 16 };

static const char *encoding_name(uint32_t encoding) {
    static const struct {
        uint32_t encoding;
        const char *name;
    } names[] = {{0, "bf16"},    {4214, "e4m3"}, {4215, "e5m2"}, {4223, "e2m3"},
                 {4224, "e3m2"}, {4225, "e2m1"}, {4226, "e8m0"}, {4227, "mxint8"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].encoding == encoding) {
            return names[i].name;
        }
    }
    return NULL;
}

static const char *component_name(const Module *module, uint32_t type) {
    const Instruction *declared = definition_of(module, type);
    ScalarType scalar;
    if (scalar_type_of(module, type, &scalar)) {
        return scalar_type_name(scalar);
    }
    return declared->opcode == SpvOpTypeFloat && declared->count > 3 ? encoding_name(declared->words[3])
                                                                     : NULL;
}

static bool read_type(const SpirvEntry *entry, const Instruction *declared, MatrixType *type) {
    bool has_use = declared->opcode == OP_TYPE_COOPERATIVE_MATRIX;
    if (!has_use && declared->opcode != SpvOpTypeCooperativeMatrixNV) {
        return false;
    }
    Value scope = entry_value(entry, declared->words[3]);
    Value rows = entry_value(entry, declared->words[4]);
    Value columns = entry_value(entry, declared->words[5]);
    Value use = has_use ? entry_value(entry, declared->words[6]) : (Value){.known = true};
    *type =
        (MatrixType){component_name(&entry->module, declared->words[2]), rows.bits, columns.bits,
                     scope.bits == SpvScopeWorkgroup, has_use ? (MatrixUse)(use.bits & 3) : MATRIX_ANY_USE};
    return type->component && scope.known && rows.known && columns.known && use.known &&
           use.bits <= MATRIX_ACCUMULATOR;
}

static bool read_operand(Arena *arena, const SpirvEntry *entry, const Instruction *product, uint32_t position,
                         uint32_t sign, MatrixType *type) {
    const Module *module = &entry->module;
    if (!read_type(entry, definition_of(module, definition_of(module, product->words[position])->type),
                   type)) {
        return false;
    }
    if (type->use != MATRIX_ANY_USE && (*type->component == 'i' || *type->component == 'u')) {
        type->component =
            arena_format(arena, "%c%s", word_at(product, 6) & sign ? 'i' : 'u', type->component + 1);
    }
    return true;
}

Matrices entry_matrices(Arena *arena, const SpirvEntry *entry) {
    Matrices matrices = {0};
    EACH_INSTRUCTION (each, &entry->module) {
        MatrixType type;
        if (read_type(entry, each, &type)) {
            LIST_ADD(arena, &matrices.types, type);
        }
        bool multiplies =
            each->opcode == OP_COOPERATIVE_MATRIX_MUL_ADD || each->opcode == SpvOpCooperativeMatrixMulAddNV;
        MatrixProduct product = {.saturates = word_at(each, 6) & SATURATING};
        if (multiplies && read_operand(arena, entry, each, 3, SIGNED_A, &product.a) &&
            read_operand(arena, entry, each, 4, SIGNED_B, &product.b) &&
            read_operand(arena, entry, each, 5, SIGNED_C, &product.c) &&
            read_operand(arena, entry, each, 2, SIGNED_RESULT, &product.result)) {
            LIST_ADD(arena, &matrices.products, product);
        }
    }
    return matrices;
}
