// What `inspect` says of a shader, for people.
#pragma once

#include "case/shader.h"
#include "render/document.h"

Document inspect_document(Arena *arena, const CaseShader *shader);

// "read", "write", "read-write", or "none".
const char *describe_access(const Binding *binding);

// "64", or "1 or 32" where its declarations differ.
const char *describe_defaults(Arena *arena, const SpecConstant *constant);

// "1.3"
const char *describe_version(Arena *arena, const ShaderInterface *interface);
