#include "case/space.h"

#include <string.h>

#include "base/text.h"

#define MACRO_PREFIX "define:"

static const char *macro_of(const char *key) {
    return text_starts_with(key, MACRO_PREFIX) && key[strlen(MACRO_PREFIX)] ? key + strlen(MACRO_PREFIX)
                                                                            : NULL;
}

static bool is_subgroup_size(const char *key) {
    return text_equal(key, option_key(OPTION_SUBGROUP_SIZE));
}

bool space_names_no_key(const CaseShaders *shaders, const char *key) {
    LIST_EACH (const CaseShader, shader, shaders) {
        if (option_named(&shader->option_list, OPTION_LET, key)) {
            return true;
        }
    }
    return macro_of(key) || is_subgroup_size(key);
}

const char *space_key(Arena *arena, const OptionValue *given) {
    return given->option == OPTION_DEFINE ? arena_format(arena, MACRO_PREFIX "%s", given->key) : given->key;
}

// ---- Values

static bool add_numbers(Arena *arena, const char *text, const Scope *scope, ScalarType type,
                        StringList *values, Error *error) {
    ScalarList numbers;
    if (!series_parse(arena, text, scope, type, &numbers, error)) {
        return false;
    }
    LIST_EACH (const Scalar, number, &numbers) {
        LIST_ADD(arena, values, scalar_format(arena, *number));
    }
    return true;
}

// A macro is text, so only its ranges are worked out.
static bool read_macro_values(Arena *arena, const OptionValue *given, const OptionList *option_list,
                              StringList *values, Error *error) {
    CaseNames lets = {arena, &(CaseVariant){.option_list = option_all(arena, option_list, OPTION_LET)}};
    StringList items = text_split_list(arena, given->value);
    LIST_EACH (const char *, item, &items) {
        StringList words = strstr(*item, "..") ? (StringList){0} : (StringList){item, 1};
        if (!words.count && !add_numbers(arena, *item, names_scope(&lets, NULL), SCALAR_I64, &words, error)) {
            return FAIL_IN(error, given);
        }
        LIST_EACH (const char *, word, &words) {
            if (!**word || values->count == MAX_SERIES_VALUES) {
                return REFUSE(error, given, "expected from 1 to %d values, none of them empty",
                              MAX_SERIES_VALUES);
            }
            if (!text_list_has(values, *word)) {
                LIST_ADD(arena, values, *word);
            }
        }
    }
    return true;
}

static OptionValue as_macro(OptionValue given, const char *value) {
    return (OptionValue){OPTION_DEFINE, macro_of(given.key), value, given.origin};
}

bool space_first_macros(Arena *arena, const OptionList *option_list, OptionList *macros, Error *error) {
    *macros = (OptionList){0};
    LIST_EACH (const OptionValue, given, option_list) {
        StringList values = {0};
        if ((given->option == OPTION_TUNE || given->option == OPTION_SWEEP) && macro_of(given->key) &&
            given->origin.layer == option_last(option_list, given->option)->origin.layer) {
            if (!read_macro_values(arena, given, option_list, &values, error)) {
                return false;
            }
            LIST_ADD(arena, macros, as_macro(*given, values.count ? values.items[0] : NULL));
            macros->items[macros->count - 1].origin.layer = LAYER_FILE;
        }
    }
    return true;
}

static bool find_owner(Arena *arena, const CaseVariant *variant, SpaceAxis *axis) {
    LIST_EACH (const CaseShader, shader, &variant->shaders) {
        KeyTarget target;
        if (target_find(arena, &shader->widest, axis->given.option, axis->given.key, &target, &(Error){0}) ==
            KEY_FOUND) {
            axis->owner = shader;
            axis->target = target;
            return true;
        }
    }
    return false;
}

