// What `rewrite` says of the module that it wrote: where the host must now put each value.
#pragma once

#include "case/pass.h"
#include "render/document.h"

typedef struct {
    const char *path; // of the new module
    CasePass pass;
    Rewrite rewrite;
    Rewritten rewritten;
    StringList notes;
} RewriteReport;

Document rewrite_document(Arena *arena, const RewriteReport *report);
const char *rewrite_json(Arena *arena, const RewriteReport *report);
