#include "handle_map.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/random.h"
#include "log.h"

typedef struct MapEntry {
    uint64_t key;
    void *value;
} MapEntry;

typedef struct {
    const HandleMap *map;
    uint64_t key, changes;
    void *value;
} Lookup;

// Recording a dispatch takes seven lookups, and a program may be waiting for its recording thread. So each
// thread keeps its answers until any map changes. Not in _Thread_local, whose allocation aborts when it
// fails.
enum { KEPT_LOOKUPS = 128 };
static pthread_key_t kept_lookups;
static bool can_keep_lookups;
static _Atomic uint64_t changes;

__attribute__((constructor)) static void make_key(void) {
    can_keep_lookups = pthread_key_create(&kept_lookups, free) == 0;
}

// Null when there is no memory.
static Lookup *lookups_of_thread(void) {
    Lookup *kept = can_keep_lookups ? pthread_getspecific(kept_lookups) : NULL;
    if (can_keep_lookups && !kept && (kept = calloc(KEPT_LOOKUPS, sizeof *kept)) &&
        pthread_setspecific(kept_lookups, kept) != 0) {
        free(kept);
        return NULL;
    }
    return kept;
}

static size_t home_of(const HandleMap *map, uint64_t key) {
    return random_at(key, 0) & (map->capacity - 1);
}

// The key's entry, or the free one that it would take.
static MapEntry *entry_of(const HandleMap *map, uint64_t key) {
    size_t i = home_of(map, key);
    while (map->entries[i].key && map->entries[i].key != key) {
        i = (i + 1) & (map->capacity - 1);
    }
    return &map->entries[i];
}

static bool grow(HandleMap *map) {
    HandleMap larger = {.capacity = map->capacity ? 2 * map->capacity : 64};
    larger.entries = LAYER_NEW(MapEntry, larger.capacity);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key) {
            *entry_of(&larger, map->entries[i].key) = map->entries[i];
        }
    }
    free(map->entries);
    map->entries = larger.entries;
    map->capacity = larger.capacity;
    return true;
}

void *map_find(HandleMap *map, uint64_t key) {
    Lookup *kept = lookups_of_thread();
    Lookup *lookup = kept ? &kept[random_at(key, (uintptr_t)map) % KEPT_LOOKUPS] : &(Lookup){0};
    if (!kept || lookup->map != map || lookup->key != key || lookup->changes != changes) {
        pthread_mutex_lock(&map->lock);
        *lookup = (Lookup){map, key, changes, map->count ? entry_of(map, key)->value : NULL};
        pthread_mutex_unlock(&map->lock);
    }
    return lookup->value;
}

bool map_put(HandleMap *map, uint64_t key, void *value) {
    pthread_mutex_lock(&map->lock);
    bool has_room = 2 * map->count < map->capacity || grow(map);
    if (has_room) {
        MapEntry *entry = entry_of(map, key);
        map->count += entry->key == 0;
        *entry = (MapEntry){key, value};
        changes++;
    }
    pthread_mutex_unlock(&map->lock);
    return has_room;
}

// Later entries move back, so that no search stops short at the hole.
static void remove_entry(HandleMap *map, size_t hole) {
    size_t mask = map->capacity - 1;
    for (size_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->entries[i].key)) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole] = (MapEntry){0};
    map->count--;
    changes++;
}

void *map_take(HandleMap *map, uint64_t key) {
    pthread_mutex_lock(&map->lock);
    MapEntry *entry = map->count ? entry_of(map, key) : NULL;
    void *value = entry ? entry->value : NULL;
    if (entry && entry->key) {
        remove_entry(map, (size_t)(entry - map->entries));
    }
    pthread_mutex_unlock(&map->lock);
    return value;
}

void map_each(HandleMap *map, void (*visit)(void *value)) {
    pthread_mutex_lock(&map->lock);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key) {
            visit(map->entries[i].value);
        }
    }
    pthread_mutex_unlock(&map->lock);
}

void map_clear(HandleMap *map, void (*release)(void *value)) {
    HandleMap old = {.entries = map->entries, .capacity = map->capacity};
    *map = (HandleMap){0};
    changes++;
    if (release) {
        map_each(&old, release);
    }
    free(old.entries);
}
