// What the values that a program pushed say about a kernel's members, and which sets of them are worth a
// trial. It knows no shader and no device. A KeySet here is over the kernel's `push`.
#pragma once

#include "advise/search.h"
#include "capture/profile.h"

enum {
    MOST_KERNEL_PIPELINES = 32,
    MOST_DROPPED_GROUPS = 4,
};

// From the best for specializing to the worst.
typedef enum {
    MEMBER_REPEATS,   // it has few values, and they come again
    MEMBER_MAY_COUNT, // they lie in even steps: modes, or all that a short run shows of a counter
    MEMBER_WANDERS,   // a pipeline for each would never be repaid
} MemberHabit;

MemberHabit member_habit(const ProfileKernel *kernel, const ProfileMember *member);

bool members_agree(const ProfileKernel *kernel, KeySet members, const ProfileShape *a, const ProfileShape *b);

typedef LIST(const ProfileShape *) ProfileShapes;

// One for each pipeline that the members need: the first shape with those values. It stops at one more than
// MOST_KERNEL_PIPELINES.
ProfileShapes members_pipelines(Arena *arena, const ProfileKernel *kernel, KeySet members);

// What makes a twin.
typedef struct {
    KeySet members;
    size_t pipelines;
    bool fused, unrolled; // see fuse_sums.c and unroll_loops.h in rewrite/
} MemberSet;

typedef LIST(MemberSet) MemberSets;

// The first has all allowed members that repeat, less those that would need too many pipelines. Then come
// those that never change, all but each group that varies together if that spares pipelines, and all with
// those that may count. No two are equal, and none is empty.
MemberSets member_sets_to_try(Arena *arena, const ProfileKernel *kernel, KeySet allowed);
