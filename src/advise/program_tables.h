// The tables of the advice on a capture.
#pragma once

#include "advise/program_advice.h"
#include "render/document.h"

const char *advice_percent(Arena *arena, const ProgramAdvice *advice, double ns); // of the GPU's time: "4.2%"
const char *advice_interval(Arena *arena, const ProgramAdvice *advice, TimeSaved saved); // "3.9% to 4.5%"

// How much GPU time the program needs to win `compile_ns` back; null unless some is clearly saved.
const char *advice_repaid_after(Arena *arena, const ProgramAdvice *advice, TimeSaved saved,
                                double compile_ns);

// Of those that are in the set, or of the others.
StringList member_names(Arena *arena, const ProfileKernel *kernel, KeySet members, bool in_set);

Table advice_ranking_table(Arena *arena, const ProgramAdvice *advice); // a row for each planned kernel
Table advice_trial_table(Arena *arena, const ProgramAdvice *advice);   // for each set that was timed
Table advice_idle_table(Arena *arena, const Plan *plan);               // for each kernel with idle constants
