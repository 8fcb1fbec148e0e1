#include "spirv/layout.h"

#include <stdio.h>

#define HUGE_SIZE ((uint64_t)1 << 56)
#define MAX_PATH_LENGTH 512

static uint64_t plus(uint64_t a, uint64_t b) {
    return MIN_OF(a + b, HUGE_SIZE);
}

static uint64_t times(uint64_t a, uint64_t b) {
    return a && b > HUGE_SIZE / a ? HUGE_SIZE : a * b;
}

// A type that is declared later than its user is no part of it, so that types never form a cycle. An
// address may be declared forward, but it has no parts.
static uint32_t part_type(const Module *module, const Instruction *type, uint32_t position) {
    const Instruction *part = definition_of(module, word_at(type, position));
    return part->index < type->index || part->opcode == SpvOpTypePointer ? part->result : 0;
}

Place place_of_part(const Layouts *layouts, Place whole, uint64_t index) {
    const Instruction *type = definition_of(layouts->module, whole.type);
    const Layout *layout = layout_of(layouts, whole.type);
    if (type->opcode == SpvOpTypeStruct) {
        const StructMember *field = &layout->fields[index];
        return (Place){part_type(layouts->module, type, 2 + (uint32_t)index),
                       plus(whole.offset, field->offset), field};
    }
    Place part = {part_type(layouts->module, type, 2), 0, whole.field, type->opcode == SpvOpTypeMatrix};
    uint64_t step = layout->stride;
    if (type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeMatrix) {
        bool takes_matrix_stride = whole.field && (whole.field->row_major ? whole.is_column : part.is_column);
        step = takes_matrix_stride ? whole.field->matrix_stride : scalar_size(layout->number);
    }
    part.offset = plus(whole.offset, times(index, step));
    return part;
}

// The size of a matrix depends on the member that holds it, so follow last parts down to a structure or a
// number.
uint64_t place_size(const Layouts *layouts, Place place) {
    place.offset = 0;
    for (;;) {
        const Layout *layout = layout_of(layouts, place.type);
        if (layout->fields || layout->length == 0) {
            return plus(place.offset, layout->size);
        }
        place = place_of_part(layouts, place, layout->length - 1);
    }
}

static void include_part(Layout *whole, const Layout *part) {
    whole->depth = MAX_OF(whole->depth, part->depth + 1);
    whole->alignment = MAX_OF(whole->alignment, part->alignment);
    whole->is_specialized |= part->is_specialized;
    if (part->has_numbers) {
        whole->number = whole->has_numbers ? whole->number : part->number;
        whole->mixes_types |= part->mixes_types || part->number != whole->number;
        whole->has_numbers = true;
    }
}

static const StructMember *read_fields(Arena *arena, const Module *module, const Instruction *type) {
    StructMember *fields = ARENA_NEW(arena, StructMember, type->count - 2);
    EACH_DECORATION (decoration, module, type) {
        if (decoration->member >= type->count - 2) {
            continue;
        }
        StructMember *field = &fields[decoration->member];
        if (decoration->kind == DECORATION_NAME) {
            field->name = decoration_text(module, decoration);
        } else if (decoration->kind == SpvDecorationOffset) {
            field->offset = decoration_value(module, decoration);
        } else if (decoration->kind == SpvDecorationMatrixStride) {
            field->matrix_stride = decoration_value(module, decoration);
        }
        field->row_major |= decoration->kind == SpvDecorationRowMajor;
        field->read_only |= decoration->kind == SpvDecorationNonWritable;
        field->write_only |= decoration->kind == SpvDecorationNonReadable;
    }
    return fields;
}

static void lay_out_structure(Arena *arena, const Layouts *layouts, const Instruction *type, Layout *layout) {
    const Module *module = layouts->module;
    layout->length = type->count - 2;
    layout->fields = read_fields(arena, module, type);
    layout->is_buffer_block = decoration_find(module, type, SpvDecorationBufferBlock) != NULL;
    layout->is_block = layout->is_buffer_block || decoration_find(module, type, SpvDecorationBlock);
    for (uint32_t i = 0; i < layout->length; i++) {
        Place member = place_of_part(layouts, (Place){type->result}, i);
        const Layout *part = layout_of(layouts, member.type);
        uint64_t size = place_size(layouts, member);
        uint32_t opcode = definition_of(module, member.type)->opcode;
        uint32_t matrix_stride = member.field->matrix_stride;
        // An array's stride pads it already, and nothing pads a vector.
        uint32_t padding_unit = opcode == SpvOpTypeMatrix   ? matrix_stride
                                : opcode == SpvOpTypeStruct ? part->alignment
                                                            : 0;
        include_part(layout, part);
        layout->alignment = MAX_OF(layout->alignment, matrix_stride);
        layout->size = MAX_OF(layout->size, plus(member.offset, size));
        layout->padded =
            MAX_OF(layout->padded, plus(member.offset, round_up(MAX_OF(size, part->padded), padding_unit)));
        layout->std430 = plus(round_up(layout->std430, part->alignment), part->std430);
        layout->stride = opcode == SpvOpTypeRuntimeArray ? part->stride : 0;
    }
    layout->std430 = round_up(layout->std430, layout->alignment);
}

