#include "case/pass.h"

#include <string.h>

#include "base/text.h"
#include "case/dispatch_size.h"
#include "case/resources.h"
#include "case/words.h"
#include "model/format.h"
#include "model/scalar_parse.h"
#include "spirv/workgroup.h"

enum { MAX_BLOCK_BYTES = 16 << 20 };

static bool sets_a_value(const Given *given) {
    return given_fixes_a_value(given) || given->origin.layer >= LAYER_SERIES;
}

// Takes the place of an earlier value, unless the two are ambiguous.
static bool claim(const Given **source, const Given *given, Error *error) {
    if (*source && given_repeats(given, *source)) {
        return REFUSE(error, given, "it has a value already, %s", (*source)->value);
    }
    *source = given;
    return true;
}

// ---- Constants

static const SpecValue *find_spec(const Shader *shader, uint32_t id) {
    LIST_EACH (const SpecValue, spec, &shader->spec) {
        if (spec->id == id) {
            return spec;
        }
    }
    return NULL;
}

static bool set_local_size(Arena *arena, const Given *local, Shader *shader, Error *error) {
    SpecValues before = shader->spec;
    uint64_t axes[3];
    if (!value_parse_axes(arena, local->value, UINT32_MAX, axes, error) ||
        !spirv_set_workgroup_size(
            arena, shader, (uint32_t[]){(uint32_t)axes[0], (uint32_t)axes[1], (uint32_t)axes[2]}, error)) {
        return FAIL_IN(error, local);
    }
    LIST_EACH (const SpecValue, spec, &before) {
        const SpecValue *after = find_spec(shader, spec->id);
        if (after && after->value.bits != spec->value.bits) {
            return REFUSE(error, local,
                          "the constant with SpecId %u is the workgroup size too, and is set to %s", spec->id,
                          scalar_format(arena, spec->value));
        }
    }
    return true;
}

static bool set_constants(Arena *arena, const Recipe *recipe, Setup *setup, Error *error) {
    const ShaderInterface *interface = &setup->program->interface;
    const Given **sources = ARENA_NEW(arena, const Given *, interface->constants.count);
    LIST_EACH (const Given, given, recipe) {
        Target target;
        if (sets_a_value(given) &&
            target_find(arena, interface, given->option, given->key, &target, error) == KEY_FOUND &&
            target.key.constant &&
            !claim(&sources[target.key.constant - interface->constants.items], given, error)) {
            return false;
        }
    }
    Shader *shader = &setup->dispatch.shader;
    for (size_t i = 0; i < interface->constants.count; i++) {
        SpecValue spec = {.id = interface->constants.items[i].id};
        if (sources[i]) {
            if (!value_parse(sources[i]->value, interface->constants.items[i].type, &spec.value, error)) {
                return FAIL_IN(error, sources[i]);
            }
            LIST_ADD(arena, &shader->spec, spec);
        }
    }
    const Given *local = recipe_last(recipe, OPTION_LOCAL);
    return (!local || set_local_size(arena, local, shader, error)) &&
           (spirv_interface(arena, shader, &setup->interface, error) ||
            FAIL_AT(error, "%s: ", setup->program->path));
}

static void list_missing_constants(Arena *arena, const Setup *setup, Missing *missing) {
    LIST_EACH (const SpecConstant, constant, &setup->interface.constants) {
        Key key = key_of_constant(arena, &setup->interface, constant);
        if (constant->class == CONSTANT_UNUSED || setup_has_value(setup, key)) {
            continue;
        }
        StringList defaults = {0};
        LIST_EACH (const Scalar, value, &constant->defaults) {
            LIST_ADD(arena, &defaults, scalar_format(arena, *value));
        }
        missing_add(arena, missing, OPTION_SPEC,
                    arena_format(arena, "%s=<%s>", key.name, scalar_type_name(key.type)),
                    arena_format(arena, "SpecId %u has the different defaults %s", constant->id,
                                 words_list(arena, &defaults, "and")));
    }
}

// ---- Blocks

