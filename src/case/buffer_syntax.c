#include "case/buffer_syntax.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "case/key_lookup.h"
#include "case/member_lookup.h"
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

bool address_syntax_parse(Arena *arena, const char *text, const Scope *scope, AddressPatch *patch,
                          Error *error) {
    const char *rest = NULL;
    const char *name = text_cut(arena, strchr(text, '(') + 1, ')', &rest);
    rest = rest ? rest + strspn(rest, " ") : NULL;
    if (!rest || !*name || (*rest && *rest != '+')) {
        return FAIL(error, EXIT_BAD_INPUT, "expected address(NAME) or address(NAME) + BYTES, not '%s'", text);
    }
    Scalar offset = {0};
    bool ok = !*rest || expression_scalar(text_trim(arena, rest + 1, strlen(rest + 1)), scope, SCALAR_U64,
                                          &offset, error);
    patch->target = (ResourceId){name};
    patch->offset = offset.bits;
    return ok;
}

// One address, at any offset or in a member that is in no array.
static bool parse_address(Arena *arena, const char *key, const char *text, const Scope *scope,
                          const BufferMembers *declared, Resource *buffer, Error *error) {
    Scalar at;
    BufferMembers members;
    if (*key == '@') {
        if (!scalar_parse(key + 1, SCALAR_U64, &at, error)) {
            return FAIL_AT(error, "the offset ");
        }
    } else if (!members_find(arena, declared, key, &members, error)) {
        return false;
    } else if (members.items[0].depth ||
               members.count * scalar_size(members.items[0].type) != sizeof at.bits) {
        return FAIL(error, EXIT_BAD_INPUT, "that is not one place of 8 bytes; write @OFFSET=%s", text);
    } else {
        at.bits = members.items[0].offset;
    }
    if (at.bits % sizeof at.bits || at.bits / sizeof at.bits >= resource_size(buffer) / sizeof at.bits) {
        return FAIL(error, EXIT_BAD_INPUT, "an address lies at a multiple of 8, within the buffer's %s",
                    text_size(arena, resource_size(buffer)));
    }
    LIST_ADD(arena, &buffer->addresses, (AddressPatch){at.bits});
    return address_syntax_parse(arena, text, scope, &buffer->addresses.items[buffer->addresses.count - 1],
                                error);
}

// @OFFSET/STRIDE=TYPE:FILL needs no declaration. `fill` is left at its FILL.
static bool parse_strided(Arena *arena, const char *key, const char **fill, BufferMember *member,
                          Error *error) {
    const char *stride = NULL;
    const char *offset = text_cut(arena, key + 1, '/', &stride);
    const char *type = text_cut(arena, *fill, ':', fill);
    *member = (BufferMember){.depth = 1};
    Scalar start;
    if (!parse_type(type, &member->type, error) || !scalar_parse(offset, SCALAR_U32, &start, error) ||
        !scalar_parse_count(stride, UINT32_MAX, &member->repeats[0].stride, error)) {
        return false;
    }
    member->offset = start.bits;
    if (member->repeats[0].stride < scalar_size(member->type)) {
        return FAIL(error, EXIT_BAD_INPUT, "the stride is in bytes, and one %s takes %zu", type,
                    scalar_size(member->type));
    }
    return *fill || FAIL(error, EXIT_BAD_INPUT, "add a fill, as in %s:random", type);
}

