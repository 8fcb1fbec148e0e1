// From a handle or a hash, never 0, to a pointer. Any thread may call; what it returns lives
// as long as Vulkan's rules keep the handle alive.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zero is an empty map, as it is a free mutex in glibc and musl.
typedef struct {
    _Atomic uint64_t version; // odd during a change
    struct MapTable *_Atomic table;
    size_t count;
    pthread_mutex_t lock;
} HandleMap;

#define KEY(handle) ((uint64_t)(handle))

void *map_find(HandleMap *map, uint64_t key); // null when absent

// Replaces what the key had. False, with recording stopped, when there is no memory.
bool map_put(HandleMap *map, uint64_t key, void *value);

void *map_take(HandleMap *map, uint64_t key); // removes it

// Empties the map, and hands each value to `release`, which may be null. No other thread may be using it.
void map_clear(HandleMap *map, void (*release)(void *value));
