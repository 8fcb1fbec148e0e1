// The memory that passes work on: what it holds at first, and how it is checked afterwards.
#pragma once

#include "model/shader.h"

typedef enum {
    FILL_POISON, // an output: it starts as a pattern that shows which elements were written
    FILL_ZERO,
    FILL_INDEX,  // element i holds i, wrapped or rounded to the type
    FILL_CONST,  // `low`
    FILL_RANDOM, // from the run's seed and the id: integers in [low, high], floats in [low, high)
    FILL_BYTES,  // `bytes`, repeated as often as it takes
} FillKind;

typedef struct {
    FillKind kind;
    Scalar low, high; // of the resource's type
    Bytes bytes;      // a whole number of elements
} Fill;

// A float passes when |actual - expected| <= atol + rtol * |expected|. Integers compare exactly.
typedef struct {
    bool has_rtol, has_atol; // without one, the type's default applies (data/compare.h)
    double rtol, atol;
} Tolerance;

// A name, or without one the slot in which every dispatch finds the resource.
typedef struct {
    const char *name;
    Slot slot;
} ResourceId;

// A buffer. One that a variant changes is compared with `expected`, or without that with what the baseline
// left in it. If it has a fill, it is also restored before each sample.
typedef struct {
    ResourceId id;
    const char *label; // what a shader calls one that has no name; may be null
    ScalarType type;
    uint64_t count;
    Fill fill;
    Bytes expected; // a whole number of elements, repeated as often as it takes
    Tolerance tolerance;
    bool unordered; // compared after sorting its elements
    bool ignored;   // never compared: scratch space
} Resource;

typedef LIST(Resource) Resources;

bool resource_id_equal(ResourceId a, ResourceId b);

Resource *resources_find(const Resources *resources, ResourceId id); // null when absent

// For messages: "sums", "binding 2 (results)", "binding 1.0".
const char *resource_describe(Arena *arena, const Resource *resource);

static inline bool resource_is_output(const Resource *resource) {
    return resource->fill.kind == FILL_POISON;
}

static inline uint64_t resource_size(const Resource *resource) {
    return resource->count * scalar_size(resource->type);
}
