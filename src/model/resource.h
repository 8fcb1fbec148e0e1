// The memory that passes work on: what it holds at first, and how it is checked afterwards.
#pragma once

#include "model/buffer_layout.h"
#include "model/image.h"
#include "model/sampler.h"
#include "model/shader.h"

typedef enum {
    FILL_POISON, // an output: it starts as a pattern that shows which elements were written
    FILL_ZERO,
    FILL_INDEX,   // element i holds i, wrapped or rounded to the type
    FILL_CONST,   // `low`
    FILL_RANDOM,  // from the run's seed and the id: integers in [low, high], floats in [low, high)
    FILL_BYTES,   // `bytes`, repeated as often as it takes
    FILL_MEMBERS, // each of `members` in turn, of which the first is the whole buffer as one array
} FillKind;

typedef struct {
    FillKind kind;
    Scalar low, high; // of the resource's type; packed texels hold a bound for each channel
    Bytes bytes;      // a whole number of elements
    LIST(struct MemberFill) members;
} Fill;

typedef struct MemberFill {
    BufferMember member;
    Fill fill; // zero, index, const or random, in the member's type
} MemberFill;

// A float passes when |actual - expected| <= atol + rtol * |expected|. Integers compare exactly.
typedef struct {
    bool has_rtol, has_atol; // without one, the type's default applies (data/compare.h)
    double rtol, atol;
    bool by_bits; // so that 0 does not pass for -0, nor one NaN for another
} Tolerance;

// A name, or without one the slot in which every dispatch finds the resource.
typedef struct {
    const char *name;
    Slot slot;
    bool is_sampler; // samplers have ids of their own, since one shares its slot with an image
} ResourceId;

// Eight bytes of a push block or a buffer that hold the address of another buffer, which is known only on the
// device. Nothing says what a shader does through an address, so the target counts as read and written.
typedef struct {
    uint64_t at; // in bytes
    ResourceId target;
    uint64_t offset; // in bytes, into the target
} AddressPatch;

typedef LIST(AddressPatch) AddressPatches;

typedef enum { RESOURCE_BUFFER, RESOURCE_IMAGE, RESOURCE_SAMPLER } ResourceKind;

// A buffer, an image or a sampler. A texel buffer is an image. The type and count of an image are those of
// the numbers that store its texels, and a sampler has none.
//
// One that a variant changes is compared with `expected`, or without that with what the baseline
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

    ResourceKind kind;
    AddressPatches addresses; // of a buffer with a fill: written over that
    Image image;
    Sampler sampler;
} Resource;

typedef LIST(Resource) Resources;

bool resource_id_equal(ResourceId a, ResourceId b);

Resource *resources_find(const Resources *resources, ResourceId id); // null when absent

// For messages: "sums", "binding 2 (results)", "binding 1.0".
const char *resource_describe(Arena *arena, const Resource *resource);

static inline bool resource_is_output(const Resource *resource) {
    return resource->kind != RESOURCE_SAMPLER && resource->fill.kind == FILL_POISON;
}

static inline uint64_t resource_size(const Resource *resource) {
    return resource->count * scalar_size(resource->type);
}
