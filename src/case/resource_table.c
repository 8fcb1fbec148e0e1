#include "case/resource_table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "model/format.h"

static const char *text_of(const OptionValue *given) {
    return given->key ? given->key : given->value;
}

// The first binding that is called so; null when none is. `rival` gets one of that name in another slot.
static const Binding *find_binding(Arena *arena, const CaseShaders *shaders, const char *text,
                                   const Binding **rival) {
    const Binding *found = NULL;
    *rival = NULL;
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            if (binding_is_called(arena, binding, text)) {
                found = found ? found : binding;
                *rival = slot_equal(found->slot, binding->slot) ? *rival : binding;
            }
        }
    }
    return found;
}

bool resources_are_one(Arena *arena, const CaseShaders *shaders, const OptionValue *a, const OptionValue *b) {
    const Binding *rivals[2];
    const Binding *first = find_binding(arena, shaders, text_of(a), &rivals[0]);
    const Binding *second = find_binding(arena, shaders, text_of(b), &rivals[1]);
    return text_equal(text_of(a), text_of(b)) ||
           (first && second && !rivals[0] && !rivals[1] && slot_equal(first->slot, second->slot));
}

// Sets the id and the label.
static bool name_resource(const ResourceTable *table, const char *text, bool is_sampler, Resource *resource,
                          Error *error) {
    Arena *arena = table->arena;
    const Binding *rival = NULL;
    const Binding *binding = find_binding(arena, &table->shaders, text, &rival);
    resource->id = (ResourceId){.is_sampler = is_sampler};
    if (binding && table->names_are_slots) {
        resource->id.slot = binding->slot;
        resource->label = binding->name;
        return !rival ||
               FAIL(error, EXIT_BAD_INPUT, "bindings %s and %s both have that name; give the number",
                    format_slot(arena, binding->slot), format_slot(arena, rival->slot));
    }
    if (!isdigit((unsigned char)*text) || !slot_parse(arena, text, &resource->id.slot)) {
        resource->id = (ResourceId){text, .is_sampler = is_sampler};
    }
    return true;
}

ResourceEntry *resource_table_entry(const ResourceTable *table, ResourceId id) {
    LIST_EACH (ResourceEntry, entry, &table->entries) {
        if (resource_id_equal(entry->resource.id, id)) {
            return entry;
        }
    }
    return NULL;
}

ResourceEntry *resource_table_default(const ResourceTable *table, const Binding *binding, bool is_sampler) {
    ResourceEntry *named =
        binding->name ? resource_table_entry(table, (ResourceId){binding->name, .is_sampler = is_sampler})
                      : NULL;
    return named ? named
                 : resource_table_entry(table, (ResourceId){.slot = binding->slot, .is_sampler = is_sampler});
}

ResourceEntry *resource_table_find(const ResourceTable *table, const char *name, bool is_sampler,
                                   Error *error) {
    Resource wanted = {0};
    if (!name_resource(table, name, is_sampler, &wanted, error)) {
        return NULL;
    }
    ResourceEntry *found = resource_table_entry(table, wanted.id);
    if (!found) {
        StringList names = {0};
        LIST_EACH (const ResourceEntry, entry, &table->entries) {
            if (entry->resource.id.is_sampler == is_sampler) {
                LIST_ADD(table->arena, &names, entry->given->key);
            }
        }
        const char *hint = isdigit((unsigned char)*name) ? "" : text_suggest(table->arena, name, &names);
        error_set(error, EXIT_BAD_INPUT, "there is no %s %s%s\nThe case has %s. Add one with %s.",
                  is_sampler ? "sampler" : "buffer or image", name, hint,
                  names.count ? text_list(table->arena, &names, "and") : "none",
                  is_sampler ? "--sampler" : "--buffer or --image");
    }
    return found;
}

// An entry that is overridden is never read.
static bool add_entry(ResourceTable *table, const OptionValue *given, Tolerance tolerance, Error *error) {
    ResourceEntry entry = {given, .resource.tolerance = tolerance};
    if (!name_resource(table, given->key, given->option == OPTION_SAMPLER, &entry.resource, error)) {
        return FAIL_IN(error, given);
    }
    const char *name = entry.resource.id.name;
    if (name && (isdigit((unsigned char)*name) || strpbrk(name, " @:,()"))) {
        return table->names_are_slots
                   ? case_shaders_refuse_binding(table->arena, &table->shaders, given, name, error)
                   : REFUSE(error, given,
                            "a name starts with no digit, and has no space, bracket, comma, colon or @");
    }
    ResourceEntry *earlier = resource_table_entry(table, entry.resource.id);
    if (earlier && option_value_repeats(given, earlier->given)) {
        return REFUSE(error, given, "that binding is given twice, first as %s", earlier->given->key);
    }
    if (earlier) {
        *earlier = entry;
    } else {
        LIST_ADD(table->arena, &table->entries, entry);
    }
    return true;
}

