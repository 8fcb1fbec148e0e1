// Building strings, taking typed ones apart, and the few ways in which every part of the tool words a number
// or a name.
#pragma once

#include "base/arena.h"

// `Text text = {.arena = arena}` is empty.
typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
} Text;

PRINTF_LIKE(2) void text_add(Text *text, const char *format, ...);
void text_add_bytes(Text *text, const char *bytes, size_t size);

// Never null. Valid until the next addition.
const char *text_string(const Text *text);

const char *text_join(Arena *arena, const StringList *parts, const char *separator);

// Either may be null; two nulls are equal.
bool text_equal(const char *a, const char *b);
bool text_list_has(const StringList *list, const char *text);
bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *ending);
bool text_contains_any_case(const char *text, const char *part);

// The name most like `typed`, or null when none is close enough to be what was meant.
const char *text_nearest(const char *typed, const StringList *names);

// Without the spaces at its ends.
const char *text_trim(Arena *arena, const char *text, size_t length);

// Less every occurrence of `part`, which is not empty.
const char *text_without(Arena *arena, const char *text, const char *part);

// The trimmed parts between separators: at least one, and any may be empty.
StringList text_split(Arena *arena, const char *text, char separator);

// The same at commas, but for those inside round brackets: "max(a,b),c" has two parts.
StringList text_split_list(Arena *arena, const char *text);

// How many round brackets are still open at its end.
size_t text_open_brackets(const char *text);

// Returns the trimmed text before the first separator. `rest` gets what follows it, or null without one.
const char *text_cut(Arena *arena, const char *text, char separator, const char **rest);

bool text_equal_any_case(const char *a, const char *b);

// Reads true, yes, on or 1, or their opposites, in any case.
bool text_to_bool(const char *text, bool *value);

// "a, b or c".
const char *text_list_whole(Arena *arena, const StringList *words, const char *conjunction);

// The same, but a long list ends in "and 12 more".
const char *text_list(Arena *arena, const StringList *words, const char *conjunction);

// "; did you mean NAME?", or "" when no name is near.
const char *text_suggest(Arena *arena, const char *typed, const StringList *names);

// Three significant digits and a unit: "370 µs", "1.50 ms".
const char *text_duration(Arena *arena, double nanoseconds);

// Reads a size as people write one: "500M", "1.5 GiB", "4gb". The units are powers of 1024.
bool text_to_size(const char *text, uint64_t *bytes);

// "512 bytes", "48 KiB", "1.5 GiB".
const char *text_size(Arena *arena, uint64_t bytes);
