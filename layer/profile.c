#include "profile.h"

#include <stdlib.h>

#include "base/os.h"
#include "shapes.h"
#include "snapshot.h"
#include "stopwatches.h"

// The last ones go to what is newest, or one busy kernel would leave none for those after it.
#define STOPWATCHES_FOR_NEW_SHAPES 2048
#define STOPWATCHES_FOR_NEW_FAMILIES 1024
#define STOPWATCHES_FOR_NEW_KERNELS 256 // and for snapshots
#define TIMINGS_OF_A_NEW_KERNEL 4

#define COUNTS_IN_A_RECORD 512 // the tool takes a huge record for damage

// Of one dispatch, or of a stretch.
typedef struct {
    Stopwatch watch;
    Shape *shape;       // null for a stretch
    LayerStretch timed; // of one dispatch, only the first shape
    Snapshot *snapshot; // may be null
    uint32_t stands_for;
    bool is_written; // since the last submission
} Measurement;

// What the layer has added to one command buffer.
typedef struct Recording {
    LIST(LayerCount) counts;
    LIST(Shape *) shapes; // of each count
    LIST(Measurement) measurements;
    Measurement stretch;     // that is under way; it joins the others if it ever ends
    uint32_t stretch_length; // so far; it stays once the stretch has been given up
    bool gave_up_stretch;
    Stopwatch ahead;  // for the next measurement, if it is reset
    size_t collected; // of the measurements, since the last submission
    bool is_pending;  // so it is in the profile's list
    // It was submitted while it ran, so a flag no longer says that its copies are at rest.
    bool has_overlapped;
    VkQueue queue; // of all its runs that may be under way; null if there are several
} Recording;

typedef struct Profile {
    pthread_mutex_t lock;
    Shapes shapes;
    Stopwatches stopwatches;
    LIST(Recording *) pending;
} Profile;

// A forked child leaves its parent's work alone. One of the parent's threads may have had the lock.
static bool is_profiling(const Device *device) {
    return is_recording() && !device->is_inherited;
}

bool profile_open(Device *device) {
    device->profile = LAYER_NEW(Profile, 1);
    return device->profile != NULL;
}

