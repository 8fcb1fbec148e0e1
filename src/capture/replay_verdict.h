// What a case's replay says about it.
#pragma once

#include "capture/profile.h"
#include "model/result.h"

#define REPLAY_TOLERANCE 0.1
#define REPLAY_TOLERANCE_NS 1500

// Whether its time is beyond both tolerances from that inside the program.
bool replay_is_off(const ProfileCase *saved);

// A replay's data stays in the GPU's cache, where a program's other work pushes it out. So a replay that is
// faster than the program is timed again, with the cache evicted.
bool replay_wants_cold(const DeviceInfo *device, const VariantResult *warm, double program_ns);

// How the output of a variant that ran departs from the program's; null when it does not.
const char *replay_difference(Arena *arena, const VariantResult *variant);

// Sets the outcome and the times. The case is cold if that time, of which there may be none, is clearly
// nearer.
void replay_judge(Arena *arena, ProfileCase *saved, const VariantResult *warm, const VariantResult *cold);

// The replays' time over the program's, weighted as in the program, for one kernel or with null for all. 0
// when none was timed.
double replay_ratio(const Profile *profile, const char *kernel);

// A warning when the replays as a whole are far faster than the program; else null. For GPUs.
const char *replay_doubt(Arena *arena, const Profile *profile);
