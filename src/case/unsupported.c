#include "case/unsupported.h"

#include "base/text.h"
#include "gpu/unknown_needs.h"
#include "spirv/module.h"
#include "spirv/names.h"

StringList shader_unsupported(Arena *arena, const ShaderInterface *interface) {
    StringList all = bindings_unsupported(arena, &interface->bindings);
    if (interface->has_untyped_variables) {
        LIST_ADD(arena, &all, UNTYPED_VARIABLES);
    }
    StringList needs = unknown_needs(arena, interface->capabilities.items, interface->capabilities.count,
                                     &interface->extensions);
    LIST_EACH (const char *, need, &needs) {
        LIST_ADD(arena, &all, *need);
    }
    return all;
}

static bool can_be_supplied(Arena *arena, const ShaderInterface *interface) {
    LIST_EACH (const uint32_t, capability, &interface->capabilities) {
        if (*capability == CAPABILITY_DESCRIPTOR_HEAP) {
            return false;
        }
    }
    return !interface->has_untyped_variables && bindings_unsupported(arena, &interface->bindings).count == 0;
}

bool shader_check_runnable(Arena *arena, const CaseShader *shader, Error *error) {
    LIST_EACH (const EntryPoint, entry, &shader->interface.entries) {
        if (entry->is_compute && text_equal(entry->name, shader->interface.entry)) {
            StringList unsupported = shader_unsupported(arena, &shader->interface);
            return can_be_supplied(arena, &shader->interface) ||
                   FAIL(error, EXIT_BAD_INPUT, "%s uses %s, which unswitch cannot supply", shader->path,
                        text_list(arena, &unsupported, "and"));
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s: the entry point %s is not a compute shader", shader->path,
                shader->interface.entry);
}
