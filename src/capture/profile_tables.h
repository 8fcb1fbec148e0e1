// The tables of a profile's report.
#pragma once

#include "capture/profile.h"
#include "render/document.h"

#define OFF_MARK "!"

const char *profile_share(Arena *arena, const Profile *profile, double gpu_ns); // "12.3%"

// Of the kernels that ran: a row for each of the first `most`, and one for the rest.
Table profile_kernel_table(Arena *arena, const Profile *profile, size_t most);

Table profile_case_table(Arena *arena, const Profile *profile);
Table profile_member_table(Arena *arena, const Profile *profile);
Table profile_unused_table(Arena *arena, const Profile *profile); // of the kernels that never ran
