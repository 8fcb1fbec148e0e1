// How wide text will be in a browser, whose font is not known.
#pragma once

#include "base/arena.h"

// In ems. It is near the truth for DejaVu Sans, the widest of the usual fonts, so others leave room to spare.
double text_width(Arena *arena, const char *text);

#define BOLD_WIDENING 1.15
