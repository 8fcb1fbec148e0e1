#include "measure/timing.h"

#include <math.h>

#include "base/os.h"
#include "base/text.h"
#include "measure/clock_gauge.h"
#include "measure/pass_shares.h"
#include "measure/schedule.h"
#include "stats/stats.h"

// Below this, the cost of a submission hides how much of the wait the device accounts for.
#define LONG_SAMPLE_NS 100e3

_Static_assert(SCHEDULE_MAX_BATCH + 3 <= (int)GPU_MAX_BRACKETS, "a batch is one submission");

typedef struct {
    LoadedExperiment *loaded;
    Gpu *gpu;
    const Instruments *instruments;
    LIST(LoadedVariant *) variants;
    Gauge gauge;
    double device_ns, host_ns; // of all batches
    size_t samples, empty_samples;
} Timer;

static bool prepare_buffers(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    LIST_EACH (LoadedResource, held, &variant->resources) {
        if (held->storage &&
            !storage_prepare_samples(loaded->engine->gpu, held->storage, loaded->timed->robust, error)) {
            return false;
        }
    }
    return true;
}

static double resolution_ns(void *context) {
    return gpu_resolution_ns(((Timer *)context)->gpu);
}

static bool run_batch(void *context, const size_t *order, size_t count, double *times_ns, Error *error) {
    Timer *timer = context;
    GpuTimes times;
    if (!gpu_begin(timer->gpu, error)) {
        return false;
    }
    // So that the device's own account of the submission starts before the first restoring or eviction.
    gpu_record_timed_work(timer->gpu, timer->instruments->empty.work);
    for (size_t i = 0; i < count; i++) {
        const LoadedVariant *variant = timer->variants.items[order[i]];
        loaded_record_restoring(timer->loaded, variant);
        gpu_record_timed_work(timer->gpu, variant->work);
    }
    // Twice, since the first run after another shader is up to a tenth slower.
    const GpuWork *gauge = timer->instruments->gauge.work;
    for (int i = 0; gauge && i < 2; i++) {
        gpu_record_timed_work(timer->gpu, gauge);
    }
    if (!gpu_submit(timer->gpu, &times, error)) {
        return false;
    }
    if (gauge) {
        LIST_ADD(&timer->loaded->arena, &timer->gauge.readings,
                 (GaugeReading){count, fmin(times.brackets_ns[count + 1], times.brackets_ns[count + 2])});
    }
    timer->device_ns += times.device_ns;
    timer->host_ns += times.host_ns;
    timer->samples += count;
    for (size_t i = 0; i < count; i++) {
        timer->empty_samples += times.brackets_ns[1 + i] == 0;
        times_ns[i] = fmax(times.brackets_ns[1 + i], resolution_ns(timer) / 2); // a ratio cannot take a zero
    }
    return true;
}

static double now_ns(void *context) {
    (void)context;
    return (double)os_now_ns();
}

// The host's clock encloses the device's, so a device that claims more time than passed is wrong for certain.
// One that claims much less may only have been kept waiting.
static bool check_clocks(Timer *timer, Error *error) {
    double ratio = timer->device_ns / timer->host_ns;
    timer->loaded->result->host_clock_ratio = ratio;
    if (timer->empty_samples * 2 > timer->samples) {
        return FAIL(
            error, EXIT_DEVICE_FAILED,
            "the device's timestamps do not advance across a dispatch. Give it more work, or use another "
            "device; --check needs no timestamps");
    }
    if (ratio > 1.05) {
        return FAIL(
            error, EXIT_DEVICE_FAILED,
            "the device's timestamps claim %.3g times the time that passed on the host, so they cannot be "
            "trusted. Try another driver; --check needs no timestamps",
            ratio);
    }
    if (ratio < 0.5 && timer->host_ns > LONG_SAMPLE_NS * (double)timer->samples) {
        loaded_warn(
            timer->loaded,
            "The device's timestamps account for only %.0f%% of the time that the host waited. Another "
            "program may be using the device, or its timestamps are too slow.",
            100 * ratio);
    }
    return true;
}

static void record_results(Timer *timer, const Sampled *sampled) {
    LoadedExperiment *loaded = timer->loaded;
    loaded->result->other_work_bytes = engine_other_work(loaded->engine, loaded->timed);
    loaded->result->resolution_ns = resolution_ns(timer);
    loaded->result->warm_up_ns += sampled->warm_up_ns;
    loaded->result->sampling_ns += sampled->sampling_ns;
    for (size_t i = 0; i < timer->variants.count; i++) {
        VariantResult *result = timer->variants.items[i]->result;
        const Samples *samples = &sampled->samples[i];
        result->samples_ns.items =
            arena_copy(loaded->engine->results, samples->items, samples->count * sizeof(double));
        result->samples_ns.count = result->samples_ns.capacity = samples->count;
        result->median_ns = stats_median(samples->items, samples->count);
        result->near_floor = result->median_ns <= 10 * loaded->result->floor_ns;
        result->ratio = sampled->ratios[i];
    }
}

