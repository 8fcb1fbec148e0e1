// An experiment: what to run and what it must compute. Plain data that owns nothing; zero is every field's
// default.
#pragma once

#include "model/device.h"
#include "model/origin.h"
#include "model/params.h"
#include "model/resource.h"
#include "model/shader.h"

// What one descriptor of a dispatch holds.
typedef struct {
    Slot slot;
    ResourceId resource;    // a buffer or an image; nothing for a sampler alone
    uint64_t offset, range; // of a buffer or texel buffer, in bytes; a range of 0 reaches to the end
    uint32_t element;       // of a descriptor array
    ResourceId sampler;     // of a sampler, or of a combined image sampler beside its image
    uint32_t level,
        levels; // of an image: the first, and how many or 0 for the rest. A storage image has one.
} Bind;

typedef struct {
    Shader shader;          // compute, or ray generation
    LIST(Shader) callables; // of a ray-generation shader, in the order of their indices
    uint32_t subgroup_size; // 0: the device's usual size
    bool any_subgroup_size; // the driver chooses instead
    bool full_subgroups;
    Bytes push;
    AddressPatches addresses; // written over `push`
    LIST(Bind) binds;         // for the descriptors that do not take the resource of their own number
    uint32_t groups[3];       // workgroups, or rays; 0 counts as 1
    bool indirect;            // the grid is read from `grid`, at a byte offset
    ResourceId grid;
    uint64_t grid_offset;
    bool overlaps; // independent of the dispatch before it, so no barrier stands between them
} Dispatch;

typedef enum { PASS_DISPATCH, PASS_CLEAR } PassKind;

enum { MAX_PASS_REPEAT = 65536, MAX_ARRAY_DESCRIPTORS = 65536 };

// One step of a variant. Its passes are timed together.
typedef struct {
    PassKind kind;
    Dispatch dispatch;
    ResourceId cleared; // a buffer or an image, to zero
    uint32_t repeat;    // how often it runs, with a barrier between; 0 counts as 1
    const char *name;   // shown beside its share of the time; null: its number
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

    QueueKind queue;           // QUEUE_ANY: that of the run
    bool evict;                // as under --evict, whatever the run does
    uint64_t other_work_bytes; // 0: that of the run
    StringList warnings;       // known beforehand; they go into its result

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

// The dispatch's own bind for an element of a slot, or else the whole resource and the sampler that the slot
// names. So one resource can fill a whole array.
Bind dispatch_bind_element(const Dispatch *dispatch, Slot slot, uint32_t element);

static inline Bind dispatch_bind(const Dispatch *dispatch, Slot slot) {
    return dispatch_bind_element(dispatch, slot, 0);
}

// The length that an unbounded array gets: up to its last element that has a bind, and at least 1.
uint32_t dispatch_array_length(const Dispatch *dispatch, Slot slot);

void variant_add_dispatch(Arena *arena, Variant *variant, Dispatch dispatch);
