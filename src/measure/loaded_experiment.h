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
} LoadedResource;

typedef struct {
    const Variant *variant;
    VariantResult *result;
    GpuPipeline **pipelines;
    LIST(LoadedResource) bindings;
    GpuWork *work;
    double run_ns; // host time of its last single run
} LoadedVariant;

typedef struct {
    Arena arena;
    Engine *engine;
    const Experiment *experiment;
    const Experiment *timed; // the experiment itself, or the one that it is a probe of
    ExperimentResult *result;
    LIST(LoadedVariant) variants;
    LIST(Storage *) storages;
} LoadedExperiment;

static inline bool loaded_takes_part(const LoadedVariant *variant) {
    return variant->result->status == STATUS_OK && variant->variant->dispatches.count > 0;
}

// First the plan, which needs no logical device: it skips the variants that the device cannot run, and fails
// when the baseline of an experiment that is not optional is one. It must be closed even after a
// failure.
bool loaded_plan(LoadedExperiment *loaded, Error *error);

// Then, after gpu_start: buffers, pipelines and works.
bool loaded_build(LoadedExperiment *loaded, Error *error);

// May be repeated.
void loaded_close(LoadedExperiment *loaded);

// Gives each of the variant's buffers its fill, or this poison.
bool loaded_reset(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error);
bool loaded_reset_storage(LoadedExperiment *loaded, Storage *storage, uint32_t poison, Error *error);

// Writes the fill of a buffer that is no output.
bool loaded_upload(LoadedExperiment *loaded, const Buffer *buffer, GpuBuffer *memory, Error *error);

// Once, untimed.
bool loaded_run(LoadedExperiment *loaded, LoadedVariant *variant, Error *error);

// Says what is about to happen, for progress and for the message should it fail. `variant` may be null.
void loaded_announce(LoadedExperiment *loaded, const char *doing, const LoadedVariant *variant);

PRINTF_LIKE(4)
void loaded_reject(LoadedExperiment *loaded, LoadedVariant *variant, Status status, const char *reason, ...);
PRINTF_LIKE(2) void loaded_warn(LoadedExperiment *loaded, const char *warning, ...);

// "binding 2 (results)", "binding 1.0"
const char *loaded_buffer_name(LoadedExperiment *loaded, const Buffer *buffer);
