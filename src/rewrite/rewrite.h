// Moves values of a shader to another form. Any mix of specialization constants, push members and uniform
// members goes to any form. A uniform member stays in its own buffer for `ubo` and `hoisted`. The module's
// other entry points keep their specialization constants, unless those are baked.
#pragma once

#include "model/form.h"
#include "spirv/key.h"

#define SPIRV_MAX_HOISTED_BODIES 256 // the product of the keys' counts of values
#define SPIRV_GUARANTEED_PUSH_BYTES 128

typedef struct {
    Key key;              // from the interface of the same code and entry point
    Scalar value;         // the literal of `baked`, and the default of a new specialization constant
    LIST(Scalar) hoisted; // the values that get a body of their own; a constant with none is only pushed
} Move;

typedef LIST(Move) Moves;

typedef struct {
    Shader shader;
    Form form;
    Moves moves;
    uint32_t push_limit;      // in bytes; 0: SPIRV_GUARANTEED_PUSH_BYTES
    const Slot *uniform_slot; // for a new uniform buffer; null: the interface's free_slot
    bool fuses_sums;          // for `spec`: see fuse_sums.c
} Rewrite;

// How the host now supplies one value.
typedef struct {
    Key key;
    Scalar value;
    Form form;        // FORM_SPEC, FORM_PUSH, FORM_UBO, or FORM_BAKED for not at all
    uint32_t spec_id; // of FORM_SPEC
    uint32_t offset;  // of FORM_PUSH and FORM_UBO, in bytes; a uniform member is then in its own buffer
} HostValue;

typedef struct {
    ShaderCode code;             // validated; the same words when there was nothing to move
    LIST(HostValue) host_values; // one for each move, in their order
    uint32_t push_bytes;         // the size of the push block now
    uint32_t uniform_bytes;      // of the new uniform buffer; 0 when there is none
    Slot uniform_slot;
    bool spilled_to_uniform; // values that were to be pushed are there
    size_t fused_sums;
    uint32_t bodies;   // of `hoisted`, besides the dynamic one
    const char *note;  // null, or what is not as asked, such as why pushed values went to a uniform buffer
    StringList duties; // clauses on what else a host must now do, such as enable a device feature
} Rewritten;

// Fails with EXIT_BAD_INPUT for a pinned constant (in any form but spec and baked), an address, a key given
// twice, and `hoisted` with no values or too many. Time and memory are linear in the module's size.
bool spirv_rewrite(Arena *arena, const Rewrite *rewrite, Rewritten *rewritten, Error *error);
