// Which variants a shape has, and their names.
#pragma once

#include "case/shape.h"

typedef struct {
    const CasePass *pass;
    Key key; // from that pass's interface
    Form form;
} Placement;

typedef struct {
    const char *name;
    const CasePoint *point;
    LIST(Placement) placements; // any mix of forms; keys that are not listed stay as they are
    VariantOrigin origin;
} VariantPlan;

typedef LIST(VariantPlan) VariantPlans;

// The point with its varied keys in that form; for FORM_COUNT, as they are.
void plans_add_point(Arena *arena, VariantPlans *plans, const CasePoint *point, Form form);

// The variants of `run`: the unmodified first one, then the product of the case's own, forms and tuned
// values.
bool plans_for_run(Arena *arena, const Shape *shape, VariantPlans *plans, Error *error);
