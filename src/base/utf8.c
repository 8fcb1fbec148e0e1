#include "base/utf8.h"

#include <string.h>

typedef struct {
    uint32_t code; // or the stray byte
    size_t size;
    bool stray;
} Character;

typedef struct {
    uint32_t first, last;
} Range;

static const Range unprintable[] = {
    {0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfffe, 0xffff}};
static const Range zero_width[] = {{0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x200b, 0x200f},
                                   {0x20d0, 0x20ff}, {0x3099, 0x309a}, {0xfe00, 0xfe0f}};
static const Range double_width[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                                     {0xf900, 0xfaff}, {0xfe30, 0xfe6f},   {0xff00, 0xff60},
                                     {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

static bool is_among(uint32_t code, const Range *ranges, size_t count) {
    for (size_t i = 0; i < count && code >= ranges[i].first; i++) {
        if (code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static Character first_character(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    Character single = {bytes[0], 1, .stray = bytes[0] >= 0x80};
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) {
        return single;
    }
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return single;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool valid = code >= smallest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return valid ? (Character){code, size} : single;
}

static size_t character_width(Character character) {
    if (is_among(character.code, zero_width, COUNT_OF(zero_width))) {
        return 0;
    }
    return is_among(character.code, double_width, COUNT_OF(double_width)) ? 2 : 1;
}

static const char *spell_out(Arena *arena, const char *text, bool controls_too) {
    Text spelled = {.arena = arena};
    const char *pending = text;
    for (const char *at = text; *at;) {
        Character character = first_character(at);
        if (character.stray ||
            (controls_too && is_among(character.code, unprintable, COUNT_OF(unprintable)))) {
            text_add_bytes(&spelled, pending, (size_t)(at - pending));
            text_add(&spelled, character.size == 1 ? "\\x%02x" : "\\u%04x", (unsigned)character.code);
            pending = at + character.size;
        }
        at += character.size;
    }
    if (pending == text) {
        return text;
    }
    text_add(&spelled, "%s", pending);
    return text_string(&spelled);
}

const char *utf8_valid(Arena *arena, const char *text) {
    return spell_out(arena, text, false);
}

const char *utf8_printable(Arena *arena, const char *text) {
    return text ? spell_out(arena, text, true) : "";
}

size_t utf8_width(const char *text) {
    size_t width = 0;
    while (*text) {
        Character character = first_character(text);
        width += character_width(character);
        text += character.size;
    }
    return width;
}

// Bytes of the longest start of `text` that fits.
static size_t fitting_bytes(const char *text, size_t width) {
    size_t size = 0;
    for (size_t used = 0; text[size];) {
        Character character = first_character(text + size);
        used += character_width(character);
        if (used > width) {
            break;
        }
        size += character.size;
    }
    return size;
}

const char *utf8_shorten(Arena *arena, const char *text, size_t width) {
    if (!text[fitting_bytes(text, width)]) {
        return text;
    }
    return arena_format(arena, "%.*s…", (int)fitting_bytes(text, width ? width - 1 : 0), text);
}

// Where to break: at the last space that fits, or after a word that is too long by itself.
static size_t piece_bytes(const char *text, size_t width) {
    size_t size = fitting_bytes(text, width);
    while (size && text[size] && text[size] != ' ') {
        size--;
    }
    return size ? size : strcspn(text, " ");
}

static void wrap_line(Arena *arena, const char *line, size_t width, StringList *pieces) {
    size_t indent = MIN_OF(strspn(line, " "), width / 2);
    const char *at = line + strspn(line, " ");
    do {
        size_t size = piece_bytes(at, width - indent);
        LIST_ADD(arena, pieces, arena_format(arena, "%*s%.*s", (int)indent, "", (int)size, at));
        at += size + strspn(at + size, " ");
    } while (*at);
}

StringList utf8_wrap(Arena *arena, const char *text, size_t width) {
    StringList pieces = {0};
    do {
        size_t size = strcspn(text, "\n");
        wrap_line(arena, utf8_printable(arena, arena_copy(arena, text, size)), width, &pieces);
        text += size + (text[size] == '\n');
    } while (*text);
    return pieces;
}
