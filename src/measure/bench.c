#include "measure/bench.h"

#include <string.h>

#include "base/os.h"
#include "measure/device_choice.h"
#include "measure/experiment_maker.h"
#include "measure/second_look.h"
#include "measure/stages.h"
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
    engine->queue = device_queue(device, asked);
    return !asked || asked == engine->queue || engine->settings->check_only ||
           engine->settings->compile_only ||
           FAIL(error, EXIT_DEVICE_FAILED, "%s has only a %s queue; give --queue %s, or leave it out",
                device->name, queue_name(engine->queue), queue_name(engine->queue));
}

static bool times_compiles(const Settings *settings) {
    return !settings->check_only && !settings->compile_only && !settings->ignores_compile_time;
}

// Two builds on the two CPUs of one core each take half as long again, and that would be the reported compile
// time. So where one is reported, builders take at most half of the cores, and the checks find others free.
static void allow_builders(const Engine *engine) {
    enum { MOST_TIMED_BUILDERS = 8 };
    const Settings *settings = engine->settings;
    unsigned threads = settings->jobs ? settings->jobs : os_cores();
    if (!settings->jobs && times_compiles(settings)) {
        threads = MIN_OF(MAX_OF(threads / 4, 1), MOST_TIMED_BUILDERS);
    }
    if (threads > 1 || engine_works_ahead(engine)) {
        gpu_allow_builders(engine->gpu, threads);
    }
}

