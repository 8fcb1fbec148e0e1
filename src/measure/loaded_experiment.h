// An experiment set up on the device: its resources, and each variant's pipelines and work.
#pragma once

#include "measure/engine.h"
#include "measure/storage.h"

typedef struct {
    const Resource *resource;
    Storage *storage; // null for a sampler, and when the variant neither uses it nor should have written it
    bool used, read, writable, uniform, cleared, holds_grid;
    GpuUses uses;
    bool written;          // by some shader's instructions
    BufferLayout declared; // by the shaders that write it
    BufferLayout layout;   // by which it is compared, once it has storage
} LoadedResource;

typedef struct {
    const Variant *variant;
    VariantResult *result;
    GpuPipeline **pipelines; // for each pass; null for one that is no dispatch
    LIST(LoadedResource) resources;
    bool is_compiled;
    bool dissents; // it is wrong for what its first run left in its buffers
    GpuWork *work;
    GpuWork *wide_work; // for checks: what it writes is bound along with the guard zone after it
    double run_ns;      // host time of its last single run
} LoadedVariant;

typedef struct {
    Arena arena;
    Engine *engine;
    const Experiment *experiment;
    const Experiment *timed; // the experiment itself, or the one that it is a probe of
    ExperimentResult *result;
    LIST(LoadedVariant) variants;
    LIST(Storage *) storages;
    double hopeless_ratio; // of a duel: see ScheduleDesc
} LoadedExperiment;

static inline bool loaded_takes_part(const LoadedVariant *variant) {
    return variant->result->status == STATUS_OK && variant->variant->passes.count > 0;
}

LoadedResource *loaded_resource(const LoadedVariant *variant, ResourceId id); // null when it has none

// After admission: adds those of the variants that take part.
void loaded_list_pipelines(const LoadedExperiment *loaded, Arena *arena, PipelineNeeds *needs);

// After admission and gpu_start. The pipelines are built side by side; the second call waits for them all.
void loaded_request(LoadedExperiment *loaded);
bool loaded_compile(LoadedExperiment *loaded, Error *error);

// Memory for all, and then for each variant its works, as soon as its own pipelines are built.
bool loaded_allocate(LoadedExperiment *loaded, Error *error);
bool loaded_allocate_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error); // a late one
bool loaded_bind(LoadedExperiment *loaded, LoadedVariant *variant, Error *error);

// May be repeated.
void loaded_close(LoadedExperiment *loaded);

// What stands in front of each sample: restoring, and the eviction of caches.
void loaded_record_restoring(const LoadedExperiment *loaded, const LoadedVariant *variant);

// Once and untimed, from the fills and this poison.
bool loaded_run(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error);

// Its two halves.
bool loaded_reset(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error);
bool loaded_launch(LoadedExperiment *loaded, LoadedVariant *variant, const GpuWork *work, Error *error);

// Says what is about to happen, for progress and for the message should it fail. `variant` may be null.
void loaded_announce(LoadedExperiment *loaded, const char *doing, const LoadedVariant *variant);

PRINTF_LIKE(4)
void loaded_reject(LoadedExperiment *loaded, LoadedVariant *variant, Status status, const char *reason, ...);
PRINTF_LIKE(2) void loaded_warn(LoadedExperiment *loaded, const char *warning, ...);
