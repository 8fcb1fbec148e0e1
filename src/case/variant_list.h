// From a shape to an experiment: which variants there are, and the rewrites that make them.
#pragma once

#include "case/case.h"

enum { MAX_HOISTED_CHECKS = 1024 }; // the values of all hoisted variants of one experiment

typedef struct {
    Key key; // from the pass's interface
    Form form;
} Placement;

typedef struct {
    const char *name;
    const CasePass *pass;
    LIST(Placement) placements; // any mix of forms; keys that are not listed stay as they are
} VariantPlan;

typedef LIST(VariantPlan) VariantPlans;

// The variants of `run`: the unmodified first shader, then the product of shaders, forms and tuned values.
bool plans_for_run(Arena *arena, const Case *loaded, const Shape *shape, VariantPlans *plans, Error *error);

// The first plan is the baseline. A hoisted key covers its --values, and each of those gets a probe. Values
// that would pass `push_limit` bytes go to a uniform buffer, with a note.
bool plans_to_experiment(Arena *arena, const Shape *shape, const VariantPlans *plans, uint32_t push_limit,
                         Experiment *experiment, Error *error);

// Fails where plans_to_experiment would for want of a legal rewrite, or for its limit, at a fraction of the
// cost: values seldom decide whether a rewrite is legal, so each shader tries each form once.
bool plans_try(Arena *arena, const Shape *shape, const VariantPlans *plans, Error *error);
