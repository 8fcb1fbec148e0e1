// Modules for tests, from GLSL or from assembly. Each of these fails the test when it cannot do its job.
#pragma once

#include "rewrite/rewrite.h"
#include "support/testing.h"

// `source` follows a #version line and the common extensions. `environment` is as for --target-env.
Shader compile(Arena *arena, const char *environment, const char *source);

// `minor` is that of the SPIR-V version. Raw words are written as !123.
Shader assemble(Arena *arena, unsigned minor, const char *text);

// The usual opening of assembly: capability Shader, and an entry point %main of one thread.
#define HEADING "OpCapability Shader " HEADING_AFTER_CAPABILITY
#define HEADING_AFTER_CAPABILITY                                                                             \
    "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 " \
    "1 1 "
#define TYPES "%void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 "
#define MAIN(body) " %main = OpFunction %void None %fn %start = OpLabel " body " OpReturn OpFunctionEnd "

const char *disassemble(Arena *arena, ShaderCode code); // with names for ids
size_t count_parts(const char *text, const char *part);

const ShaderInterface *interface_of(Arena *arena, Shader shader);
Key key_named(Arena *arena, const ShaderInterface *interface, const char *text);
