#include "inspect/case_template.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "case/image_syntax.h"
#include "case/key_lookup.h"
#include "case/resources.h"
#include "case/unsupported.h"
#include "inspect/document.h"
#include "inspect/whole_members.h"
#include "model/format.h"
#include "json/values.h"

enum { COMMENT_COLUMN = 34 };

// A JSON string is a YAML string.
static const char *quoted(Arena *arena, const char *text) {
    bool is_plain = *text && *text != '-' && !text_equal_any_case(text, "null");
    for (const char *letter = text; *letter; letter++) {
        is_plain &= isalnum((unsigned char)*letter) || strchr("_./-", *letter);
    }
    if (is_plain) {
        return text;
    }
    json_t *string = json_of_text(arena, text);
    Text dumped = {.arena = arena};
    json_add(&dumped, string, 0);
    json_decref(string);
    return text_string(&dumped);
}

static void add_line(Text *out, const char *line, const char *comment) {
    text_add(out, "%-*s # %s\n", COMMENT_COLUMN, line, utf8_printable(out->arena, comment));
}

static void add_blank(Text *out, const char *key, const char *comment) {
    add_line(out, arena_format(out->arena, "  %s:", quoted(out->arena, key)), comment);
}

// How the shader was named and compiled on the command line.
static void add_shader(Text *out, const CaseShader *shader) {
    Arena *arena = out->arena;
    text_add(out, "shader: %s\n", quoted(arena, shader->path));
    for (OptionId option = OPTION_DEFINE; option < OPTION_ENTRY; option++) {
        OptionList values = option_all(arena, &shader->option_list, option);
        if (values.count && option_table[option].syntax == SYNTAX_ONE) {
            text_add(out, "%s: %s\n", option_key(option), quoted(arena, option_text(&values, option)));
            continue;
        }
        LIST_EACH (const OptionValue, given, &values) {
            const char *argument = given->key && given->value
                                       ? arena_format(arena, "%s=%s", given->key, given->value)
                                   : given->key ? given->key
                                                : given->value;
            text_add(out, "%s  - %s\n",
                     given == values.items ? arena_format(arena, "%s:\n", option_key(option)) : "",
                     quoted(arena, argument));
        }
    }
    if (shader->interface.entries.count > 1) {
        text_add(out, "entry: %s\n", quoted(arena, shader->interface.entry));
    }
}

static void add_constants(Text *out, const ShaderInterface *interface) {
    Arena *arena = out->arena;
    text_add(out, "%s",
             interface->constants.count
                 ? "\n# Specialization constants keep their defaults unless you set them.\nspec:\n"
                 : "");
    LIST_EACH (const SpecConstant, constant, &interface->constants) {
        const char *key = key_of_constant(arena, interface, constant).name;
        const char *defaults = describe_defaults(arena, constant);
        const char *about = arena_format(arena, "%s, %s%s%s", scalar_type_name(constant->type),
                                         constant_class_name(constant->class), constant->reason ? ": " : "",
                                         constant->reason ? constant->reason : "");
        if (constant->defaults.count > 1 && constant->class != CONSTANT_UNUSED) {
            add_blank(out, key, arena_format(arena, "its default is %s, so choose; %s", defaults, about));
        } else {
            add_line(out, arena_format(arena, "  # %s: %s", quoted(arena, key), defaults), about);
        }
    }
}

// The blanks for what the shader takes, by the key that they stand under.
typedef struct {
    const ShaderInterface *interface;
    Text push, uniform, buffers, images, samplers;
    size_t pointers;
    const char *first_member; // that could be varied
    const char *first_array;
} Blanks;

static void add_member(Blanks *blanks, Text *out, Key key) {
    Arena *arena = out->arena;
    if (key.member->address == ADDRESS_POINTER) {
        const char *buffer = arena_format(arena, "pointee%zu", ++blanks->pointers);
        add_line(out, arena_format(arena, "  %s: address(%s)", quoted(arena, key.name), buffer),
                 "or 0 for none");
        add_blank(&blanks->buffers, buffer,
                  arena_format(arena, "what %s points to, such as u32:1M:zero", key.name));
        return;
    }
    add_blank(out, key.name,
              arena_format(arena, "%s%s", scalar_type_name(key.type),
                           member_may_point(blanks->interface, key.member)
                               ? ", or address(NAME) of one of the buffers"
                               : ""));
    blanks->first_member = blanks->first_member ? blanks->first_member : key.name;
}

