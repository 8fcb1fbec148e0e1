// Which cases are kept, and what their replays say.
#include "support/testing.h"

#include <math.h>

#include <string.h>

#include "capture/case_choice.h"
#include "capture/profiling.h"
#include "capture/replay_verdict.h"
#include "logs.h"

static bool write_unless_unfit(void *context, const RecordedShape *shape, const char *file, Error *why_not) {
    (void)context;
    (void)shape;
    return !strstr(file, "unfit") || FAIL(why_not, EXIT_BAD_INPUT, "it is unfit");
}

// A shape has a snapshot unless its `mode` is 9.
static Profile choose(Arena *arena, const TestLog *log, CaseChoice choice) {
    Recording recording = logs_read(arena, log, 1);
    LIST_EACH (RecordedKernel *, kernel, &recording.kernels) {
        LIST_EACH (RecordedShape *, shape, &(*kernel)->shapes) {
            (*shape)->merit = (*shape)->push.data[4] != 9;
        }
    }
    choice.write = write_unless_unfit;
    RecordedShapes saved = cases_choose(&recording, &choice);
    Profile profile = {0};
    profile_of_recording(&recording, &saved, &profile);
    return profile;
}

static const char *files_of(Arena *arena, Profile profile) {
    Text text = {arena};
    LIST_EACH (const ProfileCase, saved, &profile.cases) {
        text_add(&text, "%s ", saved->file + strlen("cases/"));
    }
    return text_string(&text);
}

static void cases_cover_all_but_a_hundredth_unless_kernels_are_named(void **state) {
    TestLog log = log_start(*state, "GPU");
    const char *names[] = {"large", "unfit", "small", "speck"};
    const uint32_t counts[] = {6000, 3845, 150, 5};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        log_dispatches(&log, log_shape(&log, log_kernel(&log, i, names[i]), 1, 0, 0), counts[i], 1e4);
    }
    Profile profile = choose(*state, &log, (CaseChoice){0});
    assert_string_equal(files_of(*state, profile), "large.yaml small.yaml ");
    assert_string_equal(profile_kernel(&profile, "unfit")->not_saved, "it is unfit");
    assert_null(profile_kernel(&profile, "speck")->not_saved);
    assert_string_equal(files_of(*state, choose(*state, &log, (CaseChoice){.top = 1})), "large.yaml ");
    assert_string_equal(files_of(*state, choose(*state, &log, (CaseChoice){.only = "*"})),
                        "large.yaml small.yaml speck.yaml ");
    assert_string_equal(files_of(*state, choose(*state, &log, (CaseChoice){1, "s*"})), "small.yaml ");
}

static void in_the_last_hundredth_a_kernel_with_a_thousandth_gets_one_case_or_a_reason(void **state) {
    TestLog log = log_start(*state, "GPU");
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 1, "large"), 1, 0, 0), 9920, 1e4);
    uint32_t small = log_kernel(&log, 2, "small");
    log_dispatches(&log, log_shape(&log, small, 1, 0, 0), 30, 1e4);
    log_dispatches(&log, log_shape(&log, small, 2, 0, 0), 19, 1e4);
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 3, "uncopied"), 1, 0, 9), 11, 1e4);
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 4, "least"), 1, 0, 0), 11, 1e4);
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 5, "speck"), 1, 0, 0), 9, 1e4);
    Profile profile = choose(*state, &log, (CaseChoice){0});
    assert_string_equal(files_of(*state, profile), "large.yaml small.yaml least.yaml ");
    assert_int_equal(profile.cases.items[1].dispatches, 30);
    assert_null(profile_kernel(&profile, "small")->not_saved);
    assert_contains(profile_kernel(&profile, "uncopied")->not_saved, "no copy of its dispatches was read");
}

