// From the ratios of single dispatches to a program's time, and the choices that follow. It knows no device.
#pragma once

#include "advise/push_members.h"
#include "capture/plan.h"
#include "model/ratio.h"

// Many small gains add up, so they are told from none at this part of --threshold.
#define SAVING_FINENESS 0.2

// For the dispatches that a case stands for. Only the replay's ratio is used, as its times may be from
// another clock or device than the program's.
TimeSaved saving_of_case(const ProfileCase *saved, Ratio ratio);

// The ends of the intervals add up too, as the errors of one run may all lean one way.
TimeSaved saving_add(TimeSaved a, TimeSaved b);
TimeSaved saving_scale(TimeSaved saved, double factor);

// From the `dispatches` that cases stand for, which take `gpu_ns`, to all of the kernel's. The others are
// taken to save as much each, or as large a part if that is less; the interval allows that they save nothing.
TimeSaved saving_of_kernel(const ProfileKernel *kernel, uint64_t dispatches, double gpu_ns, TimeSaved saved);

// What the program's dispatches take as it runs them; the sum of their times where that is not known.
double saving_whole_ns(const Profile *profile);

// The part of what dispatches save alone that the program keeps. A barrier costs nearly as much as the
// bracket of a sample, so those that take less in the program mostly overlap, and so do their savings.
double saving_kept_part(const Profile *profile);

// Which of a kernel's sets to plan: the first, unless another is clearly faster, or needs fewer pipelines at
// no measurable cost. `over_first` is what each saves beyond the first, of a kernel that takes `kernel_ns`.
size_t saving_choose(const MemberSets *sets, const TimeSaved *over_first, double kernel_ns,
                     double threshold_percent);

// Whether even its interval's upper end is negligible, or its estimate is a loss past the threshold.
bool saving_is_none(TimeSaved saved, double kernel_ns, double threshold_percent);
