#include "worker/measure_job.h"

#include "json/result.h"

typedef struct {
    WorkerLink *link;
    const Result *result;
    size_t experiments, studies, findings, plots; // already sent
} Sender;

typedef struct {
    Arena *arena;
    Result *result;
} Collector;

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

static void send(Sender *sender, const Result *piece) {
    Arena arena = {0};
    Text json = {.arena = &arena};
    result_to_json(&json, piece);
    link_send(sender->link, MESSAGE_DATA, json.data, json.length);
    arena_free(&arena);
}

static void send_news(void *context, const Result *result) {
    Sender *sender = context;
    Result news = *result;
    sender->result = result;
    DROP_SENT(news.experiments, sender->experiments);
    DROP_SENT(news.studies, sender->studies);
    DROP_SENT(news.findings, sender->findings);
    DROP_SENT(news.plots, sender->plots);
    send(sender, &news);
}

static void send_revision(void *context, const ExperimentResult *experiment) {
    Sender *sender = context;
    ExperimentResult revised = *experiment;
    send(sender, &(Result){.device = sender->result->device,
                           .settings = sender->result->settings,
                           .experiments = {&revised, 1}});
}

bool measure_job_serve(WorkerLink *link, const Settings *settings, Measurer measure, const void *context,
                       Error *error) {
    Sender sender = {link};
    BenchObserver observer = {
        link,    link_note_activity, link_note_driver_call, link_note_building_beside, link_note_progress,
        &sender, send_news,          send_revision};
    Bench *bench = bench_open(settings, &observer, error);
    if (!bench) {
        return false;
    }
    bool ok = measure(bench, context, error);
    bench_publish(bench);
    if (!ok) {
        bench_close(bench, &(Error){0});
        return false;
    }
    link_note_activity(link, "closing the device");
    return bench_close(bench, error);
}

static void add_or_replace(Collector *collector, const ExperimentResult *experiment) {
    LIST_EACH (ExperimentResult, earlier, &collector->result->experiments) {
        if (text_equal(earlier->id, experiment->id)) {
            *earlier = *experiment;
            return;
        }
    }
    LIST_ADD(collector->arena, &collector->result->experiments, *experiment);
}

static bool join_news(void *context, Bytes json, Error *error) {
    Collector *collector = context;
    Result *result = collector->result;
    Result news;
    if (!result_from_json(collector->arena, json, &news, error)) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the measuring process sent a damaged result: %s",
                    error->message);
    }
    result->device = news.device;
    result->advice = news.advice;
    result->settings.queue = news.settings.queue;
    LIST_EACH (const ExperimentResult, experiment, &news.experiments) {
        add_or_replace(collector, experiment);
    }
    APPEND_ALL(collector->arena, result->studies, news.studies)
    APPEND_ALL(collector->arena, result->findings, news.findings)
    APPEND_ALL(collector->arena, result->plots, news.plots)
    return true;
}

WorkerEnding measure_job_collect(Arena *arena, const Job *job, ProgressSink progress, Result *result,
                                 Error *error) {
    return worker_supervise(
        &(Supervision){job, result->settings.timeout_s, progress, &(Collector){arena, result}, join_news},
        error);
}
