// The ways in which a value can reach a shader. docs/rewrites.md describes each.
#pragma once

#include "base/error.h"

typedef enum { FORM_SPEC, FORM_PUSH, FORM_UBO, FORM_BAKED, FORM_HOISTED, FORM_COUNT } Form;

const char *form_name(Form form);
bool form_parse(const char *name, Form *form, Error *error);
