// Replays a capture's cases. One that is refused, fails or crashes gets its reason, and the rest go on.
#pragma once

#include "capture/profile.h"
#include "options/command_line.h"
#include "worker/link.h"
#include "worker/supervisor.h"

// In the worker. The job is a `run` of case files, with a time for each.
bool replay_job_serve(Arena *arena, WorkerLink *link, const Job *job, const Options *options, Error *error);

// In the parent: replays each case on its kernel's device, and fills in its outcome and the device's driver.
// `settings` say whether and how long to time. After Ctrl-C, the rest are not run.
void replay_cases(Arena *arena, const char *folder, const Settings *settings, ProgressSink progress,
                  Profile *profile);
