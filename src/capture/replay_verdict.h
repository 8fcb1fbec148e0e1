// What a case's replay says about it.
#pragma once

#include "capture/profile.h"
#include "model/result.h"

#define REPLAY_TOLERANCE 0.1
#define REPLAY_TOLERANCE_NS 1500

// Whether its time is beyond both tolerances from that inside the program.
bool replay_is_off(const ProfileCase *saved);

typedef struct {
    uint64_t other_work_bytes;
    const VariantResult *result;
} ReplayTry;

typedef LIST(ReplayTry) ReplayTries; // of one case; the first has no other work

// A replay's code and data stay in the GPU's caches, where a program's other kernels push out some or all of
// them. So one that is too fast is timed again after other work. This is how much to try next; 0 for no more.
uint64_t replay_next_other_work(const DeviceInfo *device, const ReplayTries *tries, double program_ns);

// How the output of a variant that ran departs from the program's; null when it does not.
const char *replay_difference(Arena *arena, const VariantResult *variant);

// Sets the outcome and the times. The case is cold if a later try is clearly nearer than the first.
void replay_judge(Arena *arena, ProfileCase *saved, const ReplayTries *tries);

// The replays' time over the program's, weighted as in the program, for one kernel or with null for all. 0
// when none was timed.
double replay_ratio(const Profile *profile, const char *kernel);

// A warning when the replays as a whole are far faster than the program; else null. For GPUs.
const char *replay_doubt(Arena *arena, const Profile *profile);
