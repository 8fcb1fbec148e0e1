// Gives a job to a worker process, and watches it. Everything that touches a driver runs this way, because a
// driver can crash or hang and no handler in its own process can be trusted after that.
#pragma once

#include "worker/job.h"

typedef struct {
    void *context;
    // Called about ten times a second or more, and last with a null activity. May be null.
    void (*show)(void *context, const char *activity, size_t done, size_t total);

    void *note_context;
    bool (*on_note)(void *note_context, Bytes note, Error *error); // needed if the job sends any
} ProgressSink;

typedef struct {
    const Job *job;
    double timeout_s; // for one call into the driver
    ProgressSink progress;
    void *context;
    bool (*on_data)(void *context, Bytes data, Error *error);
} Supervision;

typedef enum {
    WORKER_DONE,
    WORKER_FAILED, // with an error of its own
    WORKER_CRASHED,
    WORKER_CRASHED_BUILDING, // several pipelines, so the error may name the wrong variant
    WORKER_HUNG,
    WORKER_INTERRUPTED,
} WorkerEnding;

// Any ending but WORKER_DONE sets the error. No worker is left afterwards, so the caller may start another.
WorkerEnding worker_supervise(const Supervision *desc, Error *error);
