#include "model/resource.h"

#include "base/text.h"
#include "model/format.h"

bool resource_id_equal(ResourceId a, ResourceId b) {
    return a.is_sampler == b.is_sampler && text_equal(a.name, b.name) &&
           (a.name || slot_equal(a.slot, b.slot));
}

Resource *resources_find(const Resources *resources, ResourceId id) {
    LIST_EACH (Resource, resource, resources) {
        if (resource_id_equal(resource->id, id)) {
            return resource;
        }
    }
    return NULL;
}

const char *resource_describe(Arena *arena, const Resource *resource) {
    return resource->id.name
               ? resource->id.name
               : arena_format(arena, "binding %s", format_binding(arena, resource->id.slot, resource->label));
}
