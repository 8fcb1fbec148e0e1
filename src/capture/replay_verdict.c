#include "capture/replay_verdict.h"

#include <math.h>

#include "model/format.h"

#define FAR_FASTER 0.7
#define FINEST_STEP 1.1 // between two amounts of other work
#define NOISE 0.03      // of two runs of one dispatch

static double tolerance_ns(double program_ns) {
    return fmax(REPLAY_TOLERANCE * program_ns, REPLAY_TOLERANCE_NS);
}

bool replay_is_off(const ProfileCase *saved) {
    return saved->replay_ns > 0 && saved->program_ns > 0 &&
           fabs(saved->replay_ns - saved->program_ns) > tolerance_ns(saved->program_ns);
}

// The least, the most, and then halfway on a logarithmic scale, since caches come in all sizes.
uint64_t replay_next_other_work(const DeviceInfo *device, const ReplayTries *tries, double program_ns) {
    const VariantResult *latest = tries->items[tries->count - 1].result;
    // A CPU's times vary more than its cache changes them. Half the tolerance leaves room for another run.
    if (device->kind == DEVICE_SOFTWARE || !variant_has_time(latest) ||
        fabs(latest->median_ns - program_ns) <= tolerance_ns(program_ns) / 2) {
        return 0;
    }
    uint64_t too_little = 0;
    uint64_t too_much = UINT64_MAX;
    LIST_EACH (const ReplayTry, each, tries) {
        *(each->result->median_ns < program_ns ? &too_little : &too_much) = each->other_work_bytes;
    }
    double halfway = round(sqrt((double)too_little * (double)too_much) / OTHER_WORK_UNIT);
    uint64_t next = !too_little              ? OTHER_WORK_UNIT
                    : too_much == UINT64_MAX ? EVICTION_BYTES
                                             : (uint64_t)halfway * OTHER_WORK_UNIT;
    return next > too_little && next < too_much && (double)too_much > FINEST_STEP * (double)too_little ? next
                                                                                                       : 0;
}

const char *replay_difference(Arena *arena, const VariantResult *variant) {
    if (variant->status == STATUS_WRONG) {
        return format_reason(variant);
    }
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        if (output->max_error > 0) {
            return arena_format(arena, "its output is off by up to %.3g", output->max_error);
        }
        if (output->written && output->reference != REFERENCE_EXPECTED) {
            return "it writes to data for which the program's own output was not saved";
        }
    }
    return NULL;
}

void replay_judge(Arena *arena, ProfileCase *saved, const ReplayTries *tries) {
    const VariantResult *warm = tries->items[0].result;
    if (warm->status == STATUS_SKIPPED) {
        saved->replay = REPLAY_FAILED;
        saved->reason = format_reason(warm);
        return;
    }
    saved->reason = replay_difference(arena, warm);
    saved->replay = saved->reason ? REPLAY_DIFFERS : REPLAY_MATCHES;
    saved->warm_ns = variant_has_time(warm) ? warm->median_ns : 0;
    for (const ReplayTry *each = tries->items + 1; each < tries->items + tries->count; each++) {
        double ns = each->result->median_ns;
        if (variant_has_time(each->result) &&
            (!saved->other_work_bytes ||
             fabs(ns - saved->program_ns) < fabs(saved->cold_ns - saved->program_ns))) {
            saved->cold_ns = ns;
            saved->other_work_bytes = each->other_work_bytes;
        }
    }
    saved->cold = saved->cold_ns > (1 + NOISE) * saved->warm_ns &&
                  fabs(saved->cold_ns - saved->program_ns) < 0.5 * fabs(saved->warm_ns - saved->program_ns);
    saved->replay_ns = saved->cold ? saved->cold_ns : saved->warm_ns;
}

double replay_ratio(const Profile *profile, const char *kernel) {
    double replayed_ns = 0;
    double program_ns = 0;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if ((!kernel || text_equal(saved->kernel, kernel)) && saved->replay_ns > 0 && saved->program_ns > 0) {
            replayed_ns += saved->gpu_ns * saved->replay_ns / saved->program_ns;
            program_ns += saved->gpu_ns;
        }
    }
    return program_ns > 0 ? replayed_ns / program_ns : 0;
}

const char *replay_doubt(Arena *arena, const Profile *profile) {
    double ratio = replay_ratio(profile, NULL);
    return ratio > 0 && ratio < FAR_FASTER
               ? arena_format(
                     arena,
                     "The replays take only %.2f× the time that their dispatches took in the program, so "
                     "doubt "
                     "its times and shares. A GPU lowers its clock while a program compiles or loads, and "
                     "another "
                     "program may have been using it. Capture a longer run, on a GPU that does nothing else.",
                     ratio)
               : NULL;
}
