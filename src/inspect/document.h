// What `inspect` says of a shader: for people, for programs, and as the start of a case.
#pragma once

#include "case/shader.h"
#include "render/document.h"

Document describe_document(Arena *arena, const Program *program);
void describe_json(Text *out, const Program *program);

// A case in which all that must be given is left blank, and the rest is commented out.
void describe_template(Text *out, const Program *program);

// "read", "write", "read-write", or "none".
const char *describe_access(const Binding *binding);

// "64", or "1 or 32" where its declarations differ.
const char *describe_defaults(Arena *arena, const SpecConstant *constant);

// "1.3"
const char *describe_version(Arena *arena, const ShaderInterface *interface);
