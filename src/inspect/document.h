// What `inspect` says of a shader, for people.
#pragma once

#include "case/shader.h"
#include "render/document.h"

Document inspect_document(Arena *arena, const CaseShader *shader);

// "read", "write", "read-write", or "none".
const char *describe_access(const Binding *binding);

// "64", or "1 or 32" where its declarations differ.
const char *describe_buffer_kind(const Binding *buffer); // "storage"
const char *describe_defaults(Arena *arena, const SpecConstant *constant);

// "1.3"
const char *describe_version(Arena *arena, const ShaderInterface *interface);

#define STORED_ADDRESSES_NOTE \
    "It reads addresses from a buffer. Put each there with a fill such as @0=address(NAME)."

// An input whose numbers have several types, so that no one fill suits them all.
bool wants_fills_by_member(const Binding *binding);

// An integer that could hold an address, in a shader that uses some.
bool member_may_point(const ShaderInterface *interface, const BlockMember *member);
