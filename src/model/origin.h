// What a variant was made from, for code that would otherwise have to read its name.
#pragma once

#include "model/form.h"
#include "model/params.h"

typedef struct {
    bool has_form; // all of its varied values are in one
    Form form;
    Params tuned;
    bool spilled_to_uniform; // values that were to be pushed are in a uniform buffer
} VariantOrigin;