// One blank for the vector, matrix or array that starts with the member. Returns how many members that
// covers.
static size_t add_aggregate(const Blanks *blanks, Text *out, Key key) {
    Arena *arena = out->arena;
    const char *name = key.name;
    while (text_ends_with(name, "[0]")) {
        name = arena_copy(arena, name, strlen(name) - strlen("[0]"));
    }
    KeyTarget target;
    if (name == key.name || key.member->address == ADDRESS_POINTER ||
        member_may_point(blanks->interface, key.member) ||
        target_find(arena, blanks->interface, key.uniform ? OPTION_UNIFORM : OPTION_PUSH, name, &target,
                    &(Error){0}) != KEY_FOUND ||
        target.member != key.member) {
        return 0;
    }
    for (size_t i = 0; i < target.most; i++) {
        if (!key.member[i].used) {
            return 0;
        }
    }
    add_blank(out, name, arena_format(arena, "a list of %zu %s", target.most, scalar_type_name(key.type)));
    return target.most;
}

static void add_block(Blanks *blanks, const Binding *uniform) {
    const ShaderInterface *interface = blanks->interface;
    const BlockMembers *members = uniform ? &uniform->members : &interface->push;
    Text *out = uniform ? &blanks->uniform : &blanks->push;
    for (size_t i = 0; i < members->count; i++) {
        const BlockMember *member = &members->items[i];
        if (!member->used) {
            continue;
        }
        Key key = uniform ? key_of_uniform(out->arena, interface, uniform, member)
                          : key_of_member(out->arena, interface, member);
        size_t covered = add_aggregate(blanks, out, key);
        if (covered) {
            i += covered - 1;
        } else {
            add_member(blanks, out, key);
        }
    }
}

// Random bytes would give floats that are NaN or huge, so the example fills the first of those apart.
static const char *example_fill(Arena *arena, const Binding *buffer) {
    WholeMembers members = wants_fills_by_member(buffer) ? whole_members(arena, buffer) : (WholeMembers){0};
    LIST_EACH (const WholeMember, member, &members) {
        if (scalar_is_float(member->type)) {
            return buffer->name ? arena_format(arena, ":zero,%s=random", member->path)
                                : arena_format(arena, ":zero,@%" PRIu64 "=random", member->offset);
        }
    }
    return !buffer->read ? "" : scalar_is_float(buffer->type) ? ":random" : ":index";
}

static void add_binding_blank(Text *out, const Binding *binding, const char *about, const char *example) {
    Arena *arena = out->arena;
    const char *quote = binding->slot.set ? "\"" : ""; // or other readers of YAML take 1.10 for 1.1
    add_line(out, arena_format(arena, "  %s%s%s:", quote, format_slot(arena, binding->slot), quote),
             arena_format(arena, "%s%s%s, such as %s", binding->name ? binding->name : "",
                          binding->name ? ": " : "", about, example));
}

static void add_binding(Blanks *blanks, const Binding *binding) {
    Arena *arena = blanks->buffers.arena;
    if (binding_is_asked_by_member(binding)) {
        add_block(blanks, binding);
        return;
    }
    if (binding_is_buffer(binding)) {
        add_binding_blank(
            &blanks->buffers, binding, binding_role(binding),
            arena_format(arena, "%s:1M%s", scalar_type_name(binding->type), example_fill(arena, binding)));
    }
    if (binding_takes_image(binding)) {
        add_binding_blank(
            &blanks->images, binding,
            arena_format(arena, "a %s, %s", binding_kind_name(arena, binding), binding_role(binding)),
            image_syntax_wanted(arena, binding));
    }
    if (binding_takes_sampler(binding)) {
        add_binding_blank(&blanks->samplers, binding, "a sampler",
                          binding->is_shadow ? "linear:clamp:less" : "linear:clamp");
    }
    if (binding->is_array && !blanks->first_array) {
        blanks->first_array = format_slot(arena, binding->slot);
    }
}

