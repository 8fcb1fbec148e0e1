#include "measure/bench.h"

#include <math.h>

#include "measure/admission.h"
#include "measure/check.h"
#include "measure/device_choice.h"
#include "measure/other_queue.h"
#include "measure/timing.h"
#include "stats/stats.h"

struct Bench {
    Arena arena;
    Engine engine;
    BenchObserver observer;
    Result result;
    size_t expected;
};

// What is only checked may take either queue, so that a case written for a GPU also runs on lavapipe.
static bool choose_queue(Engine *engine, Error *error) {
    const DeviceInfo *device = gpu_info(engine->gpu);
    QueueKind asked = engine->settings->queue;
    engine->queue = device->has_queue[asked] ? asked : device->first_queue;
    return !asked || asked == engine->queue || engine->settings->check_only ||
           FAIL(error, EXIT_DEVICE_FAILED, "%s has only a %s queue; give --queue %s, or leave it out",
                device->name, queue_name(engine->queue), queue_name(engine->queue));
}

Bench *bench_open(const Settings *settings, const BenchObserver *observer, Error *error) {
    Arena arena = {0};
    Bench *bench = ARENA_NEW(&arena, Bench, 1);
    bench->arena = arena;
    bench->observer = observer ? *observer : (BenchObserver){0};
    GpuDesc desc = {.device = settings->device,
                    .validate = settings->validate,
                    .timeout_s = settings->timeout_s,
                    .cold_compiles = !settings->check_only,
                    .on_driver_call = bench->observer.on_driver_call,
                    .context = bench->observer.context};
    bench->engine = (Engine){device_open_working(&desc, error), settings, &bench->observer, &bench->arena};
    bool ok = bench->engine.gpu != NULL && choose_queue(&bench->engine, error);
    if (ok && !settings->check_only && !(bench_device(bench)->tick_ns > 0)) {
        ok = FAIL(error, EXIT_DEVICE_FAILED,
                  "%s has no timestamps on a compute queue, so it cannot time anything. Choose another with "
                  "--device, "
                  "or use --check",
                  bench_device(bench)->name);
    }
    if (!ok) {
        bench_close(bench, &(Error){0});
        return NULL;
    }
    bench->result =
        (Result){.version = UNSWITCH_VERSION, .device = *bench_device(bench), .settings = *settings};
    bench->result.settings.queue = bench->engine.queue;
    bench_publish(bench);
    return bench;
}

bool bench_close(Bench *bench, Error *error) {
    if (!bench) {
        return true;
    }
    instruments_close(bench->engine.gpu, &bench->engine.instruments);
    bool ok = gpu_close(bench->engine.gpu, error);
    Arena arena = bench->arena;
    arena_free(&arena);
    return ok;
}

const DeviceInfo *bench_device(const Bench *bench) {
    return gpu_info(bench->engine.gpu);
}

const Settings *bench_settings(const Bench *bench) {
    return bench->engine.settings;
}

Result *bench_result(Bench *bench) {
    return &bench->result;
}

Arena *bench_arena(Bench *bench) {
    return &bench->arena;
}

Ratio bench_compare(const ExperimentResult *experiment, const VariantResult *variant,
                    const VariantResult *over, double threshold_percent) {
    size_t pairs = MIN_OF(variant->samples_ns.count, over->samples_ns.count);
    return stats_paired_ratio(&(Pairs){variant->samples_ns.items, over->samples_ns.items, pairs,
                                       experiment->resolution_ns, threshold_percent});
}

void bench_publish(Bench *bench) {
    const BenchObserver *observer = &bench->observer;
    size_t done = bench->result.experiments.count;
    if (observer->on_result) {
        observer->on_result(observer->result_context, &bench->result);
    }
    if (observer->on_progress) {
        observer->on_progress(observer->context, done, MAX_OF(done, bench->expected));
    }
}

void bench_expect(Bench *bench, size_t experiments) {
    bench->expected = MAX_OF(bench->expected, bench->result.experiments.count) + experiments;
    bench_publish(bench);
}

static ExperimentResult start_result(Arena *arena, const Experiment *experiment) {
    ExperimentResult result = {
        .id = arena_string(arena, experiment->id),
        .study = arena_string(arena, experiment->study),
        .params = params_copy(arena, &experiment->params),
    };
    LIST_EACH (const Variant, variant, &experiment->variants) {
        VariantOrigin origin = variant->origin;
        origin.tuned = params_copy(arena, &origin.tuned);
        LIST_ADD(arena, &result.variants,
                 (VariantResult){.name = arena_string(arena, variant->name),
                                 .note = arena_string(arena, variant->note),
                                 .origin = origin});
    }
    return result;
}

