#include "report/change_glsl.h"

#include <string.h>

#include "model/format.h"

typedef struct {
    const char *name;
    const char *suffix; // of a literal; null where it takes a constructor
} GlslType;

static const GlslType glsl_types[SCALAR_TYPE_COUNT] = {
    [SCALAR_U8] = {"uint8_t"},         [SCALAR_U16] = {"uint16_t"},     [SCALAR_U32] = {"uint", "u"},
    [SCALAR_U64] = {"uint64_t", "ul"}, [SCALAR_I8] = {"int8_t"},        [SCALAR_I16] = {"int16_t"},
    [SCALAR_I32] = {"int", ""},        [SCALAR_I64] = {"int64_t", "l"}, [SCALAR_F16] = {"float16_t"},
    [SCALAR_F32] = {"float", ""},      [SCALAR_F64] = {"double", "lf"}, [SCALAR_BOOL] = {"bool", ""},
};

static const char *type_of(const ValueChange *value) {
    return glsl_types[value->type].name;
}

// Of a number as scalar_format writes it. GLSL has no words for infinity and NaN.
static const char *literal(Arena *arena, ScalarType type, const char *number) {
    GlslType glsl = glsl_types[type];
    if (strstr(number, "inf") || strstr(number, "nan")) {
        return arena_format(arena, "%s(%s%d.0 / 0.0)", glsl.name, *number == '-' ? "-" : "",
                            strstr(number, "inf") != NULL);
    }
    const char *point = scalar_is_float(type) && !strpbrk(number, ".e") ? ".0" : "";
    return glsl.suffix ? arena_format(arena, "%s%s%s", number, point, glsl.suffix)
                       : arena_format(arena, "%s(%s%s)", glsl.name, number, point);
}

static void add_step(Document *document, const char *sentence, const Text *code) {
    document_add_code(document, sentence, "glsl", code);
}

// Ends the line that declares the value's `name`.
static void end_declaration(Text *code, const ValueChange *value) {
    text_add(code, ";%s%s\n", value->replaces ? " // in place of " : "",
             value->replaces ? value->replaces : "");
}

// ---- Constants and literals

static bool is_constant(const ValueChange *value) {
    return value_moves_to(value, FORM_SPEC) || value_moves_to(value, FORM_BAKED);
}

static void add_deletions(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    StringList ids = {0};
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value->from.form == FORM_SPEC && value->to.form != FORM_SPEC && !value->is_only_size) {
            LIST_ADD(arena, &ids, arena_format(arena, "%u", value->from.at));
        }
    }
    if (ids.count) {
        document_add_text(document, TONE_PLAIN, "Delete the declaration%s with constant_id %s.",
                          ids.count > 1 ? "s" : "", text_list_whole(arena, &ids, "and"));
    }
}

// A narrow member may have done with an extension for storage alone.
static void add_extension(Document *document, const SourceChange *change) {
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value->replaces && value_is_narrow(value) &&
            (value->to.form != value->from.form || value->hoisted.count)) {
            Text code = {.arena = document->arena};
            text_add(&code, "#extension GL_EXT_shader_explicit_arithmetic_types : require\n");
            add_step(document, "Add this after #version:", &code);
            return;
        }
    }
}

static void add_constants(Document *document, const SourceChange *change) {
    Text code = {.arena = document->arena};
    LIST_EACH (const ValueChange, value, &change->values) {
        if (is_constant(value) && !value->is_only_size) {
            if (value->to.form == FORM_SPEC) {
                text_add(&code, "layout(constant_id = %u) ", value->to.at);
            }
            text_add(&code, "const %s %s = %s", type_of(value), value->name,
                     literal(code.arena, value->type, value->value));
            end_declaration(&code, value);
        }
    }
    add_step(document, "Add this before the code that uses it:", &code);
}