static Blanks find_blanks(Arena *arena, const ShaderInterface *interface) {
    Text empty = {.arena = arena};
    Blanks blanks = {interface, empty, empty, empty, empty, empty};
    add_block(&blanks, NULL);
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (binding->used) {
            add_binding(&blanks, binding);
        }
    }
    return blanks;
}

static void add_section(Text *out, const char *opening, const Text *lines) {
    if (lines->length) {
        text_add(out, "\n%s\n%s", opening, text_string(lines));
    }
}

static void add_blanks(Text *out, const Blanks *blanks) {
    add_section(out, "push:", &blanks->push);
    add_section(out, "uniform:", &blanks->uniform);
    add_section(
        out,
        "# An output is TYPE:COUNT. An input is TYPE:COUNT:FILL, or TYPE:@FILE for raw bytes or a .npy "
        "file.\n"
        "# FILL is zero, index, const:V or random[:LO:HI], and any number of ,MEMBER=FILL may follow it.\n"
        "buffers:",
        &blanks->buffers);
    add_section(
        out,
        "# An output is FORMAT:SIZE. An input is FORMAT:SIZE:FILL, or FORMAT:@FILE for a PNG or .npy file.\n"
        "# SIZE is as in 1920x1080, and :mips after it adds the smaller levels.\nimages:",
        &blanks->images);
    add_section(out,
                "# nearest or linear, then clamp, repeat, mirror or border.\nsamplers:", &blanks->samplers);
    if (blanks->first_array) {
        text_add(out,
                 "\n# One resource fills a whole descriptor array. For several, give them names above and "
                 "list those.\n"
                 "# bind: {\"%s\": [first, second]}\n",
                 blanks->first_array);
    }
}

static void add_comparisons(Text *out, const ShaderInterface *interface, const char *first_member) {
    Arena *arena = out->arena;
    const char *movable = quoted(arena, first_member ? first_member : "KEY");
    const char *pinned = "KEY";
    for (size_t i = interface->constants.count; i-- > 0;) {
        const SpecConstant *constant = &interface->constants.items[i];
        const char *key = quoted(arena, key_of_constant(arena, interface, constant).name);
        movable = constant->class == CONSTANT_MOVABLE ? key : movable;
        pinned = constant->class == CONSTANT_PINNED ? key : pinned;
    }
    text_add(out, "\n# What to compare. With none of these, the shader is timed as it is.\n");
    add_line(out, arena_format(arena, "# vary: [%s]", movable), "move these values between forms");
    add_line(out, "# forms: [spec, push]", "also ubo, baked and hoisted");
    add_line(out, arena_format(arena, "# tune: {%s: 32..256:x2}", pinned),
             "a variant for each value; outputs must agree");
    add_line(out, arena_format(arena, "# sweep: {%s: [1, 2]}", movable), "an experiment for each value");
}

void inspect_case_template(Text *out, const CaseShader *shader) {
    const ShaderInterface *interface = &shader->interface;
    const uint32_t *size = interface->workgroup_size;
    text_add(out, "# Fill in the blanks, then give this file to `unswitch run`. Paths are relative to it.\n");
    text_add(out,
             "# A number may be an expression of constants, push members and the names of `let: {N: 1M}`.\n");
    StringList unsupported = shader_unsupported(out->arena, interface);
    if (unsupported.count) {
        text_add(out, "# It cannot be run, though, since it uses %s.\n",
                 utf8_printable(out->arena, text_list(out->arena, &unsupported, "and")));
    }
    text_add(out, "%s", interface->loads_stored_addresses ? "# " STORED_ADDRESSES_NOTE "\n" : "");
    add_shader(out, shader);
    add_constants(out, interface);
    Blanks blanks = find_blanks(out->arena, interface);
    add_blanks(out, &blanks);
    text_add(out, "\n");
    add_line(out, "threads:", "X or [X, Y, Z]; or write `groups:` and count workgroups");
    add_line(out, arena_format(out->arena, "# local: [%u, %u, %u]", size[0], size[1], size[2]),
             "the workgroup size, if your host sets it");
    add_comparisons(out, interface, blanks.first_member);
}
