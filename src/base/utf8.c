#include "base/utf8.h"

#include <string.h>
#include <utf8proc.h>

typedef struct {
    uint32_t code; // or the stray byte
    size_t size;
    bool stray;
} Character;

static Character first_character(const char *text) {
    utf8proc_int32_t code = 0;
    // The zero that ends the text also ends any sequence.
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    return size > 0 ? (Character){(uint32_t)code, (size_t)size}
                    : (Character){(unsigned char)*text, 1, .stray = true};
}

static size_t character_width(Character character) {
    return (size_t)utf8proc_charwidth((utf8proc_int32_t)character.code);
}

// Controls, line separators, what reorders text, and the two that XML forbids.
static bool is_unprintable(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static const char *spell_out(Arena *arena, const char *text, bool controls_too) {
    Text spelled = {.arena = arena};
    const char *pending = text;
    for (const char *at = text; *at;) {
        Character character = first_character(at);
        if (character.stray || (controls_too && is_unprintable(character.code))) {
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
