// The host's side of a rewrite: forms by name, and values put where the new module looks for them.
#include <string.h>

#include "base/text.h"
#include "rewrite/rewrite.h"

static const char *const form_names[FORM_COUNT] = {
    [FORM_SPEC] = "spec",   [FORM_PUSH] = "push",       [FORM_UBO] = "ubo",
    [FORM_BAKED] = "baked", [FORM_HOISTED] = "hoisted",
};

const char *form_name(Form form) {
    return form_names[form];
}

bool form_parse(const char *name, Form *form, Error *error) {
    for (*form = 0; *form < FORM_COUNT; ++*form) {
        if (text_equal(name, form_names[*form])) {
            return true;
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "there is no form %s; the forms are spec, push, ubo, baked and hoisted", name);
}

static bool is_supplied(const Rewritten *rewritten, uint32_t spec_id) {
    LIST_EACH (const Supply, supply, &rewritten->supplies) {
        if (supply->key.constant && supply->key.constant->id == spec_id) {
            return true;
        }
    }
    return false;
}

static void add_uniform_buffer(Arena *arena, const Rewritten *rewritten, const uint8_t *bytes,
                               Buffers *buffers) {
    Buffers longer = {0};
    LIST_EACH (const Buffer, buffer, buffers) {
        if (!slot_equal(buffer->slot, rewritten->uniform_slot)) {
            LIST_ADD(arena, &longer, *buffer);
        }
    }
    LIST_ADD(arena, &longer,
             (Buffer){.name = "moved",
                      .slot = rewritten->uniform_slot,
                      .type = SCALAR_U32,
                      .count = rewritten->uniform_bytes / sizeof(uint32_t),
                      .fill = {FILL_BYTES, .bytes = {bytes, rewritten->uniform_bytes}}});
    *buffers = longer;
}

void rewritten_apply(Arena *arena, const Rewritten *rewritten, const Scalar *values, Dispatch *dispatch,
                     Buffers *buffers) {
    SpecValues spec = {0};
    LIST_EACH (const SpecValue, value, &dispatch->shader.spec) {
        if (!is_supplied(rewritten, value->id)) {
            LIST_ADD(arena, &spec, *value);
        }
    }
    size_t push_size = MAX_OF(dispatch->push.size, rewritten->push_bytes);
    uint8_t *push = ARENA_NEW(arena, uint8_t, push_size);
    uint8_t *uniform = ARENA_NEW(arena, uint8_t, rewritten->uniform_bytes);
    if (dispatch->push.size) {
        memcpy(push, dispatch->push.data, dispatch->push.size);
    }
    for (size_t i = 0; i < rewritten->supplies.count; i++) {
        const Supply *supply = &rewritten->supplies.items[i];
        Scalar value = {supply->key.type, values ? values[i].bits : supply->value.bits};
        if (supply->form == FORM_SPEC) {
            LIST_ADD(arena, &spec, (SpecValue){supply->spec_id, value});
        } else if (supply->form != FORM_BAKED) {
            scalar_store(value, (supply->form == FORM_PUSH ? push : uniform) + supply->offset, 0);
        }
    }
    dispatch->shader.code = rewritten->code;
    dispatch->shader.spec = spec;
    dispatch->push = (Bytes){push, push_size};
    if (rewritten->uniform_bytes) {
        add_uniform_buffer(arena, rewritten, uniform, buffers);
    }
}
