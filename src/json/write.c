#include "json/result.h"

#include <inttypes.h>
#include <string.h>

#include "json/result_fields.h"
#include "json/values.h"

enum { DEPTH_OF_A_VARIANT = 4 };

static json_t *add_record(Arena *arena, json_t *object, const JsonRecord *record, const void *data);

static json_t *list_value(Arena *arena, const JsonField *field, const void *member) {
    AnyList list;
    memcpy(&list, member, sizeof list);
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++) {
        json_t *item = NULL;
        if (field->kind == FIELD_STRINGS) {
            item = json_of_text(arena, ((const char **)list.items)[i]);
        } else if (field->kind != FIELD_RECORDS) {
            item = json_of_number(((const double *)list.items)[i]);
        } else {
            item =
                add_record(arena, json_object(), field->record, (char *)list.items + i * field->record->size);
        }
        json_array_append_new(array, item);
    }
    return array;
}

static json_t *u64_value(uint64_t value) {
    return value <= (uint64_t)LARGEST_EXACT_INTEGER ? json_integer((json_int_t)value)
                                                    : json_sprintf("%" PRIu64, value);
}

static json_t *bytes_value(Arena *arena, Bytes bytes) {
    char *digits = ARENA_NEW(arena, char, 2 * bytes.size + 1);
    for (size_t i = 0; i < 2 * bytes.size; i++) {
        digits[i] = "0123456789abcdef"[bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
    return json_string(digits);
}

static json_t *grid_value(const uint32_t grid[3]) {
    return json_pack("[III]", (json_int_t)grid[0], (json_int_t)grid[1], (json_int_t)grid[2]);
}

static json_t *first_name_value(Arena *arena, const void *member) {
    AnyList variants;
    memcpy(&variants, member, sizeof variants);
    const VariantResult *baseline =
        experiment_baseline(&(ExperimentResult){.variants = {variants.items, variants.count}});
    return json_of_text(arena, baseline ? baseline->name : NULL);
}

// Null when the key is to be left out.
static json_t *field_value(Arena *arena, const JsonField *field, const void *member) {
    const void *pointer = NULL;
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_NAME:
        return json_of_text(arena, *(const char *const *)member);
    case FIELD_BOOL:
        return json_boolean(*(const bool *)member);
    case FIELD_U32:
        return json_integer(*(const uint32_t *)member);
    case FIELD_U64:
        return u64_value(*(const uint64_t *)member);
    case FIELD_HASH:
        return json_sprintf("%016" PRIx64, *(const uint64_t *)member);
    case FIELD_BYTES:
        return bytes_value(arena, *(const Bytes *)member);
    case FIELD_GRID:
        return grid_value(member);
    case FIELD_NUMBER:
        return json_of_number(*(const double *)member);
    case FIELD_MEASURED:
        return json_of_measured(*(const double *)member);
    case FIELD_KNOWN:
        return json_of_known(*(const KnownNumber *)member);
    case FIELD_CHOICE:
        return json_of_text(arena, field->choices->name(*(const int *)member));
    case FIELD_PARAMS:
        return json_of_params(arena, member);
    case FIELD_STRINGS:
    case FIELD_SAMPLES:
    case FIELD_NUMBERS:
    case FIELD_RECORDS:
        return list_value(arena, field, member);
    case FIELD_RECORD:
        return add_record(arena, json_object(), field->record, member);
    case FIELD_RATIO:
        return ((const Ratio *)member)->verdict == VERDICT_NONE
                   ? json_null()
                   : add_record(arena, json_object(), field->record, member);
    case FIELD_OPTIONAL:
        memcpy(&pointer, member, sizeof pointer);
        return pointer ? add_record(arena, json_object(), field->record, pointer) : NULL;
    case FIELD_FIRST_NAME:
        return first_name_value(arena, member);
    }
    return NULL;
}

static json_t *add_record(Arena *arena, json_t *object, const JsonRecord *record, const void *data) {
    for (const JsonField *field = record->fields; field < record->fields + record->field_count; field++) {
        json_t *value = field_value(arena, field, (const char *)data + field->offset);
        if (value) {
            json_object_set_new(object, field->key, value);
        }
    }
    return object;
}

// A line for each variant, where jansson's layout would give each sample one.
static void print_value(Text *out, json_t *value, int depth) {
    if (depth < DEPTH_OF_A_VARIANT && json_is_object(json_array_get(value, 0))) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            text_add(out, "%s\n%*s", i ? "," : "[", depth + 1, "");
            print_value(out, json_array_get(value, i), depth + 1);
        }
        text_add(out, "]");
    } else if (depth < DEPTH_OF_A_VARIANT && json_object_size(value)) {
        const char *before = "{";
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at), before = ",") {
            json_t *key = json_string(json_object_iter_key(at));
            text_add(out, "%s%s", before, depth ? "" : "\n ");
            json_add(out, key, JSON_COMPACT);
            json_decref(key);
            text_add(out, depth ? ":" : ": ");
            print_value(out, json_object_iter_value(at), depth + 1);
        }
        text_add(out, depth ? "}" : "\n}\n");
    } else {
        json_add(out, value, JSON_COMPACT);
    }
}

void json_record_print(Text *out, int schema, const JsonRecord *record, const void *data) {
    json_t *top = json_pack("{s:i}", "schema", schema);
    print_value(out, add_record(out->arena, top, record, data), 0);
    json_decref(top);
}

void result_to_json(Text *out, const Result *result) {
    json_record_print(out, RESULT_SCHEMA, &result_record, result);
}
