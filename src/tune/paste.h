// Tuned values in the form in which the user would give them.
#pragma once

#include "tune/tune_space.h"

// Where `tune` is a key of the case file, these are whole lines that replace the file's. Else they are flags.
// Null when only the variant or the form was chosen.
const char *tune_paste(Arena *arena, const TuneSpace *space, const Params *values);
