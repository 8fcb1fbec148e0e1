#include "base/number_map.h"

#include "base/random.h"

typedef struct NumberMapSlot {
    uint64_t key;
    void *value; // null in a free slot
} NumberMapSlot;

static NumberMapSlot *slot_of(const NumberMap *map, uint64_t key) {
    size_t at = random_at(key, 0) & (map->capacity - 1);
    while (map->slots[at].value && map->slots[at].key != key) {
        at = (at + 1) & (map->capacity - 1);
    }
    return &map->slots[at];
}

void *number_map_find(const NumberMap *map, uint64_t key) {
    return map->count ? slot_of(map, key)->value : NULL;
}

void number_map_put(Arena *arena, NumberMap *map, uint64_t key, void *value) {
    if (4 * map->count >= 3 * map->capacity) {
        NumberMap larger = {.count = map->count, .capacity = MAX_OF(2 * map->capacity, 8)};
        larger.slots = ARENA_NEW(arena, NumberMapSlot, larger.capacity);
        for (size_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].value) {
                *slot_of(&larger, map->slots[i].key) = map->slots[i];
            }
        }
        *map = larger;
    }
    NumberMapSlot *slot = slot_of(map, key);
    map->count += !slot->value;
    *slot = (NumberMapSlot){key, value};
}
