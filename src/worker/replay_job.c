#include "worker/replay_job.h"

#include <stdlib.h>

#include "base/path.h"
#include "capture/replay_verdict.h"
#include "model/format.h"
#include "worker/case_series.h"
#include "worker/measure_job.h"

// The worker gives each case an experiment, named after its file, and one more for each further try.
static const char *try_id(Arena *arena, const char *id, uint64_t other_work_bytes) {
    return other_work_bytes
               ? arena_format(arena, "%s (%s of other work)", id, format_other_work(arena, other_work_bytes))
               : id;
}

// ---- In the worker

static bool make_replay(Arena *arena, const CaseSeries *series, size_t index, Experiment *experiment,
                        Error *error) {
    const SeriesCase *replay = &series->cases.items[index];
    Shape shape;
    VariantPlans plans;
    if (!case_open_shape(arena, &replay->loaded, 0, &shape, error) ||
        !plans_for_run(arena, &shape, &plans, error) ||
        !plans_to_experiment(arena, &shape, &plans, series->device->limits.push_bytes, experiment, error)) {
        return false;
    }
    experiment->id = replay->id;
    experiment->queue = device_queue(series->device, replay->loaded.options.settings.queue);
    experiment->optional = true;
    return true;
}

static bool measure_replay(Bench *bench, const CaseSeries *series, size_t index, Experiment experiment,
                           Error *error) {
    const Job *job = series->context;
    Arena *arena = bench_arena(bench);
    ReplayTries tries = {0};
    do {
        experiment.id = try_id(arena, series->cases.items[index].id, experiment.other_work_bytes);
        bench_expect(bench, tries.count > 0);
        const ExperimentResult *result = bench_measure(bench, &experiment, error);
        if (!result) {
            return false;
        }
        LIST_ADD(arena, &tries, (ReplayTry){experiment.other_work_bytes, result->variants.items});
        experiment.other_work_bytes =
            replay_next_other_work(series->device, &tries, job->replayed_ns.items[index]);
    } while (experiment.other_work_bytes);
    return true;
}

bool replay_job_serve(Arena *arena, WorkerLink *link, const Job *job, const Options *options, Error *error) {
    FileCache files = {arena};
    CaseSeries series = {job, make_replay, measure_replay};
    for (size_t i = 0; i < MIN_OF(options->operands.count, job->replayed_ns.count); i++) {
        const char *path = options->operands.items[i];
        case_series_add(arena, &series, path_stem(arena, path), path, options, &files);
    }
    Settings settings = options->settings;
    settings.queue = series.cases.count ? series.cases.items[0].loaded.options.settings.queue : QUEUE_ANY;
    settings.jobs = job->one_at_a_time ? 1 : settings.jobs;
    settings.ignores_compile_time = true;
    bool ok = measure_job_serve(link, &settings, case_series_measure, &series, error);
    file_cache_release(&files);
    return ok;
}

// ---- In the parent

typedef LIST(ProfileCase *) CaseQueue;

static const char *device_of(const Profile *profile, const ProfileCase *saved) {
    const ProfileKernel *kernel = profile_kernel(profile, saved->kernel);
    return kernel && kernel->device ? kernel->device : profile->device.name;
}

// Those that are left for one device. Robust ones come last, since they take another logical device.
static CaseQueue next_cases(Arena *arena, const Profile *profile) {
    CaseQueue queue = {0};
    for (int robust = 0; robust < 2; robust++) {
        LIST_EACH (ProfileCase, saved, &profile->cases) {
            const ProfileKernel *kernel = profile_kernel(profile, saved->kernel);
            if (saved->replay == REPLAY_NOT_RUN && kernel && kernel->robust == robust &&
                (!queue.count || text_equal(device_of(profile, saved), device_of(profile, queue.items[0])))) {
                LIST_ADD(arena, &queue, saved);
            }
        }
    }
    return queue;
}