void profile_close(Device *device) {
    Profile *profile = device->profile;
    if (profile) {
        stopwatches_destroy(device, &profile->stopwatches);
        shapes_free(&profile->shapes);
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

// What is to be recorded around a dispatch.
typedef struct {
    const Measurement *starting;
    bool ends; // the newest measurement
} Bracket;

static bool take_stopwatch(CommandBuffer *commands, uint32_t spare, Stopwatch *watch) {
    Profile *profile = commands->device->profile;
    Stopwatch *ahead = &commands->recording->ahead;
    if (ahead->is_reset) {
        *watch = *ahead;
        ahead->is_reset = false;
        return true;
    }
    *watch = (Stopwatch){commands->device, &profile->stopwatches, .commands = commands->handle,
                         .timestamp_bits = commands->pool->family.timestampValidBits};
    return stopwatch_take(commands->device, &profile->stopwatches, spare, &watch->index);
}

static const Measurement *newest(const Recording *recording) {
    return &recording->measurements.items[recording->measurements.count - 1];
}

static uint32_t stopwatches_to_spare(const Kernel *kernel, const Shape *shape) {
    if (kernel->timed_early <= TIMINGS_OF_A_NEW_KERNEL) {
        return 0;
    }
    if (shape_has_new_family(shape)) {
        return STOPWATCHES_FOR_NEW_KERNELS;
    }
    return shape->recorded <= 2 ? STOPWATCHES_FOR_NEW_FAMILIES : STOPWATCHES_FOR_NEW_SHAPES;
}

static Bracket plan_alone(CommandBuffer *commands, Shape *shape, Snapshot *snapshot, uint32_t stands_for) {
    Recording *recording = commands->recording;
    Measurement planned = {
        .shape = shape, .timed.shapes = {shape->id}, .snapshot = snapshot, .stands_for = stands_for};
    uint32_t spare = snapshot ? 0 : stopwatches_to_spare(commands->bound.known, shape);
    if (take_stopwatch(commands, spare, &planned.watch)) {
        planned.watch.has_copies = snapshot != NULL;
        if (LAYER_ADD(&recording->measurements, planned)) {
            return (Bracket){newest(recording), true};
        }
        stopwatch_give_back(&commands->device->profile->stopwatches, planned.watch.index);
    }
    snapshot_free(snapshot);
    return (Bracket){0};
}

static Bracket extend_stretch(Recording *recording, const Shape *shape) {
    recording->stretch.timed.shapes[recording->stretch_length++] = shape->id;
    if (recording->stretch_length < LAYER_STRETCH_DISPATCHES) {
        return (Bracket){recording->stretch_length == 1 ? &recording->stretch : NULL};
    }
    recording->gave_up_stretch = !LAYER_ADD(&recording->measurements, recording->stretch);
    recording->stretch_length *= recording->gave_up_stretch;
    return (Bracket){.ends = !recording->gave_up_stretch};
}

// With the lock held.
static Bracket plan_bracket(CommandBuffer *commands, const DispatchCall *call) {
    Shapes *shapes = &commands->device->profile->shapes;
    Recording *recording = commands->recording;
    Shape *shape = shape_recorded(shapes, commands, call);
    if (!shape || !count(recording, shape)) {
        return (Bracket){0};
    }
    Snapshot *snapshot = snapshot_prepare(commands, call, shapes, shape);
    if (commands->pool->flaw) { // which the snapshot has given as its refusal
        return (Bracket){0};
    }
    bool may_stretch = !snapshot && shape_is_familiar(shape) && !recording->gave_up_stretch;
    if (may_stretch && recording->stretch_length) {
        return extend_stretch(recording, shape);
    }
    recording->gave_up_stretch = recording->stretch_length > 0;
    uint32_t stands_for = snapshot ? 1 : shape_wants_time(shapes, shape, commands->bound.known);
    if (stands_for) {
        return plan_alone(commands, shape, snapshot, stands_for);
    }
    if (may_stretch && shapes_want_stretch(shapes) &&
        take_stopwatch(commands, STOPWATCHES_FOR_NEW_SHAPES, &recording->stretch.watch)) {
        return extend_stretch(recording, shape);
    }
    return (Bracket){0};
}

bool profile_before_dispatch(CommandBuffer *commands, const DispatchCall *call) {
    if (!is_profiling(commands->device) || !commands->bound.known ||
        (!commands->recording && !(commands->recording = LAYER_NEW(Recording, 1)))) {
        return false;
    }
    pthread_mutex_lock(&commands->device->profile->lock);
    Bracket bracket = plan_bracket(commands, call);
    pthread_mutex_unlock(&commands->device->profile->lock);
    if (bracket.starting) {
        stopwatch_record_open(&bracket.starting->watch);
        if (bracket.starting->snapshot) {
            snapshot_record_before(bracket.starting->snapshot, commands);
        }
        stopwatch_record_start(&bracket.starting->watch);
    }
    return bracket.ends;
}

// A reset empties NVIDIA's instruction caches. Done this early, it lets the program's dispatches refill them.
static void reset_ahead(CommandBuffer *commands) {
    Stopwatch *ahead = &commands->recording->ahead;
    pthread_mutex_lock(&commands->device->profile->lock);
    ahead->is_reset = take_stopwatch(commands, STOPWATCHES_FOR_NEW_SHAPES, ahead);
    pthread_mutex_unlock(&commands->device->profile->lock);
    if (ahead->is_reset) {
        stopwatch_record_reset(ahead);
    }
}

void profile_after_dispatch(CommandBuffer *commands) {
    const Measurement *measurement = newest(commands->recording);
    stopwatch_record_stop(&measurement->watch);
    if (measurement->snapshot) {
        snapshot_record_after(measurement->snapshot, commands);
    }
    stopwatch_record_close(&measurement->watch);
    reset_ahead(commands);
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
        if (!stopwatch_read(&measurement->watch, &times)) {
            return false;
        }
        measurement->timed.ns = times.dispatch_ns;
        if (times.dispatch_ns >= 0 && !measurement->shape) {
            log_record(RECORD_STRETCH, PARTS(BYTES_OF(measurement->timed)));
        } else if (times.dispatch_ns >= 0) {
            LayerTime time = {measurement->timed.shapes[0], measurement->watch.has_copies, times.dispatch_ns,
                              measurement->stands_for};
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

static void collect_at_rest(Profile *profile, Recording *recording) {
    collect_finished(profile, recording);
    for (size_t i = 0; i < recording->collected; i++) {
        write_snapshot(&recording->measurements.items[i]);
    }
}

// One that has overlapped stays in the list, so that the exit finds its snapshots.
static void collect_pending(Profile *profile) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->pending.count; i++) {
        Recording *recording = profile->pending.items[i];
        recording->is_pending =
            recording->is_pending && (!collect_finished(profile, recording) || recording->has_overlapped);
        if (recording->is_pending) {
            profile->pending.items[kept++] = recording;
        }
    }
    profile->pending.count = kept;
}

void profile_submitted(CommandBuffer *commands, VkQueue queue) {
    Profile *profile = commands->device->profile;
    Recording *recording = commands->recording;
    if (!recording || !is_profiling(commands->device)) {
        return;
    }
    pthread_mutex_lock(&profile->lock);
    if (recording->is_pending && !collect_finished(profile, recording)) {
        recording->has_overlapped = true;
    }
    recording->queue = !recording->has_overlapped || recording->queue == queue ? queue : VK_NULL_HANDLE;
    for (size_t i = 0; i < recording->counts.count; i += COUNTS_IN_A_RECORD) {
        log_record(RECORD_COUNTS,
                   PARTS({(const uint8_t *)&recording->counts.items[i],
                          MIN_OF(recording->counts.count - i, COUNTS_IN_A_RECORD) * sizeof(LayerCount)}));
    }
    for (size_t i = 0; i < recording->counts.count; i++) {
        shape_submitted(&profile->shapes, recording->shapes.items[i], recording->counts.items[i].dispatches);
    }
    LIST_EACH (Measurement, measurement, &recording->measurements) {
        stopwatch_arm(&measurement->watch);
        measurement->is_written = false;
    }
    recording->collected = 0;
    recording->is_pending = recording->is_pending || LAYER_ADD(&profile->pending, recording);
    pthread_mutex_unlock(&profile->lock);
}

void profile_reset(CommandBuffer *commands) {
    Profile *profile = commands->device->profile;
    Recording *recording = commands->recording;
    if (!recording || commands->device->is_inherited) {
        return;
    }
    pthread_mutex_lock(&profile->lock);
    if (recording->is_pending) {
        collect_at_rest(profile, recording);
        recording->is_pending = false;
        collect_pending(profile);
        log_flush();
    }
    LIST_EACH (const Measurement, measurement, &recording->measurements) {
        snapshot_free(measurement->snapshot);
        stopwatch_give_back(&profile->stopwatches, measurement->watch.index);
    }
    if (recording->stretch_length) {
        stopwatch_give_back(&profile->stopwatches, recording->stretch.watch.index);
    }
    if (recording->ahead.is_reset) {
        stopwatch_give_back(&profile->stopwatches, recording->ahead.index);
    }
    pthread_mutex_unlock(&profile->lock);
    free(recording->counts.items);
    free(recording->shapes.items);
    free(recording->measurements.items);
    free(recording);
}

void profile_collect(Device *device) {
    if (!is_profiling(device)) {
        return;
    }
    pthread_mutex_lock(&device->profile->lock);
    collect_pending(device->profile);
    pthread_mutex_unlock(&device->profile->lock);
    log_flush();
}

// Vulkan lets no other thread submit to a queue that is being waited for.
void profile_note_idle(Device *device, VkQueue queue) {
    if (!is_profiling(device)) {
        return;
    }
    pthread_mutex_lock(&device->profile->lock);
    LIST_EACH (Recording *, each, &device->profile->pending) {
        if ((*each)->has_overlapped && (!queue || (*each)->queue == queue)) {
            collect_at_rest(device->profile, *each);
            (*each)->has_overlapped = false;
        }
    }
    pthread_mutex_unlock(&device->profile->lock);
}

void profile_collect_at_exit(Device *device) {
    Profile *profile = device->profile;
    if (is_profiling(device) && log_is_idle() && lock_soon(&profile->lock)) {
        for (size_t i = 0; i < profile->pending.count; i++) {
            collect_at_rest(profile, profile->pending.items[i]);
        }
        pthread_mutex_unlock(&profile->lock);
        log_flush();
    }
}
