// Keys: how a user names a specialization constant or a block's member.
//
//   TYPE  3                              a constant's name or SpecId
//   n  light.count  size[1]  size.y      a member's path, with or without the block's variable in front
//   count                                the end of one path only
//   @16                                  a member's byte offset
//   2@16  1.2@16                         the same in the uniform buffer of that binding
//   spec:KEY  push:KEY  uniform:KEY      for a name that several kinds have
//
// Without a prefix, a uniform member is found only where no constant or push member is.
#pragma once

#include "model/form.h"
#include "spirv/interface.h"

// Exactly one of `constant` and `member` is set. Its pointers lead into the interface.
typedef struct {
    const SpecConstant *constant;
    const BlockMember *member;
    const Binding *uniform; // the buffer that holds `member`; null for the push block
    const char *name;       // a spelling that finds it again: its name where it has one, else "3" or "@16"
    ScalarType type;
} Key;

typedef enum { KEYS_ALL, KEYS_SPEC, KEYS_PUSH, KEYS_UNIFORM } KeyScope;

// Both failures fill the error, which suggests the nearest name or lists the spellings to choose from.
typedef enum { KEY_FOUND, KEY_UNKNOWN, KEY_AMBIGUOUS } KeyLookup;

KeyLookup key_find(Arena *arena, const ShaderInterface *interface, const char *text, KeyScope scope, Key *key,
                   Error *error);

Key key_of_constant(Arena *arena, const ShaderInterface *interface, const SpecConstant *constant);
Key key_of_member(Arena *arena, const ShaderInterface *interface, const BlockMember *member); // a push member
Key key_of_uniform(Arena *arena, const ShaderInterface *interface, const Binding *binding,
                   const BlockMember *member);

// Its SpecId, or its place in its block, as a key. That finds it in a rewritten module too.
const char *key_by_number(Arena *arena, Key key);

// Whether a constant or a push member has lost its name. A workgroup size never had one.
bool keys_lack_names(const ShaderInterface *interface);

// The form that it has in the module.
static inline Form key_form(Key key) {
    return key.constant ? FORM_SPEC : key.uniform ? FORM_UBO : FORM_PUSH;
}

// The option that gives its value, without dashes: "spec", "push" or "uniform".
const char *key_option(Key key);

// Variables that share a binding may each have a member at one offset. Those are one value.
static inline bool key_equal(Key a, Key b) {
    if (a.uniform && a.member && b.member) {
        return a.uniform == b.uniform && a.member->offset == b.member->offset;
    }
    return a.constant == b.constant && a.member == b.member;
}
