#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/os.h"
#include "base/os_posix.h"
#include "layer.h"

static struct {
    pthread_mutex_t lock;
    char path[PATH_MAX]; // empty until the first record
    uint8_t waiting[1 << 16];
    size_t waiting_bytes;
    uint64_t written_bytes, whole_bytes; // in the file; up to the end of its last whole record
    uint32_t last_ids[RECORD_SHAPE + 1];
    _Atomic uint64_t host_ns;
    atomic_bool has_stopped;
} own;

// The file is opened each time, since programs close descriptors that are not theirs.
bool file_append(const char *path, const Bytes *parts, size_t count) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) {
        return false;
    }
    uint64_t end = (uint64_t)lseek(file, 0, SEEK_END);
    for (size_t i = 0; i < count; i++) {
        end += parts[i].size;
    }
    struct rlimit limit; // a write past it would end the program with SIGXFSZ
    errno = EFBIG;
    bool ok = getrlimit(RLIMIT_FSIZE, &limit) != 0 || end <= limit.rlim_cur;
    for (size_t i = 0; ok && i < count; i++) {
        ok = posix_write_fully(file, parts[i].data, parts[i].size);
    }
    int cause = errno;
    close(file);
    errno = cause;
    return ok;
}

// With the lock held. The reason also goes to standard error, since the log may have no room for it.
static void stop(const char *reason) {
    if (atomic_exchange(&own.has_stopped, true) || !layer_capture_folder()) {
        return;
    }
    fprintf(stderr, "unswitch: recording stops here, and the program goes on: %s\n", reason);
    static const uint8_t zeros[8];
    LayerRecord header = {RECORD_STOPPED, (uint32_t)strlen(reason) + 1};
    Bytes padding = {zeros, LAYER_PADDED(header.bytes) - header.bytes};
    if (own.whole_bytes && truncate(own.path, (off_t)own.whole_bytes) == 0) {
        file_append(own.path, PARTS(BYTES_OF(header), {(const uint8_t *)reason, header.bytes}, padding));
    }
}

static void write_waiting(void) {
    if (own.waiting_bytes && !own.has_stopped &&
        !file_append(own.path, PARTS({own.waiting, own.waiting_bytes}))) {
        char reason[128];
        snprintf(reason, sizeof reason, "the log cannot be written (%s)", strerror(errno));
        stop(reason);
    }
    own.written_bytes += own.waiting_bytes;
    own.waiting_bytes = 0;
}

static void write_whole_records(void) {
    write_waiting();
    own.whole_bytes = own.written_bytes;
}

static void add_bytes(Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        if (own.waiting_bytes == sizeof own.waiting) {
            write_waiting();
        }
        size_t piece = MIN_OF(bytes.size - done, sizeof own.waiting - own.waiting_bytes);
        memcpy(own.waiting + own.waiting_bytes, bytes.data + done, piece);
        own.waiting_bytes += piece;
        done += piece;
    }
}

static void add_record(LayerRecordKind kind, const Bytes *parts, size_t count) {
    static const uint8_t zeros[8];
    LayerRecord header = {kind, 0};
    for (size_t i = 0; i < count; i++) {
        header.bytes += (uint32_t)parts[i].size;
    }
    add_bytes(BYTES_OF(header));
    for (size_t i = 0; i < count; i++) {
        add_bytes(parts[i]);
    }
    add_bytes((Bytes){zeros, LAYER_PADDED(header.bytes) - header.bytes});
    if (own.waiting_bytes > sizeof own.waiting / 2 || own.written_bytes != own.whole_bytes) {
        write_whole_records();
    }
}

// The time is in the name because a process keeps its id through exec, and ids come round again.
static void start(void) {
    LayerStart first = {LAYER_PROTOCOL, (uint32_t)getpid()};
    snprintf(own.path, sizeof own.path, "%s/%020llu-%u" LAYER_LOG_ENDING, layer_capture_folder(),
             (unsigned long long)os_now_ns(), first.process);
    add_record(RECORD_START, PARTS(BYTES_OF(first)));
    write_whole_records();
}

void log_numbered(LayerRecordKind kind, uint32_t *id, const Bytes *parts, size_t count) {
    pthread_mutex_lock(&own.lock);
    if (id) {
        *id = ++own.last_ids[kind];
    }
    if (!own.has_stopped) {
        if (!own.path[0]) {
            start();
        }
        add_record(kind, parts, count);
    }
    pthread_mutex_unlock(&own.lock);
}

void log_record(LayerRecordKind kind, const Bytes *parts, size_t count) {
    log_numbered(kind, NULL, parts, count);
}

void log_flush(void) {
    LayerCost cost = {.host_ns = atomic_exchange(&own.host_ns, 0)};
    if (cost.host_ns) {
        log_record(RECORD_COST, PARTS(BYTES_OF(cost)));
    }
    pthread_mutex_lock(&own.lock);
    write_whole_records();
    pthread_mutex_unlock(&own.lock);
}

void log_host_cost(uint64_t start_ns) {
    own.host_ns += os_now_ns() - start_ns;
}

bool log_is_idle(void) {
    return lock_soon(&own.lock) && pthread_mutex_unlock(&own.lock) == 0;
}

void log_restart(void) {
    memset(&own, 0, sizeof own);
}

bool is_recording(void) {
    return !own.has_stopped;
}

void recording_stop(const char *reason) {
    pthread_mutex_lock(&own.lock);
    write_whole_records();
    stop(reason);
    pthread_mutex_unlock(&own.lock);
}

void *layer_alloc(size_t count, size_t size) {
    void *memory = calloc(MAX_OF(count, 1), MAX_OF(size, 1));
    if (!memory) {
        recording_stop(LAYER_NO_MEMORY);
    }
    return memory;
}

void *layer_copy(const void *data, size_t size) {
    void *copy = layer_alloc(size, 1);
    return copy && size ? memcpy(copy, data, size) : copy;
}

bool layer_grow(void *items_pointer, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return true;
    }
    void *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    size_t larger = MAX_OF(2 * count, 8);
    items = realloc(items, larger * size);
    if (!items) {
        recording_stop(LAYER_NO_MEMORY);
        return false;
    }
    memcpy(items_pointer, &items, sizeof items);
    *capacity = larger;
    return true;
}