static void a_case_stands_only_for_shapes_with_its_grid_and_its_time(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 0), 100, 1e4);
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 1), 10, 1.1e4);
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 9), 200, 1e4);
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 2), 10, 5e4);
    log_dispatches(&log, log_shape(&log, kernel, 2, 0, 9), 30, 1e4);
    Profile profile = choose(*state, &log, (CaseChoice){0});
    assert_string_equal(files_of(*state, profile), "k.yaml k.2.yaml ");
    assert_int_equal(profile.cases.items[0].dispatches, 310);
    assert_int_equal(profile.cases.items[1].dispatches, 10);
    const ProfileShape *shapes = profile.kernels.items[0].shapes.items;
    assert_true(!shapes[0].saved && shapes[1].saved);
    assert_string_equal(shapes[0].case_file, "cases/k.yaml");
    assert_null(shapes[3].case_file);
    assert_contains(profile.kernels.items[0].not_saved, "like these in grid and time");
}

static void a_case_stands_for_other_sizes_that_are_seen_to_take_as_long(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    const double times[] = {1e4, 1.1e4, 1e4, 3e4, 0};
    for (log.binds = 0; log.binds < COUNT_OF(times); log.binds++) {
        log_dispatches(&log, log_shape(&log, kernel, 1, log.binds == 2, 0), 100, times[log.binds]);
    }
    Profile profile = choose(*state, &log, (CaseChoice){0});
    assert_int_equal(profile.cases.count, 4);
    assert_near(profile.cases.items[1].gpu_ns, 100 * (1e4 + 1.1e4), 0);
}

static void the_number_of_cases_is_limited_and_that_is_said(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    for (uint32_t groups = 1; groups <= 2 * MOST_CHOSEN_CASES; groups++) {
        log_dispatches(&log, log_shape(&log, kernel, groups, 0, 0), 3, 1e4);
    }
    Profile profile = choose(*state, &log, (CaseChoice){0});
    assert_int_equal(profile.cases.count, MOST_CHOSEN_CASES);
    assert_contains(profile.kernels.items[0].not_saved, "keeps 100 cases");
}

// A kernel on a GPU whose cache holds its data beside `room` mebibytes of other work, and none beside twice
// that.
typedef struct {
    double warm_ns, cold_code_ns, cold_ns, room;
} CachedKernel;

static double time_after(CachedKernel kernel, uint64_t bytes) {
    double lost = fmin(fmax((double)bytes / OTHER_WORK_UNIT / kernel.room - 1, 0), 1);
    return bytes ? kernel.cold_code_ns + lost * (kernel.cold_ns - kernel.cold_code_ns) : kernel.warm_ns;
}

static ProfileCase replayed(Arena *arena, CachedKernel kernel, double program_ns, size_t most_tries) {
    ReplayTries tries = {0};
    uint64_t bytes = 0;
    do {
        VariantResult result = {.median_ns = time_after(kernel, bytes)};
        LIST_ADD(arena, &tries, (ReplayTry){bytes, arena_copy(arena, &result, sizeof result)});
        assert_in_range(tries.count, 1, most_tries);
        bytes = replay_next_other_work(&(DeviceInfo){.kind = DEVICE_DISCRETE}, &tries, program_ns);
    } while (bytes);
    ProfileCase saved = {.program_ns = program_ns};
    replay_judge(arena, &saved, &tries);
    return saved;
}

static const CachedKernel product = {27e3, 31e3, 46e3, 20};

static void other_work_is_found_for_a_time_between_warm_and_cold(void **state) {
    assert_int_equal(replayed(*state, product, 32e3, 2).other_work_bytes, OTHER_WORK_UNIT);
    assert_int_equal(replayed(*state, product, 45e3, 3).other_work_bytes, EVICTION_BYTES);
    for (unsigned room = 2; room <= 128; room *= 2) {
        CachedKernel kernel = {27e3, 31e3, 46e3, room};
        ProfileCase saved = replayed(*state, kernel, 39e3, 9);
        assert_true(saved.cold && !replay_is_off(&saved));
        assert_near(saved.replay_ns, time_after(kernel, saved.other_work_bytes), 0);
    }
}

static void a_time_that_no_cache_explains_stays_off(void **state) {
    ProfileCase slow_replay = replayed(*state, product, 22e3, 1);
    ProfileCase idle_clock = replayed(*state, product, 142e3, 3);
    ProfileCase nearer = replayed(*state, product, 55e3, 3);
    assert_true(replay_is_off(&slow_replay) && !slow_replay.cold);
    assert_true(replay_is_off(&idle_clock) && !idle_clock.cold);
    assert_true(replay_is_off(&nearer) && nearer.cold);
}

