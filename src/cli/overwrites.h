// The rule that no output replaces a file that the command reads, or a shader's source.
#pragma once

#include "base/os.h"
#include "options/command_line.h"
#include "source/watchlist.h"

typedef struct {
    const char *path;
    OsFileId id;
} InputFile;

typedef LIST(InputFile) InputFiles;

// The operands, and the files of `read`, which may be null.
InputFiles overwrite_inputs(Arena *arena, const Options *options, const Watchlist *read);

// Those of a command whose one operand is a shader.
InputFiles overwrite_inputs_of_shader(Arena *arena, const Options *options);

// Refuses the files of -o that break the rule.
bool overwrite_check_outputs(const InputFiles *inputs, const Options *options, Error *error);

// The same for one file that `flag` writes into a folder.
bool overwrite_check_in_folder(const InputFiles *inputs, const char *flag, const char *folder,
                               const char *name, Error *error);
