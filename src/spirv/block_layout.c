#include "spirv/block_layout.h"

#include <inttypes.h>
#include <stdlib.h>

#define VECTOR_BYTES 16 // std140 rounds alignments up to it, and no vector may straddle a multiple of it

static uint32_t opcode_at(const Layouts *layouts, Place place) {
    return definition_of(layouts->module, place.type)->opcode;
}

static bool is_array(uint32_t opcode) {
    return opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
}

static const char *place_label(Arena *arena, Place member) {
    if (!member.field) {
        return "the block";
    }
    return member.field->name ? arena_format(arena, "the member %.200s", member.field->name)
                              : arena_format(arena, "the member at offset %u", member.field->offset);
}

static int compare_offsets(const void *left, const void *right) {
    const Place *a = left;
    const Place *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : (a->field > b->field) - (a->field < b->field);
}

static const Place *members_by_offset(Arena *arena, const Layouts *layouts, Place structure) {
    uint64_t count = layout_of(layouts, structure.type)->length;
    Place *members = ARENA_NEW(arena, Place, count);
    for (uint64_t i = 0; i < count; i++) {
        members[i] = place_of_part(layouts, structure, i);
    }
    qsort(members, count, sizeof *members, compare_offsets);
    return members;
}

// The block that a variable holds, or that an address leads to; else null.
static const Instruction *block_of(const SpirvEntry *entry, const Instruction *global, uint32_t *storage) {
    const Module *module = &entry->module;
    const Instruction *pointer =
        global->opcode == SpvOpVariable ? definition_of(module, global->type) : global;
    *storage = word_at(pointer, 2);
    if (pointer->opcode != SpvOpTypePointer ||
        (pointer == global && *storage != SpvStorageClassPhysicalStorageBuffer) ||
        *storage == SpvStorageClassInput || *storage == SpvStorageClassOutput) {
        return NULL;
    }
    Place place = {pointer->words[3]};
    if (is_array(opcode_at(&entry->layouts, place))) { // of descriptors
        place = place_of_part(&entry->layouts, place, 0);
    }
    return layout_of(&entry->layouts, place.type)->is_block ? definition_of(module, place.type) : NULL;
}

// ---- Overlaps

typedef struct {
    Arena *scratch;
    const Layouts *layouts;
    bool *seen; // by global_index
    Error *error;
} OverlapSearch;

static bool refuse_overlap(const OverlapSearch *search, Place part, const char *label, const char *neighbour,
                           uint64_t room) {
    return FAIL(search->error, EXIT_BAD_INPUT,
                "with these constants %s takes %" PRIu64 " bytes and overlaps %s, which starts after %" PRIu64
                "; offsets stay as they were compiled, so compile it with the largest value as the default",
                label, place_size(search->layouts, part), neighbour, room);
}

static bool parts_are_apart(OverlapSearch *search, Place place) {
    const Layouts *layouts = search->layouts;
    const Layout *layout = layout_of(layouts, place.type);
    bool *seen = &search->seen[global_index(layouts->module, place.type)];
    if (!layout->is_specialized || *seen) {
        return true;
    }
    *seen = true;
    if (!layout->fields) {
        Place element = place_of_part(layouts, place, 0);
        if (layout->length != 1 && place_size(layouts, element) > layout->stride) {
            const char *label =
                arena_format(search->scratch, "an element of %s", place_label(search->scratch, place));
            return refuse_overlap(search, element, label, "the next", layout->stride);
        }
        return parts_are_apart(search, element);
    }
    const Place *members = members_by_offset(search->scratch, layouts, (Place){place.type});
    for (const Place *member = members; member < members + layout->length; member++) {
        if (!parts_are_apart(search, *member)) {
            return false;
        }
        const Place *next = member + 1;
        if (next < members + layout->length && member->offset + place_size(layouts, *member) > next->offset) {
            return refuse_overlap(search, *member, place_label(search->scratch, *member),
                                  place_label(search->scratch, *next), next->offset - member->offset);
        }
    }
    return true;
}

bool check_block_overlaps(Arena *scratch, const SpirvEntry *entry, Error *error) {
    OverlapSearch search = {scratch, &entry->layouts,
                            ARENA_NEW(scratch, bool, module_global_count(&entry->module)), error};
    EACH_GLOBAL (global, &entry->module) {
        uint32_t storage;
        const Instruction *block = block_of(entry, global, &storage);
        bool is_idle = global->opcode == SpvOpVariable && !entry->accesses[global->index].used;
        if (block && !is_idle && !parts_are_apart(&search, (Place){block->result})) {
            return false;
        }
    }
    return true;
}

// ---- Alignment

// What is known of a structure under one set of rules.
typedef struct {
    uint32_t alignment;
    uint16_t fits_at; // a bit for each offset within VECTOR_BYTES
} StructureFacts;

typedef struct {
    Arena *scratch;
    const Layouts *layouts;
    uint32_t least_alignment;   // of arrays, matrices and structures
    StructureFacts *structures; // by global_index
    Place misfit;               // the member that broke the rules
} Rules;

