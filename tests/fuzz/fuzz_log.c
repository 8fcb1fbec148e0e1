// Any bytes as the layer's log, from two processes. They must give cases, and a profile that can be read
// again.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os.h"
#include "capture/draft.h"
#include "capture/profile_report.h"
#include "capture/ranking.h"
#include "capture/snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The files that its snapshots name, which the layer would have left beside the log.
static void make_up_data(Arena *arena, const char *folder, const RecordedShape *shape, Bytes filler) {
    Snapshot snapshot;
    if (!shape->merit || !snapshot_parse(arena, recording_fetch(arena, shape->snapshot), &snapshot)) {
        return;
    }
    LIST_EACH (const LayerResource, resource, &snapshot.resources) {
        const uint64_t hashes[] = {resource->before, resource->after};
        for (size_t i = 0; i < COUNT_OF(hashes) && resource->bytes <= filler.size; i++) {
            os_write_file(arena_format(arena, "%s/" LAYER_DATA_NAME, folder, hashes[i]), filler.data,
                          resource->bytes, &(Error){0});
        }
    }
}

static void write_draft(Recording *recording, Bytes filler, Profile *profile) {
    Arena *arena = recording->arena;
    const char *folder = os_make_unique_folder(arena, "/dev/shm/fuzz-", &(Error){0}); // a disk would be slow
    if (!folder || !os_make_folders(arena_format(arena, "%s/" MODULES_FOLDER, folder), &(Error){0})) {
        abort();
    }
    LIST_EACH (RecordedKernel *, kernel, &recording->kernels) {
        LIST_EACH (RecordedShape *, shape, &(*kernel)->shapes) {
            make_up_data(arena, folder, *shape, filler);
        }
    }
    draft_write(&(CaptureDraft){&(CaptureFolder){.scratch = folder, .draft = folder}, .only = "*"}, recording,
                profile);
    os_remove_tree(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    int log = memfd_create("log", 0);
    if (write(log, data, size) != (ssize_t)size) {
        abort();
    }
    Recording recording = {&arena};
    for (size_t i = 0; i <= size / 8 % 2; i++) {
        recording_add_log(&recording, arena_format(&arena, "/proc/self/fd/%d", log));
    }
    recording_rank(&recording);
    Profile profile = {0};
    write_draft(&recording, (Bytes){data, size}, &profile);
    Text json = {.arena = &arena};
    profile_to_json(&json, &profile);
    if (!profile_from_json(&arena, (Bytes){(const uint8_t *)json.data, json.length}, &profile, &(Error){0})) {
        abort();
    }
    profile_document(&arena, &(ProfileView){&profile, "DIR", true});
    close(log);
    arena_free(&arena);
    return 0;
}
