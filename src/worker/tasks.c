#include "worker/tasks.h"

#include <stdlib.h>

#include "advise/advise.h"
#include "capture/folder.h"
#include "case/case_list.h"
#include "case/variant_build.h"
#include "measure/device_choice.h"
#include "report/case_findings.h"
#include "report/case_plots.h"
#include "report/devices.h"
#include "study/study.h"
#include "worker/compile_job.h"
#include "worker/replay_job.h"
#include "worker/tune_job.h"
#include "worker/weigh_job.h"

static bool list_devices(Arena *arena, WorkerLink *link, const Options *options, Error *error) {
    GpuDesc desc = {.device = options->settings.device,
                    .timeout_s = options->settings.timeout_s,
                    .on_driver_call = link_note_driver_call,
                    .context = link};
    GpuList list;
    if (!device_list_working(arena, &desc, &list, error)) {
        return false;
    }
    Text text = {.arena = arena};
    (options->format == FORMAT_JSON ? report_devices_json : report_devices)(&text, list.devices.items,
                                                                            list.devices.count, list.chosen);
    link_send(link, MESSAGE_DATA, text.data, text.length);
    return true;
}

static bool measure_studies(Bench *bench, const void *context, Error *error) {
    const Options *options = context;
    Studies studies = {0};
    return study_choose(bench_arena(bench), &options->operands, &studies, error) &&
           study_run(bench, &studies, options->quick, error);
}

typedef struct {
    const CaseList *list;
    const DeviceInfo *device;
} CaseOnDevice;

static bool make_shape(Arena *arena, const void *context, size_t index, Experiment *experiment,
                       Error *error) {
    const CaseOnDevice *run = context;
    const Case *loaded = run->list->cases.items;
    for (; index >= loaded->shapes.count; loaded++) {
        index -= loaded->shapes.count;
    }
    Shape shape;
    VariantPlans plans;
    return case_open_shape(arena, loaded, index, &shape, error) &&
           plans_for_run(arena, &shape, &plans, error) &&
           plans_to_experiment(arena, &shape, &plans, run->device->limits.push_bytes, experiment, error);
}

// As the user wrote them, with push:* and spec:* spelled out.
static bool list_varied(Arena *arena, const Case *loaded, StringList *varied, Error *error) {
    OptionList words = option_top(arena, &loaded->options.option_list, OPTION_VARY);
    bool has_wildcard = false;
    LIST_EACH (const OptionValue, word, &words) {
        has_wildcard |= target_is_wildcard(word->value);
        LIST_ADD(arena, varied, word->value);
    }
    if (!has_wildcard) {
        return true;
    }
    Arena scratch = {0};
    Shape shape;
    bool ok = case_open_shape(&scratch, loaded, 0, &shape, error);
    Moves moves = ok ? case_spec_moves(&scratch, &shape.spec) : (Moves){0};
    varied->count = 0;
    LIST_EACH (const Move, move, &moves) {
        LIST_ADD(arena, varied, arena_string(arena, move->key.name));
    }
    arena_free(&scratch);
    return ok;
}

static bool measure_cases(Bench *bench, const void *context, Error *error) {
    const CaseList *list = context;
    ExperimentSet set = {case_list_shape_count(list), make_shape, &(CaseOnDevice){list, bench_device(bench)}};
    bench_expect(bench, set.count);
    if (!bench_foresee(bench, &set, error) || !bench_measure_all(bench, &set, error) ||
        !bench_try_other_queue(bench, &set, error)) {
        return false;
    }
    Arena *arena = bench_arena(bench);
    LIST_EACH (const Case, loaded, &list->cases) {
        StringList varied = {0};
        if (!list_varied(arena, loaded, &varied, error)) {
            return false;
        }
        if (loaded->name) {
            case_findings_add_named(arena, bench_result(bench), loaded->name, &varied);
        } else {
            case_findings_add(arena, bench_result(bench), &varied);
        }
    }
    case_plots_add(arena, bench_result(bench));
    bench_publish(bench);
    return true;
}

static bool compile_cases(Bench *bench, const void *context, Error *error) {
    const CaseList *list = context;
    ExperimentSet set = {case_list_shape_count(list), make_shape, &(CaseOnDevice){list, bench_device(bench)}};
    bench_expect(bench, set.count);
    return bench_measure_all(bench, &set, error);
}

static bool measure_advice(Bench *bench, const void *context, Error *error) {
    Question question;
    return advise_prepare(bench_arena(bench), ((const CaseList *)context)->cases.items, &question, error) &&
           advise_run(bench, &question, error);
}

static bool serve(WorkerLink *link, const Job *job, Settings settings, Measurer measure, const void *context,
                  Error *error) {
    settings.jobs = job->one_at_a_time ? 1 : settings.jobs;
    return job->target ? compile_job_serve(link, job, settings, measure, context, error)
                       : measure_job_serve(link, &settings, measure, context, error);
}

static bool do_job(Arena *arena, WorkerLink *link, const Job *job, Error *error) {
    Options options;
    if (!options_parse(arena, job->arguments.count, job->arguments.items, &options, error)) {
        return false;
    }
    if (options.command == COMMAND_DEVICES) {
        return list_devices(arena, link, &options, error);
    }
    if (options.command == COMMAND_STUDY) {
        return serve(link, job, options.settings, measure_studies, &options, error);
    }
    if (options.command == COMMAND_COMPILE && options.list) {
        return serve(link, job, options.settings, compile_job_probe, NULL, error);
    }
    if (job->replayed_ns.count) {
        return replay_job_serve(arena, link, job, &options, error);
    }
    if (options.command == COMMAND_ADVISE && os_is_folder(options.operands.items[0])) {
        return weigh_job_serve(arena, link, job, &options, error);
    }
    FileCache files = {arena, job->modules, job->data};
    CaseList list;
    bool ok = (options.command != COMMAND_RUN && options.command != COMMAND_COMPILE) ||
              capture_folder_expand(arena, &options.operands, &(StringList){0}, error);
    LIST_EACH (const char *const, path, &job->large_files) {
        ok = ok && file_cache_data(&files, *path, MAX_DATA_FILE_BYTES, &(Bytes){0}, error);
    }
    ok = ok && case_list_load(arena, &options, &files, &list, error) &&
         (options.command == COMMAND_TUNE ? tune_job_serve(link, job, list.cases.items, error)
                                          : serve(link, job, list.options.settings,
                                                  options.command == COMMAND_RUN       ? measure_cases
                                                  : options.command == COMMAND_COMPILE ? compile_cases
                                                                                       : measure_advice,
                                                  &list, error));
    file_cache_release(&files);
    return ok;
}

int worker_main(OsWorker *parent) {
    Arena arena = {0};
    Job job;
    if (job_receive(&arena, parent, &job)) {
        WorkerLink link = {parent};
        Error error = {0};
        if (do_job(&arena, &link, &job, &error)) {
            error.status = EXIT_FINE;
        }
        link_send(&link, MESSAGE_OUTCOME, &error, sizeof error);
        if (link.in_driver) {
            _Exit(EXIT_FINE); // a driver that is still at work may never let its exit handlers return
        }
    }
    arena_free(&arena);
    return EXIT_FINE;
}
