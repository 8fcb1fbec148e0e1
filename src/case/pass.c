#include "case/pass.h"

#include <string.h>

#include "base/text.h"
#include "case/binds.h"
#include "case/block_values.h"
#include "case/dispatch_size.h"
#include "model/format.h"
#include "model/series.h"
#include "rewrite/workgroup_size.h"

bool pass_claim(const OptionValue **source, const OptionValue *given, Error *error) {
    if (*source && option_value_repeats(given, *source)) {
        return REFUSE(error, given, "it has a value already, %s", (*source)->value);
    }
    *source = given;
    return true;
}

bool pass_use(const PassMaker *maker, const char *name, ResourceUse use, ResourceId *id) {
    if (!maker->table) {
        return true;
    }
    use.entry = resource_table_find(maker->table, name, false, maker->error);
    if (!use.entry) {
        return false;
    }
    use.entry->is_taken = true;
    *id = use.entry->resource.id;
    LIST_ADD(maker->arena, &maker->pass->uses, use);
    return true;
}

// ---- Constants

static bool set_local_size(Arena *arena, const OptionValue *local, const Scope *scope, Shader *shader,
                           Error *error) {
    SpecValues before = shader->spec;
    uint64_t axes[3];
    if (!series_parse_axes(arena, local->value, scope, UINT32_MAX, axes, error) ||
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

static bool set_constants(const PassMaker *maker) {
    Arena *arena = maker->arena;
    CasePass *pass = maker->pass;
    Error *error = maker->error;
    const OptionList *option_list = &maker->option_list;
    const ShaderInterface *interface = &pass->shader->interface;
    const OptionValue **sources = ARENA_NEW(arena, const OptionValue *, interface->constants.count);
    LIST_EACH (const OptionValue, given, option_list) {
        KeyTarget target;
        if (option_value_sets_a_key(given) &&
            target_find(arena, interface, given->option, given->key, &target, error) == KEY_FOUND &&
            target.key.constant &&
            !pass_claim(&sources[target.key.constant - interface->constants.items], given, error)) {
            return false;
        }
    }
    Shader *shader = &pass->dispatch.shader;
    for (size_t i = 0; i < interface->constants.count; i++) {
        SpecValue spec = {.id = interface->constants.items[i].id};
        if (sources[i]) {
            if (!expression_scalar(sources[i]->value, maker->scope, interface->constants.items[i].type,
                                   &spec.value, error)) {
                return FAIL_IN(error, sources[i]);
            }
            LIST_ADD(arena, &shader->spec, spec);
        }
    }
    const OptionValue *local = option_last(option_list, OPTION_LOCAL);
    return (!local || set_local_size(arena, local, maker->scope, shader, error)) &&
           (spirv_interface(arena, shader, &pass->interface, error) ||
            FAIL_AT(error, "%s: ", pass->shader->path));
}

static void list_missing_constants(Arena *arena, const CasePass *pass, MissingInputs *missing) {
    LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
        Key key = key_of_constant(arena, &pass->interface, constant);
        if (constant->name && constant->class != CONSTANT_UNUSED &&
            option_named(&pass->shader->option_list, OPTION_LET, constant->name) &&
            !spec_value_find(&pass->dispatch.shader.spec, constant->id)) {
            missing_add(arena, missing, OPTION_SPEC, arena_format(arena, "%s=%s", key.name, constant->name),
                        "a let does not set the constant of its name");
            continue;
        }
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

// ---- Moves

static bool list_values(const PassMaker *maker) {
    Arena *arena = maker->arena;
    CasePass *pass = maker->pass;
    OptionList lists = option_all(arena, &maker->option_list, OPTION_VALUES);
    for (size_t i = lists.count; i-- > 0;) { // the strongest first
        const OptionValue *given = &lists.items[i];
        Key key;
        if (given->origin.layer == LAYER_PROBE ||
            key_find(arena, &pass->interface, given->key, KEYS_ALL, &key, maker->error) != KEY_FOUND ||
            pass_move(pass, key).hoisted.count) {
            continue;
        }
        ScalarList values;
        const char *text = key.member ? scalar_bools_as_numbers(arena, given->value, key.type) : given->value;
        if (!series_parse(arena, text, maker->scope, key.type, &values, maker->error)) {
            return FAIL_IN(maker->error, given);
        }
        LIST_ADD(arena, &pass->listed, (Move){key, pass_value(pass, key), {values.items, values.count}});
    }
    return true;
}

// Why the key's value is not at hand for another form; null when it is.
static const char *why_unmovable(const CasePass *pass, Key key) {
    const FilledBlock *block = key.member && pass->blocks.count ? block_find(pass, key.uniform) : NULL;
    if (key.uniform && pass->blocks.count && !block) {
        return "is in a buffer from --buffer; give the members with --uniform instead";
    }
    return block && block_address_at(block, key.member) ? "holds an address, which only the device knows"
                                                        : NULL;
}

static bool list_moves(Arena *arena, CasePass *pass, Error *error) {
    OptionList varied = option_top(arena, &pass->shader->option_list, OPTION_VARY);
    LIST_EACH (const OptionValue, given, &varied) {
        VariedKeys keys = target_varied_keys(arena, &pass->interface, given->value);
        LIST_EACH (const Key, key, &keys) {
            const char *why = why_unmovable(pass, *key);
            if (why && !target_is_wildcard(given->value)) {
                return REFUSE(error, given, "%s %s", given->value, why);
            }
            if (!why && !pass_is_varied(pass, *key)) {
                LIST_ADD(arena, &pass->moves, pass_move(pass, *key));
            }
        }
    }
    return true;
}

// ---- The pass

static bool set_repeat(const PassMaker *maker) {
    const OptionValue *given = option_last(&maker->option_list, OPTION_REPEAT);
    uint64_t count = 1;
    bool ok = !given || expression_count(given->value, maker->scope, MAX_PASS_REPEAT, &count, maker->error) ||
              FAIL_IN(maker->error, given);
    maker->pass->repeat = (uint32_t)count;
    return ok;
}

static bool make_dispatch(const PassMaker *maker) {
    if (!set_constants(maker) || !binds_set(maker) || !blocks_fill(maker) || !list_values(maker) ||
        !list_moves(maker->arena, maker->pass, maker->error)) {
        return false;
    }
    list_missing_constants(maker->arena, maker->pass, maker->missing);
    blocks_finish(maker);
    return dispatch_size_set(maker);
}

bool pass_make(PassMaker maker, const CaseShader *shader, CasePass *pass) {
    *pass = (CasePass){shader, .dispatch.shader = shader->compiled};
    maker.pass = pass;
    maker.option_list = option_list_join(maker.arena, &shader->option_list, &maker.names->series);
    maker.scope = names_scope(maker.names, shader);
    const OptionValue *clear = option_last(&shader->option_list, OPTION_CLEAR);
    return set_repeat(&maker) &&
           (clear ? pass_use(&maker, clear->value, (ResourceUse){USE_CLEAR}, &pass->cleared) ||
                        FAIL_IN(maker.error, clear)
                  : make_dispatch(&maker));
}

CasePass pass_unmade(Arena *arena, const CaseShader *shader) {
    CasePass pass = {shader, shader->widest};
    list_moves(arena, &pass, &(Error){0}); // which cannot fail without blocks
    return pass;
}

bool pass_read(const CasePass *pass, const KeyTarget *target, Scalar *value) {
    const SpecConstant *constant = target->key.constant;
    if (constant) {
        const SpecValue *given = spec_value_find(&pass->dispatch.shader.spec, constant->id);
        *value = given ? given->value : constant->defaults.items[0];
        return given || constant->defaults.count == 1;
    }
    *value = (Scalar){target->type};
    const FilledBlock *block = block_find(pass, target->uniform);
    for (size_t i = 0; block && target->member && i < block->members->count; i++) {
        if (block->members->items[i].offset == target->member->offset) {
            *value = scalar_load(target->type, block->bytes + target->member->offset, 0);
            return block->is_set[i];
        }
    }
    return false;
}

Scalar pass_value(const CasePass *pass, Key key) {
    Scalar value;
    pass_read(pass, &(KeyTarget){key, key.uniform, key.member, .type = key.type}, &value);
    return value;
}

bool pass_has_value(const CasePass *pass, Key key) {
    Scalar value;
    return pass_read(pass, &(KeyTarget){key, key.uniform, key.member, .type = key.type}, &value);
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
