#include "inspect/whole_members.h"

#include <string.h>

#include "base/text.h"

// Whether it is that component of the vector whose first is `first`.
static bool is_component(const BufferMember *first, const BufferMember *member, uint32_t component) {
    size_t length = strlen(first->name);
    return text_ends_with(first->name, ".x") && member->type == first->type &&
           strlen(member->name) == length && strncmp(first->name, member->name, length - 1) == 0 &&
           member->name[length - 1] == "xyzw"[component];
}

static bool is_listed(const WholeMembers *wholes, const WholeMember *whole) {
    LIST_EACH (const WholeMember, listed, wholes) {
        if (listed->offset == whole->offset && listed->type == whole->type &&
            text_equal(listed->path, whole->path)) {
            return true;
        }
    }
    return false;
}

WholeMembers whole_members(Arena *arena, const Binding *buffer) {
    enum { MOST_MEMBERS = 1024 };
    const BufferMembers *declared = &buffer->declared;
    WholeMembers wholes = {0};
    for (size_t i = 0; i < declared->count && wholes.count < MOST_MEMBERS;) {
        const BufferMember *first = &declared->items[i];
        WholeMember whole = {first->name, first->type, first->offset, 1};
        while (whole.components < 4 && i + whole.components < declared->count &&
               is_component(first, first + whole.components, whole.components)) {
            whole.components++;
        }
        if (whole.components > 1) {
            whole.path = arena_copy(arena, first->name, strlen(first->name) - strlen(".x"));
        }
        if (!is_listed(&wholes, &whole)) {
            LIST_ADD(arena, &wholes, whole);
        }
        i += whole.components;
    }
    return wholes;
}
