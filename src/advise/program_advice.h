// What follows from the results of a capture's weighings. It knows no device.
#pragma once

#include "advise/program_question.h"
#include "advise/saving.h"
#include "model/result.h"

typedef struct {
    MemberSet set;
    TimeSaved saved;
} TimedSet;

typedef struct {
    const KernelQuestion *question;
    const char *reason;          // why it is not planned; null when it is
    bool is_in_doubt;            // that reason is a fault, not a finding
    LIST(TimedSet) timed;        // its sets, then perhaps `rolled` unrolled; empty when they were not weighed
    size_t rolled, chosen;       // among those: the best of its sets, and the one to plan
    bool is_inexact;             // the twin to plan needs the user's tolerance
    uint64_t weighed_dispatches; // that its cases stand for
    double weighed_ns;           // their time
    double each_ns;              // what one of them saves when it is timed alone
    double compile_ns;           // of all the chosen set's pipelines

    const char *unrolling_failure; // why an unrolled twin was of no use
    bool unrolled_differs;         // that failure is in its output

    size_t cold_cases;             // that were timed after other work
    KernelConstants idle;          // movable ones that cost nothing when pushed, in any case
    const char *constants_failure; // why they could not be weighed
} KernelAdvice;

typedef struct {
    const ProgramQuestion *question;
    const DeviceInfo *device;
    double threshold_percent;
    LIST(KernelAdvice) kernels; // the planned ones first, by the time that they save
    size_t planned;
    size_t cold_cases; // of the planned kernels
    TimeSaved saved;
    double kept_part; // see saving_kept_part; it is in every TimeSaved here
} ProgramAdvice;

// `result` has an experiment for each weighing.
ProgramAdvice program_advise(Arena *arena, const ProgramQuestion *question, const Result *result,
                             double threshold_percent);

// One kernel's part of that, without its constants, from the weighings that `result` has so far.
KernelAdvice kernel_advise(Arena *arena, const ProgramQuestion *question, const KernelQuestion *kernel,
                           const Result *result, double threshold_percent);

// Whether it was measured on another device than the capture's.
bool advice_is_abroad(const ProgramAdvice *advice);

static inline const MemberSet *advised_set(const KernelAdvice *kernel) {
    return &kernel->timed.items[kernel->chosen].set;
}

static inline TimeSaved advised_saving(const KernelAdvice *kernel) {
    return kernel->timed.items[kernel->chosen].saved;
}
