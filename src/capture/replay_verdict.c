#include "capture/replay_verdict.h"

#include <math.h>

#include "model/format.h"

#define FAR_FASTER 0.7
#define NOISE 0.03 // of two runs of one dispatch

bool replay_is_off(const ProfileCase *saved) {
    return saved->replay_ns > 0 && saved->program_ns > 0 &&
           fabs(saved->replay_ns - saved->program_ns) >
               fmax(REPLAY_TOLERANCE * saved->program_ns, REPLAY_TOLERANCE_NS);
}

// A CPU's times vary more than its cache changes them.
bool replay_wants_cold(const DeviceInfo *device, const VariantResult *warm, double program_ns) {
    return device->kind != DEVICE_SOFTWARE && variant_has_time(warm) &&
           warm->median_ns < (1 - NOISE) * program_ns;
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

void replay_judge(Arena *arena, ProfileCase *saved, const VariantResult *warm, const VariantResult *cold) {
    if (warm->status == STATUS_SKIPPED) {
        saved->replay = REPLAY_FAILED;
        saved->reason = format_reason(warm);
        return;
    }
    saved->reason = replay_difference(arena, warm);
    saved->replay = saved->reason ? REPLAY_DIFFERS : REPLAY_MATCHES;
    saved->warm_ns = variant_has_time(warm) ? warm->median_ns : 0;
    saved->cold_ns = variant_has_time(cold) ? cold->median_ns : 0;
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
