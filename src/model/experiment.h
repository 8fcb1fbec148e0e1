// An experiment: what to run and what it must compute. Plain data that owns nothing; zero is every field's
// default.
#pragma once

#include "model/params.h"
#include "model/shader.h"

typedef enum {
    FILL_POISON, // an output: it starts as a pattern that shows which elements were written
    FILL_ZERO,
    FILL_INDEX,  // element i holds i, wrapped or rounded to the type
    FILL_CONST,  // `low`
    FILL_RANDOM, // from the run's seed and the slot: integers in [low, high], floats in [low, high)
    FILL_BYTES,  // `bytes`, repeated as often as it takes
} FillKind;

typedef struct {
    FillKind kind;
    Scalar low, high; // of the buffer's type
    Bytes bytes;      // a whole number of elements
} Fill;

// A float passes when |actual - expected| <= atol + rtol * |expected|. Integers compare exactly.
typedef struct {
    bool has_rtol, has_atol; // without one, the type's default applies (data/compare.h)
    double rtol, atol;
} Tolerance;

// A buffer that a variant changes is compared with `expected`, or without that with what the baseline left in
// it. If it has a fill, it is also restored before each sample.
typedef struct {
    const char *name; // for messages; may be null
    Slot slot;        // the shaders say whether it is a storage or a uniform buffer
    ScalarType type;
    uint64_t count;
    Fill fill;
    Bytes expected; // a whole number of elements, repeated as often as it takes
    Tolerance tolerance;
    bool unordered; // compared after sorting its elements
    bool ignored;   // never compared: scratch space
} Buffer;

typedef LIST(Buffer) Buffers;

typedef struct {
    Shader shader;          // compute, or ray generation
    LIST(Shader) callables; // of a ray-generation shader, in the order of their indices
    uint32_t subgroup_size; // 0: the device's usual size
    Bytes push;
    uint32_t groups[3]; // workgroups, or rays; 0 counts as 1

    bool indirect; // the grid is read from `indirect_slot`, at a byte offset
    Slot indirect_slot;
    uint64_t indirect_offset;

    bool overlaps; // independent of the dispatch before it, so no barrier stands between them
} Dispatch;

typedef struct {
    const char *name;
    const char *note;        // shown beside its time: "different input order"
    const char *skip_reason; // set when it is known beforehand that it cannot run
    LIST(Dispatch) dispatches;
    Buffers buffers; // its own: each adds to the experiment's, or replaces the one in its slot
} Variant;

typedef struct Experiment {
    const char *id;    // the same from run to run
    const char *study; // null for a user's case
    Params params;
    Buffers buffers;
    LIST(Variant) variants; // the first is the baseline
    bool robust;            // robust buffer access, for all variants

    StringList warnings; // known beforehand; they go into its result

    // When the device cannot run the baseline, a study skips the experiment and a user's case fails.
    bool optional;

    // Another workload for the same variants, in the same order, that is checked and never timed: a variant
    // that is wrong there is wrong here. For work that hides mistakes at its timed size. A variant with no
    // dispatches sits it out. A probe may have a probe.
    const struct Experiment *probe;
} Experiment;

static inline bool buffer_is_output(const Buffer *buffer) {
    return buffer->fill.kind == FILL_POISON;
}

static inline uint64_t buffer_size(const Buffer *buffer) {
    return buffer->count * scalar_size(buffer->type);
}