// Leaves the axis without values when the variant lacks what `given` names.
static bool read_axis(Arena *arena, const OptionValue *given, const CaseVariant *variant, SpaceAxis *axis,
                      Error *error) {
    *axis = (SpaceAxis){*given};
    if (macro_of(given->key)) {
        axis->given = as_macro(*given, given->value);
        return read_macro_values(arena, given, &variant->option_list, &axis->values, error);
    }
    CaseNames names = {arena, variant};
    if (space_names_no_key(&variant->shaders, given->key)) {
        const Scope *scope = names_scope(&names, NULL);
        axis->given.option = is_subgroup_size(given->key) ? OPTION_SUBGROUP_SIZE : OPTION_LET;
        return add_numbers(arena, given->value, scope, SCALAR_I64, &axis->values, error) ||
               add_numbers(arena, given->value, scope, SCALAR_F64, &axis->values, error) ||
               FAIL_IN(error, given);
    }
    if (!find_owner(arena, variant, axis)) {
        return true;
    }
    ScalarType type = axis->target.type;
    const char *text =
        axis->target.member ? scalar_bools_as_numbers(arena, given->value, type) : given->value;
    return add_numbers(arena, text, names_scope(&names, axis->owner), type, &axis->values, error) ||
           FAIL_IN(error, given);
}

// ---- Axes

bool space_names_axis(Arena *arena, const SpaceAxis *axis, const OptionValue *given) {
    if (given->option == OPTION_TUNE || given->option == OPTION_SWEEP) {
        if (!axis->owner || space_names_no_key(&(CaseShaders){(CaseShader[]){*axis->owner}, 1}, given->key)) {
            return text_equal(given->key, space_key(arena, &axis->given));
        }
    } else if (!axis->owner || !option_value_fixes_a_value(given)) {
        return given->option == axis->given.option && text_equal(given->key, axis->given.key);
    }
    return target_text_in(arena, &axis->owner->widest, &axis->target, given) != NULL;
}

// The strongest entry that the axis cannot stand beside; null when there is none. A fixed value is no rival
// of a tuned key, since it chooses the baseline.
static const OptionValue *find_rival(Arena *arena, const OptionList *option_list, OptionId option,
                                     const SpaceAxis *axis) {
    const OptionValue *rival = NULL;
    LIST_EACH (const OptionValue, given, option_list) {
        bool fixes = given->option != OPTION_SWEEP && given->origin.layer > axis->given.origin.layer;
        bool competes =
            option == OPTION_SWEEP ? given->option == OPTION_TUNE || fixes : given->option == OPTION_SWEEP;
        if (competes && given->origin.layer <= LAYER_FLAGS && space_names_axis(arena, axis, given)) {
            rival = given;
        }
    }
    return rival;
}

