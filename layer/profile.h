// Counts every dispatch of a captured program, times some, and hands snapshots on once the GPU has taken
// them.
#pragma once

#include "commands.h"

bool profile_open(Device *device);
void profile_close(Device *device); // after its command buffers

// Around a dispatch that is being recorded. The second is called only if the first returns true.
bool profile_before_dispatch(CommandBuffer *commands, const DispatchCall *call);
void profile_after_dispatch(CommandBuffer *commands);

void profile_submitted(CommandBuffer *commands, VkQueue queue); // just before the driver hears of it
void profile_note_idle(Device *device, VkQueue queue);          // null for all its queues
void profile_reset(CommandBuffer *commands);

// Logs whatever has finished, without waiting.
void profile_collect(Device *device);
void profile_collect_at_exit(Device *device);
