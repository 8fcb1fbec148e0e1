// This process's log, and what happens when memory or disk runs out: recording stops, and the program goes
// on.
#pragma once

#include "base/arena.h"
#include "model/layer_protocol.h"

#define BYTES_OF(value) ((Bytes){(const uint8_t *)&(value), sizeof(value)})
#define PARTS(...) (const Bytes[]){__VA_ARGS__}, COUNT_OF(((const Bytes[]){__VA_ARGS__}))

// The record is its parts end to end: log_record(RECORD_NAME, PARTS(BYTES_OF(id), name)).
void log_record(LayerRecordKind kind, const Bytes *parts, size_t count);

// The same for a record that opens with its id, which is filled in first.
void log_numbered(LayerRecordKind kind, uint32_t *id, const Bytes *parts, size_t count);

void log_flush(void);

// Adds the time since `start_ns`, of os_now_ns, to what capturing has cost the host.
void log_host_cost(uint64_t start_ns);

bool log_is_idle(void); // false in an exit from a signal that came while this thread was writing
void log_restart(void); // in a forked child, which gets a log of its own

#define LAYER_NO_MEMORY "the host has no memory left"

bool is_recording(void);
void recording_stop(const char *reason);

// Makes the file if need be. False, with errno set, where the disk or the process's limit has no room.
bool file_append(const char *path, const Bytes *parts, size_t count);

// Zeroed, for free(). Null, with recording stopped, when there is no memory.
void *layer_alloc(size_t count, size_t size);
void *layer_copy(const void *data, size_t size);
#define LAYER_NEW(Type, count) ((Type *)layer_alloc(count, sizeof(Type)))

// LIST_ADD for a list whose items are freed with free(). False when there is no memory.
#define LAYER_ADD(list, ...)                                                                \
    (layer_grow(&(list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items) && \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))
bool layer_grow(void *items_pointer, size_t count, size_t *capacity, size_t size);
