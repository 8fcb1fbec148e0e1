// An error's message grows from the inside out: each level puts its key or index in front.
#include "json/result.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "base/utf8.h"
#include "json/result_fields.h"

enum { LARGEST_FILE = 256 << 20 };

static bool read_record(Arena *arena, json_t *object, const JsonRecord *record, void *data, Error *error);

static bool expect(bool holds, const char *what, Error *error) {
    return holds || FAIL(error, EXIT_BAD_INPUT, " must be %s", what);
}

static bool read_text(Arena *arena, const json_t *value, const char **text, Error *error) {
    *text = arena_string(arena, json_string_value(value));
    return expect(json_is_string(value), "a string", error);
}

static bool read_number(const json_t *value, double *number, Error *error) {
    *number = json_number_value(value);
    return expect(json_is_number(value), "a number", error);
}

static bool read_measured(const json_t *value, double *number, Error *error) {
    *number = json_number_value(value);
    return expect(json_is_number(value) && *number >= 0, "a number that is not negative", error);
}

static bool read_whole(const json_t *value, uint64_t largest, uint64_t *whole, Error *error) {
    const char *digits = json_string_value(value);
    double number = json_number_value(value);
    bool valid =
        json_is_number(value) && number >= 0 && number < 0x1p64 && number == (double)(uint64_t)number;
    if (valid) {
        *whole = json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
    } else if (digits && *digits && !digits[strspn(digits, "0123456789")]) {
        errno = 0;
        *whole = strtoull(digits, NULL, 10);
        valid = errno == 0;
    }
    return expect(valid && *whole <= largest, "a whole number in its range", error);
}

static bool read_bytes(Arena *arena, const json_t *value, Bytes *bytes, Error *error) {
    const char *digits = json_string_value(value);
    size_t count = json_string_length(value);
    if (!digits || count % 2 || strspn(digits, "0123456789abcdefABCDEF") != count) {
        return expect(false, "a string of hexadecimal digits, two for each byte", error);
    }
    uint8_t *data = arena_alloc(arena, count / 2, 1);
    for (size_t i = 0; i < count / 2; i++) {
        data[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    }
    *bytes = (Bytes){data, count / 2};
    return true;
}

static bool read_hash(Arena *arena, const json_t *value, uint64_t *hash, Error *error) {
    Bytes bytes = {0};
    bool valid = read_bytes(arena, value, &bytes, error) && bytes.size == sizeof *hash;
    *hash = valid ? strtoull(json_string_value(value), NULL, 16) : 0;
    return expect(valid, "a string of 16 hexadecimal digits", error);
}

static bool read_grid(const json_t *array, uint32_t grid[3], Error *error) {
    bool valid = json_array_size(array) == 3;
    for (size_t i = 0; i < 3; i++) {
        uint64_t whole = 0;
        valid = valid && read_whole(json_array_get(array, i), UINT32_MAX, &whole, error);
        grid[i] = (uint32_t)whole;
    }
    return expect(valid, "three whole numbers", error);
}

static bool read_choice(Arena *arena, const json_t *value, const JsonChoices *choices, int *choice,
                        Error *error) {
    StringList names = {0};
    for (*choice = 0; *choice < choices->count; (*choice)++) {
        if (choices->name(*choice) && text_equal(choices->name(*choice), json_string_value(value))) {
            return true;
        }
    }
    for (int i = 0; i < choices->count; i++) {
        if (choices->name(i)) {
            LIST_ADD(arena, &names, choices->name(i));
        }
    }
    *choice = 0;
    return FAIL(error, EXIT_BAD_INPUT, " must be one of %s", text_join(arena, &names, ", "));
}

static bool read_params(Arena *arena, json_t *object, Params *params, Error *error) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!expect(json_is_string(value) || json_is_number(value), "an object of numbers and strings",
                    error)) {
            return false;
        }
        LIST_ADD(arena, params,
                 (Param){arena_string(arena, json_object_iter_key(at)),
                         arena_string(arena, json_string_value(value)), json_number_value(value)});
    }
    return expect(json_is_object(object), "an object", error);
}

