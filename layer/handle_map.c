#include "handle_map.h"

#include <stdlib.h>

#include "log.h"

typedef struct {
    _Atomic uint64_t key;
    void *_Atomic value;
} MapEntry;

typedef struct MapTable {
    struct MapTable *outgrown; // kept, since a reader may still be in it
    size_t capacity;
    MapEntry entries[];
} MapTable;

static size_t home_of(const MapTable *table, uint64_t key) {
    return ((key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->capacity - 1);
}

// The key's entry, or the free one that it would take.
static MapEntry *entry_of(MapTable *table, uint64_t key) {
    size_t i = home_of(table, key);
    while (table->entries[i].key && table->entries[i].key != key) {
        i = (i + 1) & (table->capacity - 1);
    }
    return &table->entries[i];
}

static void *value_of(const HandleMap *map, uint64_t key) {
    MapTable *table = map->table;
    return table ? entry_of(table, key)->value : NULL;
}

// A program may be waiting for its recording thread, so the lock is taken only if a change got in the way.
void *map_find(HandleMap *map, uint64_t key) {
    uint64_t version = map->version;
    void *value = value_of(map, key);
    if (version % 2 || version != map->version) {
        pthread_mutex_lock(&map->lock);
        value = value_of(map, key);
        pthread_mutex_unlock(&map->lock);
    }
    return value;
}

static void begin_change(HandleMap *map) {
    pthread_mutex_lock(&map->lock);
    map->version++;
}

static void end_change(HandleMap *map) {
    map->version++;
    pthread_mutex_unlock(&map->lock);
}

static void set_entry(MapEntry *entry, uint64_t key, void *value) {
    entry->key = key;
    entry->value = value;
}

static bool grow(HandleMap *map) {
    MapTable *old = map->table;
    size_t capacity = old ? 2 * old->capacity : 64;
    MapTable *larger = layer_alloc(1, sizeof(MapTable) + capacity * sizeof(MapEntry));
    if (!larger) {
        return false;
    }
    larger->outgrown = old;
    larger->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++) {
        const MapEntry *entry = &old->entries[i];
        if (entry->key) {
            set_entry(entry_of(larger, entry->key), entry->key, entry->value);
        }
    }
    map->table = larger;
    return true;
}

bool map_put(HandleMap *map, uint64_t key, void *value) {
    begin_change(map);
    const MapTable *table = map->table;
    bool has_room = (table && 2 * map->count < table->capacity) || grow(map);
    if (has_room) {
        MapEntry *entry = entry_of(map->table, key);
        map->count += entry->key == 0;
        set_entry(entry, key, value);
    }
    end_change(map);
    return has_room;
}

// Later entries move back, so that no search stops short at the hole.
static void remove_entry(MapTable *table, size_t hole) {
    size_t mask = table->capacity - 1;
    for (size_t i = (hole + 1) & mask; table->entries[i].key; i = (i + 1) & mask) {
        const MapEntry *entry = &table->entries[i];
        if (((i - home_of(table, entry->key)) & mask) >= ((i - hole) & mask)) {
            set_entry(&table->entries[hole], entry->key, entry->value);
            hole = i;
        }
    }
    set_entry(&table->entries[hole], 0, NULL);
}

void *map_take(HandleMap *map, uint64_t key) {
    begin_change(map);
    MapTable *table = map->table;
    MapEntry *entry = table ? entry_of(table, key) : NULL;
    void *value = entry ? entry->value : NULL;
    if (entry && entry->key) {
        remove_entry(table, (size_t)(entry - table->entries));
        map->count--;
    }
    end_change(map);
    return value;
}

void map_clear(HandleMap *map, void (*release)(void *value)) {
    MapTable *table = map->table;
    *map = (HandleMap){0};
    for (size_t i = 0; release && table && i < table->capacity; i++) {
        if (table->entries[i].key) {
            release(table->entries[i].value);
        }
    }
    for (MapTable *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
}
