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

typedef struct {
    const BlockMember *member; // null for a value that the target has no room for
    const char *text;          // an address stands for both halves of a uvec2
    bool is_upper_half;
} MemberValue;

typedef LIST(MemberValue) MemberValues;

// Looks among the keys that `option` takes. A null key is the push block, from its start.
KeyLookup target_find(Arena *arena, const ShaderInterface *interface, OptionId option, const char *key,
                      KeyTarget *target, Error *error);

// Deals a list of values out to the target's members.
MemberValues target_deal(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                         const char *list);

// The text that `given` has for the target's first value, by whichever of its names or as one of a row of
// members; null when it does not set that.
const char *target_text_in(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                           const OptionValue *given);

// Whether a value is written address(NAME).
bool target_is_address(const char *text);

// Whether one axis of --per-thread is a bare key. A number is a count, so a SpecId is written spec:3.
bool target_is_key(const char *text);

// The keys that a word of --vary stands for: one or none, or any number for push:* and spec:*.
typedef LIST(Key) VariedKeys;
VariedKeys target_varied_keys(Arena *arena, const ShaderInterface *interface, const char *word);
bool target_is_wildcard(const char *word);