static bool read_list(Arena *arena, const json_t *array, const JsonField *field, void *member, Error *error) {
    size_t size = field->kind == FIELD_RECORDS   ? field->record->size
                  : field->kind == FIELD_STRINGS ? sizeof(const char *)
                                                 : sizeof(double);
    size_t count = json_array_size(array);
    AnyList list = {count ? arena_alloc(arena, count, size) : NULL, count, count};
    for (size_t i = 0; i < count; i++) {
        json_t *value = json_array_get(array, i);
        void *item = (char *)list.items + i * size;
        bool read = field->kind == FIELD_RECORDS   ? read_record(arena, value, field->record, item, error)
                    : field->kind == FIELD_SAMPLES ? read_measured(value, item, error)
                    : field->kind == FIELD_NUMBERS ? read_number(value, item, error)
                                                   : read_text(arena, value, item, error);
        if (!read) {
            return FAIL_AT(error, "[%zu]", i);
        }
    }
    memcpy(member, &list, sizeof list);
    return expect(json_is_array(array), "an array", error);
}

static bool read_ratio(Arena *arena, json_t *value, const JsonRecord *record, Ratio *ratio, Error *error) {
    if (json_is_null(value)) {
        return expect(ratio->verdict == VERDICT_NONE, "an object where there is a verdict", error);
    }
    return read_record(arena, value, record, ratio, error) &&
           expect(ratio->low >= 0 && ratio->value >= 0 && ratio->high >= 0, "free of negative numbers",
                  error);
}

static bool read_field(Arena *arena, json_t *value, const JsonField *field, void *member, Error *error) {
    uint64_t whole = 0;
    void *pointer = NULL;
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_NAME:
        return read_text(arena, value, member, error);
    case FIELD_BOOL:
        *(bool *)member = json_is_true(value);
        return expect(json_is_boolean(value), "true or false", error);
    case FIELD_U32:
        if (!read_whole(value, UINT32_MAX, &whole, error)) {
            return false;
        }
        *(uint32_t *)member = (uint32_t)whole;
        return true;
    case FIELD_U64:
        return read_whole(value, UINT64_MAX, member, error);
    case FIELD_HASH:
        return read_hash(arena, value, member, error);
    case FIELD_BYTES:
        return read_bytes(arena, value, member, error);
    case FIELD_GRID:
        return read_grid(value, member, error);
    case FIELD_NUMBER:
        return read_number(value, member, error);
    case FIELD_MEASURED:
        return json_is_null(value) || read_measured(value, member, error);
    case FIELD_KNOWN:
        ((KnownNumber *)member)->known = true;
        return read_measured(value, &((KnownNumber *)member)->value, error);
    case FIELD_CHOICE:
        return read_choice(arena, value, field->choices, member, error);
    case FIELD_PARAMS:
        return read_params(arena, value, member, error);
    case FIELD_STRINGS:
    case FIELD_SAMPLES:
    case FIELD_NUMBERS:
    case FIELD_RECORDS:
        return read_list(arena, value, field, member, error);
    case FIELD_RECORD:
        return read_record(arena, value, field->record, member, error);
    case FIELD_RATIO:
        return read_ratio(arena, value, field->record, member, error);
    case FIELD_OPTIONAL:
        pointer = arena_alloc(arena, 1, field->record->size);
        memcpy(member, &pointer, sizeof pointer);
        return read_record(arena, value, field->record, pointer, error);
    case FIELD_FIRST_NAME:
        return expect(json_is_string(value), "a string", error);
    }
    return true;
}

static bool read_record(Arena *arena, json_t *object, const JsonRecord *record, void *data, Error *error) {
    if (!expect(json_is_object(object), "an object", error)) {
        return false;
    }
    for (const JsonField *field = record->fields; field < record->fields + record->field_count; field++) {
        json_t *value = json_object_get(object, field->key);
        if (!value && field->required) {
            return FAIL(error, EXIT_BAD_INPUT, ".%s is missing", field->key);
        }
        // An absent ratio is still read, as it must agree with the verdict.
        bool stays_zero = (!value || json_is_null(value)) && !field->required && field->kind != FIELD_RATIO;
        if (!stays_zero &&
            !read_field(arena, value ? value : json_null(), field, (char *)data + field->offset, error)) {
            return FAIL_AT(error, ".%s", field->key);
        }
    }
    return true;
}

