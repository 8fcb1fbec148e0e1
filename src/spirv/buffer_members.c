#include "spirv/buffer_members.h"

enum { MOST_MEMBERS = 1024, MOST_PARTS = 4 * MOST_MEMBERS, LONGEST_NAME = 200 };

typedef struct {
    Arena *arena;
    const Layouts *layouts;
    BufferLayout found;
    uint32_t records;
    size_t parts;
} MemberWalk;

static bool is_well_placed(const BufferMember *member) {
    size_t size = scalar_size(member->type);
    uint64_t span = size;
    for (uint32_t level = member->depth; level-- > 0;) {
        Repeat repeat = member->repeats[level];
        if (repeat.stride < span || repeat.stride % size || repeat.count > UINT32_MAX ||
            (level && !repeat.count)) {
            return false;
        }
        span += repeat.count ? (repeat.count - 1) * repeat.stride : 0;
    }
    return member->offset % size == 0;
}

static const char *part_name(Arena *arena, const char *whole, const StructMember *field, uint32_t index) {
    const char *own = !field        ? arena_format(arena, "%c", "xyzw"[index % 4])
                      : field->name ? field->name
                                    : arena_format(arena, "member%u", index);
    return arena_format(arena, "%.*s%s%.*s", LONGEST_NAME, whole, *whole ? "." : "", LONGEST_NAME, own);
}

// `member` holds what the enclosing types have settled.
static bool walk_members(MemberWalk *walk, Place place, BufferMember member) {
    const Layout *layout = layout_of(walk->layouts, place.type);
    uint32_t opcode = definition_of(walk->layouts->module, place.type)->opcode;
    if (++walk->parts > MOST_PARTS) {
        return false;
    }
    if (opcode == SpvOpTypeStruct || opcode == SpvOpTypeVector) {
        bool ok = true;
        for (uint32_t i = 0; ok && i < layout->length; i++) {
            Place inside = place_of_part(walk->layouts, place, i);
            bool is_endless =
                definition_of(walk->layouts->module, inside.type)->opcode == SpvOpTypeRuntimeArray;
            BufferMember part = member;
            part.name = part_name(walk->arena, member.name, layout->fields ? inside.field : NULL, i);
            part.is_bulk &= !layout->fields || layout->length == 1 || is_endless;
            ok = walk_members(walk, inside, part);
        }
        return ok;
    }
    if (opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray || opcode == SpvOpTypeMatrix) {
        if (member.depth == MAX_REPEATS || (layout->length == 0 && opcode != SpvOpTypeRuntimeArray)) {
            return false;
        }
        uint64_t stride = place_of_part(walk->layouts, place, 1).offset - place.offset;
        member.record = member.depth ? member.record : ++walk->records;
        member.repeats[member.depth++] = (Repeat){layout->length, stride};
        member.name = arena_format(walk->arena, "%s[]", member.name);
        return walk_members(walk, place_of_part(walk->layouts, place, 0), member);
    }
    member.type = layout->number;
    member.offset = place.offset;
    LIST_ADD(walk->arena, &walk->found.members, member);
    return layout->has_numbers && is_well_placed(&member) && walk->found.members.count <= MOST_MEMBERS;
}

BufferLayout buffer_members(Arena *arena, const Layouts *layouts, uint32_t block) {
    const Layout *layout = layout_of(layouts, block);
    MemberWalk walk = {arena, layouts, {.fixed_bytes = layout->stride ? 0 : layout->padded}};
    return walk_members(&walk, (Place){block}, (BufferMember){"", .is_bulk = true}) ? walk.found
                                                                                    : (BufferLayout){0};
}
