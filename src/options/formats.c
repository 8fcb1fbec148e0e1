#include "options/formats.h"

#include "base/path.h"
#include "base/text.h"

enum {
    DOCUMENTS = ALL_COMMANDS & ~(1 << COMMAND_DEVICES),
    RESULTS =
        1 << COMMAND_STUDY | 1 << COMMAND_RUN | 1 << COMMAND_ADVISE | 1 << COMMAND_TUNE | 1 << COMMAND_REPORT,
};

const FormatInfo format_table[FORMAT_COUNT] = {
    [FORMAT_TABLE] = {"table", {".txt"}, ALL_COMMANDS},
    [FORMAT_JSON] = {"json", {".json"}, ALL_COMMANDS, .holds_one_result = true},
    [FORMAT_CSV] = {"csv", {".csv"}, RESULTS | 1 << COMMAND_COMPILE},
    [FORMAT_MARKDOWN] = {"markdown", {".md", ".markdown"}, DOCUMENTS},
    [FORMAT_HTML] = {"html", {".html", ".htm"}, DOCUMENTS},
    [FORMAT_GBENCH] = {"gbench", {".gbench.json", ".gbench"}, RESULTS, .holds_one_result = true},
};

Format format_named(const char *name) {
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (text_equal(format_table[format].name, name)) {
            return format;
        }
    }
    return FORMAT_TABLE;
}

bool format_of_file(const char *path, Format *format, Error *error) {
    for (size_t row = FORMAT_COUNT; row-- > 0;) { // backwards, as .gbench.json ends in .json
        const char *const *endings = format_table[row].endings;
        if (path_has_ending(path, endings[0]) || (endings[1] && path_has_ending(path, endings[1]))) {
            *format = (Format)row;
            return true;
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "-o %s: the ending names no format; use .json, .csv, .md, .html, .txt or .gbench.json", path);
}

StringList format_names(Arena *arena, unsigned commands) {
    StringList names = {0};
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (format_table[format].commands & commands) {
            LIST_ADD(arena, &names, format_table[format].name);
        }
    }
    return names;
}
