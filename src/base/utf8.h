// Names from shaders, files and drivers can hold any bytes. These functions make them fit to show.
#pragma once

#include "base/text.h"

// Valid UTF-8: a stray byte becomes the four characters \xNN. Returns `text` itself when it has none.
const char *utf8_valid(Arena *arena, const char *text);

// Also spells out what a terminal or a parser would act on: control characters, line ends among them, and
// those that reorder text. Null becomes "".
const char *utf8_printable(Arena *arena, const char *text);

// Terminal columns that printable text takes.
size_t utf8_width(const char *text);

// At most `width` columns of printable text, ending in "…" when some was cut.
const char *utf8_shorten(Arena *arena, const char *text, size_t width);

// The lines of `text`, each printable and broken at spaces to fit `width` where it can. The pieces of a line
// keep its indentation.
StringList utf8_wrap(Arena *arena, const char *text, size_t width);
