#include "inspect/case_template.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "case/resources.h"
#include "inspect/document.h"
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

static void add_blocks(Text *out, const ShaderInterface *interface) {
    Text push = {.arena = out->arena};
    LIST_EACH (const BlockMember, member, &interface->push) {
        if (member->used) {
            add_blank(&push, key_of_member(out->arena, interface, member).name,
                      scalar_type_name(member->type));
        }
    }
    Text uniform = {.arena = out->arena};
    LIST_EACH (const Binding, binding, &interface->bindings) {
        LIST_EACH (const BlockMember, member, &binding->members) {
            if (member->used && binding_is_asked_by_member(binding)) {
                add_blank(&uniform, key_of_uniform(out->arena, interface, binding, member).name,
                          scalar_type_name(member->type));
            }
        }
    }
    text_add(out, "%s%s%s%s", push.length ? "\npush:\n" : "", text_string(&push),
             uniform.length ? "\nuniform:\n" : "", text_string(&uniform));
}

static void add_buffers(Text *out, const ShaderInterface *interface) {
    Arena *arena = out->arena;
    text_add(out, "\n# An output is TYPE:COUNT. An input is TYPE:COUNT:FILL, or TYPE:@FILE for raw bytes or "
                  "a .npy file.\n"
                  "# FILL is zero, index, const:V or random[:LO:HI].\nbuffers:\n");
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (binding->used && binding_is_buffer(binding) && !binding_is_asked_by_member(binding)) {
            const char *quote = binding->slot.set ? "\"" : ""; // or other readers of YAML take 1.10 for 1.1
            add_line(out, arena_format(arena, "  %s%s%s:", quote, format_slot(arena, binding->slot), quote),
                     arena_format(arena, "%s%s%s, such as %s:1M%s", binding->name ? binding->name : "",
                                  binding->name ? ": " : "", binding_role(binding),
                                  scalar_type_name(binding->type),
                                  !binding->read                   ? ""
                                  : scalar_is_float(binding->type) ? ":random"
                                                                   : ":index"));
        }
    }
}

static void add_comparisons(Text *out, const ShaderInterface *interface) {
    Arena *arena = out->arena;
    const char *movable = "KEY";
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
    add_shader(out, shader);
    add_constants(out, interface);
    add_blocks(out, interface);
    add_buffers(out, interface);
    text_add(out, "\n");
    add_line(out, "threads:", "X or [X, Y, Z]; or write `groups:` and count workgroups");
    add_line(out, arena_format(out->arena, "# local: [%u, %u, %u]", size[0], size[1], size[2]),
             "the workgroup size, if your host sets it");
    add_comparisons(out, interface);
}
