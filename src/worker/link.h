// The worker's end of the channel, and what it tells its supervisor there.
#pragma once

#include "base/os.h"

typedef enum {
    MESSAGE_ACTIVITY = 1,
    MESSAGE_ENTERING_DRIVER,
    MESSAGE_LEFT_DRIVER,
    MESSAGE_BUILDING_BESIDE, // a bool
    MESSAGE_PROGRESS,        // two size_t: done and total
    MESSAGE_DATA,
    MESSAGE_NOTE,    // for the progress sink
    MESSAGE_OUTCOME, // an Error, whose status may be EXIT_FINE
} MessageKind;

typedef struct {
    OsWorker *parent;
    bool in_driver;
} WorkerLink;

// Ends the process when the parent is gone.
void link_send(WorkerLink *link, MessageKind kind, const void *data, size_t size);

// These fit the callbacks of BenchObserver and GpuDesc; `link` is the WorkerLink.
void link_note_activity(void *link, const char *activity);
void link_note_driver_call(void *link, bool entering);
void link_note_building_beside(void *link, bool building);
void link_note_progress(void *link, size_t done, size_t total);