static void add_workgroup_size(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    StringList old = {0};
    StringList sizes = {0};
    LIST_EACH (const ValueChange, value, &change->values) {
        for (const char *axis = value->workgroup_axes; axis && *axis && value->to.form == FORM_BAKED;
             axis++) {
            LIST_ADD(arena, &old, arena_format(arena, "local_size_%c_id", *axis));
            LIST_ADD(arena, &sizes, arena_format(arena, "local_size_%c = %s", *axis, value->value));
        }
    }
    if (sizes.count) {
        Text code = {.arena = arena};
        text_add(&code, "%s\n", text_join(arena, &sizes, ", "));
        add_step(document,
                 arena_format(
                     arena,
                     "In the workgroup's layout, put this in place of %s, and of any default given there:",
                     text_list_whole(arena, &old, "and")),
                 &code);
    }
}

// ---- Blocks

static void add_members(Text *code, const SourceChange *change, Form form, const char *indent) {
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value_moves_to(value, form)) {
            text_add(code, "%slayout(offset = %u) %s %s", indent, value->to.at,
                     value_is_narrow(value) ? "uint" : type_of(value), value->declared);
            end_declaration(code, value_is_narrow(value) ? &(ValueChange){0} : value);
        }
    }
}

// It has no instance name, so its members are read as the constants were.
static void add_block(Document *document, const SourceChange *change, Form form, const char *opening,
                      const char *sentence) {
    Text members = {.arena = document->arena};
    Text code = {.arena = document->arena};
    add_members(&members, change, form, "    ");
    if (members.length) {
        text_add(&code, "%s {\n%s};\n", opening, text_string(&members));
    }
    add_step(document, sentence, &code);
}

static void add_blocks(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    if (change->push_bytes_before) {
        Text code = {.arena = arena};
        add_members(&code, change, FORM_PUSH, "");
        add_step(document, "Add this to the end of the push-constant block:", &code);
    } else {
        add_block(document, change, FORM_PUSH, "layout(push_constant) uniform MovedToPush",
                  "Add this block, in place of any push-constant block that is never read:");
    }
    add_block(document, change, FORM_UBO,
              arena_format(arena, "layout(set = %u, binding = %u) uniform MovedToBuffer", change->uniform_set,
                           change->uniform_binding),
              "Add this block:");
}

// A global variable has a constant's scope, which a macro has not: one named `w` would break every `v.w`.
static void add_variables(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    Text code = {.arena = arena};
    LIST_EACH (const ValueChange, value, &change->values) {
        const char *read = value_moves_to(value, FORM_PUSH) && change->push_name
                               ? arena_format(arena, "%s.%s", change->push_name, value->declared)
                               : value->declared;
        if (value_is_narrow(value)) {
            read = value->type == SCALAR_F16 ? arena_format(arena, "float16_t(unpackHalf2x16(%s).x)", read)
                                             : arena_format(arena, "%s(%s)", type_of(value), read);
        }
        if ((value_moves_to(value, FORM_PUSH) || value_moves_to(value, FORM_UBO)) &&
            !text_equal(read, value->name)) {
            text_add(&code, "%s %s = %s", type_of(value), value->name, read);
            end_declaration(&code, value);
        }
    }
    add_step(document, "Add this after that block:", &code);
}

// ---- Hoisting

typedef LIST(const ValueChange *) HoistedValues;

static const char *run_time_name(const ValueChange *value) {
    return value->replaces ? value->replaces : value->name;
}

// Floats are matched by their bits, or -0 would take the body of 0.
static const char *comparable(Arena *arena, ScalarType type, const char *number) {
    return type == SCALAR_F64      ? arena_format(arena, "unpackDouble2x32(%s)", number)
           : scalar_is_float(type) ? arena_format(arena, "floatBitsToUint(float(%s))", number)
                                   : number;
}

