#include "cli/measurement.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/worker.h"
#include "json/result.h"

// The worker sends what is new in its result as a small result of its own, and the parent joins the pieces.

typedef struct {
    WorkerLink *link;
    size_t experiments, findings, plots; // already sent
} Sender;

typedef struct {
    Arena *arena;
    const Options *options;
    MeasurementJob job;
    const void *context;
    Result *result;
} Measurement;

#define DROP_SENT(list, sent)                                         \
    do {                                                              \
        size_t total = (list).count;                                  \
        (list).items = (sent) ? (list).items + (sent) : (list).items; \
        (list).count = total - (sent);                                \
        (sent) = total;                                               \
    } while (0)

#define APPEND_ALL(arena, to, from)              \
    for (size_t i = 0; i < (from).count; i++) {  \
        LIST_ADD(arena, &(to), (from).items[i]); \
    }

static void send_news(void *context, const Result *result) {
    Sender *sender = context;
    Result news = *result;
    DROP_SENT(news.experiments, sender->experiments);
    DROP_SENT(news.findings, sender->findings);
    DROP_SENT(news.plots, sender->plots);
    Arena arena = {0};
    Text json = {.arena = &arena};
    result_to_json(&json, &news);
    worker_send_data(sender->link, text_string(&json));
    arena_free(&arena);
}

static bool join_news(void *context, Bytes json, Error *error) {
    Measurement *measurement = context;
    Result *result = measurement->result;
    Result news;
    if (!result_from_json(measurement->arena, json, &news, error)) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the measuring process sent a damaged result: %s",
                    error->message);
    }
    result->device = news.device;
    result->advice = news.advice;
    APPEND_ALL(measurement->arena, result->experiments, news.experiments)
    APPEND_ALL(measurement->arena, result->findings, news.findings)
    APPEND_ALL(measurement->arena, result->plots, news.plots)
    return true;
}

static bool run_job(WorkerLink *link, void *context, Error *error) {
    const Measurement *measurement = context;
    Sender sender = {link};
    BenchObserver observer = {
        link, worker_note_activity, worker_note_driver_call, worker_note_progress, &sender, send_news};
    Bench *bench = bench_open(&measurement->options->settings, &observer, error);
    if (!bench) {
        return false;
    }
    bool ok = measurement->job(bench, measurement->context, error);
    bench_publish(bench);
    if (!ok) {
        bench_close(bench, &(Error){0});
        return false;
    }
    worker_note_activity(link, "closing the device");
    return bench_close(bench, error);
}

static bool all_right(const Result *result, Error *error) {
    size_t wrong = 0;
    Arena arena = {0};
    const char *first = NULL;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant->status == STATUS_WRONG && wrong++ == 0) {
                first = arena_format(&arena, "%s of %s is wrong: %s", variant->name, experiment->id,
                                     variant->reason);
            }
        }
    }
    if (first) {
        error_set(error, EXIT_CHECK_FAILED, "%s%s",
                  wrong > 1 ? arena_format(&arena, "%zu variants failed their checks. The first, ", wrong)
                            : "variant ",
                  first);
    }
    arena_free(&arena);
    return wrong == 0;
}

bool measurement_run(Arena *arena, const Options *options, MeasurementJob job, const void *context,
                     Result *result, Error *error) {
    *result = (Result){.version = UNSWITCH_VERSION, .settings = options->settings};
    const char *dumps = options->settings.dump_folder;
    if (!output_check(options, error) || (dumps && !os_make_folders(dumps, error))) {
        return false;
    }
    Measurement measurement = {arena, options, job, context, result};
    bool finished =
        worker_supervise(&(WorkerDesc){run_job, join_news, &measurement, options->settings.timeout_s}, error);
    if (finished) {
        return output_results(options, result, 1, error) && all_right(result, error);
    }
    // With nothing finished, an earlier file of the same name is worth more than an empty one.
    result->incomplete = arena_string(arena, error->message);
    Error output_error;
    if (result->experiments.count && !output_results(options, result, 1, &output_error)) {
        print_error(&output_error);
    }
    return false;
}
