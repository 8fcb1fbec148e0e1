// Keys: how a user names a specialization constant or a block's member.
//
//   TYPE  3                              a constant's name or SpecId
//   n  light.count  size[1]  size.y      a push member's path, with or without the block's variable in front
//   count                                the end of one path only
//   @16                                  a push member's byte offset
//   spec:KEY  push:KEY                   for a name that is both
#pragma once

#include "spirv/interface.h"

// Exactly one of `constant` and `member` is set. Both point into the interface.
typedef struct {
    const SpecConstant *constant;
    const BlockMember *member;
    const char *name; // a spelling that finds it again: its name where it has one, else "3" or "@16"
    ScalarType type;
} Key;

typedef enum { KEYS_ALL, KEYS_SPEC, KEYS_PUSH } KeyScope;

// Both failures fill the error, which suggests the nearest name or lists the spellings to choose from.
typedef enum { KEY_FOUND, KEY_UNKNOWN, KEY_AMBIGUOUS } KeyLookup;

KeyLookup key_find(Arena *arena, const ShaderInterface *interface, const char *text, KeyScope scope, Key *key,
                   Error *error);

Key key_of_constant(Arena *arena, const ShaderInterface *interface, const SpecConstant *constant);
Key key_of_member(Arena *arena, const ShaderInterface *interface, const BlockMember *member);

// Whether a constant or a push member has lost its name. A workgroup size never had one.
bool keys_lack_names(const ShaderInterface *interface);

static inline bool key_equal(Key a, Key b) {
    return a.constant == b.constant && a.member == b.member;
}

typedef struct {
    const Binding *binding;
    const BlockMember *member;
    const char *name; // a spelling that finds it again
} UniformKey;

// A uniform buffer's member: a path as above, with or without the binding's name in front, or an offset as
// `@16`, `2@16` or `0.2@16`.
KeyLookup key_find_uniform(Arena *arena, const ShaderInterface *interface, const char *text, UniformKey *key,
                           Error *error);

UniformKey key_of_uniform(Arena *arena, const ShaderInterface *interface, const Binding *binding,
                          const BlockMember *member);
