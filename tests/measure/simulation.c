#include "measure/simulation.h"

#include <math.h>

#include "support/testing.h"

static double normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(6.283185307179586 * random_unit(random));
}

static double take_sample(Simulation *device, size_t variant) {
    double *noise = &device->last_noise[variant];
    *noise = device->memory * *noise + sqrt(1 - device->memory * device->memory) * normal(&device->random);
    double time = device->baseline_ns * (variant ? device->ratio : 1) *
                  exp(device->noise * *noise + device->drift * sin(device->now_ns / 2e7));
    time *= device->now_ns < device->cold_ns ? 2 - device->now_ns / device->cold_ns : 1;
    time *= random_unit(&device->random) < device->outliers ? 1 + 9 * random_unit(&device->random) : 1;
    time = device->poll_ns > 0
               ? floor(time / device->poll_ns + random_unit(&device->random)) * device->poll_ns
               : time;
    double start = device->now_ns + device->untimed_ns + 3000 * random_unit(&device->random);
    device->now_ns = start + time;
    double tick = device->tick_ns;
    return tick > 0 ? (floor(device->now_ns / tick) - floor(start / tick)) * tick : time;
}

static bool run_batch(void *context, const size_t *order, size_t count, double *times_ns, Error *error) {
    (void)error;
    Simulation *device = context;
    double start_ns = device->now_ns;
    for (size_t i = 0; i < count; i++) {
        times_ns[i] = take_sample(device, order[i]);
    }
    for (size_t i = 0; i + 1 < count && count % 2 == 0; i += 2) {
        device->baseline_first += order[i] == 0;
        device->rounds++;
    }
    device->longest_batch_ns = fmax(device->longest_batch_ns, device->now_ns - start_ns);
    return true;
}

static double now_ns(void *context) {
    return ((Simulation *)context)->now_ns;
}

static double resolution_ns(void *context) {
    return ((Simulation *)context)->tick_ns;
}

Sampled simulate(Arena *arena, Simulation *simulation, uint64_t seed) {
    Settings settings = DEFAULT_SETTINGS;
    settings.seed = seed;
    settings.max_time_s = simulation->max_time_s > 0 ? simulation->max_time_s : settings.max_time_s;
    simulation->random = (Random){random_at(seed, 0)};
    double estimates[] = {simulation->baseline_ns, simulation->baseline_ns * simulation->ratio};
    ScheduleDesc desc = {2,         true,          estimates,
                         &settings, simulation,    run_batch,
                         now_ns,    resolution_ns, simulation->hopeless_ratio};
    Sampled sampled;
    Error error;
    assert_succeeds(schedule_run(arena, &desc, &sampled, &error), &error);
    return sampled;
}
