#include "case/raw_data.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"

// ---- Compressed files

#define HAS_AT(file, offset, literal) has_at(file, offset, literal, sizeof(literal) - 1)

static bool has_at(Bytes file, size_t offset, const char *bytes, size_t size) {
    return offset <= file.size && size <= file.size - offset && memcmp(file.data + offset, bytes, size) == 0;
}

// Three bytes of magic are too few, so the rest of the header must make sense too (RFC 1952 and 1951).
static bool is_gzip(Bytes file) {
    enum { FLAGS = 3, LEVEL = 8, SYSTEM = 9, FIRST_BLOCK = 10, SMALLEST = 20 };
    const uint8_t *bytes = file.data;
    if (file.size < SMALLEST || !HAS_AT(file, 0, "\x1f\x8b\x08") || bytes[FLAGS] >= 32 ||
        (bytes[LEVEL] & ~6) || (bytes[SYSTEM] > 19 && bytes[SYSTEM] != 255)) {
        return false;
    }
    const uint8_t *block = bytes + FIRST_BLOCK;
    bool is_stored = bytes[FLAGS] == 0 && (block[0] & 6) == 0; // its length then comes twice, once inverted
    return !is_stored || ((block[1] ^ block[3]) == 255 && (block[2] ^ block[4]) == 255);
}

// Null for none.
static const char *compression_of(Bytes file) {
    enum { ZIP_ENDING = 22, SMALLEST_FRAME = 9 };
    if (is_gzip(file)) {
        return "gzip";
    }
    if (HAS_AT(file, 0, "PK\3\4") && HAS_AT(file, file.size - ZIP_ENDING, "PK\5\6")) {
        return "zip";
    }
    if (HAS_AT(file, 0, "BZh") && HAS_AT(file, 4, "1AY&SY")) {
        return "bzip2";
    }
    if (HAS_AT(file, 0, "\3757zXZ\0")) {
        return "xz";
    }
    if (file.size >= SMALLEST_FRAME && HAS_AT(file, 0, "\x28\xb5\x2f\xfd") && (file.data[4] & 0x18) == 0) {
        return "zstd";
    }
    return file.size >= SMALLEST_FRAME && HAS_AT(file, 0, "\x04\x22\x4d\x18") && (file.data[4] & 0xc2) == 0x40
               ? "lz4"
               : NULL;
}

// ---- Text

static const char separators[] = ",;:|= \t\r\n[](){}\"'";

typedef struct {
    size_t numbers, words;
} Tally;

static Tally tally_line(const char *line, const char *line_end) {
    Tally tally = {0};
    const char *token = line + strspn(line, separators);
    while (token < line_end) {
        const char *token_end = token + strcspn(token, separators);
        char *end = NULL;
        (void)strtod(token, &end);
        bool is_number = (end != token && end + (*end == 'f') == token_end) || strncmp(token, "null", 4) == 0;
        tally.numbers += is_number;
        tally.words += !is_number;
        token = token_end + strspn(token_end, separators);
    }
    return tally;
}

// The file's start as a string. False when it has a byte that no text has.
static bool read_as_text(Bytes file, char *text, size_t room) {
    bool is_wide = HAS_AT(file, 0, "\xff\xfe"); // UTF-16, as PowerShell writes it
    size_t length = 0;
    for (size_t at = is_wide                           ? 2
                     : HAS_AT(file, 0, "\xef\xbb\xbf") ? 3
                                                       : 0;
         at < file.size; at += 1 + is_wide) {
        uint8_t byte = file.data[at];
        if (byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n') {
            return false;
        }
        if (length + 1 < room) {
            text[length++] = (char)byte;
        }
    }
    text[length] = '\0';
    return true;
}

// As numpy.savetxt, JSON and spreadsheets write them. Prose is none: a shader may well take that as its data.
static bool holds_numbers_as_text(Bytes file) {
    enum { FEWEST_BYTES = 8, FEWEST_FOR_ONE_NUMBER = 16 };
    char text[16384];
    if (file.size < FEWEST_BYTES || !read_as_text(file, text, sizeof text) || !strpbrk(text, ", \t\n")) {
        return false;
    }
    Tally all = {0};
    size_t heading_words = 0;
    for (const char *line = text, *end = NULL; *line; line = end + strspn(end, "\n")) {
        end = line + strcspn(line, "\n");
        Tally tally = *line == '#' ? (Tally){0} : tally_line(line, end);
        heading_words += line == text && tally.numbers == 0 ? tally.words : 0;
        all.numbers += tally.numbers;
        all.words += tally.words;
    }
    return all.numbers == 1 ? all.words == 0 && file.size >= FEWEST_FOR_ONE_NUMBER
                            : all.numbers > 1 && all.numbers >= all.words - heading_words;
}

bool raw_data_check(const char *path, Bytes file, ScalarType type, Error *error) {
    if (path_has_ending(path, ".npz")) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "%s would be read as raw bytes, but it is an archive; write one of its arrays with numpy.save",
            path);
    }
    const char *compression = compression_of(file);
    if (compression) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "%s would be read as raw bytes, but it is compressed (%s); unpack it, or if those bytes are the "
            "data, write them with numpy.save",
            path, compression);
    }
    // For a buffer of bytes, text is ordinary data.
    bool is_text = path_has_ending(path, ".csv") ||
                   (scalar_size(type) > 1 && (path_has_ending(path, ".txt") || holds_numbers_as_text(file)));
    return !is_text ||
           FAIL(error, EXIT_BAD_INPUT,
                "%s would be read as raw bytes, but it is text; write its numbers with numpy.save", path);
}
