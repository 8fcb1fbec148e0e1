// The sizes of types, and where the numbers of a block lie.
#pragma once

#include "spirv/evaluate.h"

#define MAX_TYPE_DEPTH 255            // the specification's limit for structures, here for all composites
#define LEAF_BUDGET ((size_t)1 << 17) // for each_leaf: enough for the largest block that a device takes

typedef struct {
    const char *name; // may be null
    uint32_t offset;
    uint32_t matrix_stride;
    bool row_major;
    bool read_only, write_only;
} StructMember;

// Sizes stop growing far above any device's limits, and never wrap.
typedef struct {
    uint64_t length; // of a composite; 0 for a runtime array, and where it cannot be evaluated
    uint64_t size;   // by its offsets and strides, up to the end of its last number
    uint64_t padded; // the same with its padding, after which anything may follow
    uint64_t std430; // its size by those rules, whatever offsets and strides it has
    uint32_t alignment;
    uint32_t stride; // of an array, or of the runtime array that ends a structure
    uint32_t depth;
    bool has_numbers, mixes_types;
    bool is_specialized; // a specialization constant sets the length of an array in it
    ScalarType number;   // the type of its first number
    bool is_buffer_block, is_block;
    const StructMember *fields; // of a structure
} Layout;

typedef struct {
    const Module *module;
    const Layout *table; // by global_index
} Layouts;

bool layouts_compute(Arena *arena, const Module *module, const Value *values, Layouts *layouts, Error *error);

static inline const Layout *layout_of(const Layouts *layouts, uint32_t type) {
    return &layouts->table[global_index(layouts->module, type)];
}

static inline uint64_t round_up(uint64_t size, uint32_t alignment) {
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

// A value inside a block.
typedef struct {
    uint32_t type;
    uint64_t offset;
    const StructMember *field; // the structure member that it is, or is part of; null for the block
    bool is_column;            // of a matrix
} Place;

// One step into a composite, for an index below its length.
Place place_of_part(const Layouts *layouts, Place whole, uint64_t index);
uint64_t place_size(const Layouts *layouts, Place place);

typedef struct {
    Place place;
    const char *path; // null without names
    const uint32_t *indices;
    uint32_t depth;
    uint32_t parent; // the type that it is a part of
} Leaf;

// Visits a block's numbers in the order of declaration, spending one of `*budget` on each part that it
// enters. A leaf lasts only for its visit.
void each_leaf(const Layouts *layouts, uint32_t block, size_t *budget, void (*visit)(const Leaf *, void *),
               void *context);