static bool add_axis(Arena *arena, const OptionList *option_list, const OptionValue *given, SpaceAxis axis,
                     SpaceAxes *axes, Error *error) {
    const OptionValue *rival = find_rival(arena, option_list, given->option, &axis);
    if (rival && rival->origin.layer == given->origin.layer) {
        return REFUSE(error, given, "it has a value already, from %s; tune a key or sweep it, not both",
                      rival->origin.place);
    }
    if (rival && rival->origin.layer > given->origin.layer) {
        return true;
    }
    LIST_EACH (SpaceAxis, earlier, axes) {
        if (space_names_axis(arena, earlier, given)) {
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

bool space_read(Arena *arena, OptionId option, const CaseVariant *variants, size_t count, SpaceAxes *axes,
                Error *error) {
    *axes = (SpaceAxes){0};
    OptionList list = option_top(arena, &variants->option_list, option);
    LIST_EACH (const OptionValue, given, &list) {
        SpaceAxis axis = {0};
        for (size_t i = 0; !axis.values.count && i < count; i++) {
            if (!read_axis(arena, given, &variants[i], &axis, error)) {
                return false;
            }
        }
        if (axis.values.count && !add_axis(arena, &variants->option_list, given, axis, axes, error)) {
            return false;
        }
    }
    return true;
}

// ---- Combinations

size_t space_count(const SpaceAxes *axes) {
    size_t count = 1;
    LIST_EACH (const SpaceAxis, axis, axes) {
        count = count > SIZE_MAX / axis->values.count ? SIZE_MAX : count * axis->values.count;
    }
    return count;
}

static OptionValue value_on(const SpaceAxis *axis, const char *value) {
    OptionValue given = axis->given;
    given.value = value;
    given.origin.layer = given.option == OPTION_VALUES ? LAYER_PROBE : LAYER_SERIES;
    return given;
}

OptionList space_at(Arena *arena, const SpaceAxes *axes, size_t index) {
    OptionList series = {ARENA_NEW(arena, OptionValue, axes->count), axes->count, axes->count};
    for (size_t i = axes->count; i-- > 0;) {
        const StringList *values = &axes->items[i].values;
        series.items[i] = value_on(&axes->items[i], values->items[index % values->count]);
        index /= values->count;
    }
    return series;
}

// Null when nothing gives the axis a value.
static const char *untuned_text(const CaseNames *names, const SpaceAxis *axis) {
    if (axis->given.option == OPTION_SUBGROUP_SIZE) {
        const char *text = option_text(&names->variant->option_list, OPTION_SUBGROUP_SIZE);
        return text ? text : USUAL_SUBGROUP_SIZE;
    }
    if (!axis->owner) {
        const OptionValue *given =
            option_named(&names->variant->option_list, axis->given.option, axis->given.key);
        return !given ? NULL : given->value ? given->value : "1";
    }
    const char *text = names_text_of(names, axis->owner, &axis->target);
    const SpecConstant *constant = axis->target.key.constant;
    return !text && constant && constant->defaults.count == 1
               ? scalar_format(names->arena, constant->defaults.items[0])
               : text;
}

SpaceAxes space_for_shape(Arena *arena, const SpaceAxes *axes, const CaseVariant *variant) {
    SpaceAxes moved = {0};
    LIST_EACH (const SpaceAxis, axis, axes) {
        SpaceAxis own = *axis;
        if (axis->owner) {
            find_owner(arena, variant, &own);
        }
        LIST_ADD(arena, &moved, own);
    }
    return moved;
}

bool space_has_untuned(Arena *arena, const SpaceAxis *axis, const CaseVariant *variant) {
    const OptionValue *macro = axis->given.option == OPTION_DEFINE
                                   ? option_named(&variant->option_list, OPTION_DEFINE, axis->given.key)
                                   : NULL;
    return macro ? macro->origin.place != axis->given.origin.place // else space_first_macros made it
                 : untuned_text(&(CaseNames){arena, variant}, axis) != NULL;
}

bool space_untuned(Arena *arena, const SpaceAxes *axes, const CaseVariant *variant, OptionList *series,
                   Error *error) {
    *series = space_at(arena, axes, 0);
    CaseNames names = {arena, variant};
    for (size_t i = 0; i < axes->count; i++) {
        if (!untuned_text(&names, &axes->items[i])) {
            LIST_ADD(arena, &names.series, series->items[i]);
        }
    }
    for (size_t i = 0; i < axes->count; i++) {
        const SpaceAxis *axis = &axes->items[i];
        const char *text = untuned_text(&names, axis);
        const Scope *scope = names_scope(&names, axis->owner);
        Scalar value;
        if (!text || axis->given.option == OPTION_DEFINE || axis->given.option == OPTION_SUBGROUP_SIZE) {
            series->items[i].value = text ? text : series->items[i].value;
        } else if (expression_scalar(text, scope, axis->owner ? axis->target.type : SCALAR_I64, &value,
                                     error) ||
                   (!axis->owner && expression_scalar(text, scope, SCALAR_F64, &value, error))) {
            series->items[i].value = scalar_format(arena, value);
        } else {
            return FAIL_AT(error, "for the untuned value of %s, ", axis->given.key);
        }
    }
    return true;
}

bool space_test(CaseNames *names, const OptionList *conditions, const OptionValue **unmet, Error *error) {
    *unmet = NULL;
    for (size_t i = 0; !*unmet && i < conditions->count; i++) {
        const OptionValue *condition = &conditions->items[i];
        Number truth;
        names->has_borrowed = false;
        names->known.count = 0; // or a let would hide what it borrowed
        if (!expression_evaluate(condition->value, names_scope(names, NULL), &truth, error)) {
            return FAIL_IN(error, condition);
        }
        if (truth.is_rounded) {
            return REFUSE(error, condition, "%s reaches 2^53, from where arithmetic is not exact",
                          condition->value);
        }
        *unmet = truth.value == 0 && !names->has_borrowed ? condition : NULL;
    }
    return true;
}

const char *space_point_name(Arena *arena, const OptionList *series) {
    Text name = {.arena = arena};
    LIST_EACH (const OptionValue, given, series) {
        text_add(&name, "%s%s=%s", name.length ? "," : "", space_key(arena, given), given->value);
    }
    return text_string(&name);
}