static bool sample_variants(Timer *timer, Sampled *sampled, Error *error) {
    LoadedExperiment *loaded = timer->loaded;
    double *estimates = ARENA_NEW(&loaded->arena, double, timer->variants.count);
    for (size_t i = 0; i < timer->variants.count; i++) {
        estimates[i] = timer->variants.items[i]->run_ns;
    }
    ScheduleDesc desc = {
        .variant_count = timer->variants.count,
        .first_is_baseline = timer->variants.items[0] == loaded->variants.items,
        .estimates_ns = estimates,
        .settings = loaded->engine->settings,
        .hopeless_ratio = loaded->hopeless_ratio,
        .context = timer,
        .run_batch = run_batch,
        .now_ns = now_ns,
        .resolution_ns = resolution_ns,
    };
    return schedule_run(&loaded->arena, &desc, sampled, error) && check_clocks(timer, error);
}

static bool read_gauge(void *context, size_t count, double *time_ns, Error *error) {
    Timer *timer = context;
    return instrument_time(timer->gpu, &timer->instruments->gauge, count, time_ns, error);
}

// A dip that begins and ends between the gauge's readings shows only in the rounds themselves.
static double dip_in(Timer *timer, const Sampled *sampled) {
    size_t rounds = sampled->samples[0].count;
    double *totals = ARENA_NEW(&timer->loaded->arena, double, rounds);
    for (size_t i = 0; i < timer->variants.count; i++) {
        for (size_t round = 0; round < rounds; round++) {
            totals[round] += sampled->samples[i].items[round];
        }
    }
    // The floor's own jitter can look like a change of the clock.
    bool is_long_enough = stats_median(totals, rounds) > STATS_SHORT_NS * (double)timer->variants.count;
    return is_long_enough ? stats_median_over_best(totals, rounds) : 1;
}

// Samples are taken anew, once, if the clock was low for them.
static bool sample_at_full_clock(Timer *timer, Sampled *sampled, Error *error) {
    ExperimentResult *result = timer->loaded->result;
    int attempts = 0;
    do {
        timer->gauge = (Gauge){timer->loaded->engine->gauge, timer, read_gauge, now_ns};
        double start_ns = now_ns(timer);
        if (!gauge_wake(&timer->gauge, error)) {
            return false;
        }
        result->warm_up_ns += now_ns(timer) - start_ns + sampled->warm_up_ns + sampled->sampling_ns;
        if (!sample_variants(timer, sampled, error)) {
            return false;
        }
        result->clock_slowdown = gauge_slowdown(
            &timer->gauge, sampled->samples[0].count * timer->variants.count, dip_in(timer, sampled));
    } while (++attempts < 2 && result->clock_slowdown > 0);
    if (result->clock_slowdown > 0) {
        loaded_warn(timer->loaded,
                    "The GPU ran up to %.2f times slower than at its best, so these times may be too long. "
                    "Ratios suffer less.",
                    result->clock_slowdown);
    }
    return true;
}

bool timing_prepare(Engine *engine, bool robust, Error *error) {
    Gpu *gpu = engine->gpu;
    Instruments *instruments = &engine->instruments;
    if (instruments->empty.work) {
        return true;
    }
    double floor_ns = 0; // not kept: this run is what starts a compiler that waits for the first dispatch
    return instruments_open(gpu, robust, instruments, error) &&
           instrument_time(gpu, &instruments->empty, 1, &floor_ns, error) &&
           (!instruments->gauge.work || engine->gauge->best_ns > 0 ||
            instrument_time(gpu, &instruments->gauge, 15, &engine->gauge->best_ns, error));
}

bool time_variants(LoadedExperiment *loaded, Error *error) {
    const Instruments *instruments = &loaded->engine->instruments;
    Timer timer = {loaded, loaded->engine->gpu, instruments};
    StringList names = {0};
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (loaded_takes_part(variant)) {
            LIST_ADD(&loaded->arena, &timer.variants, variant);
            LIST_ADD(&loaded->arena, &names, variant->variant->name);
        }
    }
    if (timer.variants.count == 0) {
        return true;
    }
    uint64_t evicted = engine_evicted_bytes(loaded->engine, loaded->timed);
    if (evicted && !instruments_open_eviction(timer.gpu, loaded->timed->robust, &loaded->engine->instruments,
                                              evicted, error)) {
        return false;
    }
    loaded_announce(
        loaded, arena_format(&loaded->arena, "timing %s of", text_join(&loaded->arena, &names, ", ")), NULL);
    LIST_EACH (LoadedVariant *, variant, &timer.variants) {
        if (!prepare_buffers(loaded, *variant, error)) {
            return false;
        }
    }
    Sampled sampled = {0};
    bool ok = instruments->gauge.work ? sample_at_full_clock(&timer, &sampled, error)
                                      : sample_variants(&timer, &sampled, error);
    ok = ok && instrument_time(timer.gpu, &instruments->empty, 15, &loaded->result->floor_ns, error);
    if (ok) {
        record_results(&timer, &sampled);
    }
    LIST_EACH (LoadedVariant *, variant, &timer.variants) {
        ok = ok &&
             (loaded->timed->study || loaded->hopeless_ratio > 0 || time_passes(loaded, *variant, error));
    }
    return ok;
}
