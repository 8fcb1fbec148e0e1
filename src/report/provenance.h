// Where a report's results come from: their labels, devices and commands.
#pragma once

#include "report/report.h"

const char *report_label(Arena *arena, const Report *report, size_t index); // "A"; null for a lone result

// A title for each result, with whatever limits all of its figures.
void report_add_devices(Document *document, const Report *report);

// Ends a document that is to be shared with the commands that reproduce it.
void report_add_commands(Document *document, const Report *report);
