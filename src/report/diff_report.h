// A diff for people and for programs.
#pragma once

#include "render/document.h"
#include "report/diff.h"

// The answer in a sentence or two.
const char *diff_conclusion(Arena *arena, const Diff *diff);

// The conclusion, warnings and a table. A long table keeps only the rows that changed, unless `details`.
void diff_add_changes(Document *document, const Diff *diff, bool details);

// The same under a title that says whether the gate passed, and with a line for each result.
Document diff_document(Arena *arena, const Diff *diff, bool details);

void diff_json(Text *out, const Diff *diff);