// A script may have sorted the variants, and everything else takes the first for the baseline.
static void put_baseline_first(ExperimentResult *experiment, const char *name) {
    const VariantResult *found = name ? result_variant(experiment, name) : NULL;
    if (found) {
        VariantResult baseline = *found;
        VariantResult *variants = experiment->variants.items;
        memmove(variants + 1, variants, (size_t)(found - variants) * sizeof baseline);
        variants[0] = baseline;
    }
}

// Version 0.1 kept a dip of the clock only in this warning, to two decimals.
static void migrate_clock_warning(ExperimentResult *experiment) {
    static const char opening[] = "The GPU ran up to ";
    LIST_EACH (const char *, warning, &experiment->warnings) {
        if (text_starts_with(*warning, opening)) {
            double slowdown = strtod(*warning + strlen(opening), NULL);
            experiment->clock_slowdown = slowdown > 1 && isfinite(slowdown) ? slowdown : 0;
        }
    }
}

static bool read_top(Arena *arena, json_t *top, const JsonFileKind *kind, void *data, Error *error) {
    const json_t *schema = json_object_get(top, "schema");
    if (!json_is_number(schema) || json_number_value(schema) < 1) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "not a %s file: it has no \"schema\" number of 1 or more; make one with %s", kind->name,
                    kind->maker);
    }
    if (json_number_value(schema) > kind->schema) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the %s has schema %g, and unswitch " UNSWITCH_VERSION
                    " reads schema %d; open it with a newer unswitch",
                    kind->name, json_number_value(schema), kind->schema);
    }
    return read_record(arena, top, kind->record, data, error) || FAIL_AT(error, "damaged %s: ", kind->name);
}

static bool starts_with(Bytes bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

static bool parse(Arena *arena, Bytes json, const JsonFileKind *kind, json_t **top, Error *error) {
    if (json.size == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "the file is empty; make a %s with %s", kind->name, kind->maker);
    }
    if (starts_with(json, "\xff\xfe") || starts_with(json, "\xfe\xff")) {
        return FAIL(error, EXIT_BAD_INPUT, "the file is UTF-16; save it as UTF-8, or write it with %s",
                    kind->maker);
    }
    size_t mark = starts_with(json, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t problem;
    *top = json_loadb((const char *)json.data + mark, json.size - mark, JSON_REJECT_DUPLICATES, &problem);
    return *top || FAIL(error, EXIT_BAD_INPUT, "damaged, or not JSON: line %d, column %d: %s", problem.line,
                        problem.column, utf8_printable(arena, problem.text));
}

json_t *json_record_parse(Arena *arena, Bytes json, const JsonFileKind *kind, void *data, Error *error) {
    json_t *top = NULL;
    if (!parse(arena, json, kind, &top, error) || !read_top(arena, top, kind, data, error)) {
        json_decref(top);
        return NULL;
    }
    return top;
}

bool result_from_json(Arena *arena, Bytes json, Result *result, Error *error) {
    static const JsonFileKind kind = {"result", RESULT_SCHEMA, &result_record, "-o FILE.json"};
    *result = (Result){0};
    json_t *top = json_record_parse(arena, json, &kind, result, error);
    if (!top) {
        return false;
    }
    for (size_t i = 0; i < result->experiments.count; i++) {
        const json_t *experiment = json_array_get(json_object_get(top, "experiments"), i);
        if (!json_object_get(experiment, "clock_slowdown")) {
            migrate_clock_warning(&result->experiments.items[i]);
        }
        LIST_EACH (VariantResult, variant, &result->experiments.items[i].variants) {
            variant->code = result_code(variant); // an old file has only the driver's statistics
        }
        put_baseline_first(&result->experiments.items[i],
                           json_string_value(json_object_get(experiment, "baseline")));
    }
    json_decref(top);
    return true;
}

bool result_load(Arena *arena, const char *path, Result *result, Error *error) {
    Arena scratch = {0};
    Bytes json;
    bool read = os_read_file(&scratch, path, LARGEST_FILE, &json, error) &&
                (result_from_json(arena, json, result, error) || FAIL_AT(error, "%s: ", path));
    arena_free(&scratch);
    result->file = arena_string(arena, path);
    return read;
}
