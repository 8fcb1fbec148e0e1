#include "spirv/bindings.h"

#include <stdlib.h>

static int compare_resources(const void *left, const void *right) {
    const Resource *a = left;
    const Resource *b = right;
    if (a->slot.set != b->slot.set) {
        return a->slot.set < b->slot.set ? -1 : 1;
    }
    if (a->slot.binding != b->slot.binding) {
        return a->slot.binding < b->slot.binding ? -1 : 1;
    }
    return (a->variable > b->variable) - (a->variable < b->variable);
}

static Resource describe(const SpirvEntry *entry, const Instruction *variable, const Decoration *binding) {
    const Module *module = &entry->module;
    const Layout *block = variable_layout(entry, variable);
    bool in_uniform = is_variable_in(variable, SpvStorageClassUniform);
    Resource resource = {
        .variable = variable,
        .slot = {decoration_value(module, decoration_find(module, variable, SpvDecorationDescriptorSet)),
                 decoration_value(module, binding)},
        .is_buffer = block->fields && (in_uniform || is_variable_in(variable, SpvStorageClassStorageBuffer)),
        .uniform = in_uniform && !block->is_buffer_block,
        .read_only = true,
        .write_only = true,
    };
    for (uint32_t i = 0; resource.is_buffer && i < block->length; i++) {
        resource.read_only &= block->fields[i].read_only;
        resource.write_only &= block->fields[i].write_only;
    }
    resource.read_only |= resource.uniform || decoration_find(module, variable, SpvDecorationNonWritable);
    resource.write_only |= decoration_find(module, variable, SpvDecorationNonReadable) != NULL;
    return resource;
}

Resources entry_resources(Arena *arena, const SpirvEntry *entry) {
    Resources resources = {0};
    EACH_GLOBAL (variable, &entry->module) {
        const Decoration *binding = decoration_find(&entry->module, variable, SpvDecorationBinding);
        if (binding) {
            LIST_ADD(arena, &resources, describe(entry, variable, binding));
        }
    }
    if (resources.count > 1) {
        qsort(resources.items, resources.count, sizeof *resources.items, compare_resources);
    }
    return resources;
}

Slot slot_after(const Resources *resources) {
    Slot slot = {0};
    LIST_EACH (const Resource, resource, resources) {
        slot.binding = resource->slot.set == 0 ? resource->slot.binding + 1 : slot.binding;
    }
    return slot;
}

static const char *kind_of(const Instruction *type) {
    switch (type->opcode) {
    case SpvOpTypeImage:
        return word_at(type, 3) == SpvDimBuffer ? "texel buffer" : "image";
    case SpvOpTypeSampler:
        return "sampler";
    case SpvOpTypeSampledImage:
        return "combined image sampler";
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return "descriptor array";
    case SpvOpTypeAccelerationStructureKHR:
        return "acceleration structure";
    default:
        return "unknown kind of resource";
    }
}

static bool uses_addresses(const SpirvEntry *entry) {
    EACH_IN_FUNCTIONS (instruction, &entry->module) {
        const Instruction *type = definition_of(&entry->module, instruction->type);
        if (type->opcode == SpvOpTypePointer && type->words[2] == SpvStorageClassPhysicalStorageBuffer &&
            entry_runs(entry, instruction)) {
            return true;
        }
    }
    return false;
}

StringList entry_unsupported(Arena *arena, const SpirvEntry *entry, const Resources *resources) {
    StringList unsupported = {0};
    LIST_EACH (const Resource, resource, resources) {
        if (!resource->is_buffer && entry->accesses[resource->variable->index].used) {
            const char *name = name_of(&entry->module, resource->variable);
            LIST_ADD(arena, &unsupported,
                     arena_format(arena, "the %s%s%s (binding %u.%u)",
                                  kind_of(pointee_of(&entry->module, resource->variable)), name ? " " : "",
                                  name ? name : "", resource->slot.set, resource->slot.binding));
        }
    }
    if (uses_addresses(entry)) {
        LIST_ADD(arena, &unsupported, "buffer addresses");
    }
    return unsupported;
}

// Vulkan counts push ranges in whole words.
uint32_t entry_push_bytes(const SpirvEntry *entry) {
    uint64_t size = entry->push ? variable_layout(entry, entry->push)->size : 0;
    return (uint32_t)MIN_OF(size + 3, UINT32_MAX) / 4 * 4;
}

// Blocks with an explicit layout alias each other; plain variables add up.
uint64_t entry_shared_bytes(const SpirvEntry *entry) {
    uint64_t plain = 0;
    uint64_t blocks = 0;
    EACH_GLOBAL (variable, &entry->module) {
        if (is_variable_in(variable, SpvStorageClassWorkgroup) && entry->accesses[variable->index].used) {
            const Layout *layout = variable_layout(entry, variable);
            if (layout->is_block) {
                blocks = MAX_OF(blocks, layout->size);
            } else {
                plain = MIN_OF(plain + layout->packed, UINT64_MAX / 2);
            }
        }
    }
    return plain + blocks;
}