static Job make_job(Arena *arena, const char *folder, const Settings *settings, const char *device,
                    const CaseQueue *queue) {
    const char *words[] = {"unswitch",
                           "run",
                           arena_format(arena, "--device=%s", device),
                           arena_format(arena, "--max-time=%g", settings->max_time_s),
                           arena_format(arena, "--timeout=%g", settings->timeout_s),
                           settings->check_only ? "--check=true" : "--check=false"};
    Job job = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        LIST_ADD(arena, &job.arguments, words[i]);
    }
    if (settings->jobs) {
        LIST_ADD(arena, &job.arguments, arena_format(arena, "--jobs=%u", settings->jobs));
    }
    LIST_EACH (ProfileCase *const, saved, queue) {
        LIST_ADD(arena, &job.arguments, arena_format(arena, "%s/%s", folder, (*saved)->file));
        LIST_ADD(arena, &job.replayed_ns, (*saved)->program_ns);
    }
    return job;
}

// Follows the worker's tries. False when it ended before the last.
static bool take_answer(Arena *arena, const Result *result, ProfileCase *saved) {
    const char *id = path_stem(arena, saved->file);
    ReplayTries tries = {0};
    uint64_t bytes = 0;
    const ExperimentResult *experiment = result_experiment(result, id);
    while (experiment) {
        LIST_ADD(arena, &tries, (ReplayTry){bytes, experiment->variants.items});
        bytes = replay_next_other_work(&result->device, &tries, saved->program_ns);
        experiment = bytes ? result_experiment(result, try_id(arena, id, bytes)) : NULL;
    }
    if (tries.count) {
        replay_judge(arena, saved, &tries);
    }
    return tries.count && !bytes;
}

// Returns the case that the worker was at when it ended; null when it got through them.
static ProfileCase *take_answers(Arena *arena, const Result *result, const CaseQueue *queue) {
    LIST_EACH (ProfileCase *const, saved, queue) {
        if (!take_answer(arena, result, *saved)) {
            return *saved;
        }
    }
    return NULL;
}

static void blame(Arena *arena, ProfileCase *saved, const Error *error) {
    if (saved->replay == REPLAY_NOT_RUN) {
        saved->replay = REPLAY_FAILED;
        saved->reason = arena_string(arena, error->message);
    }
}

void replay_cases(Arena *arena, const char *folder, const Settings *settings, ProgressSink progress,
                  Profile *profile) {
    bool one_at_a_time = false;
    bool is_software = false;
    for (CaseQueue queue = next_cases(arena, profile); queue.count && !os_interrupted();
         queue = next_cases(arena, profile)) {
        const char *device = device_of(profile, queue.items[0]);
        Job job = make_job(arena, folder, settings, device, &queue);
        job.one_at_a_time = one_at_a_time;
        Result result = {.settings = *settings};
        Error error;
        WorkerEnding ending = measure_job_collect(arena, &job, progress, &result, &error);
        os_catch_interrupts(true); // which the supervisor ends
        if (text_equal(device, profile->device.name) && result.device.driver) {
            profile->device.driver = result.device.driver;
            is_software = result.device.kind == DEVICE_SOFTWARE;
        }
        ProfileCase *culprit = take_answers(arena, &result, &queue);
        if (!culprit || ending == WORKER_INTERRUPTED) {
            continue;
        }
        if (ending == WORKER_CRASHED_BUILDING && !one_at_a_time) {
            one_at_a_time = true; // only so can it be told whose crash it was
        } else if (result.device.name) {
            blame(arena, culprit, &error);
        } else {
            LIST_EACH (ProfileCase *, saved, &queue) {
                blame(arena, *saved, &error);
            }
        }
    }
    const char *doubt = is_software ? NULL : replay_doubt(arena, profile);
    if (doubt) {
        LIST_ADD(arena, &profile->warnings, doubt);
    }
    LIST_EACH (ProfileCase, saved, &profile->cases) { // the folder is about to get its real name
        saved->reason =
            saved->reason ? text_without(arena, saved->reason, arena_format(arena, "%s/", folder)) : NULL;
    }
}
