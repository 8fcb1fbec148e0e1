// Any bytes as a module: reading it, describing it, and every rewrite of its first keys.
#include <stdlib.h>

#include "rewrite/host_values.h"
#include "rewrite/rewrite.h"
#include "rewrite/unroll_loops.h"
#include "rewrite/workgroup_size.h"
#include "spirv/read.h"
#include "spirv/requirements.h"

enum { MAX_KEYS_OF_A_KIND = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void add_move(Arena *arena, const ShaderInterface *interface, Key key, Moves *moves) {
    Key again;
    Error error;
    if (key.constant && (key_find(arena, interface, key.name, KEYS_ALL, &again, &error) != KEY_FOUND ||
                         !key_equal(key, again))) {
        abort();
    }
    Move move = {key, scalar_from_integer(key.type, 1)};
    for (uint64_t value = 0; value < 2 && moves->count % 2 == 0; value++) {
        LIST_ADD(arena, &move.hoisted, scalar_from_integer(key.type, value));
    }
    LIST_ADD(arena, moves, move);
}

static void rewrite(Arena *arena, Shader shader, const ShaderInterface *interface, Form form) {
    Rewrite request = {shader, form};
    for (size_t i = 0; i < MAX_KEYS_OF_A_KIND; i++) {
        const SpecConstant *constant = i < interface->constants.count ? &interface->constants.items[i] : NULL;
        if (constant && (constant->class != CONSTANT_PINNED || form == FORM_BAKED)) {
            add_move(arena, interface, key_of_constant(arena, interface, constant), &request.moves);
        }
        if (i < interface->push.count) {
            add_move(arena, interface, key_of_member(arena, interface, &interface->push.items[i]),
                     &request.moves);
        }
    }
    LIST_EACH (const Binding, binding, &interface->bindings) {
        if (binding->members.count && request.moves.count < 3 * (size_t)MAX_KEYS_OF_A_KIND) {
            add_move(arena, interface, key_of_uniform(arena, interface, binding, binding->members.items),
                     &request.moves);
        }
    }
    Rewritten rewritten;
    Error error;
    if (spirv_rewrite(arena, &request, &rewritten, &error) && rewritten.push_bytes <= 1 << 16) {
        rewritten_apply(arena, &rewritten, NULL, &(Dispatch){shader}, &(Resources){0});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    Shader shader = {0};
    EntryPoints entries;
    ShaderInterface interface;
    ShaderRequirements needs;
    if (spirv_read(&arena, (Bytes){data, size}, &shader.code, &error)) {
        if (!spirv_entry_points(&arena, shader.code, &entries, &error)) {
            abort();
        }
        shader.entry = entries.items[0].name;
        if (spirv_interface(&arena, &shader, &interface, &error)) {
            for (Form form = 0; form < FORM_COUNT; form++) {
                rewrite(&arena, shader, &interface, form);
            }
        }
        spirv_set_workgroup_size(&arena, &shader, (uint32_t[]){8, 2, 1}, &error);
        unroll_loops(&arena, &shader, &(PipelineSpecs){&shader.spec, 1}, &(ShaderCode){0}, &error);
        spirv_requirements(&arena, &shader, &needs, &error);
    }
    arena_free(&arena);
    return 0;
}
