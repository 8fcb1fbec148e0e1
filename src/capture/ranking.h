// From a recording's samples to its times and names.
#pragma once

#include "capture/recording.h"

// Gives every shape its median and every kernel its time and name, and sorts both by their time, the most
// first. Shapes that were never submitted are dropped. One with no sample of its own takes the median of the
// shapes that differ from it in their pushed bytes alone, or else that of its kernel's.
void recording_rank(Recording *recording);

double kernel_median_ns(const RecordedKernel *kernel); // over its dispatches
uint64_t kernel_dispatches(const RecordedKernel *kernel);

// What dispatches that take `alone_ns` one at a time take as the program runs them, by the stretches of a
// ranked recording. With too few of those it is `alone_ns`.
double recording_busy_ns(const Recording *recording, double alone_ns, uint64_t dispatches);
