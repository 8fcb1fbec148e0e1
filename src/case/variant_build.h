// From plans to an experiment: the rewrites that make each variant, and the probes of hoisted ones.
#pragma once

#include "case/variant_list.h"

enum { MAX_HOISTED_CHECKS = 1024 }; // the values of all hoisted variants of one experiment

// The first plan is the baseline. A hoisted key covers its --values, and each of those gets a probe. Values
// that would pass `push_limit` bytes go to a uniform buffer, with a note. A tuned point that cannot be built
// is a skipped variant.
bool plans_to_experiment(Arena *arena, const Shape *shape, const VariantPlans *plans, uint32_t push_limit,
                         Experiment *experiment, Error *error);

// Fails where plans_to_experiment would for want of a legal rewrite, or for its limit, at a fraction of the
// cost: values seldom decide whether a rewrite is legal, so each shader tries each form once.
bool plans_try(Arena *arena, const Shape *shape, const VariantPlans *plans, Error *error);

// A ShapeCheck: the same for the variants of `run`.
bool plans_try_shape(Arena *scratch, const Case *loaded, const Shape *shape, size_t index, Error *error);
