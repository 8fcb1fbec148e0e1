// All that one dispatch can read or write, as its command buffer stands: by its descriptors, by addresses and
// for its grid.
#pragma once

#include "bound_sets.h"
#include "model/layer_snapshot.h"
#include "model/sampler.h"
#include "spans.h"

#define REACH_STORED_ADDRESSES "it reads addresses from a storage buffer"

// A member of the push block or of a uniform block that may hold an address.
typedef struct {
    uint32_t span;   // of its block; LAYER_NO_RESOURCE for the push block
    uint32_t offset; // in its block
    VkDeviceAddress pushed;
} AddressMember;

typedef struct {
    const ShaderInterface *interface;
    Spans spans;
    Pieces pieces;
    LIST(Sampler) samplers;
    LIST(LayerBind) binds; // `resource` is a place among the spans, `sampler` one among the samplers
    LIST(AddressMember) address_members;
    BufferRange grid;    // of an indirect dispatch
    const char *refusal; // why it cannot be saved: "it uses descriptor buffers"; all else is then incomplete
} Reach;

// It holds no lock while it allocates, so it may run under arena_try.
Reach reach_of(Arena *arena, const CommandBuffer *commands, const DispatchCall *call,
               const AddressHints *hints);
