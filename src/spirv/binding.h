// What a shader takes in one slot of a descriptor set.
#pragma once

#include "model/buffer_layout.h"
#include "model/resource.h"

// How an element of an array of descriptors is chosen, at the worst.
typedef enum {
    INDEXING_CONSTANT,
    INDEXING_PASSED_CONSTANT, // by a function's parameter, which is a constant at every call
    INDEXING_DYNAMIC,
} ArrayIndexing;

typedef enum {
    ADDRESS_NEVER,
    ADDRESS_POSSIBLE, // a 64-bit integer, or the first half of a uvec2: it takes a number or an address
    ADDRESS_POINTER,  // a buffer reference, whose type is u64
} MemberAddress;

// One number in a push or uniform block. Vectors, matrices, arrays and structures are taken apart.
typedef struct {
    const char *path; // "n", "light.count", "size[1]", "m[2][0]"; null when the module has no names
    uint32_t offset;
    ScalarType type;
    bool used;        // the entry point may read it
    bool shares_path; // with another push member; or, in a uniform buffer, with a member of any
    MemberAddress address;
    const char *block; // the name of its block's variable; may be null
} BlockMember;

typedef LIST(BlockMember) BlockMembers; // in the order of declaration

typedef enum {
    BINDING_STORAGE_BUFFER,
    BINDING_UNIFORM_BUFFER,
    BINDING_TEXEL_BUFFER,
    BINDING_IMAGE,
    BINDING_SAMPLER,
    BINDING_IMAGE_SAMPLER,
    BINDING_ACCELERATION_STRUCTURE,
    BINDING_TENSOR,
    BINDING_UNKNOWN,
} BindingKind;

// How a shader declares an image or a texel buffer.
typedef struct {
    ImageDimension dimension; // unsettled where no one image would do, as when aliases disagree
    bool arrayed;             // it has layers; `is_array` is about descriptors
    bool multisampled;
    bool is_storage;    // else it is sampled or fetched from
    TexelFormat format; // unknown when any will do
    ScalarType sampled; // f32, u32, i32, u64 or i64
    bool has_atomics;
    LIST(Slot) samplers; // through which the entry point is seen to sample it; its own slot if it is combined
} ImageFacts;

// All variables of one kind in one slot. The first that is used speaks for them, or the first if none is.
typedef struct {
    Slot slot;
    BindingKind kind;
    bool is_array;
    ArrayIndexing indexing;
    uint32_t count;           // of descriptors; 0 for an array with no bound
    const char *name;         // the variable's, else its only member's, else its block's; may be null
    bool used;                // by the entry point; an unused one needs no resource
    bool read, written;       // by its instructions, as far as the declarations allow
    bool may_read;            // whatever they say: an atomic reads a buffer that is declared write-only
    bool writable;            // as declared
    LIST(uint32_t) variables; // ids of those that are used, else of the first

    // Of a buffer, or of each in an array.
    bool has_type;          // every number in it has one type
    ScalarType type;        // that type; else u32
    uint64_t least_bytes;   // up to the end of the block, or to the start of its runtime array
    uint32_t stride;        // of the runtime array; 0 when there is none
    BlockMembers members;   // of a uniform buffer, in a ShaderInterface
    BufferLayout layout;    // of one that is written
    BufferMembers declared; // by each of `variables` in turn
    bool asks_length;       // the entry point may ask for the length of its runtime array

    ImageFacts image;
    bool is_shadow; // the image or sampler is used to compare depths
} Binding;

typedef LIST(Binding) Bindings;

// A storage or uniform buffer, or an array of them.
static inline bool binding_is_buffer(const Binding *binding) {
    return binding->kind <= BINDING_UNIFORM_BUFFER;
}

// An image, a texel buffer or a combined image sampler.
static inline bool binding_takes_image(const Binding *binding) {
    return binding->kind == BINDING_TEXEL_BUFFER || binding->kind == BINDING_IMAGE ||
           binding->kind == BINDING_IMAGE_SAMPLER;
}

static inline bool binding_takes_sampler(const Binding *binding) {
    return binding->kind == BINDING_SAMPLER || binding->kind == BINDING_IMAGE_SAMPLER;
}

// One uniform buffer, whose members can be given by name.
static inline bool binding_is_uniform(const Binding *binding) {
    return binding->kind == BINDING_UNIFORM_BUFFER && !binding->is_array;
}

// "storage buffer", "sampled 2D image", "sampler".
const char *binding_kind_name(Arena *arena, const Binding *binding);

// What is in use and cannot be supplied, in words: "the acceleration structure scene (binding 0.1)".
StringList bindings_unsupported(Arena *arena, const Bindings *bindings);

TexelFormat binding_usual_format(const Binding *binding); // one that would suit it

// Whether a resource is what the binding takes, whatever the device. An image must be settled.
bool binding_accepts(Arena *arena, const Binding *binding, const Resource *resource, Error *why_not);
