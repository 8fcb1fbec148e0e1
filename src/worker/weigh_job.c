#include "worker/weigh_job.h"

#include <math.h>
#include <string.h>

#include "advise/saving.h"
#include "advise/weighing.h"
#include "base/path.h"
#include "worker/measure_job.h"

// Unless --max-time is given, all weighings share the first, within the other two for each.
#define ALL_SAMPLING_S 20.0
#define LEAST_SAMPLING_S 0.1
#define MOST_SAMPLING_S 0.5

// ---- In the worker

typedef struct {
    const Weighing *weighing;
    Case loaded;
    const char *refusal; // why it cannot be loaded
} LoadedWeighing;

typedef struct {
    WorkerLink *link;
    LIST(LoadedWeighing) weighings;
    const DeviceInfo *device;
} WeighingRun;

static bool make_weighing(Arena *arena, const void *context, size_t index, Experiment *experiment,
                          Error *error) {
    const WeighingRun *run = context;
    const LoadedWeighing *each = &run->weighings.items[index];
    return each->refusal
               ? FAIL(error, EXIT_BAD_INPUT, "%s", each->refusal)
               : weighing_experiment(arena, each->weighing, &each->loaded, run->device, experiment, error);
}

static bool measure_weighings(Bench *bench, const void *context, Error *error) {
    WeighingRun run = *(const WeighingRun *)context;
    run.device = bench_device(bench);
    LayerDeviceIds ids = {run.device->vendor_id, run.device->device_id, run.device->driver_version};
    link_send(run.link, MESSAGE_NOTE, &ids, sizeof ids);
    bench_expect(bench, run.weighings.count);
    bool ok = bench_foresee(bench, &(ExperimentSet){run.weighings.count, make_weighing, &run}, error);
    for (size_t i = 0; ok && i < run.weighings.count; i++) {
        Arena scratch = {0};
        Experiment experiment;
        if (make_weighing(&scratch, &run, i, &experiment, error)) {
            ok = bench_measure(bench, &experiment, error) != NULL;
        } else {
            bench_refuse(bench, run.weighings.items[i].weighing->id, error->message);
        }
        arena_free(&scratch);
    }
    return ok;
}

static LoadedWeighing load_weighing(Arena *arena, const Options *options, const Weighing *weighing,
                                    FileCache *files) {
    LoadedWeighing each = {weighing};
    const char *path = path_in(arena, options->operands.items[0], weighing->saved->file);
    Options own = *options;
    own.operands = (StringList){arena_copy(arena, &path, sizeof path), 1};
    Error error;
    if (!case_load(arena, &own, files, &each.loaded, &error)) {
        each.refusal = arena_string(arena, error.message);
    }
    return each;
}

bool weigh_job_serve(Arena *arena, WorkerLink *link, const Job *job, const Options *options, Error *error) {
    ProgramQuestion question;
    if (!program_question_load(arena, options->operands.items[0], &question, error)) {
        return false;
    }
    FileCache files = {arena};
    WeighingRun run = {link};
    const size_t *indices = (const void *)job->notes.data;
    for (size_t i = 0; i < job->notes.size / sizeof *indices && indices[i] < question.weighings.count; i++) {
        LIST_ADD(arena, &run.weighings,
                 load_weighing(arena, options, &question.weighings.items[indices[i]], &files));
    }
    Settings settings = options->settings;
    settings.device = settings.device ? settings.device : question.profile.device.name;
    settings.jobs = job->one_at_a_time ? 1 : settings.jobs;
    settings.threshold_percent *= SAVING_FINENESS;
    if (!option_last(&options->option_list, OPTION_MAX_TIME)) {
        double share_s = ALL_SAMPLING_S / (double)MAX_OF(question.weighings.count, 1);
        settings.max_time_s = fmin(fmax(share_s, LEAST_SAMPLING_S), MOST_SAMPLING_S);
    }
    bool ok = measure_job_serve(link, &settings, measure_weighings, &run, error);
    file_cache_release(&files);
    return ok;
}

// ---- In the parent

typedef LIST(size_t) WeighingIndices;

static WeighingIndices left_to_do(Arena *arena, const ProgramQuestion *question, const Result *result) {
    WeighingIndices left = {0};
    for (size_t i = 0; i < question->weighings.count; i++) {
        bool is_done = false;
        LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
            is_done |= text_equal(experiment->id, question->weighings.items[i].id);
        }
        if (!is_done) {
            LIST_ADD(arena, &left, i);
        }
    }
    return left;
}

static bool take_ids(void *ids, Bytes note, Error *error) {
    (void)error;
    memcpy(ids, note.data, MIN_OF(note.size, sizeof(LayerDeviceIds)));
    return true;
}

static bool explain_missing_device(const Options *options, const ProgramQuestion *question, Error *error) {
    const char *captured = question->profile.device.name;
    if (options->settings.device || !captured || error->status != EXIT_DEVICE_FAILED) {
        return false;
    }
    return FAIL_AT(
        error,
        "the capture is from %s, which cannot be opened here. Capture the program on this machine, or "
        "give --device to weigh the cases on another device.\n",
        captured);
}

bool weigh_capture(Arena *arena, const Options *options, const ProgramQuestion *question,
                   ProgressSink progress, Result *result, LayerDeviceIds *ids, Error *error) {
    progress.note_context = ids;
    progress.on_note = take_ids;
    Job job = {options->settings.command};
    WeighingIndices left = left_to_do(arena, question, result);
    do {
        job.notes = (Bytes){(const uint8_t *)left.items, left.count * sizeof *left.items};
        result->device = (DeviceInfo){0};
        WorkerEnding ending = measure_job_collect(arena, &job, progress, result, error);
        left = left_to_do(arena, question, result);
        if (ending == WORKER_DONE || ending == WORKER_INTERRUPTED) {
            return ending == WORKER_DONE;
        }
        if (!result->device.name) {
            return explain_missing_device(options, question, error);
        }
        if (!left.count) { // it went wrong in closing the device: a validation message counts, a crash does
                           // not
            return ending != WORKER_FAILED;
        }
        if (ending == WORKER_CRASHED_BUILDING && !job.one_at_a_time) {
            job.one_at_a_time = true; // only so can it be told whose crash it was
        } else {
            const char *id = question->weighings.items[left.items[0]].id;
            LIST_ADD(arena, &result->experiments, result_of_refusal(arena, id, error->message));
            left = left_to_do(arena, question, result);
        }
    } while (left.count);
    return true;
}
