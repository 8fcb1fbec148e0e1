#include "case/space.h"

#include "base/text.h"

// The strongest entry that the axis cannot stand beside; null when there is none. A fixed value is no rival
// of a tuned key, since it chooses the baseline.
static const OptionValue *find_rival(Arena *arena, const CaseShader *shader, const SpaceAxis *axis) {
    const OptionValue *rival = NULL;
    bool is_swept = axis->given.option == OPTION_SWEEP;
    LIST_EACH (const OptionValue, given, &shader->option_list) {
        bool fixes = option_value_fixes_a_value(given) && given->origin.layer > axis->given.origin.layer;
        bool competes = is_swept ? given->option == OPTION_TUNE || fixes : given->option == OPTION_SWEEP;
        if (competes && given->origin.layer <= LAYER_FLAGS &&
            target_is_set_by(arena, &shader->widest, &axis->target, given)) {
            rival = given;
        }
    }
    return rival;
}

static bool add_axis(Arena *arena, const CaseShader *shader, SpaceAxis axis, SpaceAxes *axes, Error *error) {
    const OptionValue *given = &axis.given;
    const OptionValue *rival = find_rival(arena, shader, &axis);
    if (rival && rival->origin.layer == given->origin.layer) {
        return REFUSE(error, given, "it has a value already, from %s; tune a key or sweep it, not both",
                      rival->origin.place);
    }
    if (rival && rival->origin.layer > given->origin.layer) {
        return true;
    }
    LIST_EACH (SpaceAxis, earlier, axes) {
        if (earlier->target.key.constant == axis.target.key.constant &&
            earlier->target.member == axis.target.member) {
            if (option_value_repeats(given, &earlier->given)) {
                return REFUSE(error, given, "it has values already, %s; list them all in one place",
                              earlier->given.value);
            }
            *earlier = axis;
            return true;
        }
    }
    LIST_ADD(arena, axes, axis);
    return true;
}

bool space_read(Arena *arena, const OptionList *list, const CaseShader *shaders, size_t count,
                SpaceAxes *axes, Error *error) {
    *axes = (SpaceAxes){0};
    LIST_EACH (const OptionValue, given, list) {
        SpaceAxis axis = {*given};
        size_t owner = 0;
        while (owner < count && target_find(arena, &shaders[owner].widest, given->option, given->key,
                                            &axis.target, error) != KEY_FOUND) {
            owner++;
        }
        if (owner == count) {
            continue;
        }
        const char *text = axis.target.member ? scalar_bools_as_numbers(arena, given->value, axis.target.type)
                                              : given->value;
        if (!series_parse(arena, text, NULL, axis.target.type, &axis.values, error)) {
            return FAIL_IN(error, given);
        }
        if (!add_axis(arena, &shaders[owner], axis, axes, error)) {
            return false;
        }
    }
    return true;
}

size_t space_count(const SpaceAxes *axes) {
    size_t count = 1;
    LIST_EACH (const SpaceAxis, axis, axes) {
        count = count > SIZE_MAX / axis->values.count ? SIZE_MAX : count * axis->values.count;
    }
    return count;
}

OptionValue space_value(Arena *arena, const SpaceAxis *axis, Scalar value) {
    OptionValue given = axis->given;
    given.value = scalar_format(arena, value);
    given.origin.layer = given.option == OPTION_VALUES ? LAYER_PROBE : LAYER_SERIES;
    return given;
}

OptionList space_at(Arena *arena, const SpaceAxes *axes, size_t index) {
    OptionList series = {ARENA_NEW(arena, OptionValue, axes->count), axes->count, axes->count};
    for (size_t i = axes->count; i-- > 0;) {
        const ScalarList *values = &axes->items[i].values;
        series.items[i] = space_value(arena, &axes->items[i], values->items[index % values->count]);
        index /= values->count;
    }
    return series;
}

const char *space_point_name(Arena *arena, const OptionList *series) {
    Text name = {.arena = arena};
    LIST_EACH (const OptionValue, given, series) {
        text_add(&name, "%s%s=%s", name.length ? "," : "", given->key, given->value);
    }
    return text_string(&name);
}
