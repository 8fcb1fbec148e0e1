#include "case/binds.h"

#include <string.h>

#include "base/text.h"
#include "case/resources.h"

bool binds_parse_range(const PassMaker *maker, const char *text, const char **name, uint64_t *offset,
                       uint64_t *range) {
    Arena *arena = maker->arena;
    const char *rest = NULL;
    *name = text_cut(arena, text, '@', &rest);
    *offset = *range = 0;
    if (!rest) {
        return true;
    }
    size_t length = 0; // up to the first + outside brackets
    for (int open = 0; rest[length] && (rest[length] != '+' || open); length++) {
        open += (rest[length] == '(') - (rest[length] == ')');
    }
    const char *bytes = rest[length] ? rest + length + 1 : NULL;
    Scalar first;
    if (!expression_scalar(text_trim(arena, rest, length), maker->scope, SCALAR_U64, &first, maker->error)) {
        return false;
    }
    *offset = first.bits;
    return !bytes || expression_count(text_trim(arena, bytes, strlen(bytes)), maker->scope, INT64_MAX, range,
                                      maker->error);
}

// What one descriptor takes. Either entry may be null.
typedef struct {
    ResourceEntry *memory, *sampler;
    uint64_t offset, range;
} Descriptor;

static Descriptor default_of(const PassMaker *maker, const Binding *binding) {
    return (Descriptor){
        binding->kind == BINDING_SAMPLER ? NULL : resource_table_default(maker->table, binding, false),
        binding_takes_sampler(binding) ? resource_table_default(maker->table, binding, true) : NULL};
}

// Without one of its own, a combined image sampler takes the sampler of its image's name, or its binding's.
static bool read_descriptor(const PassMaker *maker, const Binding *binding, const char *text,
                            Descriptor *descriptor) {
    const ResourceTable *table = maker->table;
    Error *error = maker->error;
    *descriptor = (Descriptor){0};
    if (binding->kind == BINDING_SAMPLER) {
        descriptor->sampler = resource_table_find(table, text, true, error);
        return descriptor->sampler != NULL;
    }
    const char *sampler = NULL;
    const char *name = NULL;
    if (!binds_parse_range(maker, text_cut(maker->arena, text, ':', &sampler), &name, &descriptor->offset,
                           &descriptor->range)) {
        return false;
    }
    descriptor->memory = resource_table_find(table, name, false, error);
    if (!descriptor->memory || !binding_takes_sampler(binding)) {
        return descriptor->memory &&
               (!sampler || FAIL(error, EXIT_BAD_INPUT, "that binding takes no sampler"));
    }
    descriptor->sampler = resource_table_find(
        table, sampler ? text_trim(maker->arena, sampler, strlen(sampler)) : name, true, error);
    if (!descriptor->sampler && !sampler) {
        descriptor->sampler = default_of(maker, binding).sampler;
    }
    return descriptor->sampler || !sampler;
}

static void take(const PassMaker *maker, const Binding *binding, ResourceEntry *entry,
                 const Descriptor *descriptor, ResourceId *id) {
    if (entry) {
        entry->is_taken = true;
        entry->declared = entry->declared.count || descriptor->offset ? entry->declared : binding->declared;
        *id = entry->resource.id;
    }
    if (entry && binding->used) {
        LIST_ADD(maker->arena, &maker->pass->uses,
                 (ResourceUse){USE_BINDING, entry, binding, descriptor->offset, descriptor->range});
    }
}

// Binds `count` elements from `first` on.
static void add_binds(const PassMaker *maker, const Binding *binding, Descriptor descriptor, uint32_t first,
                      uint32_t count) {
    Bind bind = {binding->slot};
    take(maker, binding, descriptor.memory, &descriptor, &bind.resource);
    take(maker, binding, descriptor.sampler, &descriptor, &bind.sampler);
    if (!binding->used) {
        return;
    }
    if (!descriptor.sampler && binding_takes_sampler(binding)) {
        binding_list_missing(maker->table, binding, true, maker->missing);
    }
    if (!descriptor.memory && binding->kind != BINDING_SAMPLER) {
        if (!binding_is_uniform(binding)) {
            binding_list_missing(maker->table, binding, false, maker->missing);
        }
        return;
    }
    if (binding->kind == BINDING_IMAGE || binding->kind == BINDING_IMAGE_SAMPLER) {
        bind.level = (uint32_t)MIN_OF(descriptor.offset, UINT32_MAX);
        bind.levels = (uint32_t)MIN_OF(descriptor.range, UINT32_MAX);
    } else {
        bind.offset = descriptor.offset;
        bind.range = descriptor.range;
    }
    for (bind.element = first; bind.element < first + count; bind.element++) {
        LIST_ADD(maker->arena, &maker->pass->dispatch.binds, bind);
    }
}

// One resource fills a whole array.
static uint32_t length_of(const Binding *binding) {
    return binding->is_array ? MIN_OF(MAX_OF(binding->count, 1U), (uint32_t)MAX_ARRAY_DESCRIPTORS) : 1;
}

static bool read_bind(const PassMaker *maker, const Binding *binding, const OptionValue *given) {
    StringList items = text_split_list(maker->arena, given->value);
    bool is_unbounded = binding->is_array && !binding->count;
    if (items.count > 1 &&
        (is_unbounded ? items.count > MAX_ARRAY_DESCRIPTORS : items.count != length_of(binding))) {
        return FAIL(maker->error, EXIT_BAD_INPUT,
                    "%zu resources are listed, but in %s that binding takes %s%u", items.count,
                    maker->pass->shader->path, is_unbounded ? "at most " : "",
                    is_unbounded ? (uint32_t)MAX_ARRAY_DESCRIPTORS : length_of(binding));
    }
    for (uint32_t i = 0; i < items.count; i++) {
        Descriptor descriptor;
        if (!read_descriptor(maker, binding, items.items[i], &descriptor)) {
            return false;
        }
        add_binds(maker, binding, descriptor, i, items.count == 1 ? length_of(binding) : 1);
    }
    return true;
}

bool binds_set(const PassMaker *maker) {
    OptionList binds = option_all(maker->arena, &maker->option_list, OPTION_BIND);
    for (size_t i = 0; maker->table && i < maker->pass->interface.bindings.count; i++) {
        const Binding *binding = &maker->pass->interface.bindings.items[i];
        const OptionValue *source = NULL;
        LIST_EACH (const OptionValue, given, &binds) {
            if (binding_is_called(maker->arena, binding, given->key) &&
                !pass_claim(&source, given, maker->error)) {
                return false;
            }
        }
        if (!source) {
            add_binds(maker, binding, default_of(maker, binding), 0, length_of(binding));
        } else if (!read_bind(maker, binding, source)) {
            return FAIL_IN(maker->error, source);
        }
    }
    return true;
}
