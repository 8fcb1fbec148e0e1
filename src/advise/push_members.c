#include "advise/push_members.h"

#include <string.h>

enum { LEAST_COUNTER_VALUES = 4 };

static uint64_t pushed(const ProfileShape *shape, const ProfileMember *member) {
    return profile_pushed(shape, member->offset, member->bytes);
}

// In rising order; `values` has room for MOST_MEMBER_VALUES. One more than that means too many.
static size_t list_values(const ProfileKernel *kernel, const ProfileMember *member, uint64_t *values) {
    size_t count = 0;
    LIST_EACH (const ProfileShape, shape, &kernel->shapes) {
        uint64_t value = pushed(shape, member);
        size_t at = 0;
        while (at < count && values[at] < value) {
            at++;
        }
        if (at < count && values[at] == value) {
            continue;
        }
        if (count == MOST_MEMBER_VALUES) {
            return count + 1;
        }
        memmove(values + at + 1, values + at, (count++ - at) * sizeof *values);
        values[at] = value;
    }
    return count;
}

static bool rises_in_even_steps(const uint64_t *values, size_t count) {
    bool is_even = count >= LEAST_COUNTER_VALUES;
    for (size_t i = 2; is_even && i < count; i++) {
        is_even = values[i] - values[i - 1] == values[1] - values[0];
    }
    return is_even;
}

MemberHabit member_habit(const ProfileKernel *kernel, const ProfileMember *member) {
    uint64_t values[MOST_MEMBER_VALUES];
    size_t listed = list_values(kernel, member, values);
    bool has_unknown_values = member->or_more || member->distinct > listed;
    if (has_unknown_values || listed > MOST_MEMBER_VALUES ||
        (listed > 1 && kernel->dispatches < 2 * listed)) {
        return MEMBER_WANDERS;
    }
    return rises_in_even_steps(values, listed) ? MEMBER_MAY_COUNT : MEMBER_REPEATS;
}

bool members_agree(const ProfileKernel *kernel, KeySet members, const ProfileShape *a,
                   const ProfileShape *b) {
    for (size_t i = 0; i < kernel->push.count; i++) {
        if (members[i] && pushed(a, &kernel->push.items[i]) != pushed(b, &kernel->push.items[i])) {
            return false;
        }
    }
    return true;
}

ProfileShapes members_pipelines(Arena *arena, const ProfileKernel *kernel, KeySet members) {
    ProfileShapes firsts = {0};
    LIST_EACH (const ProfileShape, shape, &kernel->shapes) {
        size_t at = 0;
        while (at < firsts.count && !members_agree(kernel, members, shape, firsts.items[at])) {
            at++;
        }
        if (at == firsts.count && firsts.count <= MOST_KERNEL_PIPELINES) {
            LIST_ADD(arena, &firsts, shape);
        }
    }
    return firsts;
}

static MemberSet counted(Arena *arena, const ProfileKernel *kernel, KeySet members) {
    return (MemberSet){members, members_pipelines(arena, kernel, members).count};
}

// The members that vary, in groups within which the value of each tells that of the others.
static MemberSets varying_groups(Arena *arena, const ProfileKernel *kernel, KeySet members) {
    size_t count = kernel->push.count;
    KeySet none = key_set_filled(arena, count, false);
    MemberSets groups = {0};
    for (size_t i = 0; i < count; i++) {
        MemberSet alone = counted(arena, kernel, key_set_with(arena, none, count, i, members[i]));
        bool is_placed = alone.pipelines < 2;
        LIST_EACH (MemberSet, group, &groups) {
            KeySet joined = key_set_with(arena, group->members, count, i, true);
            if (!is_placed && group->pipelines == alone.pipelines &&
                counted(arena, kernel, joined).pipelines == alone.pipelines) {
                group->members = joined;
                is_placed = true;
            }
        }
        if (!is_placed) {
            LIST_ADD(arena, &groups, alone);
        }
    }
    return groups;
}

static MemberSet without(Arena *arena, const ProfileKernel *kernel, KeySet members, KeySet dropped) {
    bool *rest = key_set_filled(arena, kernel->push.count, false);
    for (size_t i = 0; i < kernel->push.count; i++) {
        rest[i] = members[i] && !dropped[i];
    }
    return counted(arena, kernel, rest);
}

// The fewest pipelines first, and of equal ones that which drops the most values.
static MemberSets all_but_each(Arena *arena, const ProfileKernel *kernel, KeySet members) {
    MemberSets groups = varying_groups(arena, kernel, members);
    MemberSets sets = {0};
    for (size_t i = 0; i < groups.count; i++) {
        MemberSet group = groups.items[i];
        MemberSet set = without(arena, kernel, members, group.members);
        LIST_ADD(arena, &sets, set);
        size_t at = i;
        for (; at > 0 && (sets.items[at - 1].pipelines > set.pipelines ||
                          (sets.items[at - 1].pipelines == set.pipelines &&
                           groups.items[at - 1].pipelines < group.pipelines));
             at--) {
            sets.items[at] = sets.items[at - 1];
            groups.items[at] = groups.items[at - 1];
        }
        sets.items[at] = set;
        groups.items[at] = group;
    }
    return sets;
}

static void add_if_new(Arena *arena, MemberSets *sets, MemberSet set, size_t count) {
    bool is_new = memchr(set.members, true, count) != NULL;
    LIST_EACH (const MemberSet, other, sets) {
        is_new = is_new && memcmp(other->members, set.members, count) != 0;
    }
    if (is_new) {
        LIST_ADD(arena, sets, set);
    }
}

static MemberSet those_up_to(Arena *arena, const ProfileKernel *kernel, KeySet allowed, MemberHabit worst) {
    bool *members = key_set_filled(arena, kernel->push.count, false);
    for (size_t i = 0; i < kernel->push.count; i++) {
        members[i] = allowed[i] && member_habit(kernel, &kernel->push.items[i]) <= worst;
    }
    MemberSet set = counted(arena, kernel, members);
    while (set.pipelines > MOST_KERNEL_PIPELINES) {
        MemberSets smaller = all_but_each(arena, kernel, set.members);
        set =
            smaller.count ? smaller.items[0] : (MemberSet){key_set_filled(arena, kernel->push.count, false)};
    }
    return set;
}

MemberSets member_sets_to_try(Arena *arena, const ProfileKernel *kernel, KeySet allowed) {
    size_t count = kernel->push.count;
    MemberSet all = those_up_to(arena, kernel, allowed, MEMBER_REPEATS);
    MemberSet fixed = all;
    MemberSets groups = varying_groups(arena, kernel, all.members);
    LIST_EACH (const MemberSet, group, &groups) {
        fixed = without(arena, kernel, fixed.members, group->members);
    }
    MemberSets sets = {0};
    add_if_new(arena, &sets, all, count);
    add_if_new(arena, &sets, fixed, count);
    MemberSets smaller = all_but_each(arena, kernel, all.members);
    for (size_t i = 0;
         i < MIN_OF(smaller.count, MOST_DROPPED_GROUPS) && smaller.items[i].pipelines < all.pipelines; i++) {
        add_if_new(arena, &sets, smaller.items[i], count);
    }
    add_if_new(arena, &sets, those_up_to(arena, kernel, allowed, MEMBER_MAY_COUNT), count);
    return sets;
}
