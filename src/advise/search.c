#include "advise/search.h"

#include <string.h>

#define TOO_MUCH_TO_RISK 0.1

typedef LIST(size_t) Keys;

typedef struct {
    Arena *arena;
    const SearchDesc *desc;
    Found *found;
    unsigned *restored; // how often each key was put back after a confirmation failed
    size_t failures;
} Search;

bool search_costs(Ratio ratio, double threshold_percent) {
    double beyond = ratio.value - (1 + threshold_percent / 100);
    return ratio.verdict == VERDICT_NONE || ratio.verdict == VERDICT_SLOWER ||
           (ratio.verdict == VERDICT_UNCLEAR && beyond > (ratio.low > 1 ? 0 : TOO_MUCH_TO_RISK));
}

bool search_is_free(Ratio ratio, double threshold_percent) {
    return ratio.verdict != VERDICT_NONE && ratio.high <= 1 + threshold_percent / 100;
}

bool search_is_above(Ratio ratio, Ratio other, double threshold_percent) {
    return ratio.verdict != VERDICT_NONE && other.verdict != VERDICT_NONE &&
           ratio.low > other.high * (1 + threshold_percent / 100);
}

static int severity(Ratio ratio, double threshold_percent) {
    enum { FASTER, WITHIN, UNCLEAR, LIKELY_SLOWER, SLOWER, UNTIMED };
    if (search_is_free(ratio, threshold_percent)) {
        return ratio.verdict == VERDICT_FASTER ? FASTER : WITHIN;
    }
    if (ratio.verdict == VERDICT_UNCLEAR) {
        return search_costs(ratio, threshold_percent) ? LIKELY_SLOWER : UNCLEAR;
    }
    return ratio.verdict == VERDICT_NONE ? UNTIMED : SLOWER;
}

Ratio search_worse(Ratio a, Ratio b, double threshold_percent) {
    int difference = severity(a, threshold_percent) - severity(b, threshold_percent);
    return difference > 0 || (difference == 0 && a.value >= b.value) ? a : b;
}

bool *key_set_with(Arena *arena, KeySet set, size_t count, size_t key, bool specialized) {
    bool *copy = arena_copy(arena, set, count * sizeof *set);
    copy[key] = specialized;
    return copy;
}

bool *key_set_filled(Arena *arena, size_t count, bool specialized) {
    return memset(ARENA_NEW(arena, bool, count), specialized, count * sizeof(bool));
}

bool key_set_is_full(KeySet set, size_t count) {
    return !memchr(set, false, count * sizeof *set);
}

static bool costs(const Search *search, Ratio ratio) {
    return search_costs(ratio, search->desc->threshold_percent);
}

// Keys that are free one at a time may not be free together, as when either of two is enough. So a group that
// costs is halved.
static bool drop_group(Search *search, const size_t *keys, size_t count, Error *error) {
    const SearchDesc *desc = search->desc;
    bool *trial = arena_copy(search->arena, search->found->kept, desc->count * sizeof(bool));
    for (size_t i = 0; i < count; i++) {
        trial[keys[i]] = false;
    }
    Ratio ratio = desc->none_specialized;
    if (count < desc->count && !desc->measure(desc->context, &(KeySet){trial}, 1, &ratio, error)) {
        return false;
    }
    if (!costs(search, ratio)) {
        search->found->kept = trial;
        return true;
    }
    return count == 1 || (drop_group(search, keys, count / 2, error) &&
                          drop_group(search, keys + count / 2, count - count / 2, error));
}

static bool measure_with_neighbours(Search *search, Error *error) {
    const SearchDesc *desc = search->desc;
    Found *found = search->found;
    LIST(KeySet) sets = {0};
    LIST_ADD(search->arena, &sets, found->kept);
    for (size_t key = 0; key < desc->count; key++) {
        if (found->kept[key]) {
            LIST_ADD(search->arena, &sets, key_set_with(search->arena, found->kept, desc->count, key, false));
        }
    }
    Ratio *ratios = ARENA_NEW(search->arena, Ratio, sets.count);
    if (!desc->measure(desc->context, sets.items, sets.count, ratios, error)) {
        return false;
    }
    found->ratio = *ratios++;
    for (size_t key = 0; key < desc->count; key++) {
        found->without[key] = found->kept[key] ? *ratios++ : (Ratio){0};
    }
    return true;
}

