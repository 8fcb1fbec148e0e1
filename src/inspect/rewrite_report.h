// What `rewrite` says of the module that it wrote: where the host must now put each value, and how the source
// would say the same.
#pragma once

#include "case/case.h"
#include "render/document.h"

typedef struct {
    const char *path;  // of the new module
    CasePasses passes; // those of a case's shapes that have the keys, all of one module
    Rewrite rewrite;   // its keys are the first pass's
    Rewritten rewritten;
    StringList notes; // besides those of `rewritten`
} RewriteReport;

// The distinct values that the shapes give a key of the first pass.
StringList rewrite_values_of(Arena *arena, const RewriteReport *report, Key key);

Document rewrite_document(Arena *arena, const RewriteReport *report);
const char *rewrite_json(Arena *arena, const RewriteReport *report);
