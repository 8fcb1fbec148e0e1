// Where GLSL's #include lines lead.
#pragma once

#include "options/option_list.h"
#include "source/watchlist.h"

// Those of -I, the strongest layer's first.
StringList include_folders(Arena *arena, const OptionList *option_list);

// Adds the file, and every place where one of its includes is or could appear. Works on source that does not
// compile.
void includes_watch(Watchlist *list, const char *path, const StringList *folders);
