#include "profile.h"

#include <stdlib.h>

#include "base/os.h"
#include "shapes.h"
#include "snapshot.h"
#include "stopwatches.h"

#define STOPWATCHES_FOR_NEW_SHAPES 2048 // the last ones go to shapes that have had none, and to snapshots
#define STOPWATCHES_FOR_SNAPSHOTS 256

typedef struct {
    Stopwatch watch;
    Shape *shape;
    uint32_t shape_id;
    Snapshot *snapshot; // may be null
    bool is_written;
} Measurement;

// What the layer has added to one command buffer.
typedef struct Recording {
    LIST(LayerCount) counts;
    LIST(Shape *) shapes; // of each count
    LIST(Measurement) measurements;
    uint32_t timestamp_bits;
    size_t collected; // of the measurements, since the last submission
    bool is_pending;  // so it is in the profile's list
    bool
        has_overlapped; // it was submitted while it ran, so a flag no longer says that its copies are at rest
} Recording;

typedef struct Profile {
    pthread_mutex_t lock;
    Shapes shapes;
    Stopwatches stopwatches;
    LIST(Recording *) pending;
} Profile;

bool profile_open(Device *device) {
    device->profile = LAYER_NEW(Profile, 1);
    return device->profile != NULL;
}

void profile_close(Device *device) {
    Profile *profile = device->profile;
    if (profile) {
        stopwatches_destroy(device, &profile->stopwatches);
        map_clear(&profile->shapes.by_hash, free);
        free(profile->pending.items);
        free(profile);
        log_flush();
    }
}

static bool count(Recording *recording, Shape *shape) {
    LayerCount *last = recording->counts.count ? &recording->counts.items[recording->counts.count - 1] : NULL;
    if (last && last->shape == shape->id) {
        last->dispatches++;
        return true;
    }
    return LAYER_ADD(&recording->shapes, shape) && LAYER_ADD(&recording->counts, (LayerCount){shape->id, 1});
}

// With the lock held.
static bool plan_measurement(CommandBuffer *commands, const DispatchCall *call) {
    Profile *profile = commands->device->profile;
    Kernel *kernel = commands->bound.known;
    Shape *shape = shape_recorded(&profile->shapes, commands, call);
    if (!shape || !count(commands->recording, shape) || !commands->timestamp_bits) {
        return false;
    }
    Measurement planned = {
        {commands->device, &profile->stopwatches, .commands = commands->handle}, shape, shape->id};
    if (!stopwatch_take(commands->device, &profile->stopwatches, 0, &planned.watch.index)) {
        return false;
    }
    planned.snapshot = snapshot_prepare(commands, call, shape, shape_share(&profile->shapes, shape));
    planned.watch.has_copies = planned.snapshot != NULL;
    shape->snapshots += planned.watch.has_copies;
    uint32_t spare = shape->recorded > 2 ? STOPWATCHES_FOR_NEW_SHAPES : STOPWATCHES_FOR_SNAPSHOTS;
    bool is_wanted = planned.snapshot || (profile->stopwatches.idle_count >= spare &&
                                          shape_wants_time(&profile->shapes, shape, kernel));
    if (is_wanted && LAYER_ADD(&commands->recording->measurements, planned)) {
        return true;
    }
    snapshot_free(planned.snapshot);
    stopwatch_give_back(&profile->stopwatches, planned.watch.index);
    return false;
}

static const Measurement *newest(const CommandBuffer *commands) {
    return &commands->recording->measurements.items[commands->recording->measurements.count - 1];
}

bool profile_before_dispatch(CommandBuffer *commands, const DispatchCall *call) {
    if (!is_recording() || !commands->bound.known ||
        (!commands->recording && !(commands->recording = LAYER_NEW(Recording, 1)))) {
        return false;
    }
    commands->recording->timestamp_bits = commands->timestamp_bits;
    pthread_mutex_lock(&commands->device->profile->lock);
    bool is_measured = plan_measurement(commands, call);
    pthread_mutex_unlock(&commands->device->profile->lock);
    if (is_measured) {
        const Measurement *measurement = newest(commands);
        stopwatch_record_open(&measurement->watch);
        if (measurement->snapshot) {
            snapshot_record_before(measurement->snapshot, commands);
        }
        stopwatch_record_start(&measurement->watch);
    }
    return is_measured;
}

void profile_after_dispatch(CommandBuffer *commands) {
    const Measurement *measurement = newest(commands);
    stopwatch_record_stop(&measurement->watch);
    if (measurement->snapshot) {
        snapshot_record_after(measurement->snapshot, commands);
    }
    stopwatch_record_close(&measurement->watch);
}