// Puts back the dropped keys that cost most, twice as many each time, so that noise cannot keep the search
// going.
static bool restore_some(Search *search) {
    const SearchDesc *desc = search->desc;
    size_t wanted = (size_t)1 << MIN_OF(search->failures, 16);
    size_t restored = 0;
    search->failures++;
    for (; restored < wanted; restored++) {
        size_t best = SIZE_MAX;
        for (size_t key = 0; key < desc->count; key++) {
            if (!search->found->kept[key] &&
                (best == SIZE_MAX || desc->all_but[key].value > desc->all_but[best].value)) {
                best = key;
            }
        }
        if (best == SIZE_MAX) {
            break;
        }
        search->found->kept[best] = true;
        search->restored[best]++;
    }
    return restored > 0;
}

// A key that was put back goes again only on a clear verdict, and only once, so that the search ends.
static bool is_spare(const Search *search, size_t key) {
    Ratio ratio = search->found->without[key];
    bool is_clear = ratio.verdict == VERDICT_SAME || ratio.verdict == VERDICT_FASTER;
    return search->restored[key] == 0 ? !costs(search, ratio) : search->restored[key] == 1 && is_clear;
}

static bool confirm(Search *search, Error *error) {
    Found *found = search->found;
    for (;;) {
        if (!measure_with_neighbours(search, error)) {
            return false;
        }
        if (costs(search, found->ratio)) {
            if (!restore_some(search)) {
                return true;
            }
            continue;
        }
        Keys spare = {0};
        for (size_t key = 0; key < search->desc->count; key++) {
            if (found->kept[key] && is_spare(search, key)) {
                LIST_ADD(search->arena, &spare, key);
            }
        }
        if (spare.count == 0) {
            return true;
        }
        found->kept[spare.items[0]] = false; // just measured
        if (spare.count > 1 && !drop_group(search, spare.items + 1, spare.count - 1, error)) {
            return false;
        }
    }
}

// What one key gains when pushed can hide what another loses. So the keys that cost in company are tried
// again, against the set itself.
static bool keep_gains(Search *search, Error *error) {
    const SearchDesc *desc = search->desc;
    Found *found = search->found;
    bool any_gains = false;
    Keys costly = {0};
    for (size_t key = 0; key < desc->count; key++) {
        any_gains |= !found->kept[key] && desc->all_but[key].verdict == VERDICT_FASTER;
        if (!found->kept[key] && desc->all_but[key].verdict == VERDICT_SLOWER) {
            LIST_ADD(search->arena, &costly, key);
        }
    }
    if (!any_gains || !costly.count) {
        return true;
    }
    LIST_EACH (const size_t, key, &costly) {
        found->kept[*key] = true;
    }
    if (!measure_with_neighbours(search, error)) {
        return false;
    }
    bool all_pay = true;
    LIST_EACH (const size_t, key, &costly) {
        found->kept[*key] = search_is_above(found->without[*key], found->ratio, desc->threshold_percent);
        all_pay &= found->kept[*key];
    }
    return all_pay || measure_with_neighbours(search, error);
}

bool search_run(Arena *arena, const SearchDesc *desc, Found *found, Error *error) {
    Search search = {arena, desc, found, ARENA_NEW(arena, unsigned, desc->count)};
    bool any_matters = costs(&search, desc->none_specialized);
    *found = (Found){key_set_filled(arena, desc->count, any_matters),
                     .without = ARENA_NEW(arena, Ratio, desc->count)};
    Keys spare = {0};
    for (size_t key = 0; any_matters && key < desc->count; key++) {
        if (!costs(&search, desc->all_but[key])) {
            LIST_ADD(arena, &spare, key);
        }
    }
    // The empty set was not picked from among many, so a clear verdict on it needs no second measurement.
    if (search_is_free(desc->none_specialized, desc->threshold_percent)) {
        found->ratio = desc->none_specialized;
        return keep_gains(&search, error);
    }
    return (spare.count == 0 || drop_group(&search, spare.items, spare.count, error)) &&
           confirm(&search, error) && keep_gains(&search, error);
}
