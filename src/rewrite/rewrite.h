// Moves values of a shader to another form. Any mix of specialization constants and push members goes to any
// form. The module's other entry points keep their specialization constants, unless those are baked.
#pragma once

#include "model/experiment.h"
#include "spirv/key.h"

#define SPIRV_MAX_HOISTED_BODIES 256 // the product of the keys' counts of values
#define SPIRV_GUARANTEED_PUSH_BYTES 128

typedef enum { FORM_SPEC, FORM_PUSH, FORM_UBO, FORM_BAKED, FORM_HOISTED, FORM_COUNT } Form;

const char *form_name(Form form);
bool form_parse(const char *name, Form *form, Error *error);

typedef struct {
    Key key;              // from the interface of the same code and entry point
    Scalar value;         // the literal of `baked`, and the default of a new specialization constant
    LIST(Scalar) hoisted; // the values that get a body of their own; a key with none is only pushed
} Move;

typedef LIST(Move) Moves;

typedef struct {
    Shader shader;
    Form form;
    Moves moves;
    uint32_t push_limit;      // in bytes; 0: SPIRV_GUARANTEED_PUSH_BYTES
    const Slot *uniform_slot; // for a new uniform buffer; null: spirv_free_slot
} Rewrite;

// How the host now supplies one value.
typedef struct {
    Key key;
    Scalar value;
    Form form;        // FORM_SPEC, FORM_PUSH, FORM_UBO, or FORM_BAKED for not at all
    uint32_t spec_id; // of FORM_SPEC
    uint32_t offset;  // of FORM_PUSH and FORM_UBO, in bytes
} Supply;

typedef struct {
    ShaderCode code;        // validated; the same words when there was nothing to move
    LIST(Supply) supplies;  // one for each move, in their order
    uint32_t push_bytes;    // the size of the push block now
    uint32_t uniform_bytes; // of the new uniform buffer; 0 when there is none
    Slot uniform_slot;
    uint32_t bodies;   // of `hoisted`, besides the dynamic one
    const char *note;  // null, or what is not as asked, such as why pushed values went to a uniform buffer
    StringList duties; // clauses on what else a host must now do, such as enable a device feature
} Rewritten;

// Fails with EXIT_BAD_INPUT for a pinned constant (in any form but spec and baked), a key given twice, and
// `hoisted` with no values or too many. Time and memory are linear in the module's size.
bool spirv_rewrite(Arena *arena, const Rewrite *rewrite, Rewritten *rewritten, Error *error);

// Turns a dispatch of the original shader into one of the rewritten shader: sets its code, and gives it new
// copies of its constants and push bytes. `buffers`, the variant's own, becomes a new list with the uniform
// buffer if there is one. `values` has one for each move, or is null for the moves' own; baked ones are
// fixed.
void rewritten_apply(Arena *arena, const Rewritten *rewritten, const Scalar *values, Dispatch *dispatch,
                     Buffers *buffers);
