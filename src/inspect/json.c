#include "inspect/json.h"

#include "case/unsupported.h"
#include "inspect/document.h"
#include "inspect/whole_members.h"
#include "spirv/requirements.h"
#include "json/values.h"

static json_t *json_of_constants(Arena *arena, const ShaderInterface *interface) {
    json_t *array = json_array();
    LIST_EACH (const SpecConstant, constant, &interface->constants) {
        json_t *defaults = json_array();
        LIST_EACH (const Scalar, value, &constant->defaults) {
            json_array_append_new(defaults, json_of_scalar(arena, *value));
        }
        json_array_append_new(
            array, json_pack("{s:I, s:o, s:s, s:o, s:o, s:s, s:o}", "id", (json_int_t)constant->id, "name",
                             json_of_text(arena, constant->name), "type", scalar_type_name(constant->type),
                             "default", json_of_scalar(arena, constant->defaults.items[0]), "defaults",
                             defaults, "class", constant_class_name(constant->class), "reason",
                             json_of_text(arena, constant->reason)));
    }
    return array;
}

static json_t *json_of_members(Arena *arena, const ShaderInterface *interface, const BlockMembers *members) {
    json_t *array = json_array();
    LIST_EACH (const BlockMember, member, members) {
        const char *address = member->address == ADDRESS_POINTER    ? "always"
                              : member_may_point(interface, member) ? "perhaps"
                                                                    : NULL;
        json_array_append_new(
            array, json_pack("{s:o, s:I, s:s, s:b, s:s?}", "name", json_of_text(arena, member->path),
                             "offset", (json_int_t)member->offset, "type", scalar_type_name(member->type),
                             "used", member->used, "address", address));
    }
    return array;
}

static json_t *json_of_binding(Arena *arena, const Binding *binding, const char *kind) {
    return json_pack("{s:I, s:I, s:o, s:s, s:b, s:s, s:o}", "set", (json_int_t)binding->slot.set, "binding",
                     (json_int_t)binding->slot.binding, "name", json_of_text(arena, binding->name), "kind",
                     kind, "used", binding->used, "access", describe_access(binding), "array",
                     binding->is_array ? json_integer(binding->count) : json_null());
}

static json_t *json_of_layout(Arena *arena, const Binding *buffer) {
    json_t *array = json_array();
    WholeMembers members = whole_members(arena, buffer);
    LIST_EACH (const WholeMember, member, &members) {
        json_array_append_new(
            array, json_pack("{s:o, s:o, s:s, s:I}", "name", json_of_text(arena, member->path), "offset",
                             json_of_number((double)member->offset), "type", scalar_type_name(member->type),
                             "components", (json_int_t)member->components));
    }
    return array;
}

static json_t *json_of_buffers(Arena *arena, const ShaderInterface *interface) {
    json_t *array = json_array();
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (!binding_is_buffer(binding)) {
            continue;
        }
        json_t *object = json_of_binding(arena, binding, describe_buffer_kind(binding));
        json_object_set_new(object, "type",
                            json_of_text(arena, binding->has_type ? scalar_type_name(binding->type) : NULL));
        json_object_set_new(object, "fixed_bytes", json_of_number((double)binding->least_bytes));
        json_object_set_new(object, "stride", binding->stride ? json_integer(binding->stride) : json_null());
        json_object_set_new(object, "members", json_of_members(arena, interface, &binding->members));
        json_object_set_new(object, "layout", json_of_layout(arena, binding));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *json_of_images(Arena *arena, const ShaderInterface *interface) {
    json_t *array = json_array();
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (!binding_takes_image(binding) && !binding_takes_sampler(binding)) {
            continue;
        }
        const ImageFacts *image = &binding->image;
        json_t *object = json_of_binding(arena, binding, binding_kind_name(arena, binding));
        json_object_set_new(object, "format",
                            json_of_text(arena, image->format ? texel_info(image->format)->name : NULL));
        json_object_set_new(
            object, "type",
            json_of_text(arena, binding_takes_image(binding) ? scalar_type_name(image->sampled) : NULL));
        json_object_set_new(object, "takes_sampler", json_boolean(binding_takes_sampler(binding)));
        json_array_append_new(array, object);
    }
    return array;
}

void inspect_json(Text *out, const CaseShader *shader) {
    Arena *arena = out->arena;
    const ShaderInterface *interface = &shader->interface;
    json_t *entries = json_array();
    LIST_EACH (const EntryPoint, entry, &interface->entries) {
        json_array_append_new(entries, json_pack("{s:o, s:s}", "name", json_of_text(arena, entry->name),
                                                 "stage", entry->stage));
    }
    json_t *capabilities = json_array();
    LIST_EACH (const uint32_t, capability, &interface->capabilities) {
        json_array_append_new(capabilities, json_string(spirv_capability_name(arena, *capability)));
    }
    json_t *size = json_array();
    for (size_t axis = 0; axis < 3; axis++) {
        json_array_append_new(size, json_integer(interface->workgroup_size[axis]));
    }
    json_t *root = json_object();
    json_object_set_new(root, "shader", json_of_text(arena, shader->path));
    json_object_set_new(root, "spirv", json_string(describe_version(arena, interface)));
    json_object_set_new(root, "entry_points", entries);
    json_object_set_new(root, "entry", json_of_text(arena, interface->entry));
    json_object_set_new(root, "workgroup_size", size);
    json_object_set_new(root, "shared_bytes", json_of_number((double)interface->shared_bytes));
    json_object_set_new(root, "capabilities", capabilities);
    json_object_set_new(root, "extensions", json_of_texts(arena, &interface->extensions));
    StringList unsupported = shader_unsupported(arena, interface);
    json_object_set_new(root, "unsupported", json_of_texts(arena, &unsupported));
    json_object_set_new(root, "reads_stored_addresses", json_boolean(interface->loads_stored_addresses));
    json_object_set_new(root, "constants", json_of_constants(arena, interface));
    json_object_set_new(root, "push_bytes", json_integer(interface->push_bytes));
    json_object_set_new(root, "push", json_of_members(arena, interface, &interface->push));
    json_object_set_new(root, "bindings", json_of_buffers(arena, interface));
    json_object_set_new(root, "images", json_of_images(arena, interface));
    json_print(out, root);
}
