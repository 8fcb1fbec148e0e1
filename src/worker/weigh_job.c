#include "worker/weigh_job.h"

#include <math.h>
#include <string.h>

#include "advise/agenda.h"
#include "advise/saving.h"
#include "advise/weighing.h"
#include "base/path.h"
#include "worker/case_series.h"
#include "worker/measure_job.h"

// Unless --max-time is given, all weighings share the first, within the other two for each.
#define ALL_SAMPLING_S 20.0
#define LEAST_SAMPLING_S 0.1
#define MOST_SAMPLING_S 0.5

// In a job's notes, it is followed by its sets and its id. A set is `fused`, `unrolled` and its members.
typedef struct {
    size_t kernel, saved; // indices
    size_t set_count, member_count;
    size_t kind; // a WeighingKind, as wide as the rest so that there is no padding
} PackedWeighing;

// ---- In the worker

typedef struct {
    WorkerLink *link;
    Weighings weighings; // one for each case of the series
} WeighingRun;

static const Weighing *weighing_at(const CaseSeries *series, size_t index) {
    return &((const WeighingRun *)series->context)->weighings.items[index];
}

static bool make_weighing(Arena *arena, const CaseSeries *series, size_t index, Experiment *experiment,
                          Error *error) {
    return weighing_experiment(arena, weighing_at(series, index), &series->cases.items[index].loaded,
                               series->device, experiment, error);
}

static bool measure_weighing(Bench *bench, const CaseSeries *series, size_t index, Experiment experiment,
                             Error *error) {
    Stage last = weighing_is_timed(weighing_at(series, index)) ? STAGE_TIME : STAGE_CHECK;
    return bench_run(bench, &experiment, last, error) != NULL;
}

static bool measure_weighings(Bench *bench, const void *case_series, Error *error) {
    const WeighingRun *run = ((const CaseSeries *)case_series)->context;
    const DeviceInfo *device = bench_device(bench);
    LayerDeviceIds ids = {device->vendor_id, device->device_id, device->driver_version};
    link_send(run->link, MESSAGE_NOTE, &ids, sizeof ids);
    return case_series_measure(bench, case_series, error);
}

// As far as they fit the capture, which this process has read anew.
static Weighings unpack_weighings(Arena *arena, const ProgramQuestion *question, Bytes notes) {
    Weighings weighings = {0};
    for (size_t at = 0; at < notes.size;) {
        PackedWeighing head;
        memcpy(&head, notes.data + at, sizeof head);
        at += sizeof head;
        const KernelQuestion *kernel =
            head.kernel < question->kernels.count ? &question->kernels.items[head.kernel] : NULL;
        if (!kernel || kernel->obstacle || kernel->kernel->push.count != head.member_count ||
            head.saved >= question->profile.cases.count) {
            break;
        }
        Weighing weighing = {NULL, kernel, &question->profile.cases.items[head.saved],
                             (WeighingKind)head.kind};
        for (size_t i = 0; i < head.set_count; i++, at += (2 + head.member_count) * sizeof(bool)) {
            const bool *set = (const bool *)(notes.data + at);
            LIST_ADD(arena, &weighing.sets, (MemberSet){set + 2, .fused = set[0], .unrolled = set[1]});
        }
        weighing.id = (const char *)notes.data + at;
        at += strlen(weighing.id) + 1;
        LIST_ADD(arena, &weighings, weighing);
    }
    return weighings;
}

bool weigh_job_serve(Arena *arena, WorkerLink *link, const Job *job, const Options *options, Error *error) {
    ProgramQuestion question;
    if (!program_question_load(arena, options->operands.items[0], &question, error)) {
        return false;
    }
    FileCache files = {arena};
    WeighingRun run = {link, unpack_weighings(arena, &question, job->notes)};
    CaseSeries series = {&run, make_weighing, measure_weighing};
    LIST_EACH (const Weighing, weighing, &run.weighings) {
        case_series_add(arena, &series, weighing->id, path_in(arena, question.folder, weighing->saved->file),
                        options, &files);
    }
    Settings settings = options->settings;
    settings.device = settings.device ? settings.device : question.profile.device.name;
    settings.jobs = job->one_at_a_time ? 1 : settings.jobs;
    settings.threshold_percent *= SAVING_FINENESS;
    if (!option_last(&options->option_list, OPTION_MAX_TIME)) {
        double share_s =
            ALL_SAMPLING_S / (double)MAX_OF(2 * question.profile.cases.count, 1); // members and constants
        settings.max_time_s = fmin(fmax(share_s, LEAST_SAMPLING_S), MOST_SAMPLING_S);
    }
    bool ok = measure_job_serve(link, &settings, measure_weighings, &series, error);
    file_cache_release(&files);
    return ok;
}

// ---- In the parent

static Bytes pack_weighings(Arena *arena, const ProgramQuestion *question, const Weighings *weighings) {
    Text notes = {.arena = arena};
    LIST_EACH (const Weighing, weighing, weighings) {
        PackedWeighing head = {(size_t)(weighing->kernel - question->kernels.items),
                               (size_t)(weighing->saved - question->profile.cases.items),
                               weighing->sets.count, weighing->kernel->kernel->push.count, weighing->kind};
        text_add_bytes(&notes, (const char *)&head, sizeof head);
        LIST_EACH (const MemberSet, set, &weighing->sets) {
            text_add_bytes(&notes, (const char *)(bool[]){set->fused, set->unrolled}, 2 * sizeof(bool));
            text_add_bytes(&notes, (const char *)set->members, head.member_count * sizeof(bool));
        }
        text_add_bytes(&notes, weighing->id, strlen(weighing->id) + 1);
    }
    return (Bytes){(const uint8_t *)notes.data, notes.length};
}

// The one that a worker was at when it ended; null when it got through them.
static const Weighing *first_unanswered(const Weighings *asked, const Result *result) {
    LIST_EACH (const Weighing, weighing, asked) {
        if (!result_experiment(result, weighing->id)) {
            return weighing;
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

bool weigh_capture(Arena *arena, const Options *options, ProgramQuestion *question, ProgressSink progress,
                   Result *result, LayerDeviceIds *ids, Error *error) {
    progress.note_context = ids;
    progress.on_note = take_ids;
    Job job = {options->settings.command};
    Agenda *agenda = agenda_open(arena, question, options->settings.threshold_percent);
    Weighings left = agenda_next(agenda, result);
    do {
        job.notes = pack_weighings(arena, question, &left);
        result->device = (DeviceInfo){0};
        WorkerEnding ending = measure_job_collect(arena, &job, progress, result, error);
        const Weighing *culprit = first_unanswered(&left, result);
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
        left = agenda_next(agenda, result);
    } while (left.count);
    return true;
}
