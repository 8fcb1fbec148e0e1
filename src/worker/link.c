#include "worker/link.h"

#include <stdlib.h>
#include <string.h>

void link_send(WorkerLink *link, MessageKind kind, const void *data, size_t size) {
    if (!os_worker_send(link->parent, (char)kind, data, size)) {
        _Exit(EXIT_DEVICE_FAILED);
    }
}

void link_note_activity(void *link, const char *activity) {
    link_send(link, MESSAGE_ACTIVITY, activity, strlen(activity));
}

void link_note_driver_call(void *link, bool entering) {
    ((WorkerLink *)link)->in_driver = entering;
    link_send(link, entering ? MESSAGE_ENTERING_DRIVER : MESSAGE_LEFT_DRIVER, "", 0);
}

void link_note_building_beside(void *link, bool building) {
    link_send(link, MESSAGE_BUILDING_BESIDE, &building, sizeof building);
}

void link_note_progress(void *link, size_t done, size_t total) {
    size_t counts[] = {done, total};
    link_send(link, MESSAGE_PROGRESS, counts, sizeof counts);
}
