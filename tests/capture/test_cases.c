// Which cases are kept, and what their replays say.
#include "support/testing.h"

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
    const uint32_t counts[] = {600, 380, 15, 5};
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

static ProfileCase judged(Arena *arena, double program_ns, double warm_ns, double cold_ns) {
    ProfileCase saved = {.program_ns = program_ns};
    replay_judge(arena, &saved, &(VariantResult){.median_ns = warm_ns},
                 &(VariantResult){.median_ns = cold_ns});
    return saved;
}

static void a_case_is_cold_only_when_that_is_clearly_nearer(void **state) {
    assert_near(judged(*state, 30e3, 20e3, 31e3).replay_ns, 31e3, 0);
    assert_false(judged(*state, 22e3, 20e3, 31e3).cold);
    assert_false(judged(*state, 30e3, 20e3, 20.2e3).cold);
    assert_false(judged(*state, 30e3, 20e3, 0).cold);
    assert_false(judged(*state, 142e3, 27.3e3, 29.6e3).cold); // an H100 at its idle clock
    VariantResult warm = {.median_ns = 20e3};
    assert_true(replay_wants_cold(&(DeviceInfo){.kind = DEVICE_DISCRETE}, &warm, 22e3));
    assert_false(replay_wants_cold(&(DeviceInfo){.kind = DEVICE_DISCRETE}, &warm, 20.2e3));
    assert_false(replay_wants_cold(&(DeviceInfo){.kind = DEVICE_SOFTWARE}, &warm, 40e3));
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
    replay_judge(*state, &saved, &variant, NULL);
    assert_int_equal(saved.replay, REPLAY_MATCHES);
    output.max_error = 1e-9;
    replay_judge(*state, &saved, &variant, NULL);
    assert_int_equal(saved.replay, REPLAY_DIFFERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(cases_cover_all_but_a_hundredth_unless_kernels_are_named),
        TEST(a_case_stands_only_for_shapes_with_its_grid_and_its_time),
        TEST(a_case_stands_for_other_sizes_that_are_seen_to_take_as_long),
        TEST(the_number_of_cases_is_limited_and_that_is_said),
        TEST(a_case_is_cold_only_when_that_is_clearly_nearer),
        TEST(replays_that_are_far_faster_as_a_whole_raise_a_doubt),
        TEST(a_time_is_off_only_beyond_both_tolerances),
        TEST(an_output_within_a_tolerance_does_not_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
