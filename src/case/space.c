#include "case/space.h"

#include "base/text.h"

// The strongest entry that the axis cannot stand beside; null when there is none. A fixed value is no rival
// of a tuned key, since it chooses the baseline.
static const Given *find_rival(Arena *arena, const Program *program, const Axis *axis) {
    const Given *rival = NULL;
    bool is_swept = axis->given.option == OPTION_SWEEP;
    LIST_EACH (const Given, given, &program->recipe) {
        bool fixes = given_fixes_a_value(given) && given->origin.layer > axis->given.origin.layer;
        bool competes = is_swept ? given->option == OPTION_TUNE || fixes : given->option == OPTION_SWEEP;
        if (competes && given->origin.layer <= LAYER_FLAGS &&
            target_is_set_by(arena, &program->interface, &axis->target, given)) {
            rival = given;
        }
    }
    return rival;
}

static bool add_axis(Arena *arena, const Program *program, Axis axis, Axes *axes, Error *error) {
    const Given *given = &axis.given;
    const Given *rival = find_rival(arena, program, &axis);
    if (rival && rival->origin.layer == given->origin.layer) {
        return REFUSE(error, given, "it has a value already, from %s; tune a key or sweep it, not both",
                      rival->origin.place);
    }
    if (rival && rival->origin.layer > given->origin.layer) {
        return true;
    }
    LIST_EACH (Axis, earlier, axes) {
        if (earlier->target.key.constant == axis.target.key.constant &&
            earlier->target.member == axis.target.member) {
            if (given_repeats(given, &earlier->given)) {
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

bool series_read(Arena *arena, const Recipe *list, const Program *programs, size_t count, Axes *axes,
                 Error *error) {
    *axes = (Axes){0};
    LIST_EACH (const Given, given, list) {
        Axis axis = {*given};
        size_t owner = 0;
        while (owner < count && target_find(arena, &programs[owner].interface, given->option, given->key,
                                            &axis.target, error) != KEY_FOUND) {
            owner++;
        }
        if (owner == count) {
            continue;
        }
        if (!value_parse_series(arena, given->value, axis.target.type, &axis.values, error)) {
            return FAIL_IN(error, given);
        }
        if (!add_axis(arena, &programs[owner], axis, axes, error)) {
            return false;
        }
    }
    return true;
}

size_t series_count(const Axes *axes) {
    size_t count = 1;
    LIST_EACH (const Axis, axis, axes) {
        count = count > SIZE_MAX / axis->values.count ? SIZE_MAX : count * axis->values.count;
    }
    return count;
}

Given series_value(Arena *arena, const Axis *axis, Scalar value) {
    Given given = axis->given;
    given.value = scalar_format(arena, value);
    given.origin.layer = given.option == OPTION_VALUES ? LAYER_PROBE : LAYER_SERIES;
    return given;
}

Recipe series_at(Arena *arena, const Axes *axes, size_t index) {
    Recipe series = {ARENA_NEW(arena, Given, axes->count), axes->count, axes->count};
    for (size_t i = axes->count; i-- > 0;) {
        const ScalarList *values = &axes->items[i].values;
        series.items[i] = series_value(arena, &axes->items[i], values->items[index % values->count]);
        index /= values->count;
    }
    return series;
}

const char *series_name(Arena *arena, const Recipe *series) {
    Text name = {.arena = arena};
    LIST_EACH (const Given, given, series) {
        text_add(&name, "%s%s=%s", name.length ? "," : "", given->key, given->value);
    }
    return text_string(&name);
}