Bench *bench_open(const Settings *settings, const BenchObserver *observer, Error *error) {
    Arena arena = {0};
    Bench *bench = ARENA_NEW(&arena, Bench, 1);
    bench->arena = arena;
    bench->observer = observer ? *observer : (BenchObserver){0};
    GpuDesc desc = {.device = settings->device,
                    .validate = settings->validate,
                    .timeout_s = settings->timeout_s,
                    .cold_compiles = times_compiles(settings) || settings->compile_only,
                    .only_compiles = settings->compile_only,
                    .disassembles = settings->compile_only || settings->isa_folder,
                    .on_building_beside = bench->observer.on_building_beside,
                    .on_driver_call = bench->observer.on_driver_call,
                    .context = bench->observer.context};
    // A chip that is not there executes nothing.
    Gpu *gpu =
        settings->compile_only ? gpu_open(&desc, error) : device_open_working(&desc, settings->queue, error);
    bench->engine = (Engine){gpu, settings, &bench->observer, &bench->arena};
    bool ok = bench->engine.gpu != NULL && choose_queue(&bench->engine, error);
    if (ok && settings->compile_only && !bench_device(bench)->has_statistics) {
        ok = FAIL(error, EXIT_DEVICE_FAILED, "%s reports nothing about the code that it compiles",
                  bench_device(bench)->name);
    }
    if (ok && !settings->check_only && !settings->compile_only && !(bench_device(bench)->tick_ns > 0)) {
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
    allow_builders(&bench->engine);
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

Engine *bench_engine(Bench *bench) {
    return &bench->engine;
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

double bench_quantile(const VariantResult *variant, double fraction) {
    return stats_quantile(variant->samples_ns.items, variant->samples_ns.count, fraction);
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

void bench_limit_sampling(Bench *bench, double max_time_s) {
    Settings *settings = arena_copy(&bench->arena, bench->engine.settings, sizeof *settings);
    settings->max_time_s = MIN_OF(settings->max_time_s, max_time_s);
    bench->engine.settings = settings;
}

void bench_preview(Bench *bench, const ExperimentResult *experiment) {
    if (bench->observer.on_revision) {
        bench->observer.on_revision(bench->observer.result_context, experiment);
    }
}

void bench_expect(Bench *bench, size_t experiments) {
    bench->expected = MAX_OF(bench->expected, bench->result.experiments.count) + experiments;
    bench_publish(bench);
}

// What one target lacks is a result, since there may be others.
static Experiment for_target(Arena *arena, Experiment experiment, const char *target) {
    experiment.id = arena_format(arena, "%s%c" PARAM_TARGET "=%s", experiment.id,
                                 strchr(experiment.id, '/') ? ',' : '/', target);
    experiment.params = params_copy(arena, &experiment.params);
    LIST_ADD(arena, &experiment.params, (Param){PARAM_TARGET, target});
    experiment.optional = true;
    return experiment;
}

const ExperimentResult *bench_run(Bench *bench, const Experiment *experiment, Stage last, Error *error) {
    const char *target = bench_settings(bench)->target;
    Experiment named = target ? for_target(&bench->arena, *experiment, target) : *experiment;
    ExperimentResult result;
    if (!stages_run(&bench->engine, target ? &named : experiment, last, &result, error)) {
        return NULL;
    }
    LIST_ADD(&bench->arena, &bench->result.experiments, result);
    bench_publish(bench);
    return &bench->result.experiments.items[bench->result.experiments.count - 1];
}

void bench_refuse(Bench *bench, const char *id, const char *reason) {
    LIST_ADD(&bench->arena, &bench->result.experiments, result_of_refusal(&bench->arena, id, reason));
    bench_publish(bench);
}

static Stage last_stage(const Bench *bench) {
    const Settings *settings = bench_settings(bench);
    return settings->compile_only ? STAGE_COMPILE : settings->check_only ? STAGE_CHECK : STAGE_TIME;
}

const ExperimentResult *bench_measure(Bench *bench, const Experiment *experiment, Error *error) {
    return bench_run(bench, experiment, last_stage(bench), error);
}

// The set's results start at `first`.
static bool look_again(Bench *bench, const ExperimentSet *set, size_t first, const SecondLook *look,
                       Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        ExperimentResult *result = &bench->result.experiments.items[first + i];
        if (!look->is_due(&bench->engine, result)) {
            continue;
        }
        Arena scratch = {0};
        Experiment experiment;
        ok = set->make(&scratch, set->context, i, &experiment, error) &&
             look->take(&bench->engine, &experiment, result, error);
        arena_free(&scratch);
        if (ok && look->revises && bench->observer.on_revision) {
            bench->observer.on_revision(bench->observer.result_context, result);
        }
    }
    return ok;
}

static bool is_worth_foreseeing(const Bench *bench, const ExperimentSet *set) {
    return set->count > 1 && last_stage(bench) > STAGE_COMPILE && engine_works_ahead(&bench->engine);
}

bool bench_try_other_queue(Bench *bench, const ExperimentSet *set, Error *error) {
    return (!is_worth_foreseeing(bench, set) ||
            look_again(bench, set, 0, &look_ahead_to_other_queue, error)) &&
           look_again(bench, set, 0, &look_at_other_queue, error);
}

bool bench_foresee(Bench *bench, const ExperimentSet *set, Error *error) {
    Engine *engine = &bench->engine;
    if (!is_worth_foreseeing(bench, set)) {
        return true;
    }
    // The gauge must first be read while the clock is still high from making the device.
    if (!engine->gauge && !stages_start(engine, last_stage(bench), error)) {
        return false;
    }
    ExperimentMaker maker = maker_open(set, os_cores());
    for (size_t i = 0; i < set->count; i++) {
        const Experiment *experiment = maker_next(&maker, &(Error){0});
        if (experiment) {
            stages_foresee(engine, experiment);
        }
    }
    maker_close(&maker);
    return true;
}

bool bench_measure_all(Bench *bench, const ExperimentSet *set, Error *error) {
    enum { MADE_AHEAD = 2 }; // few, since one can take hundreds of megabytes
    ExperimentMaker maker = maker_open(set, engine_works_ahead(&bench->engine) ? MADE_AHEAD : 0);
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        const Experiment *experiment = maker_next(&maker, error);
        ok = experiment && bench_measure(bench, experiment, error);
    }
    maker_close(&maker);
    return ok && look_again(bench, set, bench->result.experiments.count - set->count, &look_after_dip, error);
}