static bool add_block(Arena *arena, Setup *setup, const Binding *uniform, Error *error) {
    const BlockMembers *members = uniform ? &uniform->members : &setup->interface.push;
    uint64_t size = uniform ? uniform->least_bytes : setup->interface.push_bytes;
    LIST_EACH (const BlockMember, member, members) {
        size = MAX_OF(size, (uint64_t)member->offset + scalar_size(member->type));
    }
    if (size > MAX_BLOCK_BYTES) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: a %s block of %s is past the limit of %s",
                    setup->program->path, uniform ? "uniform" : "push", text_size(arena, size),
                    text_size(arena, MAX_BLOCK_BYTES));
    }
    size_t unit = uniform ? 16 : 4; // a driver may read a uniform buffer in whole vectors
    size = (size + unit - 1) / unit * unit;
    LIST_ADD(arena, &setup->blocks,
             (FilledBlock){uniform, members, arena_alloc(arena, size, 1), size,
                           ARENA_NEW(arena, const Given *, members->count)});
    return true;
}

static FilledBlock *find_block(const Setup *setup, const Binding *uniform) {
    LIST_EACH (FilledBlock, block, &setup->blocks) {
        if (uniform ? block->uniform && slot_equal(block->uniform->slot, uniform->slot) : !block->uniform) {
            return block;
        }
    }
    return NULL;
}

static const char *member_name(Arena *arena, const Setup *setup, const FilledBlock *block,
                               const BlockMember *member) {
    return block->uniform ? key_of_uniform(arena, &setup->interface, block->uniform, member).name
                          : key_of_member(arena, &setup->interface, member).name;
}

static bool set_members(Arena *arena, const Setup *setup, const Given *given, const Target *target,
                        Error *error) {
    FilledBlock *block = find_block(setup, target->uniform);
    if (!block) {
        return REFUSE(error, given, "binding %s has its contents from --buffer already",
                      word_slot(arena, target->uniform->slot));
    }
    StringList values = words_split(arena, given->value, ',');
    if (values.count < target->least || values.count > target->most) {
        return REFUSE(error, given, "expected %s%zu value%s, but %s has %zu",
                      target->least < target->most ? "at most " : "", target->most,
                      target->most == 1 ? "" : "s", given->value, values.count);
    }
    for (size_t i = 0; i < values.count; i++) {
        const BlockMember *member = target->member + i;
        Scalar value;
        if (!value_parse(values.items[i], member->type, &value, error)) {
            return FAIL_AT(error, "%s %s: ", given->origin.place, member_name(arena, setup, block, member));
        }
        if (!claim(&block->sources[member - block->members->items], given, error)) {
            return false;
        }
        scalar_store(value, block->bytes + member->offset, 0);
        block->is_begun = true;
    }
    return true;
}

static bool set_blocks(Arena *arena, const Recipe *recipe, const Buffers *supplied, Setup *setup,
                       Error *error) {
    if (!add_block(arena, setup, NULL, error)) {
        return false;
    }
    LIST_EACH (const Binding, binding, &setup->interface.bindings) {
        if (binding->uniform && !buffers_find(supplied, binding->slot) &&
            !add_block(arena, setup, binding, error)) {
            return false;
        }
    }
    LIST_EACH (const Given, given, recipe) {
        Target target;
        if (sets_a_value(given) &&
            target_find(arena, &setup->interface, given->option, given->key, &target, error) == KEY_FOUND &&
            target.member && !set_members(arena, setup, given, &target, error)) {
            return false;
        }
    }
    return true;
}

// A member that the shader never reads needs no value, and stays zero.
static void finish_block(Arena *arena, Setup *setup, const FilledBlock *block, Missing *missing) {
    const Binding *uniform = block->uniform;
    for (size_t i = 0; i < block->members->count && !missing_is_full(missing); i++) {
        const BlockMember *member = &block->members->items[i];
        if (member->used && !block->sources[i]) {
            if (uniform && !buffers_is_asked_by_member(uniform) && !block->is_begun) {
                buffers_list_missing(arena, uniform, missing);
                break;
            }
            missing_add(arena, missing, uniform ? OPTION_UNIFORM : OPTION_PUSH,
                        arena_format(arena, "%s=<%s>", member_name(arena, setup, block, member),
                                     scalar_type_name(member->type)),
                        NULL);
        }
    }
    Bytes bytes = {block->bytes, block->size};
    if (!uniform) {
        setup->dispatch.push = bytes;
    } else if (uniform->used) {
        LIST_ADD(arena, &setup->uniforms,
                 (Buffer){uniform->name, uniform->slot, SCALAR_U32, bytes.size / sizeof(uint32_t),
                          .fill = {FILL_BYTES, .bytes = bytes}});
    }
}

