// What the names in a case's expressions stand for. The first of these that has a name gives its value:
//
//   a let; a constant, member or macro of the pass's own shader; a constant or member of the variant's other
//   passes; and one of another variant.
//
// What belongs to no pass sees the variant's macros after the keys of its passes.
#pragma once

#include "case/shader.h"
#include "model/expression.h"

#define USUAL_SUBGROUP_SIZE "usual" // the untuned value of subgroup-size, where none is given

enum { MAX_NAME_DEPTH = 64 }; // of names that are defined by others

typedef struct {
    const CaseShader *shader; // as seen from
    const char *name;
    bool is_key; // and not the let of the same name
    Number number;
} NameValue;

// The names of one variant with one set of tuned values. Each is worked out when it is first asked for.
typedef struct {
    Arena *arena;
    const CaseVariant *variant;
    OptionList series;
    const CaseVariants *others; // may be null
    bool has_borrowed;          // a value from those

    LIST(NameValue) known, pending;
} CaseNames;

// As one of the variant's shaders sees them, or with null as the whole variant does. Valid as long as
// `names`.
Scope *names_scope(CaseNames *names, const CaseShader *shader);

// The text that gives the target its value, from `shader->widest`; null when it is left to a default.
const char *names_text_of(const CaseNames *names, const CaseShader *shader, const KeyTarget *target);
