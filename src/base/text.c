#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *reserve(Text *text, size_t extra) {
    if (text->length + extra >= text->capacity) {
        text->capacity = 2 * (text->length + extra) + 64;
        text->data = memcpy(arena_alloc(text->arena, text->capacity, 1), text_string(text), text->length);
    }
    return text->data + text->length;
}

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length > 0) {
        va_start(arguments, format);
        vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, arguments);
        va_end(arguments);
        text->length += (size_t)length;
    }
}

void text_add_bytes(Text *text, const char *bytes, size_t size) {
    if (size) {
        memcpy(reserve(text, size), bytes, size);
        text->length += size;
        text->data[text->length] = '\0';
    }
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

const char *text_join(Arena *arena, const StringList *parts, const char *separator) {
    Text joined = {.arena = arena};
    for (size_t i = 0; i < parts->count; i++) {
        text_add(&joined, "%s%s", i ? separator : "", parts->items[i]);
    }
    return text_string(&joined);
}

bool text_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_list_has(const StringList *list, const char *text) {
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->items[i], text)) {
            return true;
        }
    }
    return false;
}

bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool text_contains_any_case(const char *text, const char *part) {
    do {
        size_t matched = 0;
        while (part[matched] && same_letter(text[matched], part[matched])) {
            matched++;
        }
        if (!part[matched]) {
            return true;
        }
    } while (*text++);
    return false;
}

enum { COMPARED_LETTERS = 64 };

// Insertions, deletions, replacements and swaps of neighbours, without regard to case.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = MIN_OF(strlen(a), (size_t)COMPARED_LETTERS);
    size_t columns = MIN_OF(strlen(b), (size_t)COMPARED_LETTERS);
    size_t cost[COMPARED_LETTERS + 1][COMPARED_LETTERS + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN_OF(best, MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                best = MIN_OF(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *typed, const StringList *names) {
    const char *nearest = NULL;
    size_t allowed = strlen(typed) / 3 + 1;
    for (size_t i = 0; i < names->count; i++) {
        size_t distance = edit_distance(typed, names->items[i]);
        if (distance < allowed || (distance == allowed && !nearest)) {
            nearest = names->items[i];
            allowed = distance;
        }
    }
    return nearest;
}

const char *text_duration(Arena *arena, double nanoseconds) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    double value = nanoseconds;
    for (; fabs(value) >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        value /= 1000;
    }
    int decimals = unit == 0 || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return arena_format(arena, "%.*f %s", decimals, value, units[unit]);
}

const char *text_size(Arena *arena, uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    double value = (double)bytes;
    for (; value >= 1024 && unit + 1 < COUNT_OF(units); unit++) {
        value /= 1024;
    }
    return arena_format(arena, "%.*f %s", value == floor(value) ? 0 : 1, value, units[unit]);
}

const char *text_trim(Arena *arena, const char *text, size_t length) {
    for (; length && isspace((unsigned char)*text); length--) {
        text++;
    }
    while (length && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    return arena_copy(arena, text, length);
}

const char *text_cut(Arena *arena, const char *text, char separator, const char **rest) {
    const char *end = strchr(text, separator);
    *rest = end ? end + 1 : NULL;
    return text_trim(arena, text, end ? (size_t)(end - text) : strlen(text));
}

const char *text_without(Arena *arena, const char *text, const char *part) {
    Text rest = {.arena = arena};
    for (const char *found; (found = strstr(text, part)); text = found + strlen(part)) {
        text_add_bytes(&rest, text, (size_t)(found - text));
    }
    text_add(&rest, "%s", text);
    return text_string(&rest);
}

StringList text_split(Arena *arena, const char *text, char separator) {
    StringList parts = {0};
    do {
        const char *part = text_cut(arena, text, separator, &text);
        LIST_ADD(arena, &parts, part);
    } while (text);
    return parts;
}

static size_t open_after(size_t open, char letter) {
    return open + (letter == '(') - (letter == ')' && open);
}

StringList text_split_list(Arena *arena, const char *text) {
    StringList parts = {0};
    size_t open = 0;
    for (const char *at = text;; at++) {
        open = open_after(open, *at);
        if (!*at || (*at == ',' && !open)) {
            LIST_ADD(arena, &parts, text_trim(arena, text, (size_t)(at - text)));
            text = at + 1;
        }
        if (!*at) {
            return parts;
        }
    }
}

size_t text_open_brackets(const char *text) {
    size_t open = 0;
    for (; *text; text++) {
        open = open_after(open, *text);
    }
    return open;
}

bool text_equal_any_case(const char *a, const char *b) {
    return strlen(a) == strlen(b) && text_contains_any_case(a, b);
}

bool text_to_bool(const char *text, bool *value) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (text_equal_any_case(text, spellings[i])) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

const char *text_list_whole(Arena *arena, const StringList *words, const char *conjunction) {
    if (words->count < 2) {
        return text_join(arena, words, "");
    }
    return arena_format(arena, "%s %s %s",
                        text_join(arena, &(StringList){words->items, words->count - 1}, ", "), conjunction,
                        words->items[words->count - 1]);
}

const char *text_list(Arena *arena, const StringList *words, const char *conjunction) {
    enum { SHOWN = 24 };
    return words->count <= SHOWN ? text_list_whole(arena, words, conjunction)
                                 : arena_format(arena, "%s and %zu more",
                                                text_join(arena, &(StringList){words->items, SHOWN}, ", "),
                                                words->count - SHOWN);
}

const char *text_suggest(Arena *arena, const char *typed, const StringList *names) {
    const char *nearest = text_nearest(typed, names);
    return nearest ? arena_format(arena, "; did you mean %s?", nearest) : "";
}

bool text_to_size(const char *text, uint64_t *bytes) {
    static const char letters[] = "KkMmGgTt";
    char *unit = NULL;
    double number = strtod(text, &unit);
    if (unit == text) {
        return false;
    }
    unit += strspn(unit, " ");
    const char *letter = *unit ? strchr(letters, *unit) : NULL;
    if (letter) {
        number *= (double)((uint64_t)1 << 10 * (1 + (letter - letters) / 2));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if ((*unit && !text_equal_any_case(unit, "b")) || !(number >= 0 && number < 0x1p63)) {
        return false;
    }
    *bytes = (uint64_t)number;
    return true;
}
