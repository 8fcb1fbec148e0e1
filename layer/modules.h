// The compute modules that a program makes, known by their hashes.
#pragma once

#include "layer.h"
#include "model/shader.h"

#define NAME_BYTES 128

// It lasts as long as its device, since pipelines outlive their modules.
typedef struct {
    uint64_t hash;
    ShaderCode code;       // only when capturing
    char name[NAME_BYTES]; // from the program; usually empty
    bool is_logged;
} ModuleCode;

// Null when it has no compute entry point.
ModuleCode *module_code_of(Device *device, const void *words, size_t bytes);

void modules_close(Device *device);

extern const Hook module_hooks[];
