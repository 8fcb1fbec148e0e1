// The names of tuned variants, cut down to what tells them apart.
#pragma once

#include "base/text.h"

// The parts between commas that all names of several parts have. None, if leaving them out would make two
// names alike or one empty.
StringList labels_shared_parts(Arena *arena, const StringList *names);

// "tiled,TILE=8,ROWS=2" without "tiled" is "TILE=8,ROWS=2". A name of one part stays as it is.
const char *label_without(Arena *arena, const char *name, const StringList *shared);
