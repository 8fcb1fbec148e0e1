// From decisions to what they change in the shader's source and in its host.
#pragma once

#include "advise/decision.h"

// None when no decided value changes its form. Shapes whose defines lay the values out differently each get
// their own. `push_limit` is in bytes.
bool advice_changes(Arena *arena, const Conclusion *conclusion, uint32_t push_limit, SourceChanges *changes,
                    Error *error);

// For a change that only makes constants. The next ids may belong to constants that the source has and an
// optimizer dropped, so this skips to a round one.
void change_leave_room_before_ids(SourceChange *change);
