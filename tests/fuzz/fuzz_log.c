// Any bytes as the layer's log, from two processes. They must give a profile that can be read again.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/case_choice.h"
#include "capture/profile_report.h"
#include "capture/profiling.h"
#include "capture/ranking.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool write_some(void *context, const RecordedShape *shape, const char *file, Error *why_not) {
    (void)context;
    return shape->dispatches % 3 || FAIL(why_not, EXIT_BAD_INPUT, "no %s", file);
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
    RecordedShapes saved = cases_choose(&recording, &(CaseChoice){.write = write_some});
    Profile profile = {0};
    profile_of_recording(&recording, &saved, &profile);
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
