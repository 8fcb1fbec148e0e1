#include "model/series.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"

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

static bool parse_range(Arena *arena, const char *text, const Scope *scope, ScalarType type,
                        SeriesRange *range, Error *error) {
    const char *dots = strstr(text, "..");
    const char *step = NULL;
    const char *last = text_cut(arena, dots + 2, ':', &step);
    ScalarType whole = scalar_is_float(type) ? SCALAR_I32 : type;
    *range = (SeriesRange){.step = 1, .multiplies = step && *step == 'x'};
    if (!expression_scalar(text_trim(arena, text, (size_t)(dots - text)), scope, whole, &range->first,
                           error) ||
        !expression_scalar(last, scope, whole, &range->last, error) ||
        (step && !expression_count(step + range->multiplies, scope, INT64_MAX, &range->step, error))) {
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

bool series_parse(Arena *arena, const char *text, const Scope *scope, ScalarType type, ScalarList *values,
                  Error *error) {
    *values = (ScalarList){0};
    StringList items = text_split_list(arena, text);
    if (items.count > MAX_SERIES_VALUES) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more values than the limit of %d", MAX_SERIES_VALUES);
    }
    LIST_EACH (const char *, item, &items) {
        SeriesRange range;
        Scalar value;
        bool ok = strstr(*item, "..") ? parse_range(arena, *item, scope, type, &range, error) &&
                                            add_range(arena, values, type, range, error)
                                      : expression_scalar(*item, scope, type, &value, error) &&
                                            add_to_series(arena, values, value, error);
        if (!ok) {
            return false;
        }
    }
    return true;
}

bool series_parse_axes(Arena *arena, const char *text, const Scope *scope, uint64_t limit, uint64_t axes[3],
                       Error *error) {
    StringList parts = text_split_list(arena, text);
    if (parts.count > 3) {
        return FAIL(error, EXIT_BAD_INPUT, "expected X[,Y,Z], but %s has %zu numbers", text, parts.count);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const char *part = axis < parts.count ? parts.items[axis] : "1";
        if (axis && part[0] == '0' && isdigit((unsigned char)part[1])) {
            return FAIL(error, EXIT_BAD_INPUT, "commas part the axes, so write %s without separators", text);
        }
        if (!expression_count(part, scope, limit, &axes[axis], error)) {
            return false;
        }
    }
    return true;
}
