// The cases of one `run`, which share a process, a device and a report.
#pragma once

#include "case/case.h"

typedef struct {
    Options options; // with the settings that they share
    LIST(Case) cases;
} CaseList;

// One case for each case file among the operands, or for the shaders. Flags apply to all. With several, each
// experiment's first parameter is PARAM_CASE, and what concerns the whole run must be the same in all.
bool case_list_load(Arena *arena, const Options *options, FileCache *files, CaseList *list, Error *error);

// Of all its cases.
size_t case_list_shape_count(const CaseList *list);
