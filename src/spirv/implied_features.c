#include "spirv/implied_features.h"

#include <stdio.h>

#include "base/text.h"

// How the name of its feature ends; null for an instruction that is no atomic.
static const char *atomic_kind(uint32_t opcode) {
    if (opcode == SpvOpAtomicFAddEXT) {
        return "AtomicAdd";
    }
    if (opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT) {
        return "AtomicMinMax";
    }
    return opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor ? "Atomics" : NULL;
}

static void add_once(Arena *arena, StringList *features, const char *name) {
    if (!text_list_has(features, name)) {
        LIST_ADD(arena, features, arena_string(arena, name));
    }
}

static void add_for_atomic(Arena *arena, const Module *module, const Instruction *atomic,
                           StringList *features) {
    bool stores = atomic->opcode == SpvOpAtomicStore;
    const Instruction *pointer = definition_of(module, word_at(atomic, stores ? 1 : 3));
    uint32_t storage = word_at(definition_of(module, pointer->type), 2);
    ScalarType type;
    if (!scalar_type_of(module, stores ? definition_of(module, word_at(atomic, 4))->type : atomic->type,
                        &type) ||
        (!scalar_is_float(type) && scalar_size(type) < 8) || storage == SpvStorageClassImage) {
        return;
    }
    char name[64];
    snprintf(name, sizeof name, "shader%s%s%zu%s", storage == SpvStorageClassWorkgroup ? "Shared" : "Buffer",
             scalar_is_float(type) ? "Float" : "Int", 8 * scalar_size(type), atomic_kind(atomic->opcode));
    add_once(arena, features, name);
}

static void add_for_fma(Arena *arena, const Module *module, const Instruction *fma, StringList *features) {
    const Instruction *type = definition_of(module, fma->type);
    uint32_t bits =
        word_at(type->opcode == SpvOpTypeFloat ? type : definition_of(module, word_at(type, 2)), 2);
    add_once(arena, features,
             bits == 16   ? "shaderFmaFloat16"
             : bits == 64 ? "shaderFmaFloat64"
                          : "shaderFmaFloat32");
}

StringList implied_features(Arena *arena, const Module *module, const Value *values) {
    StringList features = {0};
    EACH_IN_FUNCTIONS (instruction, module) {
        if (atomic_kind(instruction->opcode)) {
            add_for_atomic(arena, module, instruction, &features);
        } else if (instruction->opcode == OP_FMA) {
            add_for_fma(arena, module, instruction, &features);
        } else if (instruction->opcode == SpvOpReadClockKHR) {
            bool of_device = values[global_index(module, instruction->words[3])].bits == SpvScopeDevice;
            add_once(arena, &features, of_device ? "shaderDeviceClock" : "shaderSubgroupClock");
        }
    }
    return features;
}