static void record_pipelines(LoadedExperiment *loaded, LoadedVariant *variant, bool with_time) {
    VariantResult *result = variant->result;
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        if (!variant->pipelines[i]) {
            continue;
        }
        const PipelineFacts *facts = gpu_pipeline_facts(variant->pipelines[i]);
        size_t first_use = 0;
        while (variant->pipelines[first_use] != variant->pipelines[i]) {
            first_use++;
        }
        result->compile_ns += first_use == i && with_time ? facts->compile_ns : 0;
        LIST_EACH (const Param, statistic, &facts->statistics) {
            params_keep_largest(loaded->engine->results, &result->driver_statistics, statistic->name,
                                statistic->number);
        }
    }
}

static void record_prices(LoadedExperiment *loaded, Stage last) {
    const VariantResult *baseline = loaded->result->variants.items;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        VariantResult *result = variant->result;
        if (variant->is_compiled) {
            record_pipelines(loaded, variant, last == STAGE_COMPILE || result->median_ns > 0);
        }
        if (result->ratio.verdict == VERDICT_FASTER || result->ratio.verdict == VERDICT_SLOWER) {
            double price_ns =
                result->ratio.verdict == VERDICT_FASTER ? result->compile_ns : baseline->compile_ns;
            result->break_even = ceil(price_ns / (fabs(result->ratio.value - 1) * baseline->median_ns));
        }
    }
}

// The probes come first, so that what they find wrong is not timed. The last is the experiment's own.
static bool run_stages(Engine *engine, LoadedExperiment *all, size_t count, Stage last, Error *error) {
    LoadedExperiment *timed = &all[count - 1];
    loaded_announce(timed, "preparing", NULL);
    const Experiment *experiment = timed->experiment;
    // The instruments come before any variant, so that none is charged for the start of the driver's
    // compiler.
    bool ok = engine_start(engine, experiment->robust, experiment->queue ? experiment->queue : engine->queue,
                           error) &&
              (last < STAGE_TIME || timing_prepare(engine, experiment->robust, error));
    for (LoadedExperiment *loaded = all; ok && loaded <= timed; loaded++) {
        ok = loaded_compile(loaded, error) &&
             (last < STAGE_CHECK || (loaded_bind(loaded, error) && check_variants(loaded, error)));
        if (loaded != timed) {
            loaded_close(loaded);
        }
    }
    ok = ok && (last < STAGE_TIME || (time_variants(timed, error) && try_other_queue(timed, error)));
    if (ok) {
        record_prices(timed, last);
    }
    return ok || FAIL_AT(error, "while %s: ", engine->activity);
}

const ExperimentResult *bench_run(Bench *bench, const Experiment *experiment, Stage last, Error *error) {
    ExperimentResult result = start_result(&bench->arena, experiment);
    Arena scratch = {0};
    LIST(LoadedExperiment) all = {0};
    for (const Experiment *probe = experiment->probe; probe && last > STAGE_COMPILE; probe = probe->probe) {
        LIST_ADD(&scratch, &all,
                 (LoadedExperiment){
                     .engine = &bench->engine, .experiment = probe, .timed = experiment, .result = &result});
    }
    LIST_ADD(&scratch, &all,
             (LoadedExperiment){
                 .engine = &bench->engine, .experiment = experiment, .timed = experiment, .result = &result});
    bool ok = true;
    for (size_t i = all.count; ok && i-- > 0;) {
        ok = admit_variants(&all.items[i], last, error);
    }
    ok = ok && (!loaded_takes_part(all.items[all.count - 1].variants.items) ||
                run_stages(&bench->engine, all.items, all.count, last, error));
    LIST_EACH (LoadedExperiment, loaded, &all) {
        loaded_close(loaded);
    }
    arena_free(&scratch);
    if (!ok) {
        return NULL;
    }
    LIST_EACH (const char *const, warning, &experiment->warnings) {
        LIST_ADD(&bench->arena, &result.warnings, arena_string(&bench->arena, *warning));
    }
    LIST_ADD(&bench->arena, &bench->result.experiments, result);
    bench_publish(bench);
    return &bench->result.experiments.items[bench->result.experiments.count - 1];
}

const ExperimentResult *bench_measure(Bench *bench, const Experiment *experiment, Error *error) {
    return bench_run(bench, experiment, bench_settings(bench)->check_only ? STAGE_CHECK : STAGE_TIME, error);
}
