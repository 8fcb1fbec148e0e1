#include "worker/compile_job.h"

#include <stdlib.h>

#include "base/text.h"
#include "measure/embedded_spirv.h"

bool compile_job_serve(WorkerLink *link, const Job *job, Settings settings, Measurer measure,
                       const void *context, Error *error) {
    // Without its shim, a driver would open a real card of another kind.
    if (job->route.shim && !os_library_is_loaded(job->route.shim)) {
        return FAIL(error, EXIT_DEVICE_FAILED, "%s is not installed", job->route.shim);
    }
    if (job->route.device) {
        os_forbid_core_dumps(); // a driver aborts on a chip's name that it does not know
        settings.device = job->route.device;
    }
    settings.target = job->target;
    settings.queue = QUEUE_GRAPHICS; // the code is the same on any, so a study needs no second
    return measure_job_serve(link, &settings, measure, context, error);
}

bool compile_job_probe(Bench *bench, const void *context, Error *error) {
    (void)context;
    Arena *arena = bench_arena(bench);
    Variant variant = {"probe"};
    variant_add_dispatch(arena, &variant, (Dispatch){built_in_shader("known_answer")});
    return bench_measure(bench, &(Experiment){"probe", .variants = {&variant, 1}}, error) != NULL;
}

// After a crash among several builds, only building them in turn can tell whose it was.
static WorkerEnding try_route(Arena *arena, Job job, ProgressSink progress, Result *part, Error *error) {
    Result fresh = *part;
    WorkerEnding ending = measure_job_collect(arena, &job, progress, part, error);
    if (ending != WORKER_CRASHED_BUILDING) {
        return ending;
    }
    *part = fresh;
    job.one_at_a_time = true;
    return measure_job_collect(arena, &job, progress, part, error);
}

static void sum_up_devices(Arena *arena, Result *result) {
    StringList names = {0};
    StringList drivers = {0};
    LIST_EACH (const CompileTarget, target, &result->targets) {
        LIST_ADD(arena, &names, target->route ? target->name : target->device.name);
        if (target->device.driver && !text_list_has(&drivers, target->device.driver)) {
            LIST_ADD(arena, &drivers, target->device.driver);
        }
    }
    result->device = (DeviceInfo){text_join(arena, &names, ", "), text_join(arena, &drivers, ", ")};
}

static void add_part(Arena *arena, const Job *job, const Result *part, Result *result) {
    LIST_ADD(arena, &result->targets, (CompileTarget){job->target, job->route.kind, part->device});
    sum_up_devices(arena, result);
    LIST_EACH (const ExperimentResult, experiment, &part->experiments) {
        LIST_ADD(arena, &result->experiments, *experiment);
    }
    LIST_EACH (const StudyKey, study, &part->studies) {
        if (!result_study(result, study->name)) {
            LIST_ADD(arena, &result->studies, *study);
        }
    }
    LIST_EACH (const Finding, finding, &part->findings) {
        LIST_ADD(arena, &result->findings, *finding);
    }
}

WorkerEnding compile_job_collect(Arena *arena, Job job, const Chip *chip, ProgressSink progress,
                                 Result *result, Error *error) {
    ChipRoutes routes =
        chip ? chip_routes(arena, chip, getenv("LD_PRELOAD")) : (ChipRoutes){&(ChipRoute){0}, 1};
    job.target = chip ? chip->name : LOCAL_TARGET;
    WorkerEnding ending = WORKER_FAILED;
    for (size_t i = 0; i < routes.count && ending != WORKER_INTERRUPTED; i++) {
        job.route = routes.items[i];
        Result part = {.settings = result->settings};
        ending = try_route(arena, job, progress, &part, error);
        if (part.device.name) {
            add_part(arena, &job, &part, result);
            return ending;
        }
    }
    if (chip && ending != WORKER_INTERRUPTED) {
        const char *cause = arena_string(arena, error->message);
        error_set(error, EXIT_DEVICE_FAILED,
                  "nothing here compiles for %s, which takes %s. `unswitch compile --list` shows the targets "
                  "that work.\nThe last try: %s",
                  chip->name, chip_packages(chip), cause);
    }
    return ending;
}
