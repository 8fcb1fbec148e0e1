#include "model/scalar_parse.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static bool is_hex(const char *digits) {
    return digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
}

static const char *after_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

static bool parse_integer(const char *text, ScalarType type, Scalar *value, Error *error) {
    const char *digits = after_sign(text);
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, is_hex(digits) ? 16 : 10);
    int suffix = tolower((unsigned char)*end);
    unsigned shift = suffix == 'k' ? 10 : suffix == 'm' ? 20 : 0;
    if (!isdigit((unsigned char)*digits) || end[shift || suffix == 'u'] != '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a whole number, such as 4096, 4K or 0x1000", text);
    }
    bool negative = *text == '-';
    uint64_t highest = UINT64_MAX >> (64 - 8 * scalar_size(type) + scalar_is_signed(type));
    uint64_t lowest = scalar_is_signed(type) ? highest + 1 : 0;
    if (errno || magnitude > (negative ? lowest : highest) >> shift) {
        return FAIL(error, EXIT_BAD_INPUT, "%s does not fit in %s, which holds %s%" PRIu64 " to %" PRIu64,
                    text, scalar_type_name(type), lowest ? "-" : "", lowest, highest);
    }
    *value = scalar_from_integer(type, negative ? 0 - (magnitude << shift) : magnitude << shift);
    return true;
}

static bool parse_float(const char *text, ScalarType type, Scalar *value, Error *error) {
    const char *digits = after_sign(text);
    if (is_hex(digits) && !strpbrk(digits, "pP")) {
        return FAIL(error, EXIT_BAD_INPUT, "%s could be a float's value or its bits; write it in decimal",
                    text);
    }
    digits += digits[0] == '.' && isalpha((unsigned char)digits[1]); // YAML writes .inf and .nan
    char *end = NULL;
    errno = 0;
    // Through a double, an f32 would be rounded twice.
    double number = type == SCALAR_F32 ? (double)strtof(digits, &end) : strtod(digits, &end);
    bool starts_well = isalnum((unsigned char)*digits) || *digits == '.';
    if (!starts_well || end == digits || end[*end == 'f'] != '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a number, such as 2, 0.5 or 1e-6", text);
    }
    bool is_ordinary = errno == ERANGE || (isfinite(number) && number != 0);
    *value = scalar_from_double(type, *text == '-' ? -number : number);
    double rounded = scalar_to_double(*value);
    if (is_ordinary && (isinf(rounded) || rounded == 0)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s does not fit in %s, where it would be %s", text,
                    scalar_type_name(type), rounded == 0 ? "zero" : "infinite");
    }
    return true;
}

bool scalar_parse(const char *text, ScalarType type, Scalar *value, Error *error) {
    if (type != SCALAR_BOOL) {
        return (scalar_is_float(type) ? parse_float : parse_integer)(text, type, value, error);
    }
    bool truth = false;
    if (!text_to_bool(text, &truth)) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a bool; write true or false", text);
    }
    *value = (Scalar){SCALAR_BOOL, truth};
    return true;
}

bool scalar_parse_count(const char *text, uint64_t limit, uint64_t *count, Error *error) {
    Scalar value;
    if (!scalar_parse(text, SCALAR_I64, &value, error)) {
        return false;
    }
    if (scalar_to_integer(value) < 1 || value.bits > limit) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is not from 1 to %" PRIu64, text, limit);
    }
    *count = value.bits;
    return true;
}
