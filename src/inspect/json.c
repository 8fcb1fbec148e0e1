#include "inspect/json.h"

#include "case/unsupported.h"
#include "inspect/document.h"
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

static json_t *json_of_members(Arena *arena, const BlockMembers *members) {
    json_t *array = json_array();
    LIST_EACH (const BlockMember, member, members) {
        json_array_append_new(array,
                              json_pack("{s:o, s:I, s:s, s:b}", "name", json_of_text(arena, member->path),
                                        "offset", (json_int_t)member->offset, "type",
                                        scalar_type_name(member->type), "used", member->used));
    }
    return array;
}

static json_t *json_of_bindings(Arena *arena, const ShaderInterface *interface) {
    json_t *array = json_array();
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (!binding_is_buffer(binding)) {
            continue;
        }
        json_t *object = json_pack(
            "{s:I, s:I, s:o, s:s, s:b, s:s, s:s?}", "set", (json_int_t)binding->slot.set, "binding",
            (json_int_t)binding->slot.binding, "name", json_of_text(arena, binding->name), "kind",
            binding_is_uniform(binding) ? "uniform" : "storage", "used", binding->used, "access",
            describe_access(binding), "type", binding->has_type ? scalar_type_name(binding->type) : NULL);
        json_object_set_new(object, "fixed_bytes", json_of_number((double)binding->least_bytes));
        json_object_set_new(object, "stride", binding->stride ? json_integer(binding->stride) : json_null());
        json_object_set_new(object, "members", json_of_members(arena, &binding->members));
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
    json_object_set_new(root, "constants", json_of_constants(arena, interface));
    json_object_set_new(root, "push_bytes", json_integer(interface->push_bytes));
    json_object_set_new(root, "push", json_of_members(arena, &interface->push));
    json_object_set_new(root, "bindings", json_of_bindings(arena, interface));
    json_print(out, root);
}
