// What one entry point of a module takes from its host, for people and for checking their input.
#pragma once

#include "model/shader.h"

// Of one block. Those past it are left out of its list.
#define SPIRV_MAX_BLOCK_MEMBERS 65536

typedef enum { CONSTANT_MOVABLE, CONSTANT_PINNED, CONSTANT_UNUSED } ConstantClass;

// All declarations that share a SpecId.
typedef struct {
    uint32_t id;
    const char *name; // the first of `names`; null when it has none
    StringList names;
    bool shares_name; // with another constant
    ScalarType type;
    LIST(Scalar) defaults; // distinct; with more than one, the user must give a value
    ConstantClass class;
    const char *reason; // of a pinned one, worded to follow its name: "sizes the array tile"; else null
} SpecConstant;

// One number in a push or uniform block. Vectors, matrices, arrays and structures are taken apart.
typedef struct {
    const char *path; // "n", "light.count", "size[1]", "m[2][0]"; null when the module has no names
    uint32_t offset;
    ScalarType type;
    bool used;        // the entry point may read it
    bool shares_path; // with another push member; or, in a uniform buffer, with a member of any
} BlockMember;

typedef LIST(BlockMember) BlockMembers; // in the order of declaration

// All buffer variables in one slot.
typedef struct {
    Slot slot;
    const char *name;   // the variable's, else its only member's, else its block's; may be null
    bool uniform;       // else a storage buffer
    bool used;          // by the entry point; an unused one needs no buffer
    bool read, written; // by its instructions, whatever the declarations say

    bool has_type;        // every number in its first used variable has one type
    ScalarType type;      // that type; else u32
    uint64_t least_bytes; // up to the end of the block, or to the start of its runtime array
    uint32_t stride;      // of the runtime array; 0 when there is none
    BlockMembers members; // of a uniform buffer
} Binding;

typedef struct {
    const char *name;
    const char *stage; // "compute", "fragment"
    bool is_compute;
} EntryPoint;

typedef LIST(EntryPoint) EntryPoints;

typedef struct {
    uint32_t spirv_version;      // as in the module's header: 0x00010300
    LIST(uint32_t) capabilities; // for spirv_capability_name (spirv/requirements.h)
    StringList extensions;
    EntryPoints entries;
    const char *entry; // the one that all below describes

    uint32_t workgroup_size[3];
    const SpecConstant *workgroup_constants[3]; // where an axis is a constant's value; else null
    uint64_t shared_bytes;

    LIST(SpecConstant) constants; // by SpecId
    LIST(Binding) bindings;       // by set and binding
    Slot free_slot;               // for spirv_free_slot

    const char *push_name; // of the block's variable; may be null
    BlockMembers push;
    uint32_t push_bytes;
    StringList names_of_both; // a constant and a push member; sorted

    // What the entry point uses that the tool cannot supply: "the image tex (binding 0.1)",
    // "buffer addresses".
    StringList unsupported;
} ShaderInterface;

// Every entry point, for a caller that must choose one. Safe on any words.
bool spirv_entry_points(Arena *arena, ShaderCode code, EntryPoints *entries, Error *error);

// Sizes follow from `shader->spec` and the other constants' defaults. Without `shader->entry` it takes the
// only entry point, or the only compute one; else the error lists them. Safe on any words.
bool spirv_interface(Arena *arena, const Shader *shader, ShaderInterface *interface, Error *error);

const char *constant_class_name(ConstantClass class); // "movable"

// The binding after the last one of set 0.
Slot spirv_free_slot(const ShaderInterface *interface);
