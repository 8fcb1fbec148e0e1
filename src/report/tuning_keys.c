#include "report/tuning_keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/section.h"
#include "stats/stats.h"

enum { MOST_COMPARED = 2000 }; // the first points, each with each

double tuning_searched_ratio(const Tuning *tuning, const Params *values) {
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        if (params_equal(&point->values, values)) {
            return point->ratio;
        }
    }
    return 0;
}

size_t tuned_key_index(const TunedKey *key, const TunedPoint *point) {
    const Param *own = params_find(&point->values, key->name);
    if (!own) {
        return key->values.count;
    }
    size_t index = 0;
    while (index < key->values.count && (!text_equal(key->values.items[index].text, own->text) ||
                                         key->values.items[index].number != own->number)) {
        index++;
    }
    return index;
}

static TunedKey key_named(Arena *arena, const Tuning *tuning, const char *name) {
    TunedKey key = {name};
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        const Param *value = params_find(&point->values, name);
        if (value && point->ratio > 0 && tuned_key_index(&key, point) == key.values.count) {
            LIST_ADD(arena, &key.values, *value);
            for (Param *at = &key.values.items[key.values.count - 1];
                 at > key.values.items && at[-1].number > value->number; at--) {
                at[0] = at[-1];
                at[-1] = *value;
            }
        }
    }
    key.least = ARENA_NEW(arena, double, key.values.count + 1);
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        double *least = &key.least[tuned_key_index(&key, point)];
        *least = point->ratio > 0 && (*least == 0 || point->ratio < *least) ? point->ratio : *least;
    }
    return key;
}

static void find_effects(Arena *arena, const Tuning *tuning, TunedKeys *keys) {
    size_t count = MIN_OF(tuning->points.count, (size_t)MOST_COMPARED);
    const TunedPoint *points = tuning->points.items;
    size_t *indices = ARENA_NEW(arena, size_t, (count * keys->count));
    LIST(double) *ratios = arena_alloc(arena, keys->count, sizeof *ratios);
    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < keys->count; key++) {
            indices[i * keys->count + key] = tuned_key_index(&keys->items[key], &points[i]);
        }
        for (size_t j = 0; points[i].ratio > 0 && j < i; j++) {
            size_t differing = 0;
            size_t last = 0;
            for (size_t key = 0; differing < 2 && key < keys->count; key++) {
                bool differs = indices[i * keys->count + key] != indices[j * keys->count + key];
                differing += differs;
                last = differs ? key : last;
            }
            if (differing == 1 && points[j].ratio > 0) {
                LIST_ADD(arena, &ratios[last], exp(fabs(log(points[i].ratio / points[j].ratio))));
            }
        }
    }
    for (size_t key = 0; key < keys->count; key++) {
        keys->items[key].pairs = ratios[key].count;
        keys->items[key].effect = ratios[key].count ? stats_median(ratios[key].items, ratios[key].count) : 0;
    }
}

// Where one value is fast and all others are alike, the usual effect is none.
static void find_effect_on_best(Arena *arena, const Tuning *tuning, TunedKey *key) {
    double best =
        params_equal(&tuning->best, &tuning->present) ? 1 : tuning_searched_ratio(tuning, &tuning->best);
    Params others = {0};
    LIST_EACH (const Param, value, &tuning->best) {
        if (!text_equal(value->name, key->name)) {
            LIST_ADD(arena, &others, *value);
        }
    }
    LIST(double) ratios = {0};
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        if (best > 0 && point->ratio > 0 && point->values.count == tuning->best.count &&
            params_match(&point->values, &others) && !params_match(&point->values, &tuning->best)) {
            LIST_ADD(arena, &ratios, point->ratio / best);
        }
    }
    key->pairs_with_best = ratios.count;
    key->effect_on_best = ratios.count ? stats_median(ratios.items, ratios.count) : 0;
}

static int by_effect(const void *first, const void *second) {
    const TunedKey *a = first;
    const TunedKey *b = second;
    return a->effect != b->effect ? (a->effect < b->effect) - (a->effect > b->effect)
                                  : strcmp(a->name, b->name);
}

StringList tuning_key_names(Arena *arena, const Tuning *tuning) {
    StringList names = {0};
    LIST_EACH (const Param, value, &tuning->present) {
        names_add_once(arena, &names, value->name);
    }
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        LIST_EACH (const Param, value, &point->values) {
            names_add_once(arena, &names, value->name);
        }
    }
    return names;
}

TunedKeys tuning_keys(Arena *arena, const Tuning *tuning) {
    StringList names = tuning_key_names(arena, tuning);
    TunedKeys keys = {0};
    LIST_EACH (const char *, name, &names) {
        TunedKey key = key_named(arena, tuning, *name);
        if (key.values.count > 1) {
            find_effect_on_best(arena, tuning, &key);
            LIST_ADD(arena, &keys, key);
        }
    }
    if (keys.count) {
        find_effects(arena, tuning, &keys);
        qsort(keys.items, keys.count, sizeof(TunedKey), by_effect);
    }
    return keys;
}
