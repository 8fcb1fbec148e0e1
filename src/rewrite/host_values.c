#include "rewrite/host_values.h"

#include <string.h>

static bool is_moved(const Rewritten *rewritten, uint32_t spec_id) {
    LIST_EACH (const HostValue, host_value, &rewritten->host_values) {
        if (host_value->key.constant && host_value->key.constant->id == spec_id) {
            return true;
        }
    }
    return false;
}

static void add_uniform_buffer(Arena *arena, const Rewritten *rewritten, const uint8_t *bytes,
                               Resources *buffers) {
    Resources longer = {0};
    LIST_EACH (const Resource, buffer, buffers) {
        if (!resource_id_equal(buffer->id, (ResourceId){.slot = rewritten->uniform_slot})) {
            LIST_ADD(arena, &longer, *buffer);
        }
    }
    LIST_ADD(arena, &longer,
             (Resource){.id.slot = rewritten->uniform_slot,
                        .label = "moved",
                        .type = SCALAR_U32,
                        .count = rewritten->uniform_bytes / sizeof(uint32_t),
                        .fill = {FILL_BYTES, .bytes = {bytes, rewritten->uniform_bytes}}});
    *buffers = longer;
}

void rewritten_apply(Arena *arena, const Rewritten *rewritten, const Scalar *values, Dispatch *dispatch,
                     Resources *buffers) {
    SpecValues spec = {0};
    LIST_EACH (const SpecValue, value, &dispatch->shader.spec) {
        if (!is_moved(rewritten, value->id)) {
            LIST_ADD(arena, &spec, *value);
        }
    }
    size_t push_size = MAX_OF(dispatch->push.size, rewritten->push_bytes);
    uint8_t *push = ARENA_NEW(arena, uint8_t, push_size);
    uint8_t *uniform = ARENA_NEW(arena, uint8_t, rewritten->uniform_bytes);
    if (dispatch->push.size) {
        memcpy(push, dispatch->push.data, dispatch->push.size);
    }
    for (size_t i = 0; i < rewritten->host_values.count; i++) {
        const HostValue *host_value = &rewritten->host_values.items[i];
        Scalar value = {host_value->key.type, values ? values[i].bits : host_value->value.bits};
        if (host_value->form == FORM_SPEC) {
            LIST_ADD(arena, &spec, (SpecValue){host_value->spec_id, value});
        } else if (host_value->form == FORM_PUSH) {
            scalar_store(value, push + host_value->offset, 0);
        } else if (host_value->form == FORM_UBO && !host_value->key.uniform) {
            scalar_store(value, uniform + host_value->offset, 0);
        }
    }
    dispatch->shader.code = rewritten->code;
    dispatch->shader.spec = spec;
    dispatch->push = (Bytes){push, push_size};
    if (rewritten->uniform_bytes) {
        add_uniform_buffer(arena, rewritten, uniform, buffers);
    }
}