static void lay_out_sequence(const Layouts *layouts, const Instruction *type, const Value *values,
                             Layout *layout) {
    const Module *module = layouts->module;
    const Layout *part = layout_of(layouts, part_type(module, type, 2));
    include_part(layout, part);
    if (type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeMatrix) {
        layout->length = type->words[3];
        layout->alignment *= type->opcode == SpvOpTypeMatrix ? 1 : layout->length == 2 ? 2 : 4;
    } else {
        Value length = values[global_index(module, word_at(type, 3))];
        bool has_length = type->opcode != SpvOpTypeRuntimeArray;
        layout->length = has_length && length.known ? length.bits : 0;
        layout->is_specialized |=
            has_length && definition_of(module, type->words[3])->opcode != SpvOpConstant;
        layout->stride =
            type->opcode == OP_TYPE_VECTOR_ID
                ? (uint32_t)part->size
                : decoration_value(module, decoration_find(module, type, SpvDecorationArrayStride));
        layout->padded = times(layout->length, layout->stride);
    }
    layout->std430 = times(layout->length, round_up(part->std430, part->alignment));
}

// Addresses, and floats of other encodings, count as unsigned integers.
static void lay_out_number(const Module *module, const Instruction *type, Layout *layout) {
    if (!scalar_type_of(module, type->result, &layout->number)) {
        uint32_t width = type->opcode == SpvOpTypePointer ? 64 : word_at(type, 2);
        layout->number = width <= 8    ? SCALAR_U8
                         : width <= 16 ? SCALAR_U16
                         : width <= 32 ? SCALAR_U32
                                       : SCALAR_U64;
    }
    layout->has_numbers = true;
    layout->size = layout->std430 = layout->alignment = (uint32_t)scalar_size(layout->number);
}

bool layouts_compute(Arena *arena, const Module *module, const Value *values, Layouts *layouts,
                     Error *error) {
    Layout *table = ARENA_NEW(arena, Layout, module_global_count(module));
    *layouts = (Layouts){module, table};
    EACH_GLOBAL (type, module) {
        if (type->opcode == SpvOpTypePointer) { // first, since a structure may precede its addresses
            lay_out_number(module, type, &table[type->index]);
        }
    }
    EACH_GLOBAL (type, module) {
        Layout *layout = &table[type->index];
        switch (type->opcode) {
        case SpvOpTypeBool:
        case SpvOpTypeInt:
        case SpvOpTypeFloat:
            lay_out_number(module, type, layout);
            break;
        case SpvOpTypeVector:
        case OP_TYPE_VECTOR_ID:
        case SpvOpTypeMatrix:
        case SpvOpTypeArray:
        case SpvOpTypeRuntimeArray:
            lay_out_sequence(layouts, type, values, layout);
            break;
        case SpvOpTypeStruct:
            lay_out_structure(arena, layouts, type, layout);
            break;
        default:
            break;
        }
        if (layout->depth > MAX_TYPE_DEPTH) {
            return FAIL(error, EXIT_BAD_INPUT, "the type at byte %zu is nested past the limit of %d levels",
                        byte_offset_of(module, type), MAX_TYPE_DEPTH);
        }
    }
    return true;
}

typedef struct {
    const Layouts *layouts;
    size_t budget;
    void (*visit)(const Leaf *, void *);
    void *context;
    uint64_t end; // only an invalid layout has numbers past it
    uint32_t indices[MAX_TYPE_DEPTH];
    char path[MAX_PATH_LENGTH];
} LeafWalk;

// Returns the path's new length, which is MAX_PATH_LENGTH once it has no spelling.
static size_t extend_path(LeafWalk *walk, size_t length, const StructMember *field, uint32_t index) {
    if (length == MAX_PATH_LENGTH || (field && !field->name)) {
        return MAX_PATH_LENGTH;
    }
    size_t room = MAX_PATH_LENGTH - length;
    int added =
        field ? snprintf(walk->path + length, room, "%s%.*s", length ? "." : "", MAX_PATH_LENGTH, field->name)
              : snprintf(walk->path + length, room, "[%u]", index);
    return length + MIN_OF((size_t)added, room);
}

static void walk_leaves(LeafWalk *walk, Place place, uint32_t parent, uint32_t depth, size_t path_length) {
    const Layout *layout = layout_of(walk->layouts, place.type);
    if (layout->depth == 0 && layout->has_numbers && place.offset + layout->size <= walk->end) {
        const char *path = depth && path_length < MAX_PATH_LENGTH ? walk->path : NULL;
        walk->visit(&(Leaf){place, path, walk->indices, depth, parent}, walk->context);
    }
    for (uint32_t i = 0; i < layout->length && walk->budget > 0; i++) {
        walk->budget--;
        walk->indices[depth] = i;
        size_t length = extend_path(walk, path_length, layout->fields ? &layout->fields[i] : NULL, i);
        walk_leaves(walk, place_of_part(walk->layouts, place, i), place.type, depth + 1, length);
    }
}

void each_leaf(const Layouts *layouts, uint32_t block, size_t *budget, void (*visit)(const Leaf *, void *),
               void *context) {
    LeafWalk walk = {layouts, *budget, visit, context, MIN_OF(layout_of(layouts, block)->size, INT32_MAX)};
    walk_leaves(&walk, (Place){block}, 0, 0, 0);
    *budget = walk.budget;
}
