// Where results go: standard output, the files of -o and the folder of --plots. A command that runs a program
// leaves standard output to it, and uses standard error.
#pragma once

#include "capture/profile.h"
#include "model/result.h"
#include "options/command_line.h"
#include "render/document.h"

// Refuses an unknown format or ending, a path that cannot be written, or one that holds an operand or a
// shader's source, before any time is spent.
bool output_check(const Options *options, Error *error);

// A failure of one destination does not keep the results from the others.
bool output_results(const Options *options, const Result *results, size_t count, Error *error);

// For commands whose answer is no result. The document is their table, Markdown and HTML.
bool output_document(const Options *options, const Document *document, const char *json, Error *error);

// The same, but a table on standard output is of `brief`.
bool output_document_or_brief(const Options *options, const Document *document, const Document *brief,
                              const char *json, Error *error);

// A capture's. `folder` is null when it could not be written.
bool output_profile(const Options *options, const Profile *profile, const char *folder, Error *error);

// To standard output, in colour where that is a terminal and NO_COLOR is not set.
bool output_to_terminal(const Document *document, Error *error);
