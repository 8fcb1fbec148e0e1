// Writes a new entry function that switches once on the hoisted values:
// //
//     switch (pushed) { case 1: body(1); break;  case 2: body(2); break;  default: body(pushed); }
// //
// The body and its helpers take the values as parameters and are marked for inlining, so a driver sees a
// literal in each copy. A value in a variable would have to be proved unchanged across barriers first.
// The switch is uniform, so barriers and subgroup operations in the body stay legal.
#pragma once

#include "rewrite/derived_constants.h"

// Makes a dispatcher the entry point. It calls the old entry function, which now takes the
// `passed` roots as parameters.
void to_hoisted(Moved *moved, const Words *passed);