// One line for each combination of values. Only a 32-bit integer can be switched on.
static void add_choice(Text *code, const HoistedValues *values) {
    Arena *arena = code->arena;
    const ValueChange *first = values->items[0];
    bool switches = values->count == 1 && (first->type == SCALAR_U32 || first->type == SCALAR_I32);
    size_t bodies = 1;
    StringList dynamic = {0};
    LIST_EACH (const ValueChange *const, value, values) {
        bodies *= (*value)->hoisted.count;
        LIST_ADD(arena, &dynamic, run_time_name(*value));
    }
    if (switches) {
        text_add(code, "    switch (%s) {\n", run_time_name(first));
    }
    for (size_t body = 0; body < bodies; body++) {
        StringList tests = {0};
        StringList literals = {0};
        for (size_t i = 0, rest = body; i < values->count; rest /= values->items[i++]->hoisted.count) {
            const ValueChange *value = values->items[i];
            const char *number =
                literal(arena, value->type, value->hoisted.items[rest % value->hoisted.count]);
            LIST_ADD(arena, &literals, number);
            LIST_ADD(arena, &tests,
                     arena_format(arena, "%s == %s", comparable(arena, value->type, run_time_name(value)),
                                  comparable(arena, value->type, number)));
        }
        const char *arguments = text_join(arena, &literals, ", ");
        if (switches) {
            text_add(code, "    case %s: body(%s); return;\n", arguments, arguments);
        } else {
            text_add(code, "    if (%s) { body(%s); return; }\n", text_join(arena, &tests, " && "),
                     arguments);
        }
    }
    text_add(code, "%s    body(%s);\n", switches ? "    }\n" : "", text_join(arena, &dynamic, ", "));
}

static void add_hoisting(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    HoistedValues values = {0};
    StringList parameters = {0};
    StringList replaced = {0};
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value->hoisted.count) {
            LIST_ADD(arena, &values, value);
            LIST_ADD(arena, &parameters, arena_format(arena, "%s %s", type_of(value), value->name));
        }
        if (value->hoisted.count && value->replaces) {
            LIST_ADD(arena, &replaced,
                     arena_format(arena, "%s in place of %s", value->name, value->replaces));
        }
    }
    if (!values.count) {
        return;
    }
    Text head = {.arena = arena};
    text_add(&head, "void body(%s)\n", text_join(arena, &parameters, ", "));
    add_step(document,
             arena_format(arena,
                          "Put this in place of void main(). %s%s%sA function that it calls is specialized "
                          "only if you pass the values on:",
                          replaced.count ? "There, read " : "", text_join(arena, &replaced, ", "),
                          replaced.count ? ". " : ""),
             &head);
    Text main = {.arena = arena};
    text_add(&main, "void main() {\n");
    add_choice(&main, &values);
    text_add(&main, "}\n");
    add_step(document, "Add this to the end of the file:", &main);
}

// ---- What no declaration does

static void add_reminders(Document *document, const SourceChange *change) {
    bool frees_constant = false;
    bool replaces_member = false;
    bool replaces_part = false;
    LIST_EACH (const ValueChange, value, &change->values) {
        bool leaves_block = value->replaces && value->to.form != value->from.form;
        frees_constant |=
            value->from.form == FORM_SPEC && (value->to.form == FORM_PUSH || value->to.form == FORM_UBO);
        replaces_member |= leaves_block;
        replaces_part |= leaves_block && strchr(value->replaces, '[');
    }
    if (frees_constant) {
        document_add_text(document, TONE_PLAIN,
                          "What uses a moved constant must come after this, and a global that is computed "
                          "from one must lose its const.");
    }
    if (replaces_member) {
        document_add_text(document, TONE_PLAIN,
                          "Read each new name in place of the member that its comment gives%s. Leave that "
                          "member in its block, so that no offset changes.",
                          replaces_part ? ", also where that is read as part of a vector or an array" : "");
    }
    if (change->lacks_names) {
        document_add_text(document, TONE_DOUBT,
                          "The names here are made up, so use your own, and read a new push member through "
                          "the block's instance name if it has one. " LOST_NAMES_HINT ".");
    }
}

void add_glsl_steps(Document *document, const SourceChange *change) {
    add_extension(document, change);
    add_deletions(document, change);
    add_workgroup_size(document, change);
    add_constants(document, change);
    add_blocks(document, change);
    add_variables(document, change);
    add_reminders(document, change);
    add_hoisting(document, change);
}
