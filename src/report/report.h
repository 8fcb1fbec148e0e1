// Results in every format but their own JSON. Several results are shown side by side.
#pragma once

#include "model/result.h"
#include "render/document.h"

typedef struct {
    const Result *results;
    size_t count;
    bool details; // a row for each variant, in studies and under advice too
    bool full;    // every table, where several studies would get only their answers
} Report;

// Devices, then each study's answer, key, tables and further findings; or the overview of several studies.
// For a terminal or Markdown.
Document report_document(Arena *arena, const Report *report);

// ---- The parts of report_document, for a page that orders them in its own way

void report_add_tables(Document *document, const Report *report, const char *study);
void report_add_key(Document *document, const Report *report, const char *study); // BLOCK_TERMs
