// How experiments are checked and timed.
#pragma once

#include "base/arena.h"
#include "model/device.h"

typedef struct {
    // A result file keeps these.
    StringList command; // the arguments as typed, from "unswitch" on
    double threshold_percent;
    double max_time_s; // the sampling budget of one experiment
    uint64_t seed;
    bool evict;
    uint64_t other_work_bytes; // read before each sample, and the code is dropped from its caches; 0: neither
    bool check_only;
    bool compile_only; // nothing runs, and nothing is timed
    bool validate;
    uint32_t jobs;   // how many pipelines may be built at once; 0: as suits the host
    QueueKind queue; // as asked for; in a result, the one that was used

    double timeout_s;
    bool ignores_compile_time; // so drivers may use their caches, and builds every core
    const char *device;        // an index or part of a name; null: the best one
    const char *dump_folder;   // null: no dumps
    const char *isa_folder;    // null: machine code is not saved
    const char *target;        // under compile_only, what the device stands for
} Settings;

// Vulkan does not tell the size of a cache. This is twice the largest that a desktop GPU has.
#define EVICTION_BYTES ((uint64_t)256 << 20)
#define OTHER_WORK_UNIT ((uint64_t)1 << 20)

#define DEFAULT_SETTINGS ((Settings){.threshold_percent = 1, .max_time_s = 2, .seed = 1, .timeout_s = 60})

// A study has dozens of experiments, so each gets less time than a user's case, unless --max-time is given.
#define STUDY_MAX_TIME_S 0.25
#define QUICK_STUDY_MAX_TIME_S 0.1
#define REPLAY_MAX_TIME_S 0.05 // of a capture's cases, likewise
