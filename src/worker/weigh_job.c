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

#define MOST_CONSTANTS_COMPILE_NS 20e9 // of one kernel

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

// Of the original, in a weighing of the kernel that is done; 0 when there is none.
static double known_compile_ns(const ProgramQuestion *question, const KernelQuestion *kernel,
                               const Result *result) {
    double longest_ns = 0;
    LIST_EACH (const Weighing, weighing, &question->weighings) {
        const ExperimentResult *done =
            weighing->kernel == kernel ? result_experiment(result, weighing->id) : NULL;
        longest_ns = fmax(longest_ns, done ? done->variants.items[0].compile_ns : 0);
    }
    return longest_ns;
}

static void skip_slow_constants(Arena *arena, const ProgramQuestion *question, Result *result) {
    LIST_EACH (const Weighing, weighing, &question->weighings) {
        double compile_ns = known_compile_ns(question, weighing->kernel, result);
        if (weighing->of_constants && !result_experiment(result, weighing->id) &&
            compile_ns * (double)weighing->kernel->movable.count > MOST_CONSTANTS_COMPILE_NS) {
            const char *reason =
                arena_format(arena, "each constant would take %s to compile; give advise the case's file",
                             text_duration(arena, compile_ns));
            LIST_ADD(arena, &result->experiments, result_of_refusal(arena, weighing->id, reason));
        }
    }
}

// The plan needs only the members, so the constants wait until those are done.
static WeighingIndices left_to_do(Arena *arena, const ProgramQuestion *question, Result *result) {
    WeighingIndices left = {0};
    for (int of_constants = 0; of_constants < 2 && !left.count; of_constants++) {
        if (of_constants) {
            skip_slow_constants(arena, question, result);
        }
        for (size_t i = 0; i < question->weighings.count; i++) {
            const Weighing *weighing = &question->weighings.items[i];
            if (weighing->of_constants == of_constants && !result_experiment(result, weighing->id)) {
                LIST_ADD(arena, &left, i);
            }
        }
    }
    return left;
}

// The one that a worker was at when it ended; null when it got through them.
static const Weighing *first_unanswered(const ProgramQuestion *question, const WeighingIndices *asked,
                                        const Result *result) {
    LIST_EACH (const size_t, index, asked) {
        if (!result_experiment(result, question->weighings.items[*index].id)) {
            return &question->weighings.items[*index];
        }
    }
    return NULL;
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
        const Weighing *culprit = first_unanswered(question, &left, result);
        // In closing the device, a validation message counts and a crash does not.
        if (ending == WORKER_INTERRUPTED || (ending == WORKER_FAILED && !culprit && result->device.name)) {
            return false;
        }
        if (!result->device.name) {
            return explain_missing_device(options, question, error);
        }
        if (culprit && ending == WORKER_CRASHED_BUILDING && !job.one_at_a_time) {
            job.one_at_a_time = true; // only so can it be told whose crash it was
        } else if (culprit) {
            const char *reason =
                ending == WORKER_DONE ? "the capture changed while it was weighed" : error->message;
            LIST_ADD(arena, &result->experiments, result_of_refusal(arena, culprit->id, reason));
        }
        left = left_to_do(arena, question, result);
    } while (left.count);
    return true;
}
