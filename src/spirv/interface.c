#include "spirv/interface.h"

#include <stdlib.h>
#include <string.h>

#include "spirv/classify.h"
#include "spirv/entry_memory.h"
#include "spirv/names.h"
#include "spirv/specialized.h"
#include "spirv/workgroup.h"

typedef struct {
    Arena *arena, *scratch;
    const SpirvEntry *entry;
    size_t budget; // of parts, for all uniform blocks together
    bool met_specialized_block;
} Describer;

typedef struct {
    Arena *arena;
    const Layouts *layouts;
    BlockMembers *members;
    ByteRange *reads; // by start; each `end` is the furthest so far
    size_t read_count;
    const char *block;
} Flattening;

static int compare_ranges(const void *left, const void *right) {
    const ByteRange *a = left;
    const ByteRange *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static bool is_read(const Flattening *flattening, uint64_t offset) {
    size_t low = 0;
    size_t high = flattening->read_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (flattening->reads[middle].start <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && offset < flattening->reads[low - 1].end;
}

static MemberAddress address_in(const Layouts *layouts, const Leaf *leaf) {
    if (definition_of(layouts->module, leaf->place.type)->opcode == SpvOpTypePointer) {
        return ADDRESS_POINTER;
    }
    ScalarType type = layout_of(layouts, leaf->place.type)->number;
    bool starts_pair = definition_of(layouts->module, leaf->parent)->opcode == SpvOpTypeVector &&
                       layout_of(layouts, leaf->parent)->length == 2 && leaf->indices[leaf->depth - 1] == 0;
    return type == SCALAR_U64 || type == SCALAR_I64 || (type == SCALAR_U32 && starts_pair) ? ADDRESS_POSSIBLE
                                                                                           : ADDRESS_NEVER;
}

static void add_member(const Leaf *leaf, void *context) {
    Flattening *flattening = context;
    if (flattening->members->count < SPIRV_MAX_BLOCK_MEMBERS) {
        BlockMember member = {arena_string(flattening->arena, leaf->path),
                              (uint32_t)leaf->place.offset,
                              layout_of(flattening->layouts, leaf->place.type)->number,
                              is_read(flattening, leaf->place.offset),
                              .address = address_in(flattening->layouts, leaf),
                              .block = flattening->block};
        LIST_ADD(flattening->arena, flattening->members, member);
    }
}

static void flatten(Describer *describer, const Instruction *variable, size_t *budget,
                    BlockMembers *members) {
    const SpirvEntry *entry = describer->entry;
    const Access *access = &entry->accesses[variable->index];
    size_t count = access->reads.count;
    ByteRange *reads = arena_copy(describer->scratch, access->reads.items, count * sizeof *reads);
    qsort(reads, count, sizeof *reads, compare_ranges);
    for (size_t i = 1; i < count; i++) {
        reads[i].end = MAX_OF(reads[i].end, reads[i - 1].end);
    }
    describer->met_specialized_block |= variable_layout(entry, variable)->is_specialized;
    Flattening flattening = {describer->arena,
                             &entry->layouts,
                             members,
                             reads,
                             count,
                             arena_string(describer->arena, name_of(&entry->module, variable))};
    each_leaf(&entry->layouts, pointee_of(&entry->module, variable)->result, budget, add_member, &flattening);
}

static void describe_bindings(Describer *describer, ShaderInterface *interface) {
    const SpirvEntry *entry = describer->entry;
    interface->bindings = entry_bindings(describer->arena, entry);
    interface->uses_addresses = entry_uses_addresses(entry);
    interface->loads_stored_addresses = entry_loads_stored_addresses(entry);
    interface->has_untyped_variables = module_has_untyped_variables(&entry->module);
    LIST_EACH (Binding, binding, &interface->bindings) {
        for (size_t i = 0; binding_is_uniform(binding) && i < binding->variables.count; i++) {
            flatten(describer, definition_of(&entry->module, binding->variables.items[i]), &describer->budget,
                    &binding->members);
        }
    }
    interface->free_slot = slot_after(&interface->bindings);
}

static void describe_workgroup(const SpirvEntry *entry, ShaderInterface *interface) {
    WorkgroupAxis axes[3];
    entry_workgroup(entry, axes);
    for (int i = 0; i < 3; i++) {
        uint32_t spec_id;
        interface->workgroup_size[i] = axes[i].size;
        if (axes[i].source && spec_id_of(&entry->module, axes[i].source, &spec_id)) {
            LIST_EACH (const SpecConstant, constant, &interface->constants) {
                if (constant->id == spec_id) {
                    interface->workgroup_constants[i] = constant;
                }
            }
        }
    }
    interface->shared_bytes = entry_shared_bytes(entry);
}

static void read_headings(Arena *arena, const Module *module, ShaderInterface *interface) {
    EACH_HEADING (heading, module) {
        if (heading->opcode == SpvOpCapability) {
            LIST_ADD(arena, &interface->capabilities, heading->words[1]);
        } else if (heading->opcode == SpvOpExtension) {
            LIST_ADD(arena, &interface->extensions, arena_string(arena, string_at(heading, 1)));
        } else if (heading->opcode == SpvOpEntryPoint) {
            EntryPoint entry = {arena_string(arena, string_at(heading, 3)), stage_name(heading->words[1]),
                                heading->words[1] == SpvExecutionModelGLCompute};
            LIST_ADD(arena, &interface->entries, entry);
        }
    }
}

bool spirv_entry_points(Arena *arena, ShaderCode code, EntryPoints *entries, Error *error) {
    Arena scratch = {0};
    Module module;
    ShaderInterface interface = {0};
    bool parsed = module_parse(&scratch, code, &module, error);
    if (parsed) {
        read_headings(arena, &module, &interface);
    }
    *entries = interface.entries;
    arena_free(&scratch);
    return parsed;
}

typedef struct {
    const char *name;
    bool *is_shared;
} Claim;

typedef LIST(Claim) Claims;

static int compare_claims(const void *left, const void *right) {
    return strcmp(((const Claim *)left)->name, ((const Claim *)right)->name);
}

// Sorts the claims, and marks each name that is claimed more than once.
static void settle_claims(const Claims *claims) {
    if (claims->count > 1) {
        qsort(claims->items, claims->count, sizeof *claims->items, compare_claims);
    }
    for (size_t i = 1; i < claims->count; i++) {
        if (compare_claims(&claims->items[i - 1], &claims->items[i]) == 0) {
            *claims->items[i - 1].is_shared = *claims->items[i].is_shared = true;
        }
    }
}

static void claim_paths(Arena *arena, const BlockMembers *members, Claims *claims) {
    LIST_EACH (BlockMember, member, members) {
        if (member->path) {
            LIST_ADD(arena, claims, (Claim){member->path, &member->shares_path});
        }
    }
}

static void find_shared_names(Arena *arena, Arena *scratch, ShaderInterface *interface) {
    Claims constants = {0};
    Claims pushed = {0};
    Claims uniforms = {0};
    LIST_EACH (SpecConstant, constant, &interface->constants) {
        LIST_EACH (const char *, name, &constant->names) {
            LIST_ADD(scratch, &constants, (Claim){*name, &constant->shares_name});
        }
    }
    claim_paths(scratch, &interface->push, &pushed);
    LIST_EACH (const Binding, binding, &interface->bindings) {
        claim_paths(scratch, &binding->members, &uniforms);
    }
    settle_claims(&constants);
    settle_claims(&pushed);
    settle_claims(&uniforms);
    LIST_EACH (const Claim, claim, &constants) {
        if (pushed.count && bsearch(claim, pushed.items, pushed.count, sizeof *claim, compare_claims)) {
            LIST_ADD(arena, &interface->names_of_both, claim->name);
        }
    }
}

static void describe(Describer *describer, ShaderInterface *interface) {
    const SpirvEntry *entry = describer->entry;
    Arena *arena = describer->arena;
    *interface = (ShaderInterface){.spirv_version = entry->module.version,
                                   .entry = arena_string(arena, string_at(entry->declaration, 3)),
                                   .push_bytes = entry_push_bytes(entry)};
    read_headings(arena, &entry->module, interface);
    classify_constants(arena, describer->scratch, entry, interface);
    describe_workgroup(entry, interface);
    describe_bindings(describer, interface);
    if (entry->push) {
        size_t budget = LEAF_BUDGET;
        interface->push_name = arena_string(arena, name_of(&entry->module, entry->push));
        flatten(describer, entry->push, &budget, &interface->push);
    }
    find_shared_names(arena, describer->scratch, interface);
    interface->constants_size_blocks = describer->met_specialized_block;
    Error flaw;
    interface->flaw =
        check_specialized(describer->scratch, entry, &flaw) ? NULL : arena_string(arena, flaw.message);
}

bool spirv_interface_in(Arena *arena, Arena *scratch, const Shader *shader, ShaderInterface *interface,
                        Error *error) {
    Describer describer = {arena, scratch, entry_open(scratch, shader, error), 2 * LEAF_BUDGET};
    if (describer.entry) {
        describe(&describer, interface);
    }
    return describer.entry != NULL;
}

bool spirv_interface(Arena *arena, const Shader *shader, ShaderInterface *interface, Error *error) {
    Arena scratch = {0};
    bool ok = spirv_interface_in(arena, &scratch, shader, interface, error);
    arena_free(&scratch);
    return ok;
}
