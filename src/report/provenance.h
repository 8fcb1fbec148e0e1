// Where a report's results come from: their labels, devices and commands.
#pragma once

#include "report/report.h"

const char *report_label(Arena *arena, const Report *report, size_t index); // "A"; null for a lone result

// "old.json, 2026-03-14 09:26 UTC", as far as they are known; null when neither is.
const char *result_file_and_date(Arena *arena, const Result *result);

// The device, the driver or the file: the first in which this result differs from all the others.
const char *report_short_name(Arena *arena, const Report *report, size_t index);

// A title for each result, with whatever limits all of its figures.
void report_add_devices(Document *document, const Report *report);

// Ends a document that is to be shared with the commands that reproduce it. They write no files, since
// one of those may be this very report.
void report_add_commands(Document *document, const Report *report);
