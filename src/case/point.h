// One point of a variant's tuned space: its passes, with every value.
#pragma once

#include "case/pass.h"

typedef struct {
    const CaseVariant *variant; // compiled with the point's macros
    OptionList series;          // the tuned values
    const char *tuning;         // their part in the names of variants, "WG=64"; null when nothing is tuned
    const char *skip_reason;    // why it cannot be built; its passes then have no values
    bool has_flaw;              // its values make a module invalid

    CasePasses passes;
    Resources resources; // in place of the shape's, where its values make them differ
} CasePoint;

typedef LIST(CasePoint) CasePoints;

// Takes a point that has its variant and series. `variants` are the shape's, for names that its own lacks.
bool point_make(ResourceTable *table, const CaseVariants *variants, CasePoint *point, MissingInputs *missing,
                Error *error);

// Marks a point that could not be made.
void point_skip(Arena *arena, CasePoint *point, const char *reason);

// Of all its passes.
size_t point_move_count(const CasePoint *point);
