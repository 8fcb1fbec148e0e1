// Results to and from JSON. docs/result-format.md describes the file, and result_fields.c lists its keys.
#pragma once

#include "base/text.h"
#include "model/result.h"

// Raised only by a change that older versions would misread. A new key needs none: readers pass over it.
enum { RESULT_SCHEMA = 1 };

// Never fails. Numbers keep 15 digits, and a byte that is not UTF-8 becomes the four characters \xNN.
void result_to_json(Text *out, const Result *result);

// Safe on any bytes. A damaged or newer file is an error that names the place.
bool result_from_json(Arena *arena, Bytes json, Result *result, Error *error);

// The same from a file, whose path opens any error.
bool result_load(Arena *arena, const char *path, Result *result, Error *error);
