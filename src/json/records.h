// Structs to and from JSON, by tables that say which key holds which member.
#pragma once

#include <jansson.h>

#include "base/text.h"

typedef enum {
    FIELD_TEXT,       // const char *, or null
    FIELD_NAME,       // const char *, never null
    FIELD_BOOL,       // bool
    FIELD_U32,        // uint32_t
    FIELD_U64,        // uint64_t; past 2^53, where many JSON readers round, a string of digits
    FIELD_HASH,       // uint64_t, as 16 hexadecimal digits
    FIELD_BYTES,      // Bytes, as two hexadecimal digits each
    FIELD_GRID,       // uint32_t[3]
    FIELD_NUMBER,     // double
    FIELD_MEASURED,   // double, not negative; 0 is null
    FIELD_KNOWN,      // KnownNumber, not negative; null when it is not known
    FIELD_CHOICE,     // an enum, by the names in `choices`
    FIELD_PARAMS,     // Params, as an object
    FIELD_STRINGS,    // StringList
    FIELD_SAMPLES,    // LIST(double), none negative
    FIELD_NUMBERS,    // LIST(double)
    FIELD_RECORD,     // a struct
    FIELD_RATIO,      // a Ratio, as a record; null when it has no verdict
    FIELD_OPTIONAL,   // a pointer to a struct; the key is left out when it is null
    FIELD_RECORDS,    // a LIST of structs
    FIELD_FIRST_NAME, // no member of its own: the name of the first in a list of variants
} FieldKind;

typedef struct {
    const char *(*name)(int value); // null for the value that is null in JSON
    int count;
} JsonChoices;

typedef struct {
    const char *key;
    size_t offset;
    const struct JsonRecord *record;
    const JsonChoices *choices;
    FieldKind kind;
    bool required; // any other key may be absent or null, and its member is then zero
} JsonField;

typedef struct JsonRecord {
    size_t size;
    const JsonField *fields;
    size_t field_count;
} JsonRecord;

// What every LIST looks like. Copy to and from it with memcpy.
typedef LIST(void) AnyList;

#define LARGEST_EXACT_INTEGER 0x1p53

#define FIELD(Type, member, field_kind) .key = #member, .kind = (field_kind), .offset = offsetof(Type, member)
#define FIELD_AS(name, Type, member, field_kind) \
    .key = (name), .kind = (field_kind), .offset = offsetof(Type, member)
#define RECORD(Type, fields) \
    { sizeof(Type), fields, COUNT_OF(fields) }

typedef struct {
    const char *name; // "result"
    int schema;       // the newest
    const JsonRecord *record;
    const char *maker; // to follow "make one with"
} JsonFileKind;

void json_record_print(Text *out, int schema, const JsonRecord *record, const void *data);

// Fills `data`, which must be zero, and returns the document for the caller to release. Safe on any bytes. A
// damaged or newer file gives null, and an error that names the place.
json_t *json_record_parse(Arena *arena, Bytes json, const JsonFileKind *kind, void *data, Error *error);
