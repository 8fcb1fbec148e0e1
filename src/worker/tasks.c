#include "worker/tasks.h"

#include <stdlib.h>

#include "advise/advise.h"
#include "case/variant_build.h"
#include "measure/device_choice.h"
#include "report/case_findings.h"
#include "report/case_plots.h"
#include "report/devices.h"
#include "study/study.h"
#include "worker/measure_job.h"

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
    const Case *loaded;
    const DeviceInfo *device;
} CaseOnDevice;

static bool make_shape(Arena *arena, const void *context, size_t index, Experiment *experiment,
                       Error *error) {
    const CaseOnDevice *run = context;
    Shape shape;
    VariantPlans plans;
    return case_open_shape(arena, run->loaded, index, &shape, error) &&
           plans_for_run(arena, &shape, &plans, error) &&
           plans_to_experiment(arena, &shape, &plans, run->device->limits.push_bytes, experiment, error);
}

static bool measure_case(Bench *bench, const void *context, Error *error) {
    const Case *loaded = context;
    bench_expect(bench, loaded->shapes.count);
    ExperimentSet set = {loaded->shapes.count, make_shape, &(CaseOnDevice){loaded, bench_device(bench)}};
    if (!bench_foresee(bench, &set, error) || !bench_measure_all(bench, &set, error) ||
        !bench_try_other_queue(bench, &set, error)) {
        return false;
    }
    Arena *arena = bench_arena(bench);
    OptionList given = option_top(arena, &loaded->options.option_list, OPTION_VARY);
    StringList varied = {0};
    LIST_EACH (const OptionValue, key, &given) {
        LIST_ADD(arena, &varied, key->value);
    }
    case_findings_add(arena, bench_result(bench), &varied);
    case_plots_add(arena, bench_result(bench));
    bench_publish(bench);
    return true;
}

static bool measure_advice(Bench *bench, const void *context, Error *error) {
    Question question;
    return advise_prepare(bench_arena(bench), context, &question, error) &&
           advise_run(bench, &question, error);
}

static bool serve(WorkerLink *link, const Job *job, Settings settings, Measurer measure, const void *context,
                  Error *error) {
    settings.jobs = job->one_at_a_time ? 1 : settings.jobs;
    return measure_job_serve(link, &settings, measure, context, error);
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
    FileCache files = {arena, job->modules, job->data};
    Case loaded;
    bool ok = true;
    LIST_EACH (const char *const, path, &job->large_files) {
        ok = ok && file_cache_data(&files, *path, MAX_DATA_FILE_BYTES, &(Bytes){0}, error);
    }
    ok = ok && case_load(arena, &options, &files, &loaded, error) &&
         serve(link, job, loaded.options.settings,
               options.command == COMMAND_RUN ? measure_case : measure_advice, &loaded, error);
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