static bool parse_member_fill(Arena *arena, const char *key, const char *fill, const Scope *scope,
                              const BufferMembers *declared, Resource *buffer, Error *error) {
    BufferMember strided;
    BufferMembers members = {&strided, 1};
    ScalarType type;
    if (*key == '@' && strchr(key, '/')) {
        if (!parse_strided(arena, key, &fill, &strided, error)) {
            return false;
        }
    } else if (parse_type(text_cut(arena, fill, ':', &(const char *){0}), &type, error)) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "this looks like more than one buffer; give each its own --buffer. A member's fill names a "
            "type only after @OFFSET/STRIDE");
    } else if (!members_find(arena, declared, key, &members, error)) {
        return false;
    }
    LIST_EACH (const BufferMember, member, &members) {
        MemberFill filled = {*member};
        if (!member_count_within(member, resource_size(buffer))) {
            return FAIL(error, EXIT_BAD_INPUT, "it lies past the end of the buffer, which has %s",
                        text_size(arena, resource_size(buffer)));
        }
        if (!parse_fill(arena, fill, scope, member->type, &filled.fill, error)) {
            return false;
        }
        LIST_ADD(arena, &buffer->fill.members, filled);
    }
    return true;
}

// `parts` are those between commas. The first has given the buffer its count and fill.
static bool parse_member_fills(Arena *arena, const StringList *parts, const Scope *scope,
                               const BufferMembers *declared, Resource *buffer, Error *error) {
    MemberFill whole = {member_plain(buffer->type, resource_size(buffer)), buffer->fill};
    buffer->fill = (Fill){FILL_MEMBERS};
    LIST_ADD(arena, &buffer->fill.members, whole);
    for (size_t i = 1; i < parts->count; i++) {
        const char *fill = NULL;
        const char *key = text_cut(arena, parts->items[i], '=', &fill);
        if (!fill || !*key) {
            return FAIL(error, EXIT_BAD_INPUT, "expected MEMBER=FILL after a comma, not '%s'",
                        parts->items[i]);
        }
        if (!(target_is_address(fill) ? parse_address : parse_member_fill)(arena, key, fill, scope, declared,
                                                                           buffer, error)) {
            return FAIL_AT(error, "%s: ", parts->items[i]);
        }
        if (buffer->fill.members.count - 1 + buffer->addresses.count > MAX_MEMBER_FILLS) {
            return FAIL(error, EXIT_BAD_INPUT, "fills for more than %d members are past the limit",
                        MAX_MEMBER_FILLS);
        }
    }
    return whole.fill.kind != FILL_POISON ||
           FAIL(error, EXIT_BAD_INPUT, "the other bytes need a fill too, as in %s:%s:zero,%s",
                scalar_type_name(buffer->type), parts->items[0], parts->items[1]);
}

bool buffer_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                         const BufferMembers *declared, Resource *buffer, Error *error) {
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
    StringList parts = text_split_list(arena, rest);
    rest = parts.items[0];
    if (strchr(rest, '=') && !strchr(rest, '(')) {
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
           (!fill || parse_fill(arena, fill, scope, buffer->type, &buffer->fill, error)) &&
           (parts.count == 1 || parse_member_fills(arena, &parts, scope, declared, buffer, error));
}

static const char *format_member_fills(Arena *arena, const Fill *fill) {
    Text text = {.arena = arena};
    LIST_EACH (const MemberFill, filled, &fill->members) {
        const BufferMember *member = &filled->member;
        if (member->name) {
            text_add(&text, ",%s=", member->name);
        } else if (filled != fill->members.items) {
            text_add(&text, ",@%" PRIu64 "/%" PRIu64 "=%s:", member->offset, member->repeats[0].stride,
                     scalar_type_name(member->type));
        }
        text_add(&text, "%s", fill_syntax_format(arena, &filled->fill));
    }
    return text_string(&text);
}

const char *fill_syntax_format(Arena *arena, const Fill *fill) {
    switch (fill->kind) {
    case FILL_ZERO:
        return "zero";
    case FILL_INDEX:
        return "index";
    case FILL_CONST:
        return arena_format(arena, "const:%s", scalar_format(arena, fill->low));
    case FILL_RANDOM:
        return arena_format(arena, "random:%s:%s", scalar_format(arena, fill->low),
                            scalar_format(arena, fill->high));
    case FILL_MEMBERS:
        return format_member_fills(arena, fill);
    default:
        return "";
    }
}
