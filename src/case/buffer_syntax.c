#include "case/buffer_syntax.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "case/raw_data.h"
#include "data/npy.h"
#include "model/scalar_parse.h"

static bool load(Arena *arena, FileCache *files, const char *path, ScalarType type, Bytes *elements,
                 Error *error) {
    if (!file_cache_data(files, path, MAX_DATA_FILE_BYTES, elements, error)) {
        return false;
    }
    if (!npy_has_magic(*elements) && !raw_data_check(path, *elements, type, error)) {
        return false;
    }
    ScalarType found = type;
    if ((npy_has_magic(*elements) || path_has_ending(path, ".npy")) &&
        !npy_read(arena, *elements, &found, elements, error)) {
        return FAIL_AT(error, "%s: ", path);
    }
    if (found != type) {
        return FAIL(error, EXIT_BAD_INPUT, "%s holds %s, but the buffer is %s; convert the array with astype",
                    path, scalar_type_name(found), scalar_type_name(type));
    }
    if (elements->size % scalar_size(type)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has %zu bytes, which is no whole number of %s elements", path,
                    elements->size, scalar_type_name(type));
    }
    return elements->size || FAIL(error, EXIT_BAD_INPUT, "%s is empty", path);
}

bool buffer_syntax_load(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                        ScalarType type, Bytes *elements, Error *error) {
    if (load(arena, files, option_value_path(arena, given, path), type, elements, error)) {
        return true;
    }
    option_value_explain_path(given, path, error);
    return false;
}

static bool parse_type(const char *name, ScalarType *type, Error *error) {
    for (*type = 0; *type < SCALAR_BOOL; ++*type) {
        if (text_equal_any_case(name, scalar_type_name(*type))) {
            return true;
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "unknown type '%s'; the types are u8, u16, u32, u64, i8, i16, i32, i64, f16, f32 and f64",
                name);
}

// Floats default to [0, 1), and integers to all that the type holds.
static bool parse_random(const StringList *words, const Scope *scope, ScalarType type, Fill *fill,
                         Error *error) {
    if (words->count == 1) {
        uint64_t sign = scalar_is_signed(type) ? (uint64_t)1 << (8 * scalar_size(type) - 1) : 0;
        fill->low = scalar_from_integer(type, sign);
        fill->high = scalar_from_integer(type, scalar_is_float(type) ? 1 : sign - 1);
        return true;
    }
    if (!expression_scalar(words->items[1], scope, type, &fill->low, error) ||
        !expression_scalar(words->items[2], scope, type, &fill->high, error)) {
        return false;
    }
    double width = scalar_to_double(fill->high) - scalar_to_double(fill->low);
    bool in_order = scalar_is_float(type)    ? width >= 0 && width <= DBL_MAX
                    : scalar_is_signed(type) ? scalar_to_integer(fill->low) <= scalar_to_integer(fill->high)
                                             : fill->low.bits <= fill->high.bits;
    return in_order ||
           FAIL(error, EXIT_BAD_INPUT, "random:%s:%s is no range; give two finite numbers, the smaller first",
                words->items[1], words->items[2]);
}

static bool parse_fill(Arena *arena, const char *text, const Scope *scope, ScalarType type, Fill *fill,
                       Error *error) {
    StringList words = text_split(arena, text, ':');
    const char *kind = words.items[0];
    if (words.count == 1 && (text_equal(kind, "zero") || text_equal(kind, "index"))) {
        fill->kind = text_equal(kind, "zero") ? FILL_ZERO : FILL_INDEX;
        return true;
    }
    if (words.count == 2 && text_equal(kind, "const")) {
        fill->kind = FILL_CONST;
        return expression_scalar(words.items[1], scope, type, &fill->low, error);
    }
    if ((words.count == 1 || words.count == 3) && text_equal(kind, "random")) {
        fill->kind = FILL_RANDOM;
        return parse_random(&words, scope, type, fill, error);
    }
    return FAIL(
        error, EXIT_BAD_INPUT,
        "'%s' is not a fill; write zero, index, const:V, random or random:LO:HI, or TYPE:@FILE for a file",
        text);
}

bool buffer_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                         Resource *buffer, Error *error) {
    const char *rest = NULL;
    const char *type = text_cut(arena, given->value, ':', &rest);
    if (!rest) {
        return FAIL(error, EXIT_BAD_INPUT, "expected TYPE:COUNT[:FILL] or TYPE:@FILE, not '%s'",
                    given->value);
    }
    if (!parse_type(type, &buffer->type, error)) {
        return false;
    }
    rest += strspn(rest, " ");
    if (*rest == '@') {
        buffer->fill.kind = FILL_BYTES;
        bool ok = buffer_syntax_load(arena, files, given, rest + 1, buffer->type, &buffer->fill.bytes, error);
        buffer->count = buffer->fill.bytes.size / scalar_size(buffer->type);
        return ok;
    }
    if (strchr(rest, '=')) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is more than one buffer; give each its own --buffer",
                    given->value);
    }
    if (isalpha((unsigned char)*rest) && strchr(rest, '.') && !strchr(rest, ':')) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is no count; for a file, write %s:@%s", rest, type, rest);
    }
    const char *fill = NULL;
    const char *count = text_cut(arena, rest, ':', &fill);
    return (expression_count(count, scope, MAX_BUFFER_COUNT, &buffer->count, error) ||
            FAIL_AT(error, "the count ")) &&
           (!fill || parse_fill(arena, fill, scope, buffer->type, &buffer->fill, error));
}
