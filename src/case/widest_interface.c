#include "case/widest_interface.h"

#include "case/names.h"
#include "model/series.h"

typedef struct {
    Shader shader;
    size_t members;
} Widest;

static size_t member_count(const ShaderInterface *interface) {
    size_t count = interface->push.count;
    LIST_EACH (const Binding, binding, &interface->bindings) {
        count += binding->members.count;
    }
    return count;
}

static void try_values(Widest *widest, SpecValues values) {
    Arena scratch = {0};
    Shader shader = {widest->shader.code, widest->shader.entry, values};
    ShaderInterface interface;
    if (spirv_interface(&scratch, &shader, &interface, &(Error){0}) &&
        member_count(&interface) > widest->members) {
        *widest = (Widest){shader, member_count(&interface)};
    }
    arena_free(&scratch);
}

// Of a series only the two ends, the larger last: lengths grow or shrink with a constant, and every shape of
// a sweep comes here.
static void add_given(Arena *arena, const ShaderInterface *usual, const OptionValue *given,
                      const Scope *scope, SpecValues *values) {
    KeyTarget target;
    ScalarList series;
    Error ignored;
    if ((given->option != OPTION_SPEC && given->option != OPTION_TUNE && given->option != OPTION_SWEEP) ||
        target_find(arena, usual, given->option, given->key, &target, &ignored) != KEY_FOUND ||
        !target.key.constant || target.key.constant->class != CONSTANT_PINNED ||
        !series_parse(arena, given->value, scope, target.type, &series, &ignored)) {
        return;
    }
    Scalar least = series.items[0];
    Scalar most = least;
    LIST_EACH (const Scalar, value, &series) {
        least = scalar_to_double(*value) < scalar_to_double(least) ? *value : least;
        most = scalar_to_double(*value) > scalar_to_double(most) ? *value : most;
    }
    if (series.count > 1) {
        LIST_ADD(arena, values, (SpecValue){target.key.constant->id, least});
    }
    LIST_ADD(arena, values, (SpecValue){target.key.constant->id, most});
}

// --local sets the constants that are the workgroup size.
static void add_local_size(Arena *arena, const ShaderInterface *usual, const OptionValue *local,
                           const Scope *scope, SpecValues *values) {
    uint64_t axes[3];
    if (!local || !series_parse_axes(arena, local->value, scope, UINT32_MAX, axes, &(Error){0})) {
        return;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const SpecConstant *constant = usual->workgroup_constants[axis];
        if (constant) {
            LIST_ADD(arena, values,
                     (SpecValue){constant->id, scalar_from_integer(constant->type, axes[axis])});
        }
    }
}

ShaderInterface widest_interface(Arena *arena, const CaseVariant *variant, const CaseShader *shader) {
    const ShaderInterface *usual = &shader->interface;
    if (!usual->constants_size_blocks) {
        return *usual;
    }
    CaseNames names = {arena, variant};
    const Scope *scope = names_scope(&names, shader);
    SpecValues given = {0};
    LIST_EACH (const OptionValue, option, &shader->option_list) {
        add_given(arena, usual, option, scope, &given);
    }
    add_local_size(arena, usual, option_last(&shader->option_list, OPTION_LOCAL), scope, &given);
    Widest widest = {shader->compiled, member_count(usual)};
    try_values(&widest, given); // the last value of each, since a product may need them all to grow
    LIST_EACH (const SpecValue, value, &given) {
        SpecValues changed = widest.shader.spec;
        spec_value_set(arena, &changed, *value);
        try_values(&widest, changed);
    }
    ShaderInterface interface;
    return spirv_interface(arena, &widest.shader, &interface, &(Error){0}) ? interface : *usual;
}
