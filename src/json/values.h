// Making and printing jansson's values, for the formats that are JSON.
#pragma once

#include <jansson.h>

#include "base/text.h"
#include "model/code_facts.h"
#include "model/scalar.h"

json_t *json_of_text(Arena *arena, const char *text); // any bytes; null gives null
json_t *json_of_number(double number);                // an integer where it is one; NaN gives null
json_t *json_of_measured(double number);              // 0 gives null
json_t *json_of_known(KnownNumber number);            // null when it is not
json_t *json_of_params(Arena *arena, const Params *params);
json_t *json_of_texts(Arena *arena, const StringList *texts);

// What JSON has no number for is a string: "inf", "nan", and integers from 2^63 on.
json_t *json_of_scalar(Arena *arena, Scalar value);

void json_add(Text *out, const json_t *value, size_t flags); // those of json_dumps

// Prints a document, indented, and releases it.
void json_print(Text *out, json_t *document);
