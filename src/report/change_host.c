#include "report/change_host.h"

enum { GUARANTEED_PUSH_BYTES = 128 };

static const char *const c_types[SCALAR_TYPE_COUNT] = {
    [SCALAR_U8] = "uint8_t",   [SCALAR_U16] = "uint16_t", [SCALAR_U32] = "uint32_t",
    [SCALAR_U64] = "uint64_t", [SCALAR_I8] = "int8_t",    [SCALAR_I16] = "int16_t",
    [SCALAR_I32] = "int32_t",  [SCALAR_I64] = "int64_t",  [SCALAR_F16] = "uint16_t",
    [SCALAR_F32] = "float",    [SCALAR_F64] = "double",   [SCALAR_BOOL] = "VkBool32",
};

static const char *type_remark(const ValueChange *value) {
    return value->type == SCALAR_F16 ? "the bits of a half" : NULL;
}

static void add_dropped_ids(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    StringList ids = {0};
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value->from.form == FORM_SPEC && value->to.form != FORM_SPEC) {
            LIST_ADD(arena, &ids, arena_format(arena, "%u", value->from.at));
        }
    }
    if (ids.count) {
        document_add_text(document, TONE_PLAIN, "Stop setting SpecId%s %s.", ids.count > 1 ? "s" : "",
                          text_list_whole(arena, &ids, "and"));
    }
}

static void add_specialization(Document *document, const SourceChange *change) {
    Text fields = {.arena = document->arena};
    Text entries = {.arena = document->arena};
    LIST_EACH (const ValueChange, value, &change->values) {
        if (value_moves_to(value, FORM_SPEC)) {
            const char *remark = type_remark(value);
            text_add(&fields, "%s %s;%s%s\n", c_types[value->type], value->name, remark ? " // " : "",
                     remark ? remark : "");
            text_add(&entries, "{%u, offsetof(struct Constants, %s), sizeof(%s)},\n", value->to.at,
                     value->name, c_types[value->type]);
        }
    }
    document_add_code(
        document, "Add this to the struct of your specialization data, called Constants here:", "c", &fields);
    document_add_code(
        document,
        "Add this to your VkSpecializationMapEntry array, and build a pipeline for each value in use:", "c",
        &entries);
}

// Declares `moved`, which holds a block's new members and nothing before or after them. Returns its offset.
static uint32_t add_moved_struct(Text *code, const SourceChange *change, Form form) {
    Arena *arena = code->arena;
    Text fields = {.arena = arena};
    StringList values = {0};
    uint32_t start = 0;
    uint64_t end = 0;
    bool has_wide = false;
    LIST_EACH (const ValueChange, value, &change->values) {
        if (!value_moves_to(value, form)) {
            continue;
        }
        if (!values.count) {
            start = value->to.at;
        } else if (value->to.at > end) { // only ever a word, before a wide member
            text_add(&fields, "    uint32_t padding_%zu;\n", values.count);
            LIST_ADD(arena, &values, "0");
        }
        ScalarType type = !value_is_narrow(value)         ? value->type
                          : scalar_is_signed(value->type) ? SCALAR_I32
                                                          : SCALAR_U32;
        const char *remark = type_remark(value);
        text_add(&fields, "    %s %s; // offset %u%s%s\n", c_types[type], value->name, value->to.at,
                 remark ? ": " : "", remark ? remark : "");
        LIST_ADD(arena, &values, value->name);
        end = (uint64_t)value->to.at + scalar_size(type);
        has_wide |= scalar_size(type) > sizeof(uint32_t);
    }
    if (values.count) {
        text_add(code, "%sconst struct {\n%s} moved = {%s};\n%s", has_wide ? "#pragma pack(push, 4)\n" : "",
                 text_string(&fields), text_join(arena, &values, ", "),
                 has_wide ? "#pragma pack(pop)\n" : "");
    }
    return start;
}

static void add_pushing(Document *document, const SourceChange *change) {
    Arena *arena = document->arena;
    Text code = {.arena = arena};
    uint32_t offset = add_moved_struct(&code, change, FORM_PUSH);
    if (!code.length) {
        return;
    }
    text_add(&code,
             "vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, %u, sizeof moved, &moved);\n",
             offset);
    const char *range =
        change->push_bytes_before
            ? arena_format(arena, "Grow the pipeline layout's push-constant range from %u to %u bytes",
                           change->push_bytes_before, change->push_bytes)
            : arena_format(arena, "Give the pipeline layout a push-constant range of %u bytes",
                           change->push_bytes);
    document_add_code(document, arena_format(arena, "%s, and record this before a dispatch:", range), "c",
                      &code);
    if (change->push_bytes > GUARANTEED_PUSH_BYTES && change->push_bytes_before <= GUARANTEED_PUSH_BYTES) {
        document_add_text(document, TONE_DOUBT,
                          "Before Vulkan 1.4, a device need not take more than %d bytes.",
                          GUARANTEED_PUSH_BYTES);
    }
}

static void add_uniform_buffer(Document *document, const SourceChange *change) {
    Text code = {.arena = document->arena};
    add_moved_struct(&code, change, FORM_UBO);
    if (code.length) {
        text_add(&code, "memcpy(mapped_buffer, &moved, sizeof moved);\n");
    }
    document_add_code(document,
                      arena_format(document->arena,
                                   "Bind a uniform buffer of %u bytes at set %u, binding %u, and fill it:",
                                   change->uniform_bytes, change->uniform_set, change->uniform_binding),
                      "c", &code);
}

void add_host_steps(Document *document, const SourceChange *change) {
    size_t before = document->blocks.count;
    add_dropped_ids(document, change);
    add_specialization(document, change);
    add_pushing(document, change);
    add_uniform_buffer(document, change);
    LIST_EACH (const char *const, note, &change->notes) {
        document_add_text(document, TONE_DOUBT, "Note: %s.", *note);
    }
    if (document->blocks.count == before) {
        document_add_text(document, TONE_PLAIN, "Nothing changes.");
    }
}
