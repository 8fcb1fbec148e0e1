// Reading a case file. Its keys are the flags' names (option_key), and `variants`, `shapes` and `passes`.
#pragma once

#include "options/option_list.h"

enum { MAX_CASE_BYTES = 1 << 20, MAX_CASE_ENTRIES = 4096 /* of one list or mapping */ };

typedef struct {
    OptionList option_list;
    Overrides variants, shapes, passes;
} CaseFile;

bool case_file_is_named(const char *path); // by its ending

// `path` is for messages, and for the folder that the case's paths start from. Safe on any bytes; an error
// gives the line.
bool case_file_parse(Arena *arena, const char *path, Bytes yaml, CaseFile *file, Error *error);
