// One pass with every value, its resources and its grid: a dispatch of the unmodified shader, or a clear.
#pragma once

#include "case/missing_inputs.h"
#include "case/names.h"
#include "case/resource_table.h"
#include "rewrite/rewrite.h"

// The push block, or a uniform buffer, as it is filled member by member.
typedef struct {
    const Binding *uniform; // null for the push block
    const BlockMembers *members;
    uint8_t *bytes;
    size_t size;
    const OptionValue **sources; // for each member, what set it; null while nothing has
    bool *is_set;                // for each member, by its own name or by that of another at its place
    bool is_begun;               // some member is set
    AddressPatches addresses;
} FilledBlock;

typedef enum { USE_BINDING, USE_ADDRESS, USE_GRID, USE_CLEAR } UseKind;

typedef struct {
    UseKind kind;
    ResourceEntry *entry;
    const Binding *binding; // of USE_BINDING
    uint64_t offset, range; // of a buffer, in bytes; a range of 0 reaches to the end
} ResourceUse;

typedef struct {
    const CaseShader *shader;
    ShaderInterface interface; // with its constants' values; keys point into this one
    Dispatch dispatch;
    ResourceId cleared; // where the shader has no path
    uint32_t repeat;
    LIST(ResourceUse) uses;
    LIST(FilledBlock) blocks; // the push block first
    Resources uniforms;       // built from --uniform
    Moves moves;  // the keys of --vary that it has, each with its value and its list from --values
    Moves listed; // the same for the keys of --values
} CasePass;

typedef LIST(CasePass) CasePasses;

// What the making of a pass works with.
typedef struct {
    Arena *arena;
    CaseNames *names;     // with the tuned values, which go over those of the shader's options
    ResourceTable *table; // null where only values matter, and so no grid
    MissingInputs *missing;
    Error *error;

    CasePass *pass; // these three are pass_make's
    OptionList option_list;
    const Scope *scope;
} PassMaker;

// Keys that the shader lacks are passed over. The pass must stay where it is made.
bool pass_make(PassMaker maker, const CaseShader *shader, CasePass *pass);

// For a pass that could not be made: only what its variants are named by.
CasePass pass_unmade(Arena *arena, const CaseShader *shader);

// Notes the use of the resource that `name` names, and gives its id.
bool pass_use(const PassMaker *maker, const char *name, ResourceUse use, ResourceId *id);

// Takes the place of an earlier value in `source`, unless the two are ambiguous.
bool pass_claim(const OptionValue **source, const OptionValue *given, Error *error);

// The value that is given, else a constant's default, else zero. False for a member that was not given, and
// for a constant with several defaults that was not. The target may be from any pass of the same shader.
bool pass_read(const CasePass *pass, const KeyTarget *target, Scalar *value);

// The two halves of that, for a key.
Scalar pass_value(const CasePass *pass, Key key);
bool pass_has_value(const CasePass *pass, Key key);

bool pass_is_varied(const CasePass *pass, Key key);

// The key's value, with its list from --values.
Move pass_move(const CasePass *pass, Key key);
