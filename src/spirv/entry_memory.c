#include "spirv/entry_memory.h"

#include <stdlib.h>

#include "spirv/buffer_members.h"
#include "spirv/image_facts.h"

static BindingKind kind_of(const SpirvEntry *entry, const Instruction *variable, const Instruction *type) {
    switch (type->opcode) {
    case SpvOpTypeImage:
        return word_at(type, 3) == SpvDimBuffer ? BINDING_TEXEL_BUFFER : BINDING_IMAGE;
    case SpvOpTypeSampler:
        return BINDING_SAMPLER;
    case SpvOpTypeSampledImage: // as GLSL's samplerBuffer is, though it takes no sampler
        return word_at(definition_of(&entry->module, word_at(type, 2)), 3) == SpvDimBuffer
                   ? BINDING_TEXEL_BUFFER
                   : BINDING_IMAGE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
        return BINDING_ACCELERATION_STRUCTURE;
    case OP_TYPE_TENSOR:
        return BINDING_TENSOR;
    default:
        break;
    }
    const Layout *block = layout_of(&entry->layouts, type->result);
    if (block->fields && is_variable_in(variable, SpvStorageClassUniform)) {
        return block->is_buffer_block ? BINDING_STORAGE_BUFFER : BINDING_UNIFORM_BUFFER;
    }
    return block->fields && is_variable_in(variable, SpvStorageClassStorageBuffer) ? BINDING_STORAGE_BUFFER
                                                                                   : BINDING_UNKNOWN;
}

static const char *name_buffer(const SpirvEntry *entry, const Instruction *variable,
                               const Instruction *type) {
    const Layout *block = layout_of(&entry->layouts, type->result);
    const char *name = name_of(&entry->module, variable);
    if (!name && block->length == 1) {
        name = block->fields[0].name;
    }
    return name ? name : name_of(&entry->module, type);
}

static void describe_buffer(const SpirvEntry *entry, const Instruction *variable, const Instruction *type,
                            Binding *binding) {
    const Layout *block = layout_of(&entry->layouts, type->result);
    bool read_only = true;
    bool write_only = true;
    for (uint64_t i = 0; i < block->length; i++) {
        read_only &= block->fields[i].read_only;
        write_only &= block->fields[i].write_only;
    }
    binding->name = name_buffer(entry, variable, type);
    binding->writable &= !read_only && binding->kind != BINDING_UNIFORM_BUFFER;
    binding->read &= !write_only;
    binding->has_type = block->has_numbers && !block->mixes_types;
    binding->type = binding->has_type ? block->number : SCALAR_U32;
    binding->least_bytes = block->size;
    binding->stride = block->stride;
}

static void add_declared(Arena *arena, Binding *binding, const BufferMembers *members) {
    LIST_EACH (const BufferMember, member, members) {
        LIST_ADD(arena, &binding->declared, *member);
    }
}

static Binding describe(Arena *arena, const SpirvEntry *entry, const Instruction *variable,
                        const Decoration *number) {
    const Module *module = &entry->module;
    const Access *access = &entry->accesses[variable->index];
    const Instruction *type = pointee_of(module, variable);
    bool is_array = type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
    type = is_array ? definition_of(module, word_at(type, 2)) : type;
    Binding binding = {
        .slot = {decoration_value(module, decoration_find(module, variable, SpvDecorationDescriptorSet)),
                 decoration_value(module, number)},
        .kind = kind_of(entry, variable, type),
        .is_array = is_array,
        .count = is_array ? (uint32_t)MIN_OF(variable_layout(entry, variable)->length, UINT32_MAX) : 1,
        .name = name_of(module, variable),
        .used = access->used,
        .may_read = access->read,
        .read = access->read && !decoration_find(module, variable, SpvDecorationNonReadable),
        .writable = !decoration_find(module, variable, SpvDecorationNonWritable),
    };
    if (binding_is_buffer(&binding)) {
        describe_buffer(entry, variable, type, &binding);
    } else {
        binding.image = binding_takes_image(&binding) ? image_facts(module, type) : binding.image;
        binding.writable &= binding.image.is_storage;
        binding.is_shadow = is_shadow_sampler(module, type);
    }
    binding.name = arena_string(arena, binding.name);
    binding.written = access->written && binding.writable;
    if (binding.used && binding_is_buffer(&binding)) {
        BufferLayout layout = buffer_members(arena, &entry->layouts, type->result);
        binding.layout = binding.written ? layout : binding.layout;
        add_declared(arena, &binding, &layout.members);
    }
    LIST_ADD(arena, &binding.variables, variable->result);
    return binding;
}

