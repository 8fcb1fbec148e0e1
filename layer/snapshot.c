#include "snapshot.h"

#include <stdlib.h>

#include "base/os.h"
#include "model/kernel_name.h"
#include "snapshot_record.h"

struct Snapshot {
    Device *device;
    Kernel *kernel;
    Arena arena;
    LayerSnapshot head;
    StagedDispatch staged;
    uint64_t least_bytes; // of its data: what it surely reaches, before the dispatch
    BufferHold *holds;    // for each span
    Take *take;           // null once it is written
    const Shapes *shapes;
    const Shape *shape; // null unless a later run of its commands could give a better one
    uint64_t runs;
};

// ---- Preparing

static bool is_asked_for(Device *device, const Kernel *kernel) {
    const Saving *saving = device->saving;
    char name[NAME_BYTES];
    kernel_name(device, kernel, name);
    return !saving->only ||
           kernel_name_matches(saving->only, name[0] ? name : NULL,
                               kernel->interface ? kernel->interface->entry : NULL, kernel->hash);
}

typedef struct {
    Snapshot *snapshot;
    const CommandBuffer *commands;
    const DispatchCall *call;
} Survey;

static void survey(void *context) {
    const Survey *given = context;
    Snapshot *snapshot = given->snapshot;
    StagedDispatch *staged = &snapshot->staged;
    staged->reach = reach_of(&snapshot->arena, given->commands, given->call, &snapshot->kernel->hints);
    staged->copies = ARENA_NEW(&snapshot->arena, PieceCopies, staged->reach.pieces.count);
    staged->grid_copy = staging_reserve(&staged->staging, staged->reach.grid.bytes);
    LIST_EACH (const Piece, piece, &staged->reach.pieces) {
        uint64_t bytes = piece_bytes_to(piece, piece->end);
        PieceCopies *copies = &staged->copies[piece - staged->reach.pieces.items];
        copies->before = staging_reserve(&staged->staging, bytes);
        copies->after = piece->is_written ? staging_reserve(&staged->staging, bytes) : 0;
        snapshot->least_bytes += piece->lead->is_guess ? 0 : bytes;
    }
    snapshot->holds = ARENA_NEW(&snapshot->arena, BufferHold, staged->reach.spans.count);
}

static bool hold_buffers(Snapshot *snapshot) {
    const Spans *spans = &snapshot->staged.reach.spans;
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->items[i].may_vanish) {
            snapshot->holds[i] = buffer_hold(snapshot->device->saving, spans->items[i].buffer.range);
            if (!snapshot->holds[i].buffer) {
                return false;
            }
        }
    }
    return true;
}

// Returns null, or why not.
static const char *make_ready(Snapshot *snapshot, const CommandBuffer *commands, const DispatchCall *call,
                              const Shape *shape) {
    Device *device = snapshot->device;
    Staging *staging = &snapshot->staged.staging;
    if (!arena_try(survey, &(Survey){snapshot, commands, call})) {
        recording_stop(LAYER_NO_MEMORY);
        return LAYER_NO_MEMORY;
    }
    if (snapshot->staged.reach.refusal) {
        return snapshot->staged.reach.refusal;
    }
    if (snapshot->least_bytes > device->saving->budget ||
        !choice_could_keep(device->saving->choice, shape, snapshot->least_bytes)) {
        return CHOICE_PAST_BUDGET;
    }
    if (!staging_has_room(device, staging_bytes(staging)) || !staging_allocate(device, staging)) {
        return "there was no room in memory for its copies; raise --max-data, or choose with --only";
    }
    return hold_buffers(snapshot) ? NULL : "one of its buffers was destroyed as it was recorded";
}