static void a_case_is_cold_only_when_that_is_clearly_nearer(void **state) {
    assert_false(replayed(*state, product, 28e3, 1).cold);
    assert_false(replayed(*state, product, 0, 1).cold);
    assert_false(replayed(*state, (CachedKernel){20e3, 31e3, 31e3, 20}, 22e3, 2).cold);
    assert_false(replayed(*state, (CachedKernel){20e3, 20.2e3, 20.2e3, 20}, 30e3, 3).cold);
    assert_false(replayed(*state, (CachedKernel){20e3, 0, 0, 20}, 30e3, 2).cold);
    ReplayTries warm = {&(ReplayTry){0, &(VariantResult){.median_ns = 20e3}}, 1};
    assert_int_equal(replay_next_other_work(&(DeviceInfo){.kind = DEVICE_SOFTWARE}, &warm, 40e3), 0);
}

static void replays_that_are_far_faster_as_a_whole_raise_a_doubt(void **state) {
    ProfileCase cases[] = {{.kernel = "a", .gpu_ns = 900, .program_ns = 100, .replay_ns = 100},
                           {.kernel = "b", .gpu_ns = 100, .program_ns = 10, .replay_ns = 2},
                           {.kernel = "c", .gpu_ns = 1e6, .program_ns = 10}};
    Profile profile = {.cases = {cases, COUNT_OF(cases)}};
    assert_near(replay_ratio(&profile, "b"), 0.2, 1e-9);
    assert_null(replay_doubt(*state, &profile));
    cases[0].replay_ns = 50;
    assert_contains(replay_doubt(*state, &profile), "only 0.47×");
    cases[0].replay_ns = cases[1].replay_ns = 0;
    assert_null(replay_doubt(*state, &profile));
}

static void a_time_is_off_only_beyond_both_tolerances(void **state) {
    (void)state;
    assert_false(replay_is_off(&(ProfileCase){.program_ns = 4e3, .replay_ns = 5.4e3}));
    assert_false(replay_is_off(&(ProfileCase){.program_ns = 1e6, .replay_ns = 1.09e6}));
    assert_true(replay_is_off(&(ProfileCase){.program_ns = 4e3, .replay_ns = 2.4e3}));
    assert_true(replay_is_off(&(ProfileCase){.program_ns = 1e6, .replay_ns = 1.11e6}));
}

static void an_output_within_a_tolerance_does_not_match(void **state) {
    OutputResult output = {.written = 1, .reference = REFERENCE_EXPECTED};
    VariantResult variant = {.outputs = {&output, 1}};
    ProfileCase saved = {0};
    replay_judge(*state, &saved, &(ReplayTries){&(ReplayTry){0, &variant}, 1});
    assert_int_equal(saved.replay, REPLAY_MATCHES);
    output.max_error = 1e-9;
    replay_judge(*state, &saved, &(ReplayTries){&(ReplayTry){0, &variant}, 1});
    assert_int_equal(saved.replay, REPLAY_DIFFERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(cases_cover_all_but_a_hundredth_unless_kernels_are_named),
        TEST(in_the_last_hundredth_a_kernel_with_a_thousandth_gets_one_case_or_a_reason),
        TEST(a_case_stands_only_for_shapes_with_its_grid_and_its_time),
        TEST(a_case_stands_for_other_sizes_that_are_seen_to_take_as_long),
        TEST(the_number_of_cases_is_limited_and_that_is_said),
        TEST(other_work_is_found_for_a_time_between_warm_and_cold),
        TEST(a_time_that_no_cache_explains_stays_off),
        TEST(a_case_is_cold_only_when_that_is_clearly_nearer),
        TEST(replays_that_are_far_faster_as_a_whole_raise_a_doubt),
        TEST(a_time_is_off_only_beyond_both_tolerances),
        TEST(an_output_within_a_tolerance_does_not_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
