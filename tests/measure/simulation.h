// A made-up device with two variants and a known ratio, on which the real schedule runs.
#pragma once

#include "base/random.h"
#include "measure/schedule.h"

typedef struct {
    double baseline_ns, ratio;
    double noise;      // the spread of a sample's logarithm
    double outliers;   // the share of samples that take up to ten times as long
    double drift;      // how far both variants' times wander together
    double memory;     // how much of a variant's noise is left from its sample before
    double tick_ns;    // 0: exact times
    double poll_ns;    // the GPU notices the end of a dispatch only this often
    double cold_ns;    // for this long, times fall from twice their size
    double untimed_ns; // spent before each sample, as eviction is
    double max_time_s; // 0: the default
    double hopeless_ratio;

    Random random;
    double now_ns;
    double last_noise[2];
    double longest_batch_ns;
    size_t baseline_first, rounds; // over batches of whole rounds
} Simulation;

Sampled simulate(Arena *arena, Simulation *simulation, uint64_t seed);
