// What a shader takes in one slot of a descriptor set.
#pragma once

#include "model/buffer_layout.h"
#include "model/shader.h"

// One number in a push or uniform block. Vectors, matrices, arrays and structures are taken apart.
typedef struct {
    const char *path; // "n", "light.count", "size[1]", "m[2][0]"; null when the module has no names
    uint32_t offset;
    ScalarType type;
    bool used;        // the entry point may read it
    bool shares_path; // with another push member; or, in a uniform buffer, with a member of any
} BlockMember;

typedef LIST(BlockMember) BlockMembers; // in the order of declaration

typedef enum {
    BINDING_STORAGE_BUFFER,
    BINDING_UNIFORM_BUFFER,
    BINDING_TEXEL_BUFFER,
    BINDING_IMAGE,
    BINDING_SAMPLER,
    BINDING_IMAGE_SAMPLER,
    BINDING_ACCELERATION_STRUCTURE,
    BINDING_UNKNOWN,
} BindingKind;

// All variables of one kind in one slot. The first that is used speaks for them, or the first if none is.
typedef struct {
    Slot slot;
    BindingKind kind;
    bool is_array;
    uint32_t count;           // of descriptors; 0 for an array with no bound
    const char *name;         // the variable's, else its only member's, else its block's; may be null
    bool used;                // by the entry point; an unused one needs no resource
    bool read, written;       // by its instructions, as far as the declarations allow
    bool may_read;            // whatever they say: an atomic reads a buffer that is declared write-only
    bool writable;            // as declared
    LIST(uint32_t) variables; // ids of those that are used, else of the first

    // Of a buffer.
    bool has_type;        // every number in it has one type
    ScalarType type;      // that type; else u32
    uint64_t least_bytes; // up to the end of the block, or to the start of its runtime array
    uint32_t stride;      // of the runtime array; 0 when there is none
    BlockMembers members; // of a uniform buffer, in a ShaderInterface
    BufferLayout layout;  // of one that is written
    bool asks_length;     // the entry point may ask for the length of its runtime array
} Binding;

typedef LIST(Binding) Bindings;

// One buffer, and no array of them: all that the engine can supply.
static inline bool binding_is_buffer(const Binding *binding) {
    return binding->kind <= BINDING_UNIFORM_BUFFER && !binding->is_array;
}

static inline bool binding_is_uniform(const Binding *binding) {
    return binding->kind == BINDING_UNIFORM_BUFFER && !binding->is_array;
}

// What is in use and cannot be supplied, in words: "the image tex (binding 0.1)", "buffer addresses".
StringList bindings_unsupported(Arena *arena, const Bindings *bindings, bool uses_addresses);
