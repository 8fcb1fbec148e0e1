// What the study `dead-path` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "study/study.h"

// Of the queue that the run does not use; QUEUE_ANY when there is none, or the user chose one.
static inline QueueKind other_queue(const StudyContext *context) {
    return context->settings->queue ? QUEUE_ANY : device_other_queue(context->device, context->queue);
}

static inline Params on_queue(const StudyContext *context, QueueKind queue, Params params) {
    params = params_copy(context->arena, &params);
    if (queue) {
        LIST_ADD(context->arena, &params, (Param){"queue", queue_name(queue)});
    }
    return params;
}

extern const StudyKey dead_path_key;

void dead_path_conclude(const StudyContext *context);
