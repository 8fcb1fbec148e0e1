#include "case/pass.h"

#include <string.h>

#include "base/text.h"
#include "case/dispatch_size.h"
#include "case/resources.h"
#include "model/format.h"
#include "model/series.h"
#include "rewrite/workgroup_size.h"

enum { MAX_BLOCK_BYTES = 16 << 20 };

static bool sets_a_value(const OptionValue *given) {
    return option_value_fixes_a_value(given) || given->origin.layer >= LAYER_SERIES;
}

// Takes the place of an earlier value, unless the two are ambiguous.
static bool claim(const OptionValue **source, const OptionValue *given, Error *error) {
    if (*source && option_value_repeats(given, *source)) {
        return REFUSE(error, given, "it has a value already, %s", (*source)->value);
    }
    *source = given;
    return true;
}

// ---- Constants

static bool set_local_size(Arena *arena, const OptionValue *local, Shader *shader, Error *error) {
    SpecValues before = shader->spec;
    uint64_t axes[3];
    if (!series_parse_axes(arena, local->value, NULL, UINT32_MAX, axes, error) ||
        !spirv_set_workgroup_size(
            arena, shader, (uint32_t[]){(uint32_t)axes[0], (uint32_t)axes[1], (uint32_t)axes[2]}, error)) {
        return FAIL_IN(error, local);
    }
    LIST_EACH (const SpecValue, spec, &before) {
        const SpecValue *after = spec_value_find(&shader->spec, spec->id);
        if (after && after->value.bits != spec->value.bits) {
            return REFUSE(error, local, "constant %u is the workgroup size too, and is set to %s", spec->id,
                          scalar_format(arena, spec->value));
        }
    }
    return true;
}

static bool set_constants(Arena *arena, const OptionList *option_list, CasePass *pass, Error *error) {
    const ShaderInterface *interface = &pass->shader->interface;
    const OptionValue **sources = ARENA_NEW(arena, const OptionValue *, interface->constants.count);
    LIST_EACH (const OptionValue, given, option_list) {
        KeyTarget target;
        if (sets_a_value(given) &&
            target_find(arena, interface, given->option, given->key, &target, error) == KEY_FOUND &&
            target.key.constant &&
            !claim(&sources[target.key.constant - interface->constants.items], given, error)) {
            return false;
        }
    }
    Shader *shader = &pass->dispatch.shader;
    for (size_t i = 0; i < interface->constants.count; i++) {
        SpecValue spec = {.id = interface->constants.items[i].id};
        if (sources[i]) {
            if (!scalar_parse(sources[i]->value, interface->constants.items[i].type, &spec.value, error)) {
                return FAIL_IN(error, sources[i]);
            }
            LIST_ADD(arena, &shader->spec, spec);
        }
    }
    const OptionValue *local = option_last(option_list, OPTION_LOCAL);
    return (!local || set_local_size(arena, local, shader, error)) &&
           (spirv_interface(arena, shader, &pass->interface, error) ||
            FAIL_AT(error, "%s: ", pass->shader->path));
}

static void list_missing_constants(Arena *arena, const CasePass *pass, MissingInputs *missing) {
    LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
        Key key = key_of_constant(arena, &pass->interface, constant);
        if (constant->class == CONSTANT_UNUSED || pass_has_value(pass, key)) {
            continue;
        }
        StringList defaults = {0};
        LIST_EACH (const Scalar, value, &constant->defaults) {
            LIST_ADD(arena, &defaults, scalar_format(arena, *value));
        }
        missing_add(arena, missing, OPTION_SPEC,
                    arena_format(arena, "%s=<%s>", key.name, scalar_type_name(key.type)),
                    arena_format(arena, "constant %u has the different defaults %s", constant->id,
                                 text_list(arena, &defaults, "and")));
    }
}

// ---- Blocks

static bool add_block(Arena *arena, CasePass *pass, const Binding *uniform, Error *error) {
    const BlockMembers *members = uniform ? &uniform->members : &pass->interface.push;
    uint64_t size = uniform ? uniform->least_bytes : pass->interface.push_bytes;
    LIST_EACH (const BlockMember, member, members) {
        size = MAX_OF(size, (uint64_t)member->offset + scalar_size(member->type));
    }
    if (size > MAX_BLOCK_BYTES) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: a %s block of %s is past the limit of %s", pass->shader->path,
                    uniform ? "uniform" : "push", text_size(arena, size), text_size(arena, MAX_BLOCK_BYTES));
    }
    size_t unit = uniform ? 16 : 4; // a driver may read a uniform buffer in whole vectors
    size = (size + unit - 1) / unit * unit;
    LIST_ADD(arena, &pass->blocks,
             (FilledBlock){uniform, members, arena_alloc(arena, size, 1), size,
                           ARENA_NEW(arena, const OptionValue *, members->count)});
    return true;
}