static bool add_check(const ResourceTable *table, const OptionValue *given, Error *error) {
    ResourceEntry *entry = resource_table_find(table, text_of(given), false, error);
    if (!entry) {
        const Binding *rival = NULL;
        const Binding *binding = find_binding(table->arena, &table->shaders, text_of(given), &rival);
        if (!table->names_are_slots || rival) {
            return FAIL_IN(error, given);
        }
        // A binding without a resource is reported as missing.
        return binding ||
               case_shaders_refuse_binding(table->arena, &table->shaders, given, text_of(given), error);
    }
    entry->resource.unordered |= given->option == OPTION_UNORDERED;
    entry->resource.ignored |= given->option == OPTION_IGNORE;
    if (given->option != OPTION_EXPECT) {
        return true;
    }
    if (entry->expect && option_value_repeats(given, entry->expect)) {
        return REFUSE(error, given, "that binding is given twice, first as %s", entry->expect->key);
    }
    entry->expect = given;
    return true;
}

static bool read_tolerance(const OptionValue *given, bool *is_given, double *tolerance, Error *error) {
    Scalar value = {SCALAR_F64};
    if (given && !scalar_parse(given->value, SCALAR_F64, &value, error)) {
        return FAIL_IN(error, given);
    }
    *is_given = given != NULL;
    *tolerance = scalar_to_double(value);
    return !given || (*tolerance >= 0 && isfinite(*tolerance)) ||
           REFUSE(error, given, "a tolerance is finite and at least 0, unlike %s", given->value);
}

bool tolerance_read(const OptionList *option_list, Tolerance *tolerance, Error *error) {
    *tolerance = (Tolerance){0};
    return read_tolerance(option_last(option_list, OPTION_RTOL), &tolerance->has_rtol, &tolerance->rtol,
                          error) &&
           read_tolerance(option_last(option_list, OPTION_ATOL), &tolerance->has_atol, &tolerance->atol,
                          error);
}

static bool has_passes_or_binds(const CaseVariants *variants) {
    LIST_EACH (const CaseVariant, variant, variants) {
        if (variant->shaders.count > 1 || option_last(&variant->shaders.items[0].option_list, OPTION_BIND)) {
            return true;
        }
    }
    return false;
}

bool resource_table_read(Arena *arena, FileCache *files, const OptionList *option_list,
                         const CaseVariants *variants, ResourceTable *table, Error *error) {
    *table = (ResourceTable){arena, files, case_shaders_of(arena, variants->items, variants->count),
                             !has_passes_or_binds(variants)};
    Tolerance tolerance;
    bool ok = tolerance_read(option_list, &tolerance, error);
    LIST_EACH (const OptionValue, given, option_list) {
        bool declares = given->option == OPTION_BUFFER || given->option == OPTION_IMAGE ||
                        given->option == OPTION_SAMPLER;
        ok = ok && (!declares || add_entry(table, given, tolerance, error));
    }
    OptionList checks[] = {option_top(arena, option_list, OPTION_UNORDERED),
                           option_top(arena, option_list, OPTION_IGNORE),
                           option_all(arena, option_list, OPTION_EXPECT)};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        LIST_EACH (const OptionValue, given, &checks[i]) {
            ok = ok && add_check(table, given, error);
        }
    }
    return ok;
}

ResourceTable resource_table_afresh(Arena *arena, const ResourceTable *table) {
    ResourceTable copy = {arena, table->files, table->shaders, table->names_are_slots};
    LIST_EACH (const ResourceEntry, entry, &table->entries) {
        ResourceEntry fresh = {entry->given, .resource = entry->resource, .declared = entry->declared,
                               .is_made = entry->is_made && !entry->results.count};
        fresh.resource.expected = (Bytes){0};
        LIST_ADD(arena, &copy.entries, fresh);
    }
    return copy;
}

bool resource_table_check_taken(const ResourceTable *table, Error *error) {
    LIST_EACH (const ResourceEntry, entry, &table->entries) {
        const OptionValue *given = entry->given;
        if (entry->is_taken) {
            continue;
        }
        if (!table->names_are_slots) {
            return REFUSE(error, given, "no pass takes it; name it in a `bind`, or remove it");
        }
        if (!find_binding(table->arena, &table->shaders, given->key, &(const Binding *){0})) {
            return case_shaders_refuse_binding(table->arena, &table->shaders, given, given->key, error);
        }
        if (given->option == OPTION_SAMPLER) {
            return REFUSE(error, given, "that binding takes no sampler");
        }
    }
    return true;
}
