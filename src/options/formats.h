// Every format that an answer can be written in. cli/output.c has the code for each.
#pragma once

#include "options/table.h"

typedef enum {
    FORMAT_TABLE,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_GBENCH,
    FORMAT_COUNT
} Format;

typedef struct {
    const char *name;
    const char *endings[2]; // of a file's name
    uint16_t commands;      // a bit for each that writes it
    bool holds_one_result;
} FormatInfo;

extern const FormatInfo format_table[FORMAT_COUNT];

Format format_named(const char *name); // a table for null
bool format_of_file(const char *path, Format *format, Error *error);

// Of the formats that one of `commands`, a bit for each, writes.
StringList format_names(Arena *arena, unsigned commands);
