// What to weigh next in a capture, by the results so far. It knows no device.
//
// First each kernel's twins are timed. Where one gives other output, they are timed again with the user's
// tolerance, if there is one. Failing that they are checked with one for rounding, and a difference beyond
// it bars the kernel. Otherwise they are timed with their sums fused. If that does not mend them, the
// members that change the rounding are sought, and a twin without them is timed. Then the best twin is
// timed against itself with its short loops unrolled, again with the user's tolerance if need be. The
// constants come last, since the plan does not need them.
#pragma once

#include "advise/program_question.h"
#include "model/result.h"

typedef struct Agenda Agenda;

// It adds the weighings to the question, and revises its kernels.
Agenda *agenda_open(Arena *arena, ProgramQuestion *question, double threshold_percent);

// Those that have no experiment in `result` yet, in the order in which to measure them; none when all is
// done.
Weighings agenda_next(Agenda *agenda, const Result *result);
