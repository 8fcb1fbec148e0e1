// A compiled shader, and the values that make a pipeline of it.
#pragma once

#include "model/scalar.h"

typedef struct {
    const uint32_t *words; // SPIR-V in the host's byte order
    size_t count;
} ShaderCode;

static inline Bytes shader_code_bytes(ShaderCode code) {
    return (Bytes){(const uint8_t *)code.words, code.count * sizeof *code.words};
}

typedef struct {
    uint32_t id; // SpecId
    Scalar value;
} SpecValue;

typedef LIST(SpecValue) SpecValues;

const SpecValue *spec_value_find(const SpecValues *spec, uint32_t id); // the last one; null when absent

// Gives `spec` new storage with that value.
void spec_value_set(Arena *arena, SpecValues *spec, SpecValue value);

typedef struct {
    ShaderCode code;
    const char *entry; // null: the module's only entry point
    SpecValues spec;   // constants that are not listed keep their defaults
} Shader;

// Where a buffer is bound.
typedef struct {
    uint32_t set;
    uint32_t binding;
} Slot;

static inline bool slot_equal(Slot a, Slot b) {
    return a.set == b.set && a.binding == b.binding;
}