// ---- Moves

static bool list_values(Arena *arena, const Recipe *recipe, Setup *setup, Error *error) {
    Recipe lists = recipe_all(arena, recipe, OPTION_VALUES);
    for (size_t i = lists.count; i-- > 0;) { // the strongest first
        const Given *given = &lists.items[i];
        Key key;
        if (given->origin.layer == LAYER_PROBE ||
            key_find(arena, &setup->interface, given->key, KEYS_ALL, &key, error) != KEY_FOUND ||
            setup_move(setup, key).hoisted.count) {
            continue;
        }
        ScalarList values;
        if (!value_parse_series(arena, given->value, key.type, &values, error)) {
            return FAIL_IN(error, given);
        }
        LIST_ADD(arena, &setup->listed, (Move){key, setup_value(setup, key), {values.items, values.count}});
    }
    return true;
}

static void list_moves(Arena *arena, const Recipe *recipe, Setup *setup) {
    Recipe varied = recipe_top(arena, recipe, OPTION_VARY);
    LIST_EACH (const Given, given, &varied) {
        Key key;
        Error ignored;
        if (key_find(arena, &setup->interface, given->value, KEYS_ALL, &key, &ignored) == KEY_FOUND &&
            !setup_is_varied(setup, key)) {
            LIST_ADD(arena, &setup->moves, setup_move(setup, key));
        }
    }
}

bool setup_make(Arena *arena, const Program *program, const Recipe *series, const Buffers *supplied,
                Setup *setup, Missing *missing, Error *error) {
    *setup = (Setup){.program = program, .series = *series, .dispatch.shader = program->shader};
    Recipe recipe = recipe_join(arena, &program->recipe, series);
    if (!set_constants(arena, &recipe, setup, error) || !set_blocks(arena, &recipe, supplied, setup, error) ||
        !list_values(arena, &recipe, setup, error)) {
        return false;
    }
    list_moves(arena, &recipe, setup);
    list_missing_constants(arena, setup, missing);
    LIST_EACH (const FilledBlock, block, &setup->blocks) {
        finish_block(arena, setup, block, missing);
    }
    return grid_set(arena, &recipe, setup, missing, error);
}

bool setup_read(const Setup *setup, const Target *target, Scalar *value) {
    const SpecConstant *constant = target->key.constant;
    if (constant) {
        const SpecValue *given = find_spec(&setup->dispatch.shader, constant->id);
        *value = given ? given->value : constant->defaults.items[0];
        return given || constant->defaults.count == 1;
    }
    *value = (Scalar){target->type};
    const FilledBlock *block = find_block(setup, target->uniform);
    for (size_t i = 0; block && i < block->members->count; i++) {
        if (block->members->items[i].offset == target->member->offset) {
            *value = scalar_load(target->type, block->bytes + target->member->offset, 0);
            return block->sources[i] != NULL;
        }
    }
    return false;
}

Scalar setup_value(const Setup *setup, Key key) {
    Scalar value;
    setup_read(setup, &(Target){key, .member = key.member, .type = key.type}, &value);
    return value;
}

bool setup_has_value(const Setup *setup, Key key) {
    Scalar value;
    return setup_read(setup, &(Target){key, .member = key.member, .type = key.type}, &value);
}

bool setup_is_varied(const Setup *setup, Key key) {
    LIST_EACH (const Move, move, &setup->moves) {
        if (key_equal(move->key, key)) {
            return true;
        }
    }
    return false;
}

Move setup_move(const Setup *setup, Key key) {
    LIST_EACH (const Move, move, &setup->listed) {
        if (key_equal(move->key, key)) {
            return *move;
        }
    }
    return (Move){key, setup_value(setup, key)};
}
