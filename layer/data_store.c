#include "data_store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <xxhash.h>

#include "model/layer_snapshot.h"

#define SPENT_FILE "spent"
#define SHARED_MARK ".shared" // beside a file that another device or process has found, and relies on
#define MOST_DISK_MARGIN ((uint64_t)256 << 20)

typedef struct {
    uint64_t users;
    bool is_written;
    bool is_shared; // so it is never removed
} StoredFile;

struct DataStore {
    HandleMap files; // by hash
    int64_t budget;
    int64_t unsettled; // the bytes that settling would add
    void *mapped;      // the file that holds the next; may be null
    _Atomic int64_t *spent;
    _Atomic int64_t spent_alone;
};

Content content_of(const Bytes *parts, size_t count) {
    Content content = {.parts = parts, .part_count = count};
    for (size_t i = 0; i < count; i++) {
        content.hash = XXH3_64bits_withSeed(parts[i].data, parts[i].size, content.hash);
        content.bytes += parts[i].size;
    }
    content.hash += !content.hash;
    return content;
}

// Everyone appends a zero, and all use the first. Written bytes, unlike a hole, cannot fault on a full disk.
static void *map_spent(void) {
    static const int64_t zero;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SPENT_FILE, layer_capture_folder());
    int file = file_append(path, PARTS(BYTES_OF(zero))) ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) {
        return NULL;
    }
    void *mapped = mmap(NULL, sizeof zero, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

DataStore *store_open(uint64_t budget) {
    DataStore *store = LAYER_NEW(DataStore, 1);
    if (store) {
        store->budget = (int64_t)MIN_OF(budget, INT64_MAX / 2);
        store->mapped = budget ? map_spent() : NULL;
        store->spent = store->mapped ? store->mapped : &store->spent_alone;
    }
    return store;
}

void store_close(DataStore *store) {
    if (store) {
        if (store->mapped) {
            munmap(store->mapped, sizeof *store->spent);
        }
        map_clear(&store->files, free);
        free(store);
    }
}

uint64_t store_budget(const DataStore *store) {
    return (uint64_t)store->budget;
}

typedef struct {
    char text[PATH_MAX];
} DataPath;

static DataPath path_of(const Content *content, const char *ending) {
    DataPath path;
    snprintf(path.text, sizeof path.text, "%s/" LAYER_DATA_NAME "%s", layer_capture_folder(), content->hash,
             ending);
    return path;
}

static bool exists(const Content *content, const char *ending) {
    DataPath path = path_of(content, ending);
    return access(path.text, F_OK) == 0;
}

static int64_t unsettled_bytes(const StoredFile *file, const Content *content) {
    return file->is_shared ? 0 : ((file->users > 0) - file->is_written) * (int64_t)content->bytes;
}

static void set_file(DataStore *store, StoredFile *file, const Content *content, StoredFile state) {
    store->unsettled += unsettled_bytes(&state, content) - unsettled_bytes(file, content);
    *file = state;
}

bool store_claim(DataStore *store, const Content *content) {
    StoredFile *file = map_find(&store->files, content->hash);
    if (!file) {
        if (!(file = LAYER_NEW(StoredFile, 1)) || !map_put(&store->files, content->hash, file)) {
            free(file);
            return false;
        }
        DataPath mark = path_of(content, SHARED_MARK);
        file->is_shared = exists(content, "") && file_append(mark.text, NULL, 0);
    }
    set_file(store, file, content, (StoredFile){file->users + 1, file->is_written, file->is_shared});
    return true;
}

void store_release(DataStore *store, const Content *content) {
    StoredFile *file = map_find(&store->files, content->hash);
    set_file(store, file, content, (StoredFile){file->users - 1, file->is_written, file->is_shared});
}

bool store_has_users(DataStore *store, const Content *content) {
    const StoredFile *file = map_find(&store->files, content->hash);
    return file && file->users;
}

int64_t store_excess(const DataStore *store) {
    return *store->spent + store->unsettled - store->budget;
}

// The program's own files and the profile need room too.
static bool disk_has_room(uint64_t bytes) {
    struct statvfs disk;
    bool is_known = statvfs(layer_capture_folder(), &disk) == 0 && disk.f_blocks;
    errno = ENOSPC;
    return !is_known || disk.f_bavail * disk.f_frsize >=
                            bytes + MIN_OF(disk.f_blocks * disk.f_frsize / 20, MOST_DISK_MARGIN);
}

// Under a name of this thread's until it is whole.
static bool write_file(const Content *content) {
    char ending[32];
    snprintf(ending, sizeof ending, ".%d", (int)gettid());
    DataPath draft = path_of(content, ending);
    DataPath path = path_of(content, "");
    unlink(draft.text);
    if (disk_has_room(content->bytes) && file_append(draft.text, content->parts, content->part_count) &&
        rename(draft.text, path.text) == 0) {
        return true;
    }
    int cause = errno;
    unlink(draft.text);
    errno = cause;
    return false;
}

bool store_settle(DataStore *store, const Content *content) {
    StoredFile *file = map_find(&store->files, content->hash);
    int64_t change = file ? unsettled_bytes(file, content) : 0;
    if (change > 0) {
        errno = STORE_PAST_BUDGET;
        if (atomic_fetch_add(store->spent, change) + change > store->budget || !write_file(content)) {
            *store->spent -= change;
            return false;
        }
        set_file(store, file, content, (StoredFile){file->users, true});
    } else if (change < 0) {
        DataPath path = path_of(content, "");
        bool stays = exists(content, SHARED_MARK) || unlink(path.text) != 0;
        *store->spent += stays ? 0 : change;
        set_file(store, file, content, (StoredFile){.is_shared = stays});
    }
    if (file && !file->users && !file->is_shared) {
        free(map_take(&store->files, content->hash));
    }
    return true;
}
