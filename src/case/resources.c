#include "case/resources.h"

#include <inttypes.h>

#include "base/text.h"
#include "case/buffer_syntax.h"
#include "case/image_syntax.h"
#include "model/format.h"

bool binding_is_asked_by_member(const Binding *binding) {
    enum { MOST_MEMBERS = 64 };
    return binding_is_uniform(binding) && binding->members.count <= MOST_MEMBERS;
}

const char *binding_role(const Binding *binding) {
    return !binding->written ? "an input" : binding->read ? "read and written" : "an output";
}

void binding_list_missing(const ResourceTable *table, const Binding *binding, bool is_sampler,
                          MissingInputs *missing) {
    Arena *arena = table->arena;
    const char *key =
        binding->name && !table->names_are_slots ? binding->name : format_slot(arena, binding->slot);
    OptionId option = is_sampler ? OPTION_SAMPLER : binding_is_buffer(binding) ? OPTION_BUFFER : OPTION_IMAGE;
    const char *value =
        is_sampler ? sampler_syntax_wanted(binding)
        : option == OPTION_IMAGE
            ? image_syntax_wanted(arena, binding)
            : arena_format(arena, "%s:COUNT%s", binding->has_type ? scalar_type_name(binding->type) : "TYPE",
                           binding->read ? ":FILL" : "");
    Text reason = {.arena = arena};
    text_add(&reason, "%s%s%s", binding->name ? binding->name : "", binding->name ? ", " : "",
             is_sampler ? "a sampler" : binding_role(binding));
    if (binding->is_array) {
        text_add(&reason, "; an array, for which --bind lists several");
    }
    missing_add(arena, missing, option, arena_format(arena, "%s=%s", key, value), text_string(&reason));
}

static bool parse(const ResourceTable *table, const ResourceEntry *entry, CaseNames *names,
                  Resource *resource, ExpressionResults *results, Error *error) {
    const OptionValue *given = entry->given;
    const Resource *declared = &entry->resource;
    Resource made = {declared->id, declared->label, .tolerance = declared->tolerance,
                     .unordered = declared->unordered, .ignored = declared->ignored};
    Scope *scope = names_scope(names, NULL);
    *results = (ExpressionResults){0};
    scope->results = results;
    bool ok = given->option == OPTION_BUFFER ? buffer_syntax_parse(table->arena, table->files, given, scope,
                                                                   &entry->declared, &made, error)
              : given->option == OPTION_IMAGE
                  ? image_syntax_parse(table->arena, table->files, given, scope, &made, error)
                  : sampler_syntax_parse(table->arena, given->value, &made, error);
    for (size_t i = 0; ok && i < made.addresses.count; i++) {
        ResourceId *target = &made.addresses.items[i].target;
        const ResourceEntry *found = resource_table_find(table, target->name, false, error);
        ok = found != NULL;
        *target = found ? found->resource.id : *target;
    }
    *resource = made;
    return ok || FAIL_IN(error, given);
}

static bool make_first(const ResourceTable *table, ResourceEntry *entry, CaseNames *names, Error *error) {
    entry->is_made = entry->is_made || parse(table, entry, names, &entry->resource, &entry->results, error);
    return entry->is_made;
}

static bool same_results(const ExpressionResults *a, const ExpressionResults *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->items[i].value == b->items[i].value;
    }
    return same;
}

// The table's where that serves, or else one of `own`. Null on failure.
static Resource *make(ResourceTable *table, ResourceEntry *entry, CaseNames *names, Resources *own,
                      Error *error) {
    Resource *known = resources_find(own, entry->resource.id);
    if (known || !entry->is_made || !entry->results.count) {
        return known ? known : make_first(table, entry, names, error) ? &entry->resource : NULL;
    }
    Resource resource;
    ExpressionResults results;
    if (!parse(table, entry, names, &resource, &results, error)) {
        return NULL;
    }
    if (same_results(&results, &entry->results)) {
        return &entry->resource;
    }
    LIST_ADD(table->arena, own, resource);
    return &own->items[own->count - 1];
}

static bool check_range(Arena *arena, const CasePass *pass, const ResourceUse *use, const Resource *resource,
                        Error *error) {
    uint64_t size = resource_size(resource);
    if (!use->binding && use->kind != USE_CLEAR && resource->kind != RESOURCE_BUFFER) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is an image, but %s needs a buffer",
                    resource_describe(arena, resource),
                    use->kind == USE_GRID ? "an indirect grid" : "an address");
    }
    if (resource->kind == RESOURCE_BUFFER && (use->offset >= size || use->range > size - use->offset)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s has %" PRIu64 " bytes, but the pass %s takes %" PRIu64 " or more from byte %" PRIu64,
                    resource_describe(arena, resource), size, pass->shader->pass_name, MAX_OF(use->range, 1),
                    use->offset);
    }
    size = use->range ? use->range : size - use->offset;
    return !use->binding || !binding_is_buffer(use->binding) || size >= use->binding->least_bytes ||
           FAIL(error, EXIT_BAD_INPUT,
                "the buffer of binding %s is too small: it has %" PRIu64
                " bytes, and its block in %s takes %" PRIu64,
                format_binding(arena, use->binding->slot, use->binding->name), size, pass->shader->path,
                use->binding->least_bytes);
}

