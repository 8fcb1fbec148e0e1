#include "worker/supervisor.h"

#include <string.h>

#include "worker/link.h"

// Where waiting for a fence can time out by itself, that gives the better message, so it gets to go first.
#define GRACE_S 2.0
enum { POLL_MS = 100 };

typedef struct {
    const Supervision *desc;
    OsWorker worker;
    size_t counts[2]; // done and total
    char activity[1024];
    bool in_driver, building_beside;
    uint64_t quiet_polls; // since the last message
    bool has_ended;       // the job has; the process may not have
    Error outcome;        // of the job
} Supervisor;

static bool take_message(Supervisor *supervisor, char kind, Bytes message, Error *error) {
    switch (kind) {
    case MESSAGE_ACTIVITY:
        snprintf(supervisor->activity, sizeof supervisor->activity, "%s", (const char *)message.data);
        return true;
    case MESSAGE_ENTERING_DRIVER:
    case MESSAGE_LEFT_DRIVER:
        supervisor->in_driver = kind == MESSAGE_ENTERING_DRIVER;
        return true;
    case MESSAGE_BUILDING_BESIDE:
        supervisor->building_beside = message.data[0];
        return true;
    case MESSAGE_PROGRESS:
        memcpy(supervisor->counts, message.data, MIN_OF(message.size, sizeof supervisor->counts));
        return true;
    case MESSAGE_DATA:
        return supervisor->desc->on_data(supervisor->desc->context, message, error);
    case MESSAGE_NOTE:
        return supervisor->desc->progress.on_note(supervisor->desc->progress.note_context, message, error);
    default:
        memcpy(&supervisor->outcome, message.data, MIN_OF(message.size, sizeof *error));
        supervisor->has_ended = true;
        snprintf(supervisor->activity, sizeof supervisor->activity, "unloading the driver");
        supervisor->in_driver = true; // its exit handlers
        return true;
    }
}

// Counted in polls, so that time for which the run was suspended does not count.
static bool is_overdue(const Supervisor *supervisor) {
    return supervisor->in_driver &&
           (double)supervisor->quiet_polls * POLL_MS > (supervisor->desc->timeout_s + GRACE_S) * 1e3;
}

static void show_progress(const Supervisor *supervisor, const char *activity) {
    ProgressSink sink = supervisor->desc->progress;
    if (sink.show) {
        sink.show(sink.context, activity, supervisor->counts[0], supervisor->counts[1]);
    }
}

// WORKER_DONE when the worker closed its end.
static WorkerEnding follow(Supervisor *supervisor, Error *error) {
    for (OsReceipt receipt = OS_QUIET; receipt != OS_CLOSED;) {
        Arena arena = {0};
        char kind = 0;
        Bytes message = {0};
        receipt = os_worker_receive(&supervisor->worker, POLL_MS, &arena, &kind, &message);
        supervisor->quiet_polls = receipt == OS_QUIET ? supervisor->quiet_polls + 1 : 0;
        bool taken = receipt != OS_RECEIVED || take_message(supervisor, kind, message, error);
        arena_free(&arena);
        show_progress(supervisor, supervisor->activity);
        if (!taken) {
            return WORKER_FAILED;
        }
        if (os_interrupted() && !supervisor->has_ended) {
            error_set(error, EXIT_INTERRUPTED, "interrupted while %s", supervisor->activity);
            return WORKER_INTERRUPTED;
        }
        if (is_overdue(supervisor)) {
            error_set(error, EXIT_DEVICE_FAILED,
                      "while %s: the driver did not return within %g s. %s --timeout", supervisor->activity,
                      supervisor->desc->timeout_s,
                      supervisor->desc->job->target
                          ? "A large shader may take longer to compile; raise"
                          : "Look for a loop that never ends, use a smaller grid, or raise");
            return WORKER_HUNG;
        }
    }
    return WORKER_DONE;
}

static void explain_crash(const Supervisor *supervisor, OsEnding ending, Error *error) {
    const char *causes =
        ending.kind == OS_KILLED ? "The system may have run out of memory; use smaller buffers"
        : supervisor->desc->job->target
            ? "The likely causes are a module that breaks a rule (try --validate), and a fault in the driver"
            : "The likely causes are an access outside a buffer (check the grid against the buffers' sizes, "
              "or try --robust), a module that breaks a rule (try --validate), and a fault in the driver";
    error_set(error, EXIT_DEVICE_FAILED, "while %s: %s (%s). %s%s%s", supervisor->activity,
              supervisor->in_driver ? "the driver crashed" : "the process that drives the device crashed",
              ending.kind == OS_ENDED_WELL ? "it exited" : ending.text, causes,
              ending.printed ? ". It printed:\n" : "", ending.printed ? ending.printed : "");
}

WorkerEnding worker_supervise(const Supervision *desc, Error *error) {
    Supervisor supervisor = {.desc = desc, .activity = "looking for devices"};
    if (!os_worker_start(&supervisor.worker, &desc->job->route.environment, error)) {
        return WORKER_FAILED;
    }
    os_catch_interrupts(true);
    job_send(&supervisor.worker, desc->job); // a worker that is gone shows as a crash
    WorkerEnding ending = follow(&supervisor, error);
    show_progress(&supervisor, NULL);
    Arena arena = {0};
    OsEnding process = os_worker_finish(&supervisor.worker, ending != WORKER_DONE, &arena);
    os_catch_interrupts(false);
    if (supervisor.outcome.status != EXIT_FINE) {
        *error = supervisor.outcome;
        ending = WORKER_FAILED;
    } else if (ending == WORKER_DONE && (process.kind != OS_ENDED_WELL || !supervisor.has_ended)) {
        explain_crash(&supervisor, process, error);
        ending = supervisor.building_beside && process.kind != OS_KILLED ? WORKER_CRASHED_BUILDING
                                                                         : WORKER_CRASHED;
    }
    arena_free(&arena);
    return ending;
}
