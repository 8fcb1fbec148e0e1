#include "dispatchables.h"

enum { KEY_FREE, KEY_RESERVED };

// A list that only grows, and whose entries are used again.
static Dispatchable first_few[16];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // over all but finding
static size_t linked = 1;

// The loader's table, which an object shares with its children.
static uint64_t key_of(const void *handle) {
    return KEY(*(void *const *)handle);
}

static Dispatchable *with_key(uint64_t key) {
    Dispatchable *entry = first_few;
    while (entry && entry->key != key) {
        entry = entry->later;
    }
    return entry;
}

Dispatchable *dispatchable_reserve(void) {
    pthread_mutex_lock(&lock);
    Dispatchable *entry = with_key(KEY_FREE);
    if (!entry &&
        (entry = linked < COUNT_OF(first_few) ? &first_few[linked++] : LAYER_NEW(Dispatchable, 1))) {
        entry->later = first_few->later;
        first_few->later = entry;
    }
    if (entry) {
        entry->key = KEY_RESERVED;
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

void dispatchable_publish(Dispatchable *reserved, const void *handle) {
    reserved->key = key_of(handle);
}

void dispatchable_give_back(Dispatchable *reserved) {
    reserved->key = KEY_FREE;
}

Dispatchable *dispatchable_find(const void *handle) {
    return with_key(key_of(handle));
}

Dispatchable *dispatchable_withdraw(const void *handle) {
    pthread_mutex_lock(&lock);
    Dispatchable *entry = dispatchable_find(handle);
    entry->key = KEY_RESERVED;
    pthread_mutex_unlock(&lock);
    return entry;
}

void devices_each(void (*visit)(Device *device)) {
    if (!lock_soon(&lock)) {
        return;
    }
    for (Dispatchable *entry = first_few; entry; entry = entry->later) {
        if (entry->key > KEY_RESERVED && entry->is_device) {
            visit(&entry->device);
        }
    }
    pthread_mutex_unlock(&lock);
}

void dispatchables_restart(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
