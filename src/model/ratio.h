// One time over another, with its 95% interval and what may be said of it.
#pragma once

#include "base/arena.h"

typedef enum { VERDICT_NONE, VERDICT_SAME, VERDICT_FASTER, VERDICT_SLOWER, VERDICT_UNCLEAR } Verdict;

typedef struct {
    Verdict verdict; // VERDICT_NONE: there is no ratio
    double value, low, high;
} Ratio;

const char *verdict_name(Verdict verdict); // "slower"; null for VERDICT_NONE

// Whether its interval is so wide that a sentence gives the ends in place of the value.
bool ratio_is_rough(Ratio ratio);

const char *ratio_span(Arena *arena, double low, double high); // "1.02× to 3.10×", or "1.02×"

// Words that fit after "takes", and claim no more than the verdict does: "3.01× as long as spec",
// "4% less time than spec", "the same time as spec", "an unclear 0.93× to 1.20× the time of spec".
const char *ratio_phrase(Arena *arena, Ratio ratio, const char *other);