static void ask_for_fill(Arena *arena, const ResourceUse *use, const Resource *resource,
                         MissingInputs *missing) {
    const char *name = resource->id.name ? resource->id.name : use->binding ? use->binding->name : NULL;
    const char *key = resource->id.name ? resource->id.name : format_slot(arena, resource->id.slot);
    const char *value =
        resource->kind == RESOURCE_IMAGE
            ? image_syntax_format(arena, &resource->image)
            : arena_format(arena, "%s:%" PRIu64, scalar_type_name(resource->type), resource->count);
    missing_add(arena, missing, use->entry->given->option, arena_format(arena, "%s=%s:FILL", key, value),
                arena_format(arena, "%s is an input, so it needs a fill", name ? name : "it"));
}

static bool writes(const ResourceUse *use) {
    return use->binding ? use->binding->written : use->kind != USE_GRID;
}

// A pass that repeats starts like any other.
static bool is_written_before(const CasePasses *passes, const CasePass *reader, const ResourceEntry *entry) {
    for (const CasePass *pass = passes->items; pass < reader; pass++) {
        LIST_EACH (const ResourceUse, use, &pass->uses) {
            if (use->entry == entry && writes(use)) {
                return true;
            }
        }
    }
    return false;
}

static void note_use(ResourceTable *table, const ResourceUse *use) {
    use->entry->is_written |= writes(use);
    LIST_EACH (ResourceEntry *, entry, &table->in_use) {
        if (*entry == use->entry) {
            return;
        }
    }
    LIST_ADD(table->arena, &table->in_use, use->entry);
}

// A pass that uses a buffer can reach all those whose addresses it holds.
static void add_reachable(ResourceTable *table, CasePass *pass, const Resource *holder) {
    LIST_EACH (const AddressPatch, patch, &holder->addresses) {
        ResourceEntry *entry = resource_table_entry(table, patch->target);
        bool is_known = false;
        LIST_EACH (const ResourceUse, use, &pass->uses) {
            is_known |= use->entry == entry && use->kind == USE_ADDRESS && use->offset >= patch->offset;
        }
        if (!is_known) {
            entry->is_taken = true;
            LIST_ADD(table->arena, &pass->uses, (ResourceUse){USE_ADDRESS, entry, .offset = patch->offset});
        }
    }
}

bool resources_make(ResourceTable *table, CaseNames *names, const CasePasses *passes, Resources *own,
                    MissingInputs *missing, Error *error) {
    Arena *arena = table->arena;
    LIST_EACH (CasePass, pass, passes) {
        for (size_t i = 0; i < pass->uses.count; i++) { // which grows meanwhile
            const ResourceUse *use = &pass->uses.items[i];
            Resource *resource = make(table, use->entry, names, own, error);
            if (!resource) {
                return false;
            }
            if (use->binding && !image_syntax_serve(arena, resource, use->binding, error)) {
                return FAIL_IN(error, use->entry->given);
            }
            if (!check_range(arena, pass, use, resource, error)) {
                return false;
            }
            bool only_reads = !writes(use) && (!use->binding || use->binding->read);
            if (only_reads && resource_is_output(resource) && !is_written_before(passes, pass, use->entry)) {
                ask_for_fill(arena, use, resource, missing);
            }
            note_use(table, use);
            add_reachable(table, pass, resource);
        }
    }
    return true;
}

bool resources_check_own(const ResourceTable *table, const Resources *own, Error *error) {
    LIST_EACH (const ResourceEntry, entry, &table->entries) {
        if (entry->is_written && !entry->resource.ignored && resources_find(own, entry->resource.id)) {
            return REFUSE(error, entry->given,
                          "%s is not the same for all variants, so they cannot be compared there. If it is "
                          "scratch space, add --ignore %s",
                          entry->given->value, entry->given->key);
        }
    }
    return true;
}

static bool read_expected(const ResourceTable *table, ResourceEntry *entry, Error *error) {
    const OptionValue *given = entry->expect;
    Resource *resource = &entry->resource;
    if (resource->ignored || !entry->is_written) {
        return REFUSE(error, given, "%s, so there is nothing to compare",
                      resource->ignored ? "the binding is under --ignore" : "no shader writes that binding");
    }
    const char *path = given->value + (*given->value == '@');
    if (resource->kind == RESOURCE_IMAGE) {
        return image_syntax_expect(table->arena, table->files, given, path, resource, error) ||
               FAIL_IN(error, given);
    }
    if (!buffer_syntax_load(table->arena, table->files, given, path, resource->type, &resource->expected,
                            error)) {
        return FAIL_IN(error, given);
    }
    return resource->expected.size == resource_size(resource) ||
           REFUSE(error, given, "%s holds %zu elements of %s, but the buffer has %" PRIu64, path,
                  resource->expected.size / scalar_size(resource->type), scalar_type_name(resource->type),
                  resource->count);
}

bool resources_finish(ResourceTable *table, CaseNames *names, Error *error) {
    LIST_EACH (ResourceEntry, entry, &table->entries) {
        if (!make_first(table, entry, names, error) ||
            (entry->expect && !read_expected(table, entry, error))) {
            return false;
        }
    }
    return true;
}

Resources resources_in_use(const ResourceTable *table) {
    Resources in_use = {0};
    LIST_EACH (ResourceEntry *const, entry, &table->in_use) {
        LIST_ADD(table->arena, &in_use, (*entry)->resource);
    }
    return in_use;
}
