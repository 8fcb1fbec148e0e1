// Pointers by 64-bit keys, in an arena. Zero is an empty map.
#pragma once

#include "base/arena.h"

typedef struct {
    struct NumberMapSlot *slots;
    size_t count, capacity;
} NumberMap;

void *number_map_find(const NumberMap *map, uint64_t key); // null when absent

// Adds or replaces. The value is not null.
void number_map_put(Arena *arena, NumberMap *map, uint64_t key, void *value);
