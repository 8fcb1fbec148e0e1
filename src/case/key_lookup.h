// What a key names: a constant, or members that follow each other in the push block or a uniform buffer.
#pragma once

#include "options/option_list.h"
#include "spirv/key.h"

typedef struct {
    Key key;                   // of a constant or a push member
    const Binding *uniform;    // the buffer of a uniform member
    const BlockMember *member; // the first; null for a constant
    size_t least, most;        // how many values it takes: a vector takes all of its own, an offset any
    ScalarType type;           // of the first
    bool by_offset;            // further values follow the offsets, and not the order of declaration
} KeyTarget;

typedef LIST(const BlockMember *) MemberRow;

// Looks among the keys that `option` takes. A null key is the push block, from its start.
KeyLookup target_find(Arena *arena, const ShaderInterface *interface, OptionId option, const char *key,
                      KeyTarget *target, Error *error);

// The members that a list of `count` values fills; fewer when the target does not take as many.
MemberRow target_row(Arena *arena, const ShaderInterface *interface, const KeyTarget *target, size_t count);

// Whether `given` sets the target's first value: by whichever of its names, or as one of a row of members.
bool target_is_set_by(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                      const OptionValue *given);

// Whether one axis of --per-thread is a key. A bare number is a count, so a SpecId is written spec:3.
bool target_is_key(const char *text);