static void write_snapshot(Measurement *measurement) {
    if (measurement->snapshot && !measurement->is_written && is_recording()) {
        uint64_t start_ns = os_now_ns();
        snapshot_write(measurement->snapshot);
        measurement->is_written = true;
        log_host_cost(start_ns);
    }
}

// Measurements finish in order, since barriers part them. True when none is left.
static bool collect_finished(Profile *profile, Recording *recording) {
    for (; recording->collected < recording->measurements.count; recording->collected++) {
        Measurement *measurement = &recording->measurements.items[recording->collected];
        StopwatchTimes times;
        if (!stopwatch_read(&measurement->watch, recording->timestamp_bits, &times)) {
            return false;
        }
        if (times.dispatch_ns >= 0) {
            LayerTime time = {measurement->shape_id, measurement->watch.has_copies, times.dispatch_ns};
            log_record(RECORD_TIMES, PARTS(BYTES_OF(time)));
            shape_timed(&profile->shapes, measurement->shape, time.ns);
        }
        LayerCost cost = {.copy_ns = (uint64_t)times.copies_ns};
        if (cost.copy_ns) {
            log_record(RECORD_COST, PARTS(BYTES_OF(cost)));
        }
        if (!recording->has_overlapped) {
            write_snapshot(measurement);
        }
    }
    return true;
}

// For a recording that has run for the last time.
static void collect_last(Profile *profile, Recording *recording) {
    collect_finished(profile, recording);
    for (size_t i = 0; i < recording->collected; i++) {
        write_snapshot(&recording->measurements.items[i]);
    }
}

// One that has overlapped stays in the list, so that the exit finds its snapshots.
static void collect_pending(Profile *profile, const Recording *leaving) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->pending.count; i++) {
        Recording *recording = profile->pending.items[i];
        recording->is_pending =
            recording != leaving && (!collect_finished(profile, recording) || recording->has_overlapped);
        if (recording->is_pending) {
            profile->pending.items[kept++] = recording;
        }
    }
    profile->pending.count = kept;
}

void profile_submitted(CommandBuffer *commands) {
    Profile *profile = commands->device->profile;
    Recording *recording = commands->recording;
    if (!recording || !is_recording()) {
        return;
    }
    pthread_mutex_lock(&profile->lock);
    if (recording->is_pending && !collect_finished(profile, recording)) {
        recording->has_overlapped = true;
    }
    log_record(RECORD_COUNTS, PARTS({(const uint8_t *)recording->counts.items,
                                     recording->counts.count * sizeof(LayerCount)}));
    for (size_t i = 0; i < recording->counts.count; i++) {
        shape_submitted(&profile->shapes, recording->shapes.items[i], recording->counts.items[i].dispatches);
    }
    LIST_EACH (const Measurement, measurement, &recording->measurements) {
        stopwatch_arm(&measurement->watch);
    }
    recording->collected = 0;
    recording->is_pending = recording->is_pending || LAYER_ADD(&profile->pending, recording);
    pthread_mutex_unlock(&profile->lock);
}

void profile_reset(CommandBuffer *commands) {
    Profile *profile = commands->device->profile;
    Recording *recording = commands->recording;
    if (!recording) {
        return;
    }
    pthread_mutex_lock(&profile->lock);
    if (recording->is_pending) {
        collect_last(profile, recording);
        collect_pending(profile, recording);
        log_flush();
    }
    LIST_EACH (const Measurement, measurement, &recording->measurements) {
        snapshot_free(measurement->snapshot);
        stopwatch_give_back(&profile->stopwatches, measurement->watch.index);
    }
    pthread_mutex_unlock(&profile->lock);
    free(recording->counts.items);
    free(recording->shapes.items);
    free(recording->measurements.items);
    free(recording);
}

void profile_collect(Device *device) {
    pthread_mutex_lock(&device->profile->lock);
    collect_pending(device->profile, NULL);
    pthread_mutex_unlock(&device->profile->lock);
    log_flush();
}

void profile_collect_at_exit(Device *device) {
    Profile *profile = device->profile;
    if (log_is_idle() && lock_soon(&profile->lock)) {
        for (size_t i = 0; i < profile->pending.count; i++) {
            collect_last(profile, profile->pending.items[i]);
        }
        pthread_mutex_unlock(&profile->lock);
        log_flush();
    }
}
