// What --dump and --isa call their files.
#pragma once

#include "model/params.h"
#include "model/resource.h"

// Each of several experiments, which their parameters tell apart, gets a folder of its own under `root`.
const char *dump_folder_of(Arena *arena, const char *root, const Params *params);

// "push.0.1.bin"
const char *dump_file_name(Arena *arena, const char *variant, ResourceId id);

// Beside an image's dump, by name or by path: "push.0.1.png" and "push.0.1.diff.png".
const char *dump_picture_name(Arena *arena, const char *dump);
const char *dump_differences_name(Arena *arena, const char *dump);

#define ISA_ENDING ".isa"

// Of --isa: "push.isa", or for one of several passes, which count from 1, "push.2.isa".
const char *dump_isa_name(Arena *arena, const char *variant, size_t pass);
