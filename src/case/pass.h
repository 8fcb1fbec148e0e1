// A shader with every value and its grid: one dispatch of the unmodified shader.
#pragma once

#include "case/missing_inputs.h"
#include "case/shader.h"
#include "model/experiment.h"
#include "rewrite/rewrite.h"

// The push block, or a uniform buffer, as it is filled member by member.
typedef struct {
    const Binding *uniform; // null for the push block
    const BlockMembers *members;
    uint8_t *bytes;
    size_t size;
    const OptionValue **sources; // for each member, what set it; null while nothing has
    bool is_begun;               // some member is set
} FilledBlock;

typedef struct {
    const CaseShader *shader;
    const char *tuning;      // its part in the names of variants, "WG=64"; null when nothing is tuned
    OptionList series;       // the tuned values
    const char *skip_reason; // why it cannot be built; it then has no values and no dispatch

    ShaderInterface interface; // with its constants' values; keys point into this one
    Dispatch dispatch;
    LIST(FilledBlock) blocks; // the push block first
    Resources uniforms;       // built from --uniform
    Moves moves;  // the keys of --vary that it has, each with its value and its list from --values
    Moves listed; // the same for the keys of --values
} CasePass;

typedef LIST(CasePass) CasePasses;

// `series` sets one value for each of its keys, over those of the shader's options. Keys that the shader
// lacks are passed over. `supplied` are the buffers of --buffer. The pass must stay where it is made.
bool pass_make(Arena *arena, const CaseShader *shader, const OptionList *series, const Resources *supplied,
               CasePass *pass, MissingInputs *missing, Error *error);

// Marks a pass that could not be made, and keeps only what its variants are named by.
void pass_skip(Arena *arena, CasePass *pass, const char *reason);

// The value that is given, else a constant's default, else zero. False for a member that was not given, and
// for a constant with several defaults that was not. The target may be from any pass of the same shader.
bool pass_read(const CasePass *pass, const KeyTarget *target, Scalar *value);

// The two halves of that, for a key.
Scalar pass_value(const CasePass *pass, Key key);
bool pass_has_value(const CasePass *pass, Key key);

bool pass_is_varied(const CasePass *pass, Key key);

// The key's value, with its list from --values.
Move pass_move(const CasePass *pass, Key key);

// A key that finds the member again.
const char *pass_member_name(Arena *arena, const CasePass *pass, const FilledBlock *block,
                             const BlockMember *member);
