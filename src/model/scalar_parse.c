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

const char *scalar_bools_as_numbers(Arena *arena, const char *list, ScalarType type) {
    if (type != SCALAR_U32 && type != SCALAR_I32) {
        return list;
    }
    StringList items = text_split(arena, list, ',');
    LIST_EACH (const char *, item, &items) {
        *item = text_equal_any_case(*item, "true") ? "1" : text_equal_any_case(*item, "false") ? "0" : *item;
    }
    return text_join(arena, &items, ",");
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

bool scalar_list_has(const ScalarList *values, Scalar value) {
    LIST_EACH (const Scalar, other, values) {
        if (other->bits == value.bits) {
            return true;
        }
    }
    return false;
}

static bool add_to_series(Arena *arena, ScalarList *values, Scalar value, Error *error) {
    if (!scalar_list_has(values, value)) {
        LIST_ADD(arena, values, value);
    }
    return values->count <= MAX_SERIES_VALUES ||
           FAIL(error, EXIT_BAD_INPUT, "there are more values than the limit of %d", MAX_SERIES_VALUES);
}

typedef struct {
    Scalar first, last;
    uint64_t step;
    bool multiplies;
} SeriesRange;

static bool parse_range(Arena *arena, const char *text, ScalarType type, SeriesRange *range, Error *error) {
    const char *dots = strstr(text, "..");
    const char *step = NULL;
    const char *last = text_cut(arena, dots + 2, ':', &step);
    ScalarType whole = scalar_is_float(type) ? SCALAR_I32 : type;
    *range = (SeriesRange){.step = 1, .multiplies = step && *step == 'x'};
    if (!scalar_parse(text_trim(arena, text, (size_t)(dots - text)), whole, &range->first, error) ||
        !scalar_parse(last, whole, &range->last, error) ||
        (step && !scalar_parse_count(step + range->multiplies, INT64_MAX, &range->step, error))) {
        return FAIL_AT(error, "in the range %s, ", text);
    }
    if (scalar_is_signed(whole) ? scalar_to_integer(range->first) > scalar_to_integer(range->last)
                                : range->first.bits > range->last.bits) {
        return FAIL(error, EXIT_BAD_INPUT, "the range %s is empty; put its smaller end first", text);
    }
    if (range->multiplies && (range->step < 2 || scalar_to_double(range->first) < 1)) {
        return FAIL(error, EXIT_BAD_INPUT, "the range %s never grows; start at 1 or more, with x2 or more",
                    text);
    }
    return true;
}

static bool add_range(Arena *arena, ScalarList *values, ScalarType type, SeriesRange range, Error *error) {
    uint64_t last = (uint64_t)scalar_to_integer(range.last);
    for (uint64_t at = (uint64_t)scalar_to_integer(range.first);;) {
        Scalar value = scalar_is_float(type) ? scalar_from_double(type, (double)(int64_t)at)
                                             : scalar_from_integer(type, at);
        if (scalar_is_float(type) && scalar_to_double(value) != (double)(int64_t)at) {
            return FAIL(error, EXIT_BAD_INPUT, "%" PRId64 " does not fit in %s", (int64_t)at,
                        scalar_type_name(type));
        }
        if (!add_to_series(arena, values, value, error)) {
            return false;
        }
        if (range.multiplies ? at > last / range.step : last - at < range.step) {
            return true;
        }
        at = range.multiplies ? at * range.step : at + range.step;
    }
}

bool scalar_parse_series(Arena *arena, const char *text, ScalarType type, ScalarList *values, Error *error) {
    *values = (ScalarList){0};
    StringList items = text_split(arena, text, ',');
    if (items.count > MAX_SERIES_VALUES) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more values than the limit of %d", MAX_SERIES_VALUES);
    }
    LIST_EACH (const char *, item, &items) {
        SeriesRange range;
        Scalar value;
        bool ok = strstr(*item, "..") ? parse_range(arena, *item, type, &range, error) &&
                                            add_range(arena, values, type, range, error)
                                      : scalar_parse(*item, type, &value, error) &&
                                            add_to_series(arena, values, value, error);
        if (!ok) {
            return false;
        }
    }
    return true;
}

bool scalar_parse_axes(Arena *arena, const char *text, uint64_t limit, uint64_t axes[3], Error *error) {
    StringList parts = text_split(arena, text, ',');
    if (parts.count > 3) {
        return FAIL(error, EXIT_BAD_INPUT, "expected X[,Y,Z], but %s has %zu numbers", text, parts.count);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const char *part = axis < parts.count ? parts.items[axis] : "1";
        if (axis && part[0] == '0' && isdigit((unsigned char)part[1])) {
            return FAIL(error, EXIT_BAD_INPUT, "commas part the axes, so write %s without separators", text);
        }
        if (!scalar_parse_count(part, limit, &axes[axis], error)) {
            return false;
        }
    }
    return true;
}
