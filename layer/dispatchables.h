// The instances and devices of the process, found from any of their dispatchable handles without a lock. The
// layer cannot pass a call on without them, so the first few need no allocation.
#pragma once

#include "layer.h"

typedef struct {
    VkInstance handle;
    InstanceCalls next;
} Instance;

typedef struct Dispatchable {
    _Atomic uint64_t key;
    struct Dispatchable *_Atomic later;
    bool is_device;
    union {
        Instance instance;
        Device device;
    };
} Dispatchable;

// To be filled in, and then published or given back. Null when there is no memory.
Dispatchable *dispatchable_reserve(void);
void dispatchable_publish(Dispatchable *reserved, const void *handle);
void dispatchable_give_back(Dispatchable *reserved);

Dispatchable *dispatchable_find(const void *handle);
Dispatchable *dispatchable_withdraw(const void *handle); // it is then reserved

void devices_each(void (*visit)(Device *device)); // none is withdrawn meanwhile
void dispatchables_restart(void);                 // in a forked child
