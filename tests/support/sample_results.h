// Results made up for the tests of src/report.
#pragma once

#include "model/result.h"

// A variant whose 21 samples lie evenly within `spread` (0.01 is 1%) of the median.
VariantResult sample_variant(Arena *arena, const char *name, double median_ns, double spread);

// Adds a variant, with a ratio over the first one that is known to 0.4%. Good until the next is added.
VariantResult *sample_add_variant(Arena *arena, ExperimentResult *experiment, const char *name,
                                  double median_ns);

// One user's case with `spec` at 123 µs and `push` at 370 µs.
Result sample_case(Arena *arena);

// The study `demo` at depths 1, 8 and 64, with a finding and a plot.
Result sample_study(Arena *arena);

// sample_case with advice.
Result sample_advice(Arena *arena);
