// An experiment set up on the device: its buffers, and each variant's pipelines and work.
#pragma once

#include "gpu/gpu.h"
#include "measure/bench.h"
#include "measure/clock_gauge.h"

// What lasts from one experiment to the next.
typedef struct {
    Gpu *gpu;
    const Settings *settings;
    const BenchObserver *observer;
    Arena *results;
    const char *activity; // the last that was announced
    GaugeHistory gauge;
} Engine;

// Device memory. Outputs of one slot and size share it, so that variants write to the same addresses.
typedef struct {
    GpuBuffer *memory;
    const Buffer *buffer; // the first that asked for it
    bool holds_fill;      // nothing has changed it since it was filled
    bool restored;        // before each sample, since a variant could see what an earlier one left
    GpuBuffer *copy;      // of a fill that is restored
} Storage;

typedef struct {
    const Buffer *buffer;
    Storage *storage; // null when the variant neither uses the buffer nor should have written it
    bool used, read, writable, uniform;
} RigBinding;

typedef struct {
    const Variant *variant;
    VariantResult *result;
    GpuPipeline **pipelines;
    LIST(RigBinding) bindings;
    GpuWork *work;
    double run_ns; // host time of its last single run
} RigVariant;

typedef struct {
    Arena arena;
    Engine *engine;
    const Experiment *experiment;
    const Experiment *timed; // the experiment itself, or the one that it is a probe of
    ExperimentResult *result;
    LIST(RigVariant) variants;
    LIST(Storage *) storages;
} Rig;

static inline bool rig_takes_part(const RigVariant *variant) {
    return variant->result->status == STATUS_OK && variant->variant->dispatches.count > 0;
}

// First the plan, which needs no logical device: it skips the variants that the device cannot run, and fails
// when the baseline of an experiment that is not optional is one. The rig must be closed even after a
// failure.
bool rig_plan(Rig *rig, Error *error);

// Then, after gpu_start: buffers, pipelines and works.
bool rig_build(Rig *rig, Error *error);

// May be repeated.
void rig_close(Rig *rig);

// Gives each of the variant's buffers its fill, or this poison.
bool rig_reset(Rig *rig, RigVariant *variant, uint32_t poison, Error *error);
bool rig_reset_storage(Rig *rig, Storage *storage, uint32_t poison, Error *error);

// Writes the fill of a buffer that is no output.
bool rig_upload(Rig *rig, const Buffer *buffer, GpuBuffer *memory, Error *error);

// Once, untimed.
bool rig_run(Rig *rig, RigVariant *variant, Error *error);

// Says what is about to happen, for progress and for the message should it fail. `variant` may be null.
void rig_announce(Rig *rig, const char *doing, const RigVariant *variant);

PRINTF_LIKE(4) void rig_reject(Rig *rig, RigVariant *variant, Status status, const char *reason, ...);
PRINTF_LIKE(2) void rig_warn(Rig *rig, const char *warning, ...);

// "binding 2 (results)", "binding 1.0"
const char *rig_buffer_name(Rig *rig, const Buffer *buffer);
