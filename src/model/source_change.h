// What moving some values asks of a shader's source and of its host. `advise` and `rewrite` make code to
// paste from it.
#pragma once

#include "model/form.h"
#include "model/scalar.h"

typedef struct {
    Form form;   // any but FORM_HOISTED, whose values are pushed
    uint32_t at; // the SpecId of FORM_SPEC; the byte offset of FORM_PUSH and FORM_UBO
} ValuePlace;

// Its names are identifiers, made up where the module has none.
typedef struct {
    const char *key;
    ScalarType type;
    const char *value; // the default of a new constant, or the literal
    ValuePlace from, to;

    const char *name;     // by which the shader reads it afterwards; a constant keeps its own
    const char *declared; // in its new block; differs where `name` is taken there, or needs a conversion
    const char *replaces; // how the shader read a member: "p.light.count"; null for a constant

    // Only from `rewrite`, and so in no result file.
    const char *workgroup_axes; // that it sets: "x"; else null
    bool is_only_size;          // it is a workgroup size without a name, and so has no declaration
    StringList hoisted;         // the values that get a body of their own
} ValueChange;

typedef struct {
    const char *shapes; // those that it is for, after its shader's file where there are several; null for all
    LIST(ValueChange) values;
    bool lacks_names;      // some of the values' names are made up
    const char *push_name; // of the push block's variable; null when it has none
    uint32_t push_bytes_before, push_bytes;
    uint32_t uniform_bytes; // of a new uniform buffer; 0 without one
    uint32_t uniform_set, uniform_binding;
    StringList notes; // clauses on what else the host must do
} SourceChange;

typedef LIST(SourceChange) SourceChanges;

// A block has no narrower members than words, which need no device feature. The value is in the low bytes.
static inline bool value_is_narrow(const ValueChange *value) {
    return scalar_size(value->type) < sizeof(uint32_t);
}

static inline bool value_moves_to(const ValueChange *value, Form form) {
    return value->to.form == form && value->from.form != form;
}
