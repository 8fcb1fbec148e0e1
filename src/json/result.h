// Results to and from JSON. docs/result-format.md describes the file, and json_layout.c lists its keys.
#pragma once

#include "base/text.h"
#include "model/result.h"

// Raised only by a change that older versions would misread. A new key needs none: readers pass over it.
enum { RESULT_SCHEMA = 1 };

// Never fails. Numbers keep 15 digits, and a byte that is not UTF-8 becomes the four characters \xNN.
void report_json(Text *out, const Result *result);

// Safe on any bytes. A damaged or newer file is an error that names the place.
bool report_read_json(Arena *arena, Bytes json, Result *result, Error *error);

// The same from a file, whose path opens any error.
bool report_load_json(Arena *arena, const char *path, Result *result, Error *error);
