#include "support/lavapipe.h"

#include "support/testing.h"

Bench *open_lavapipe(Arena *arena, Settings settings) {
    settings.device = "llvmpipe";
    Error error;
    Bench *bench = bench_open(arena_copy(arena, &settings, sizeof settings), NULL, &error);
    assert_succeeds(bench != NULL, &error);
    return bench;
}

Bench *open_lavapipe_to_check(Arena *arena) {
    Settings settings = DEFAULT_SETTINGS;
    settings.check_only = true;
    return open_lavapipe(arena, settings);
}

Bench *open_validating(Arena *arena) {
    Settings settings = DEFAULT_SETTINGS;
    settings.validate = true;
    settings.max_time_s = 0.01;
    return open_lavapipe(arena, settings);
}

void close_cleanly(Bench *bench) {
    Error error;
    assert_succeeds(bench_close(bench, &error), &error);
}
