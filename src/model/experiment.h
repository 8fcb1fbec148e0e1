// An experiment: what to run and what it must compute. Plain data that owns nothing; zero is every field's
// default.
#pragma once

#include "model/device.h"
#include "model/origin.h"
#include "model/params.h"
#include "model/resource.h"
#include "model/shader.h"

// Part of a resource in one slot of a dispatch.
typedef struct {
    Slot slot;
    ResourceId resource;
    uint64_t offset, range; // in bytes; a range of 0 reaches to the end
} Bind;

typedef struct {
    Shader shader;          // compute, or ray generation
    LIST(Shader) callables; // of a ray-generation shader, in the order of their indices
    uint32_t subgroup_size; // 0: the device's usual size
    bool any_subgroup_size; // the driver chooses instead
    bool full_subgroups;
    Bytes push;
    LIST(Bind) binds;   // for the slots that do not take the resource of their own number
    uint32_t groups[3]; // workgroups, or rays; 0 counts as 1
    bool indirect;      // the grid is read from `grid`, at a byte offset
    ResourceId grid;
    uint64_t grid_offset;
    bool overlaps; // independent of the dispatch before it, so no barrier stands between them
} Dispatch;

typedef enum { PASS_DISPATCH, PASS_CLEAR } PassKind;

// One step of a variant. Its passes are timed together.
typedef struct {
    PassKind kind;
    Dispatch dispatch;
    ResourceId cleared; // to zero
} Pass;

typedef struct {
    const char *name;
    const char *note;        // shown beside its time: "different input order"
    const char *skip_reason; // set when it is known beforehand that it cannot run
    LIST(Pass) passes;
    Resources resources; // its own: each adds to the experiment's, or replaces the one of its id
    VariantOrigin origin;
} Variant;

typedef struct Experiment {
    const char *id;    // the same from run to run
    const char *study; // null for a user's case
    Params params;
    Resources resources;
    LIST(Variant) variants; // the first is the baseline
    bool robust;            // robust buffer access, for all variants

    QueueKind queue;     // QUEUE_ANY: that of the run
    StringList warnings; // known beforehand; they go into its result

    // When the device cannot run the baseline, a study skips the experiment and a user's case fails.
    bool optional;

    bool writes_scratch_first;   // its shaders are known to write an output before they read it
    bool probes_have_own_inputs; // made for their values, so a stray access there is the shader's fault
    bool has_fixed_tolerance;    // so no other is suggested
    const char *reference_name;  // what messages call the expected values; null: just that

    // Another workload for the same variants, in the same order, that is checked and never timed: a variant
    // that is wrong there is wrong here. For work that hides mistakes at its timed size. A variant with no
    // passes sits it out. A probe may have a probe.
    const struct Experiment *probe;
} Experiment;

static inline uint64_t bind_size(Bind bind, const Resource *resource) {
    return bind.range ? bind.range : resource_size(resource) - bind.offset;
}

// The dispatch's own bind for a slot, or else the whole resource that the slot names.
Bind dispatch_bind(const Dispatch *dispatch, Slot slot);

void variant_add_dispatch(Arena *arena, Variant *variant, Dispatch dispatch);
