#include "inspect/document.h"

#include "base/text.h"
#include "case/unsupported.h"
#include "inspect/input_tables.h"
#include "model/format.h"
#include "spirv/requirements.h"

const char *describe_access(const Binding *binding) {
    return binding->read && binding->written ? "read-write"
           : binding->written                ? "write"
           : binding->read                   ? "read"
                                             : "none";
}

const char *describe_buffer_kind(const Binding *buffer) {
    return buffer->kind == BINDING_UNIFORM_BUFFER ? "uniform" : "storage";
}

bool wants_fills_by_member(const Binding *binding) {
    return binding->used && binding->read && binding_is_buffer(binding) && !binding_is_uniform(binding) &&
           !binding->has_type;
}

bool member_may_point(const ShaderInterface *interface, const BlockMember *member) {
    return member->address == ADDRESS_POSSIBLE && interface->uses_addresses;
}

const char *describe_defaults(Arena *arena, const SpecConstant *constant) {
    StringList defaults = {0};
    LIST_EACH (const Scalar, value, &constant->defaults) {
        LIST_ADD(arena, &defaults, scalar_format(arena, *value));
    }
    return text_list(arena, &defaults, "or");
}

const char *describe_version(Arena *arena, const ShaderInterface *interface) {
    return arena_format(arena, "%u.%u", interface->spirv_version >> 16 & 255,
                        interface->spirv_version >> 8 & 255);
}

static void add_fact(Document *document, const char *label, const char *text) {
    if (*text) {
        document_add_text(document, TONE_PLAIN, "%s: %s", label, text);
    }
}

static const char *entry_points(Arena *arena, const ShaderInterface *interface) {
    StringList names = {0};
    LIST_EACH (const EntryPoint, entry, &interface->entries) {
        LIST_ADD(arena, &names,
                 entry->is_compute ? entry->name : arena_format(arena, "%s (%s)", entry->name, entry->stage));
    }
    const char *all = text_join(arena, &names, ", ");
    return names.count > 1
               ? arena_format(arena, "%s. This describes %s; --entry picks another.", all, interface->entry)
               : all;
}

static const char *workgroup_size(Arena *arena, const ShaderInterface *interface) {
    Text text = {.arena = arena};
    bool is_one_thread = true;
    for (size_t axis = 0; axis < 3; axis++) {
        const SpecConstant *constant = interface->workgroup_constants[axis];
        text_add(&text, "%s", axis ? " × " : "");
        if (constant && constant->defaults.count > 1) {
            text_add(&text, "%s", describe_defaults(arena, constant));
        } else {
            text_add(&text, "%u", interface->workgroup_size[axis]);
        }
        if (constant) {
            text_add(&text, " (constant %s)", key_of_constant(arena, interface, constant).name);
        }
        is_one_thread &= interface->workgroup_size[axis] == 1 && !constant;
    }
    text_add(&text, "%s", is_one_thread ? ". If your host sets it, give it to run with --local." : "");
    return text_string(&text);
}

static void add_facts(Document *document, const ShaderInterface *interface) {
    Arena *arena = document->arena;
    StringList capabilities = {0};
    LIST_EACH (const uint32_t, capability, &interface->capabilities) {
        LIST_ADD(arena, &capabilities, spirv_capability_name(arena, *capability));
    }
    add_fact(document, interface->entries.count > 1 ? "Entry points" : "Entry point",
             entry_points(arena, interface));
    add_fact(document, "Workgroup size", workgroup_size(arena, interface));
    add_fact(document, "Shared memory",
             interface->shared_bytes ? text_size(arena, interface->shared_bytes) : "");
    add_fact(document, "Capabilities", text_join(arena, &capabilities, ", "));
    add_fact(document, "Extensions", text_join(arena, &interface->extensions, ", "));
    StringList unsupported = shader_unsupported(arena, interface);
    add_fact(document, "Cannot be run, since it uses", text_list(arena, &unsupported, "and"));
    if (interface->loads_stored_addresses) {
        document_add_text(document, TONE_PLAIN, STORED_ADDRESSES_NOTE);
    }
}

static void add_constants(Document *document, const ShaderInterface *interface) {
    static const Tone tones[] = {[CONSTANT_MOVABLE] = TONE_GOOD, [CONSTANT_UNUSED] = TONE_FAINT};
    Arena *arena = document->arena;
    Table table = {.arena = arena};
    LIST_EACH (const SpecConstant, constant, &interface->constants) {
        table_start_row(&table, false);
        table_add_number(&table, "SpecId", (Cell){arena_format(arena, "%u", constant->id)});
        table_add_text(&table, "Name", (Cell){text_join(arena, &constant->names, ", ")});
        table_end_keys(&table);
        table_add_text(&table, "Type", (Cell){scalar_type_name(constant->type)});
        table_add_number(&table, "Default", (Cell){describe_defaults(arena, constant)});
        table_add_text(&table, "Class", (Cell){constant_class_name(constant->class), tones[constant->class]});
        table_add_text(&table, "Reason", (Cell){constant->reason});
    }
    inspect_add_section(document, "Specialization constants", &table);
    if (table.rows.count) {
        document_add_text(document, TONE_FAINT,
                          "A movable constant can become a run-time value (run --vary); a pinned one can "
                          "take other values (run --tune).");
    } else {
        document_add_text(document, TONE_PLAIN, "There are no specialization constants.");
    }
}

Document inspect_document(Arena *arena, const CaseShader *shader) {
    const ShaderInterface *interface = &shader->interface;
    Document document = {.arena = arena};
    document_add(&document,
                 (Block){BLOCK_TITLE, .text = shader->path,
                         .more = arena_format(arena, "SPIR-V %s", describe_version(arena, interface))});
    add_facts(&document, interface);
    add_constants(&document, interface);
    input_tables_add(&document, interface);
    if (keys_lack_names(interface)) {
        document_add_text(&document, TONE_PLAIN,
                          "Give a value without a name by its SpecId or @offset. " LOST_NAMES_HINT ".");
    }
    return document;
}
