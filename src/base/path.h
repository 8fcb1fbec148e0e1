// Paths as text. Nothing here looks at the disk.
#pragma once

#include "base/arena.h"

const char *path_file_name(const char *path);            // the part after its last slash
const char *path_stem(Arena *arena, const char *path);   // the same without its last ending
const char *path_folder(Arena *arena, const char *path); // through its last slash; "" when it has none

bool path_has_ending(const char *path, const char *ending); // in any case

// `path` as seen from the current folder, when it starts from `folder`, which may be null. ~/ is the home
// folder, as no shell expands it in a file or after @.
const char *path_from(Arena *arena, const char *folder, const char *path);

// `path`, which is named from `folder`. That may lack its last slash.
const char *path_in(Arena *arena, const char *folder, const char *path);

// Whether a path that is named from a folder cannot lead out of it, but for links.
bool path_stays_inside(const char *path);