Snapshot *snapshot_prepare(CommandBuffer *commands, const DispatchCall *call, const Shapes *shapes,
                           const Shape *shape) {
    Device *device = commands->device;
    Kernel *kernel = commands->bound.known;
    if (!device->saving->budget || !choice_wants(shapes, shape, kernel)) {
        return NULL;
    }
    Snapshot *snapshot = is_asked_for(device, kernel) ? LAYER_NEW(Snapshot, 1) : NULL;
    if (!snapshot) {
        choice_skip(shape);
        return NULL;
    }
    uint64_t start_ns = os_now_ns();
    *snapshot =
        (Snapshot){device, kernel, .head = {shape->id, {call->groups[0], call->groups[1], call->groups[2]}}};
    snapshot->shapes = shapes;
    snapshot->shape = shape == &shapes->forgotten ? NULL : shape;
    const char *refusal = make_ready(snapshot, commands, call, shape);
    if (refusal) {
        choice_refuse(shape, refusal);
    } else {
        snapshot->take = choice_begin(device->saving->choice, shapes, shape, kernel,
                                      staging_bytes(&snapshot->staged.staging));
    }
    if (!snapshot->take) {
        snapshot_free(snapshot);
        snapshot = NULL;
    }
    log_host_cost(start_ns);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    if (!snapshot) {
        return;
    }
    if (snapshot->take) {
        choice_drop(snapshot->take);
    }
    for (size_t i = 0; snapshot->holds && i < snapshot->staged.reach.spans.count; i++) {
        buffer_release(snapshot->device, snapshot->holds[i]);
    }
    staging_free(snapshot->device, &snapshot->staged.staging);
    arena_free(&snapshot->arena);
    free(snapshot);
}

// ---- Copying

// Each span gives the part of its piece that no earlier one has, through its own buffer or in its own layout.
static void record_copies(const StagedDispatch *staged, const CommandBuffer *commands, bool is_after) {
    LIST_EACH (const Span, span, &staged->reach.spans) {
        const Piece *piece = &staged->reach.pieces.items[span->piece];
        const PieceCopies *copies = &staged->copies[span->piece];
        if (span->start == span->end || (is_after && !piece->is_written)) {
            continue;
        }
        uint64_t place = (is_after ? copies->after : copies->before) + piece_bytes_to(piece, span->start);
        if (span->view) {
            staging_record_image(&staged->staging, commands, span->view, span->layout,
                                 (uint32_t)(span->start - span->first), place);
        } else {
            BufferRange part = {span->buffer.range.buffer, .offset = span->start - span->buffer.base,
                                .bytes = span->end - span->start};
            staging_record_buffer(&staged->staging, commands, part, place);
        }
    }
}

void snapshot_record_before(const Snapshot *snapshot, const CommandBuffer *commands) {
    const StagedDispatch *staged = &snapshot->staged;
    staging_record_buffer(&staged->staging, commands, staged->reach.grid, staged->grid_copy);
    record_copies(staged, commands, false);
}

void snapshot_record_after(const Snapshot *snapshot, const CommandBuffer *commands) {
    record_copies(&snapshot->staged, commands, true);
}

// ---- Writing

typedef struct {
    const Snapshot *snapshot;
    Arena arena;
    SnapshotRecord record;
} Writing;

static void make_record(void *context) {
    Writing *writing = context;
    const Snapshot *snapshot = writing->snapshot;
    writing->record =
        snapshot_record_of(&writing->arena, snapshot->device->saving, &snapshot->staged, snapshot->head);
}

// A command buffer's first runs may be a warm-up, so it is tried again at its 2nd, 4th, 8th and so on.
static bool is_due(Snapshot *snapshot) {
    uint64_t runs = ++snapshot->runs;
    if (!snapshot->take && snapshot->shape && (runs & (runs - 1)) == 0) {
        snapshot->take = choice_begin(snapshot->device->saving->choice, snapshot->shapes, snapshot->shape,
                                      snapshot->kernel, staging_bytes(&snapshot->staged.staging));
    }
    return snapshot->take != NULL;
}

void snapshot_write(Snapshot *snapshot) {
    if (!is_due(snapshot)) {
        return;
    }
    Writing writing = {snapshot};
    const SnapshotRecord *record = &writing.record;
    if (!arena_try(make_record, &writing)) {
        recording_stop(LAYER_NO_MEMORY);
        writing.record.refusal = LAYER_NO_MEMORY;
    }
    snapshot->kernel->hints = record->hints;
    if (record->refusal) {
        choice_fail(snapshot->take, record->refusal);
    } else if (choice_keep(snapshot->device->saving->choice, snapshot->take, record->merit,
                           record->contents.items, record->contents.count)) {
        snapshot_record_log(record);
    }
    snapshot->take = NULL;
    snapshot->shape = record->refusal || record->merit != TAKE_BEST ? snapshot->shape : NULL;
    arena_free(&writing.arena);
}