static FilledBlock *find_block(const CasePass *pass, const Binding *uniform) {
    LIST_EACH (FilledBlock, block, &pass->blocks) {
        if (uniform ? block->uniform && slot_equal(block->uniform->slot, uniform->slot) : !block->uniform) {
            return block;
        }
    }
    return NULL;
}

const char *pass_member_name(Arena *arena, const CasePass *pass, const FilledBlock *block,
                             const BlockMember *member) {
    return block->uniform ? key_of_uniform(arena, &pass->interface, block->uniform, member).name
                          : key_of_member(arena, &pass->interface, member).name;
}

// Several variables on one binding may each have a member there, and an offset names them all.
static void claim_aliases(const FilledBlock *block, const BlockMember *member, const OptionValue *given) {
    for (size_t i = 0; block->uniform && block->uniform->variables.count > 1 && i < block->members->count;
         i++) {
        const BlockMember *alias = &block->members->items[i];
        if (alias->offset == member->offset && scalar_size(alias->type) == scalar_size(member->type)) {
            block->sources[i] = given;
        }
    }
}

static bool set_members(Arena *arena, const CasePass *pass, const OptionValue *given, const KeyTarget *target,
                        Error *error) {
    FilledBlock *block = find_block(pass, target->uniform);
    if (!block) {
        return REFUSE(error, given, "binding %s has its contents from --buffer already",
                      format_slot(arena, target->uniform->slot));
    }
    StringList values = text_split(arena, given->value, ',');
    MemberRow row = target_row(arena, &pass->interface, target, values.count);
    if (values.count < target->least || values.count > row.count) {
        size_t most = values.count < target->least ? target->most : row.count;
        return REFUSE(error, given, "expected %s%zu value%s, but %s has %zu",
                      target->least < most ? "at most " : "", most, most == 1 ? "" : "s", given->value,
                      values.count);
    }
    for (size_t i = 0; i < values.count; i++) {
        const BlockMember *member = row.items[i];
        Scalar value;
        if (!scalar_parse(scalar_bools_as_numbers(arena, values.items[i], member->type), member->type, &value,
                          error)) {
            return FAIL_AT(error, "%s %s: ", given->origin.place,
                           pass_member_name(arena, pass, block, member));
        }
        if (!claim(&block->sources[member - block->members->items], given, error)) {
            return false;
        }
        scalar_store(value, block->bytes + member->offset, 0);
        block->is_begun = true;
        if (target->by_offset) {
            claim_aliases(block, member, given);
        }
    }
    return true;
}

static bool set_blocks(Arena *arena, const OptionList *option_list, const Resources *supplied, CasePass *pass,
                       Error *error) {
    if (!add_block(arena, pass, NULL, error)) {
        return false;
    }
    LIST_EACH (const Binding, binding, &pass->interface.bindings) {
        if (binding_is_uniform(binding) && !resources_find(supplied, (ResourceId){.slot = binding->slot}) &&
            !add_block(arena, pass, binding, error)) {
            return false;
        }
    }
    LIST_EACH (const OptionValue, given, option_list) {
        KeyTarget target;
        if (sets_a_value(given) &&
            target_find(arena, &pass->interface, given->option, given->key, &target, error) == KEY_FOUND &&
            target.member && !set_members(arena, pass, given, &target, error)) {
            return false;
        }
    }
    return true;
}

// A member that the shader never reads needs no value, and stays zero.
static void finish_block(Arena *arena, CasePass *pass, const FilledBlock *block, MissingInputs *missing) {
    const Binding *uniform = block->uniform;
    for (size_t i = 0; i < block->members->count && !missing_is_full(missing); i++) {
        const BlockMember *member = &block->members->items[i];
        if (member->used && !block->sources[i]) {
            if (uniform && !binding_is_asked_by_member(uniform) && !block->is_begun) {
                binding_list_missing(arena, uniform, missing);
                break;
            }
            missing_add(arena, missing, uniform ? OPTION_UNIFORM : OPTION_PUSH,
                        arena_format(arena, "%s=<%s>", pass_member_name(arena, pass, block, member),
                                     scalar_type_name(member->type)),
                        NULL);
        }
    }
    Bytes bytes = {block->bytes, block->size};
    if (!uniform) {
        pass->dispatch.push = bytes;
    } else if (uniform->used) {
        LIST_ADD(arena, &pass->uniforms,
                 (Resource){{.slot = uniform->slot},
                            uniform->name,
                            SCALAR_U32,
                            bytes.size / sizeof(uint32_t),
                            .fill = {FILL_BYTES, .bytes = bytes}});
    }
}

