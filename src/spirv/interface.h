// What one entry point of a module takes from its host, for people and for checking their input.
#pragma once

#include "model/shader.h"
#include "spirv/binding.h"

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
    Bindings bindings;            // by set and binding
    Slot free_slot;               // the binding after the last one of set 0

    const char *push_name; // of the block's variable; may be null
    BlockMembers push;
    uint32_t push_bytes;
    StringList names_of_both; // a constant and a push member; sorted

    bool uses_addresses;         // of buffers
    bool loads_stored_addresses; // from a storage buffer
    bool has_untyped_variables;
    bool constants_size_blocks; // so their values decide which push or uniform members there are
    const char *flaw;           // why these values of the constants make the module invalid; usually null
} ShaderInterface;

// Every entry point, for a caller that must choose one. Safe on any words.
bool spirv_entry_points(Arena *arena, ShaderCode code, EntryPoints *entries, Error *error);

// Sizes follow from `shader->spec` and the other constants' defaults. Without `shader->entry` it takes the
// only entry point, or the only compute one; else the error lists them. Safe on any words.
bool spirv_interface(Arena *arena, const Shader *shader, ShaderInterface *interface, Error *error);

// The same, for arena_try: what it needs only meanwhile is in `scratch`, for the caller to free.
bool spirv_interface_in(Arena *arena, Arena *scratch, const Shader *shader, ShaderInterface *interface,
                        Error *error);

const char *constant_class_name(ConstantClass class); // "movable"
