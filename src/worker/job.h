// What a worker is to do, as data: a command line, and the files that its case needs. So GLSL is compiled
// once, a pipe is read once, and any number of workers can be given the same job.
#pragma once

#include "base/os.h"
#include "model/chips.h"
#include "source/file_cache.h"

typedef struct {
    StringList arguments; // from "unswitch" on
    CachedFiles modules, data;
    StringList large_files;   // which the worker reads itself, as it starts
    bool one_at_a_time;       // as under --jobs 1
    LIST(double) replayed_ns; // only for a replay: each case's time inside its program
    Bytes notes;              // what earlier workers got done
    uint64_t deadline_ns;     // on the clock of os_now_ns; 0: none

    const char *target; // only where nothing runs: what is compiled for
    ChipRoute route;    // to that; all zero for this machine's device
} Job;

// False when the worker is gone.
bool job_send(OsWorker *worker, const Job *job);

// False when the parent is gone.
bool job_receive(Arena *arena, OsWorker *parent, Job *job);
