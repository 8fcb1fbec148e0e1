#include "advise/saving.h"

#include <math.h>

TimeSaved saving_of_case(const ProfileCase *saved, Ratio ratio) {
    return saving_scale((TimeSaved){1 - ratio.value, 1 - ratio.high, 1 - ratio.low}, saved->gpu_ns);
}

TimeSaved saving_add(TimeSaved a, TimeSaved b) {
    return (TimeSaved){a.ns + b.ns, a.low_ns + b.low_ns, a.high_ns + b.high_ns};
}

TimeSaved saving_scale(TimeSaved saved, double factor) {
    return (TimeSaved){saved.ns * factor, saved.low_ns * factor, saved.high_ns * factor};
}

TimeSaved saving_of_kernel(const ProfileKernel *kernel, uint64_t dispatches, double gpu_ns, TimeSaved saved) {
    if (!dispatches || !(gpu_ns > 0)) {
        return saved;
    }
    double factor = fmin((double)kernel->dispatches / (double)dispatches, kernel->gpu_ns / gpu_ns);
    TimeSaved all = saving_scale(saved, factor);
    return (TimeSaved){all.ns, fmin(all.low_ns, saved.low_ns), fmax(all.high_ns, saved.high_ns)};
}

double saving_whole_ns(const Profile *profile) {
    return profile->busy_ns > 0 ? profile->busy_ns : profile->gpu_ns;
}

double saving_kept_part(const Profile *profile) {
    return profile->gpu_ns > saving_whole_ns(profile) ? saving_whole_ns(profile) / profile->gpu_ns : 1;
}

size_t saving_choose(const MemberSets *sets, const TimeSaved *over_first, double kernel_ns,
                     double threshold_percent) {
    double threshold_ns = kernel_ns * threshold_percent / 100;
    size_t fastest = 0;
    double best_ns = 0;
    for (size_t i = 1; i < sets->count; i++) {
        double price_ns = sets->items[i].pipelines > sets->items[0].pipelines ? threshold_ns : 0;
        if (over_first[i].low_ns > price_ns && over_first[i].ns > best_ns) {
            fastest = i;
            best_ns = over_first[i].ns;
        }
    }
    size_t chosen = fastest;
    for (size_t i = 0; i < sets->count; i++) {
        if (sets->items[i].pipelines < sets->items[chosen].pipelines &&
            best_ns - over_first[i].ns <= SAVING_FINENESS / 2 * threshold_ns &&
            best_ns - over_first[i].low_ns <= threshold_ns) {
            chosen = i;
        }
    }
    return chosen;
}

bool saving_is_none(TimeSaved saved, double kernel_ns, double threshold_percent) {
    double threshold_ns = kernel_ns * threshold_percent / 100;
    return saved.high_ns <= SAVING_FINENESS * threshold_ns || saved.ns < -threshold_ns;
}
