#include "json/values.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "json/result_fields.h"

// Any decimal of 15 digits survives a double, so a file that is read and written again stays the same.
#define DIGITS 15
#define LARGEST_OF_THOSE_DIGITS 1.79769313486231e308

json_t *json_of_text(Arena *arena, const char *text) {
    return text ? json_string(utf8_valid(arena, text)) : json_null();
}

json_t *json_of_number(double number) {
    if (isnan(number)) {
        return json_null();
    }
    if (number == floor(number) && fabs(number) <= LARGEST_EXACT_INTEGER) {
        return json_integer((json_int_t)number);
    }
    return json_real(fmax(-LARGEST_OF_THOSE_DIGITS, fmin(number, LARGEST_OF_THOSE_DIGITS)));
}

json_t *json_of_measured(double number) {
    return number > 0 ? json_of_number(number) : json_null();
}

json_t *json_of_scalar(Arena *arena, Scalar value) {
    const char *text = scalar_format(arena, value);
    if (value.type == SCALAR_BOOL) {
        return json_boolean(value.bits);
    }
    if (scalar_is_float(value.type)) {
        return isfinite(scalar_to_double(value)) ? json_real(strtod(text, NULL)) : json_string(text);
    }
    return scalar_is_signed(value.type) || value.bits <= INT64_MAX ? json_integer(scalar_to_integer(value))
                                                                   : json_string(text);
}

json_t *json_of_texts(Arena *arena, const StringList *texts) {
    json_t *array = json_array();
    LIST_EACH (const char *, text, texts) {
        json_array_append_new(array, json_of_text(arena, *text));
    }
    return array;
}

json_t *json_of_known(KnownNumber number) {
    return number.known ? json_of_number(number.value) : json_null();
}

json_t *json_of_params(Arena *arena, const Params *params) {
    json_t *object = json_object();
    LIST_EACH (const Param, param, params) {
        bool is_number = !param->text && isfinite(param->number);
        json_object_set_new(object, utf8_valid(arena, param->name),
                            is_number ? json_of_number(param->number)
                                      : json_of_text(arena, param_format_value(arena, param)));
    }
    return object;
}

static int add_to_text(const char *bytes, size_t size, void *text) {
    text_add_bytes(text, bytes, size);
    return 0;
}

void json_add(Text *out, const json_t *value, size_t flags) {
    json_dump_callback(value, add_to_text, out, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
}

void json_print(Text *out, json_t *document) {
    json_add(out, document, JSON_INDENT(2));
    text_add(out, "\n");
    json_decref(document);
}
