// What `advise` weighs in a capture. It needs no device, and the parent and the worker find the same.
#pragma once

#include "advise/push_members.h"
#include "rewrite/rewrite.h"

enum { MOST_WEIGHED_CONSTANTS = 32 }; // of one kernel

typedef LIST(const SpecConstant *) KernelConstants;

typedef enum {
    WEIGH_MEMBERS,
    WEIGH_INEXACT_MEMBERS, // with the user's tolerance
    WEIGH_FUSED_SUMS,
    WEIGH_EXACT_MEMBERS, // those that CHECK_BITS found
    WEIGH_UNROLLED,      // the chosen twin, then that with its loops unrolled
    WEIGH_INEXACT_UNROLLED,
    WEIGH_CONSTANTS,
    CHECK_ROUNDING, // untimed, with a tolerance for rounding
    CHECK_BITS,     // untimed
} WeighingKind;

typedef struct {
    const ProfileKernel *kernel; // one that ran
    const char *obstacle;        // why nothing of it can be weighed; usually null
    Shader shader;
    ShaderInterface interface;
    Key *keys; // for each of the kernel's `push`; those that cannot move have no member
    MemberSets sets;
    KernelConstants movable, unused; // of those that the program sets
    LIST(const ProfileCase *) cases;

    // What the agenda finds out. To keep the rounding, it may also put others in place of `sets`.
    WeighingKind deciding; // the kind of the weighings by which it is planned
    bool rounds_otherwise; // some twin's output is not the program's, but only just
    bool *inexact;  // for each of `sets`, where all those that differ are within the tolerance; else null
    bool *rounding; // those members; usually null
    const char *fault, *constants_fault; // why no twin may be planned; why the constants are not weighed
} KernelQuestion;

// One experiment. Its first variant is the original. The others are a twin for each of `sets`, or else have
// each of the kernel's movable constants pushed in turn.
typedef struct {
    const char *id;
    const KernelQuestion *kernel;
    const ProfileCase *saved;
    WeighingKind kind;
    MemberSets sets;
} Weighing;

typedef LIST(Weighing) Weighings;

typedef struct {
    const char *folder;
    Profile profile;
    LIST(KernelQuestion) kernels; // in the profile's order
    Weighings weighings;          // from the agenda
    Tolerance tolerance;          // for twins' floats, from the user
} ProgramQuestion;

static inline bool question_allows_inexact(const ProgramQuestion *question) {
    return question->tolerance.rtol > 0 || question->tolerance.atol > 0;
}

// The question must stay where it is.
bool program_question_load(Arena *arena, const char *folder, ProgramQuestion *question, Error *error);

// The value that the shape pushed, of a member that can move.
Scalar shape_value(const ProfileShape *shape, Key key);

// To the twins' module, whose constants default to the values of the kernel's first shape.
Rewrite kernel_twin_rewrite(Arena *arena, const KernelQuestion *kernel, const MemberSet *set);

// That module, with its short loops unrolled if the set says so.
typedef struct {
    Rewritten rewritten;
    bool has_short_loops; // that were unrolled
} KernelTwin;

bool kernel_twin_make(Arena *arena, const KernelQuestion *kernel, const MemberSet *set, KernelTwin *twin,
                      Error *error);
