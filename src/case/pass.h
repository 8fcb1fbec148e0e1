// A program with every value and its grid: one dispatch of the unmodified shader.
#pragma once

#include "case/missing_inputs.h"
#include "case/shader.h"
#include "rewrite/rewrite.h"

// The push block, or a uniform buffer, as it is filled member by member.
typedef struct {
    const Binding *uniform; // null for the push block
    const BlockMembers *members;
    uint8_t *bytes;
    size_t size;
    const Given **sources; // for each member, what set it; null while nothing has
    bool is_begun;         // some member is set
} FilledBlock;

typedef struct {
    const Program *program;
    const char *tuning; // its part in the names of variants, "WG=64"; null when nothing is tuned
    Recipe series;      // the tuned values

    ShaderInterface interface; // with its constants' values; keys point into this one
    Dispatch dispatch;
    LIST(FilledBlock) blocks; // the push block first
    Buffers uniforms;         // built from --uniform
    Moves moves;  // the keys of --vary that it has, each with its value and its list from --values
    Moves listed; // the same for the keys of --values
} Setup;

// `series` sets one value for each of its keys, over those of the program's recipe. Keys that the program
// lacks are passed over. `supplied` are the buffers of --buffer. The setup must stay where it is made.
bool setup_make(Arena *arena, const Program *program, const Recipe *series, const Buffers *supplied,
                Setup *setup, Missing *missing, Error *error);

// The value that is given, else a constant's default, else zero. False for a member that was not given, and
// for a constant with several defaults that was not. The target may be from any setup of the same program.
bool setup_read(const Setup *setup, const Target *target, Scalar *value);

// The two halves of that, for a key.
Scalar setup_value(const Setup *setup, Key key);
bool setup_has_value(const Setup *setup, Key key);

bool setup_is_varied(const Setup *setup, Key key);

// The key's value, with its list from --values.
Move setup_move(const Setup *setup, Key key);