// ---- Moves

static bool list_values(Arena *arena, const OptionList *option_list, CasePass *pass, Error *error) {
    OptionList lists = option_all(arena, option_list, OPTION_VALUES);
    for (size_t i = lists.count; i-- > 0;) { // the strongest first
        const OptionValue *given = &lists.items[i];
        Key key;
        if (given->origin.layer == LAYER_PROBE ||
            key_find(arena, &pass->interface, given->key, KEYS_ALL, &key, error) != KEY_FOUND ||
            pass_move(pass, key).hoisted.count) {
            continue;
        }
        ScalarList values;
        const char *text = key.member ? scalar_bools_as_numbers(arena, given->value, key.type) : given->value;
        if (!series_parse(arena, text, NULL, key.type, &values, error)) {
            return FAIL_IN(error, given);
        }
        LIST_ADD(arena, &pass->listed, (Move){key, pass_value(pass, key), {values.items, values.count}});
    }
    return true;
}

static void list_moves(Arena *arena, const OptionList *option_list, CasePass *pass) {
    OptionList varied = option_top(arena, option_list, OPTION_VARY);
    LIST_EACH (const OptionValue, given, &varied) {
        Key key;
        Error ignored;
        if (key_find(arena, &pass->interface, given->value, KEYS_ALL, &key, &ignored) == KEY_FOUND &&
            !pass_is_varied(pass, key)) {
            LIST_ADD(arena, &pass->moves, pass_move(pass, key));
        }
    }
}

bool pass_make(Arena *arena, const CaseShader *shader, const OptionList *series, const Resources *supplied,
               CasePass *pass, MissingInputs *missing, Error *error) {
    *pass = (CasePass){.shader = shader, .series = *series, .dispatch.shader = shader->compiled};
    OptionList option_list = option_list_join(arena, &shader->option_list, series);
    if (!set_constants(arena, &option_list, pass, error) ||
        !set_blocks(arena, &option_list, supplied, pass, error) ||
        !list_values(arena, &option_list, pass, error)) {
        return false;
    }
    list_moves(arena, &option_list, pass);
    list_missing_constants(arena, pass, missing);
    LIST_EACH (const FilledBlock, block, &pass->blocks) {
        finish_block(arena, pass, block, missing);
    }
    return dispatch_size_set(arena, &option_list, pass, missing, error);
}

void pass_skip(Arena *arena, CasePass *pass, const char *reason) {
    *pass = (CasePass){pass->shader, pass->tuning, pass->series, arena_string(arena, reason),
                       pass->shader->widest};
    list_moves(arena, &pass->shader->option_list, pass);
}

bool pass_read(const CasePass *pass, const KeyTarget *target, Scalar *value) {
    const SpecConstant *constant = target->key.constant;
    if (constant) {
        const SpecValue *given = spec_value_find(&pass->dispatch.shader.spec, constant->id);
        *value = given ? given->value : constant->defaults.items[0];
        return given || constant->defaults.count == 1;
    }
    *value = (Scalar){target->type};
    const FilledBlock *block = find_block(pass, target->uniform);
    for (size_t i = 0; block && i < block->members->count; i++) {
        if (block->members->items[i].offset == target->member->offset) {
            *value = scalar_load(target->type, block->bytes + target->member->offset, 0);
            return block->sources[i] != NULL;
        }
    }
    return false;
}

Scalar pass_value(const CasePass *pass, Key key) {
    Scalar value;
    pass_read(pass, &(KeyTarget){key, .member = key.member, .type = key.type}, &value);
    return value;
}

bool pass_has_value(const CasePass *pass, Key key) {
    Scalar value;
    return pass_read(pass, &(KeyTarget){key, .member = key.member, .type = key.type}, &value);
}

bool pass_is_varied(const CasePass *pass, Key key) {
    LIST_EACH (const Move, move, &pass->moves) {
        if (key_equal(move->key, key)) {
            return true;
        }
    }
    return false;
}

Move pass_move(const CasePass *pass, Key key) {
    LIST_EACH (const Move, move, &pass->listed) {
        if (key_equal(move->key, key)) {
            return *move;
        }
    }
    return (Move){key, pass_value(pass, key)};
}
