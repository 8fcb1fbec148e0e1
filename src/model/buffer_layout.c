#include "model/buffer_layout.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

BufferMember member_plain(ScalarType type, uint64_t bytes) {
    size_t size = scalar_size(type);
    return (BufferMember){.type = type, .repeats = {{0, size}}, .depth = 1, .count = bytes / size};
}

bool buffer_layout_mixes_types(const BufferLayout *layout) {
    LIST_EACH (const BufferMember, member, &layout->members) {
        if (member->type != layout->members.items[0].type) {
            return true;
        }
    }
    return false;
}

bool members_match(const BufferMember *a, const BufferMember *b) {
    return a->type == b->type && a->offset == b->offset &&
           memcmp(a->repeats, b->repeats, sizeof a->repeats) == 0;
}

bool buffer_layouts_match(const BufferLayout *a, const BufferLayout *b) {
    bool match = a->members.count == b->members.count;
    for (size_t i = 0; match && i < a->members.count; i++) {
        match = members_match(&a->members.items[i], &b->members.items[i]);
    }
    return match;
}

// A structure says what the bytes mean, and other views only move them. Between views, the user's type does.
BufferLayout buffer_layout_choose(const BufferLayout *a, const BufferLayout *b) {
    bool match = buffer_layouts_match(a, b);
    BufferLayout chosen = match || buffer_layout_mixes_types(a) ? *a
                          : buffer_layout_mixes_types(b)        ? *b
                                                                : (BufferLayout){0};
    chosen.has_rival = !match || a->has_rival || b->has_rival;
    return chosen;
}

uint64_t member_count_within(const BufferMember *member, uint64_t bytes) {
    uint64_t first_end = member->offset + scalar_size(member->type);
    if (bytes < first_end) {
        return 0;
    }
    uint64_t room = bytes - first_end;
    uint64_t last = 0;
    for (const Repeat *repeat = member->repeats; repeat < member->repeats + member->depth; repeat++) {
        uint64_t steps = MIN_OF(room / repeat->stride, repeat->count ? repeat->count - 1 : UINT64_MAX);
        room -= steps * repeat->stride;
        last = last * repeat->count + steps;
    }
    return last + 1;
}

bool member_is_contiguous(const BufferMember *member) {
    uint64_t span = scalar_size(member->type);
    for (uint32_t level = member->depth; level-- > 0;) {
        if (member->repeats[level].stride != span) {
            return false;
        }
        span *= member->repeats[level].count;
    }
    return true;
}

// False when the given type does not fit into the member's numbers.
static bool retype(Arena *arena, BufferMember *member, ScalarType given) {
    size_t own = scalar_size(member->type);
    size_t size = scalar_size(given);
    if (!scalar_is_float(given) && scalar_is_float(member->type)) {
        member->type = own == 2 ? SCALAR_U16 : own == 4 ? SCALAR_U32 : SCALAR_U64;
    } else if (scalar_is_float(given) && scalar_is_float(member->type)) {
        return given == member->type;
    } else if (scalar_is_float(given) && member->is_bulk) {
        if (size > own || member->depth == MAX_REPEATS) {
            return false;
        }
        member->type = given;
        if (size < own) {
            member->repeats[member->depth++] = (Repeat){own / size, size};
            member->name = arena_format(arena, "%s[]", member->name);
        }
    }
    return true;
}

static bool fit_members(Arena *arena, const BufferLayout *declared, ScalarType given, uint64_t bytes,
                        BufferLayout *fitted) {
    const BufferMember *first = declared->members.items;
    if (!first || (declared->members.count == 1 && first->offset == 0 && member_is_contiguous(first))) {
        return false;
    }
    bool keeps_types = buffer_layout_mixes_types(declared);
    LIST_EACH (const BufferMember, source, &declared->members) {
        BufferMember member = *source;
        if (!keeps_types && !retype(arena, &member, given)) {
            return false;
        }
        member.count = member_count_within(&member, bytes);
        if (member.count) {
            LIST_ADD(arena, &fitted->members, member);
        }
    }
    // Another variant may declare a longer block.
    size_t size = scalar_size(given);
    uint64_t end = (declared->fixed_bytes + size - 1) / size * size;
    if (end && end < bytes) {
        BufferMember rest = member_plain(given, bytes - end);
        rest.name = "(after the block)[]";
        rest.offset = end;
        LIST_ADD(arena, &fitted->members, rest);
    }
    uint64_t covered = 0;
    LIST_EACH (const BufferMember, member, &fitted->members) {
        covered += member->count * scalar_size(member->type);
    }
    return covered > 0 && (covered == bytes || !declared->has_rival);
}

BufferLayout buffer_layout_fit(Arena *arena, const BufferLayout *declared, ScalarType given, uint64_t bytes) {
    BufferLayout fitted = {0};
    if (!fit_members(arena, declared, given, bytes, &fitted)) {
        fitted = (BufferLayout){0};
        LIST_ADD(arena, &fitted.members, member_plain(given, bytes));
    }
    LIST_EACH (const BufferMember, member, &fitted.members) {
        fitted.count += member->count;
    }
    fitted.is_dense = !buffer_layout_mixes_types(&fitted) &&
                      fitted.count * scalar_size(fitted.members.items[0].type) == bytes;
    return fitted;
}

const char *member_label(Arena *arena, const BufferMember *member, uint64_t index) {
    if (member->image) {
        return image_texel_label(arena, member->image, index);
    }
    uint64_t indices[MAX_REPEATS] = {0};
    for (uint32_t level = member->depth; level-- > 1;) {
        indices[level] = index % member->repeats[level].count;
        index /= member->repeats[level].count;
    }
    indices[0] = index;
    Text label = {.arena = arena};
    const char *rest = member->name ? member->name : "[]";
    for (uint32_t level = 0; level < member->depth && strstr(rest, "[]"); level++) {
        int length = (int)(strstr(rest, "[]") - rest);
        text_add(&label, "%.*s[%" PRIu64 "]", length, rest, indices[level]);
        rest += length + 2;
    }
    text_add(&label, "%s", rest);
    return text_string(&label);
}