static uint32_t alignment_of(Rules *rules, Place place) {
    const Layouts *layouts = rules->layouts;
    const Layout *layout = layout_of(layouts, place.type);
    uint32_t opcode = opcode_at(layouts, place);
    uint32_t alignment = MAX_OF(layout->alignment, 1);
    if (layout->fields) {
        StructureFacts *facts = &rules->structures[global_index(layouts->module, place.type)];
        bool is_new = facts->alignment == 0;
        for (uint64_t i = 0; is_new && i < layout->length; i++) {
            uint32_t of_member = alignment_of(rules, place_of_part(layouts, place, i));
            facts->alignment = MAX_OF(facts->alignment, of_member);
        }
        alignment = facts->alignment;
    } else if (is_array(opcode)) {
        alignment = alignment_of(rules, place_of_part(layouts, place, 0));
    } else if (opcode != SpvOpTypeMatrix) {
        return alignment;
    } else if (place.field->row_major) {
        alignment = (uint32_t)scalar_size(layout->number) * (layout->length == 2 ? 2 : 4);
    }
    return MAX_OF(alignment, rules->least_alignment);
}

static bool structure_fits(Rules *rules, Place structure);

static bool member_fits(Rules *rules, Place place) {
    const Layouts *layouts = rules->layouts;
    const Layout *layout = layout_of(layouts, place.type);
    uint32_t opcode = opcode_at(layouts, place);
    if (opcode == SpvOpTypeVector) {
        uint64_t start = place.offset % VECTOR_BYTES;
        return start == 0 || start + place_size(layouts, place) <= VECTOR_BYTES;
    }
    uint32_t alignment = alignment_of(rules, place);
    uint32_t stride = opcode == SpvOpTypeMatrix ? place.field->matrix_stride
                      : is_array(opcode)        ? layout->stride
                                                : 0;
    if (place.offset % alignment || stride % alignment) {
        return false;
    }
    if (!is_array(opcode)) {
        return !layout->fields || structure_fits(rules, place);
    }
    // A structure's vectors may straddle in a later element only.
    bool repeats_structure = layout_of(layouts, place_of_part(layouts, place, 0).type)->fields;
    uint64_t count = !repeats_structure ? 1
                     : layout->length   ? MIN_OF(layout->length, VECTOR_BYTES)
                                        : VECTOR_BYTES;
    for (uint64_t i = 0; i < count; i++) {
        if (!member_fits(rules, place_of_part(layouts, place, i))) {
            return false;
        }
    }
    return true;
}

static bool structure_fits(Rules *rules, Place structure) {
    const Layouts *layouts = rules->layouts;
    StructureFacts *facts = &rules->structures[global_index(layouts->module, structure.type)];
    uint16_t bit = (uint16_t)(1U << structure.offset % VECTOR_BYTES);
    if (facts->fits_at & bit) {
        return true;
    }
    const Place *members = members_by_offset(rules->scratch, layouts, structure);
    uint64_t free_from = 0;
    for (uint64_t i = 0; i < layout_of(layouts, structure.type)->length; i++) {
        if (members[i].offset < free_from || !member_fits(rules, members[i])) {
            rules->misfit = rules->misfit.field ? rules->misfit : members[i];
            return false;
        }
        // Nothing may lie in the padding that ends an array, a matrix or a structure.
        uint32_t unit =
            opcode_at(layouts, members[i]) == SpvOpTypeVector ? 1 : alignment_of(rules, members[i]);
        free_from = round_up(members[i].offset + place_size(layouts, members[i]), unit);
    }
    facts->fits_at |= bit;
    return true;
}

// Leaves the first misfit of all blocks in `*found`.
static void find_misfit(Arena *arena, Rules *rules, const Instruction *block, const char **found) {
    rules->misfit = (Place){0};
    if (!*found && !structure_fits(rules, (Place){block->result})) {
        *found = place_label(arena, rules->misfit);
    }
}

// Drivers and the validation layer look at the whole module, so blocks that are not in use count too.
LooseLayouts find_loose_layouts(Arena *arena, Arena *scratch, const SpirvEntry *entry) {
    uint32_t count = module_global_count(&entry->module);
    Rules std430 = {scratch, &entry->layouts, 1, ARENA_NEW(scratch, StructureFacts, count)};
    Rules std140 = {scratch, &entry->layouts, VECTOR_BYTES, ARENA_NEW(scratch, StructureFacts, count)};
    LooseLayouts loose = {0};
    EACH_GLOBAL (global, &entry->module) {
        uint32_t storage;
        const Instruction *block = block_of(entry, global, &storage);
        if (!block) {
            continue;
        }
        find_misfit(arena, &std430, block,
                    storage == SpvStorageClassWorkgroup ? &loose.scalar_shared : &loose.scalar);
        if (storage == SpvStorageClassUniform &&
            !layout_of(&entry->layouts, block->result)->is_buffer_block) {
            find_misfit(arena, &std140, block, &loose.std430_uniform);
        }
    }
    return loose;
}
