#include "case/input_warnings.h"

#include "base/path.h"
#include "base/text.h"
#include "case/same_shaders.h"

#include "model/format.h"

PRINTF_LIKE(3) static void warn(Arena *arena, StringList *warnings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    if (!text_list_has(warnings, sentence)) {
        LIST_ADD(arena, warnings, sentence);
    }
}

// Integers may hold packed or narrower floats, and a fill of zeros or of raw integers may mean anything.
static bool is_misread(const Binding *binding, const Resource *buffer) {
    FillKind fill =
        (buffer->fill.kind == FILL_MEMBERS ? buffer->fill.members.items[0].fill : buffer->fill).kind;
    if (!binding->read || !binding->has_type || fill == FILL_POISON || fill == FILL_ZERO) {
        return false;
    }
    if (scalar_is_float(binding->type)) {
        return buffer->type != binding->type && (scalar_is_float(buffer->type) || fill != FILL_BYTES);
    }
    return scalar_is_float(buffer->type) && scalar_size(buffer->type) == scalar_size(binding->type);
}

// Small integers are tiny floats, and all of those are equal within any tolerance. Narrower floats in
// integers are packed there on purpose.
static bool is_miscompared(Arena *arena, const Binding *binding, const Resource *buffer) {
    if (!binding->written || buffer->ignored || !scalar_is_float(buffer->type)) {
        return false;
    }
    if (!binding->has_type) {
        return !binding->layout.members.count;
    }
    bool is_packed =
        !scalar_is_float(binding->type) && scalar_size(buffer->type) < scalar_size(binding->type);
    BufferLayout layout = buffer_layout_fit(arena, &binding->layout, buffer->type, resource_size(buffer));
    bool takes_given_type = false;
    LIST_EACH (const BufferMember, member, &layout.members) {
        takes_given_type |= member->type == buffer->type;
    }
    return takes_given_type && buffer->type != binding->type && !is_packed;
}

static void warn_of_buffers(Arena *arena, const CasePass *pass, StringList *warnings) {
    LIST_EACH (const ResourceUse, use, &pass->uses) {
        const Binding *binding = use->binding;
        const Resource *buffer = &use->entry->resource;
        if (!binding || !binding_is_buffer(binding)) {
            continue;
        }
        const char *label = format_binding(arena, binding->slot, binding->name);
        const char *held = binding->has_type ? scalar_type_name(binding->type) : "several types";
        if (is_misread(binding, buffer)) {
            warn(arena, warnings,
                 "Binding %s holds %s, but is filled as %s, so the shader reads other numbers.", label, held,
                 scalar_type_name(buffer->type));
        }
        if (is_miscompared(arena, binding, buffer)) {
            warn(arena, warnings, "Binding %s holds %s, but is compared as %s, so a wrong value may pass.",
                 label, held, scalar_type_name(buffer->type));
        }
    }
}

static void warn_of_workgroup(Arena *arena, const CasePass *pass, StringList *warnings) {
    const uint32_t *size = pass->interface.workgroup_size;
    if (size[0] == 1 && size[1] == 1 && size[2] == 1 &&
        !option_last(&pass->shader->option_list, OPTION_LOCAL)) {
        warn(arena, warnings,
             "%s has workgroups of one thread. If your host sets their size, give it with --local.",
             path_file_name(pass->shader->path));
    }
}

static void warn_of_keys(Arena *arena, const CasePass *pass, StringList *warnings) {
    LIST_EACH (const OptionValue, given, &pass->shader->option_list) {
        const char *key = given->option == OPTION_VARY ? given->value : given->key;
        KeyTarget target;
        Error ignored;
        if ((given->option == OPTION_VARY || given->option == OPTION_TUNE || given->option == OPTION_SWEEP) &&
            (given->option == OPTION_VARY || !option_named(&pass->shader->option_list, OPTION_LET, key)) &&
            target_find(arena, &pass->interface, given->option, key, &target, &ignored) == KEY_FOUND &&
            (target.member ? !target.member->used : target.key.constant->class == CONSTANT_UNUSED)) {
            warn(arena, warnings, "%s never uses %s, so its value and form change nothing there.",
                 path_file_name(pass->shader->path), format_key(arena, key));
        }
    }
}

void input_warnings_add(Arena *arena, const Shape *shape, StringList *warnings) {
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        bool is_first = point == shape->spec.points.items || point->variant != point[-1].variant;
        for (size_t i = 0; is_first && i < point->passes.count; i++) {
            if (!point->tuning) {
                warn_of_workgroup(arena, &point->passes.items[i], warnings);
            }
            warn_of_buffers(arena, &point->passes.items[i], warnings);
            warn_of_keys(arena, &point->passes.items[i], warnings);
        }
    }
    warn_of_same_shaders(arena, shape, warnings);
}
