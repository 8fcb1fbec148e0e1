#include "inspect/input_tables.h"

#include <inttypes.h>

#include "base/text.h"
#include "inspect/document.h"
#include "inspect/whole_members.h"
#include "model/format.h"

enum { SHOWN_MEMBERS = 128 }; // of one block; the JSON has all

void inspect_add_section(Document *document, const char *heading, const Table *table) {
    if (table->rows.count) {
        document_add(document, (Block){BLOCK_HEADING, .text = heading});
        document_add_table(document, table);
    }
}

static void add_member_table(Document *document, const char *heading, const Table *table, size_t count) {
    inspect_add_section(document, heading, table);
    if (count > SHOWN_MEMBERS) {
        document_add_text(document, TONE_FAINT, "--format json lists the other %zu.", count - SHOWN_MEMBERS);
    }
}

static Cell member_note(const ShaderInterface *interface, const BlockMember *member) {
    if (!member->used) {
        return (Cell){"unused", TONE_FAINT};
    }
    return (Cell){member->address == ADDRESS_POINTER    ? "a buffer's address"
                  : member_may_point(interface, member) ? "may be an address"
                                                        : NULL};
}

static void add_block(Document *document, const ShaderInterface *interface, const char *heading,
                      const BlockMembers *members) {
    Table table = {.arena = document->arena};
    for (size_t i = 0; i < MIN_OF(members->count, (size_t)SHOWN_MEMBERS); i++) {
        const BlockMember *member = &members->items[i];
        table_start_row(&table, false);
        table_add_number(&table, "Offset", (Cell){arena_format(document->arena, "@%u", member->offset)});
        table_add_text(&table, "Name", (Cell){member->path});
        table_add_text(&table, "Type", (Cell){scalar_type_name(member->type)});
        table_add_text(&table, "Note", member_note(interface, member));
    }
    add_member_table(document, heading, &table, members->count);
}

// Returns whether there were any.
static bool add_buffer_members(Document *document, const Binding *buffer) {
    Arena *arena = document->arena;
    WholeMembers members = whole_members(arena, buffer);
    Table table = {.arena = arena};
    for (size_t i = 0; i < MIN_OF(members.count, (size_t)SHOWN_MEMBERS); i++) {
        const WholeMember *member = &members.items[i];
        const char *type = scalar_type_name(member->type);
        table_start_row(&table, false);
        table_add_number(&table, "Offset", (Cell){arena_format(arena, "@%" PRIu64, member->offset)});
        table_add_text(&table, "Name", (Cell){member->path});
        table_add_text(
            &table, "Type",
            (Cell){member->components > 1 ? arena_format(arena, "%s × %u", type, member->components) : type});
    }
    add_member_table(
        document,
        arena_format(arena, "Members of buffer %s", format_binding(arena, buffer->slot, buffer->name)),
        &table, members.count);
    return members.count > 0;
}

static const char *binding_size(Arena *arena, const Binding *binding) {
    if (!binding->stride) {
        return text_size(arena, binding->least_bytes);
    }
    const char *array = arena_format(arena, "n × %s", text_size(arena, binding->stride));
    return binding->least_bytes
               ? arena_format(arena, "%s + %s", text_size(arena, binding->least_bytes), array)
               : array;
}

static void start_binding(Table *table, const Binding *binding, const char *kind) {
    Arena *arena = table->arena;
    table_start_row(table, false);
    table_add_number(table, "Binding", (Cell){format_slot(arena, binding->slot)});
    table_add_text(table, "Name", (Cell){binding->name});
    table_end_keys(table);
    table_add_text(table, "Kind", (Cell){kind});
    table_add_text(table, "Array",
                   (Cell){!binding->is_array ? NULL
                          : binding->count   ? arena_format(arena, "of %u", binding->count)
                                             : "of any length"});
    bool is_sampler = binding->kind == BINDING_SAMPLER;
    table_add_text(table, "Access",
                   binding->used ? (Cell){is_sampler ? NULL : describe_access(binding)}
                                 : (Cell){"unused", TONE_FAINT});
}

static const char *image_format(Arena *arena, const Binding *binding) {
    const ImageFacts *image = &binding->image;
    return image->format ? texel_info(image->format)->name
           : binding->is_shadow
               ? "a depth format"
               : arena_format(arena, "any that reads as %s", scalar_type_name(image->sampled));
}

static void add_bindings(Document *document, const ShaderInterface *interface) {
    Arena *arena = document->arena;
    Table buffers = {.arena = arena};
    Table images = {.arena = arena};
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (binding_is_buffer(binding)) {
            start_binding(&buffers, binding, describe_buffer_kind(binding));
            table_add_text(&buffers, "Type",
                           (Cell){binding->has_type ? scalar_type_name(binding->type) : "mixed"});
            table_add_text(&buffers, "Size", (Cell){binding_size(arena, binding)});
        } else if (binding_takes_image(binding) || binding_takes_sampler(binding)) {
            start_binding(&images, binding, binding_kind_name(arena, binding));
            table_add_text(&images, "Format",
                           (Cell){binding_takes_image(binding) ? image_format(arena, binding) : NULL});
        }
    }
    inspect_add_section(document, "Buffers", &buffers);
    inspect_add_section(document, "Images and samplers", &images);
}

void input_tables_add(Document *document, const ShaderInterface *interface) {
    Arena *arena = document->arena;
    add_block(document, interface, arena_format(arena, "Push constants, %u bytes", interface->push_bytes),
              &interface->push);
    bool has_members = interface->push.count > 0;
    LIST_EACH (const Binding, binding, &interface->bindings) {
        add_block(
            document, interface,
            arena_format(arena, "Uniform buffer %s", format_binding(arena, binding->slot, binding->name)),
            &binding->members);
        has_members |= binding->members.count > 0;
    }
    if (has_members) {
        document_add_text(document, TONE_FAINT,
                          "A push or uniform member can become a constant (run --vary).");
    }
    add_bindings(document, interface);
    bool has_fills = false;
    LIST_EACH (const Binding, binding, &interface->bindings) {
        has_fills |= wants_fills_by_member(binding) && add_buffer_members(document, binding);
    }
    if (has_fills) {
        document_add_text(document, TONE_FAINT,
                          "Each member of a buffer can have its own fill (run --buffer "
                          "BINDING=TYPE:COUNT:FILL,NAME=FILL).");
    }
}