static int compare_places(const Binding *a, const Binding *b) {
    const uint32_t keys[][2] = {{a->slot.set, b->slot.set},
                                {a->slot.binding, b->slot.binding},
                                {a->kind, b->kind},
                                {a->is_array, b->is_array}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

typedef struct {
    Binding binding;
    size_t order; // of declaration, since qsort is not stable
} Declared;

static int compare_declared(const void *left, const void *right) {
    const Declared *a = left;
    const Declared *b = right;
    int by_place = compare_places(&a->binding, &b->binding);
    return by_place ? by_place : (a->order > b->order) - (a->order < b->order);
}

static void add_alias(Arena *arena, Binding *binding, const Binding *alias) {
    if (alias->used && !binding->used) {
        *binding = *alias;
    } else if (alias->used) {
        if (alias->written) {
            binding->layout =
                binding->written ? buffer_layout_choose(&binding->layout, &alias->layout) : alias->layout;
        }
        binding->count = binding->count && alias->count ? MAX_OF(binding->count, alias->count) : 0;
        image_facts_merge(&binding->image, &alias->image);
        binding->asks_length |= alias->asks_length;
        binding->read |= alias->read;
        binding->may_read |= alias->may_read;
        binding->written |= alias->written;
        binding->writable |= alias->writable;
        binding->least_bytes = MAX_OF(binding->least_bytes, alias->least_bytes);
        add_declared(arena, binding, &alias->declared);
        LIST_ADD(arena, &binding->variables, alias->variables.items[0]);
    }
}

// By the index of a variable. [0] stands for a pointer that leads no one knows where.
static const bool *find_asked_lengths(Arena *arena, const SpirvEntry *entry) {
    bool *asked = ARENA_NEW(arena, bool, module_global_count(&entry->module));
    EACH_IN_FUNCTIONS (instruction, &entry->module) {
        if (instruction->opcode == SpvOpArrayLength && entry_runs(entry, instruction)) {
            asked[entry->origins[definition_of(&entry->module, word_at(instruction, 3))->index]] = true;
        }
    }
    return asked;
}

Bindings entry_bindings(Arena *arena, const SpirvEntry *entry) {
    const bool *asked_lengths = find_asked_lengths(arena, entry);
    LIST(Declared) all = {0};
    EACH_GLOBAL (variable, &entry->module) {
        const Decoration *number = decoration_find(&entry->module, variable, SpvDecorationBinding);
        if (number) {
            Binding binding = describe(arena, entry, variable, number);
            binding.asks_length = asked_lengths[variable->index] || asked_lengths[0];
            LIST_ADD(arena, &all, (Declared){binding, variable->index});
        }
    }
    if (all.count > 1) {
        qsort(all.items, all.count, sizeof *all.items, compare_declared);
    }
    Bindings bindings = {0};
    LIST_EACH (const Declared, declared, &all) {
        if (bindings.count && compare_places(&bindings.items[bindings.count - 1], &declared->binding) == 0) {
            add_alias(arena, &bindings.items[bindings.count - 1], &declared->binding);
        } else {
            LIST_ADD(arena, &bindings, declared->binding);
        }
    }
    binding_uses_find(arena, entry, &bindings);
    return bindings;
}

Slot slot_after(const Bindings *bindings) {
    Slot slot = {0};
    LIST_EACH (const Binding, binding, bindings) {
        slot.binding = binding->slot.set == 0 ? binding->slot.binding + 1 : slot.binding;
    }
    return slot;
}

static bool points_into(const Module *module, const Instruction *value, SpvStorageClass storage) {
    const Instruction *type = definition_of(module, value->type);
    return type->opcode == SpvOpTypePointer && type->words[2] == (uint32_t)storage;
}

bool entry_uses_addresses(const SpirvEntry *entry) {
    EACH_IN_FUNCTIONS (instruction, &entry->module) {
        if (points_into(&entry->module, instruction, SpvStorageClassPhysicalStorageBuffer) &&
            entry_runs(entry, instruction)) {
            return true;
        }
    }
    return false;
}

bool entry_loads_stored_addresses(const SpirvEntry *entry) {
    const Module *module = &entry->module;
    EACH_IN_FUNCTIONS (load, module) {
        const Instruction *from = definition_of(module, load->opcode == SpvOpLoad ? load->words[3] : 0);
        if (points_into(module, load, SpvStorageClassPhysicalStorageBuffer) && entry_runs(entry, load) &&
            (points_into(module, from, SpvStorageClassPhysicalStorageBuffer) ||
             points_into(module, from, SpvStorageClassStorageBuffer))) {
            return true;
        }
    }
    return false;
}

// Vulkan counts push ranges in whole words.
uint32_t entry_push_bytes(const SpirvEntry *entry) {
    uint64_t size = entry->push ? variable_layout(entry, entry->push)->size : 0;
    return (uint32_t)MIN_OF(size + 3, UINT32_MAX) / 4 * 4;
}

// Blocks with an explicit layout alias each other. Plain variables count as the members of a std430
// structure, with its padding (VUID-RuntimeSpirv-Workgroup-06530).
uint64_t entry_shared_bytes(const SpirvEntry *entry) {
    uint64_t plain = 0;
    uint64_t blocks = 0;
    EACH_GLOBAL (variable, &entry->module) {
        if (is_variable_in(variable, SpvStorageClassWorkgroup) && entry->accesses[variable->index].used) {
            const Layout *layout = variable_layout(entry, variable);
            if (layout->is_block) {
                blocks = MAX_OF(blocks, layout->size);
            } else {
                plain = MIN_OF(round_up(plain, layout->alignment) + layout->std430, UINT64_MAX / 2);
            }
        }
    }
    return plain + blocks;
}
