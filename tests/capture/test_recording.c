#include "support/testing.h"

#include "capture/profiling.h"
#include "logs.h"

static Profile profile_of(Arena *arena, const TestLog *logs, size_t count) {
    Recording recording = logs_read(arena, logs, count);
    Profile profile = {0};
    profile_of_recording(&recording, &(RecordedShapes){0}, &profile);
    return profile;
}

static void a_kernel_takes_its_shapes_medians_times_their_counts(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t small = log_kernel(&log, 1, "small");
    uint32_t large = log_kernel(&log, 2, "large");
    log_kernel(&log, 3, "unused");
    log_dispatches(&log, log_shape(&log, small, 1, 0, 0), 10, 100);
    log_dispatches(&log, log_shape(&log, large, 1, 8, 0), 30, 200);
    log_dispatches(&log, log_shape(&log, large, 2, 8, 1), 3, 9000);
    log_shape(&log, large, 2, 9, 2); // never submitted
    Profile profile = profile_of(*state, &log, 1);
    const ProfileKernel *first = profile.kernels.items;
    assert_string_equal(first->name, "large");
    assert_near(first->gpu_ns, 33000, 0);
    assert_near(first->median_ns, 200, 0);
    assert_near(profile.gpu_ns, 34000, 0);
    assert_int_equal(profile.dispatches, 43);
    assert_int_equal(first->push.count, 2);
    assert_string_equal(first->push.items[1].name, "mode");
    assert_int_equal(first->push.items[0].distinct, 1);
    assert_int_equal(first->push.items[1].distinct, 2);
    assert_int_equal(profile_pushed(first->shapes.items, 4, 4), 1);
    assert_int_equal(profile.kernels.items[2].dispatches, 0);
    assert_int_equal(profile.warnings.count, 0);
}

static void disturbed_samples_count_only_for_want_of_others(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 0), 1, 1e9); // with its compilation
    uint32_t shape = log_shape(&log, kernel, 1, 0, 1);
    LayerTime times[] = {{shape, 1, 900}, {shape, 0, 100}, {shape, 1, 900}, {shape, 0, -5}};
    log_add(&log, RECORD_TIMES, times, sizeof times);
    log_dispatches(&log, shape, 4, 0);
    assert_near(profile_of(*state, &log, 1).gpu_ns, 500, 0);
}

static void a_slow_start_does_not_outweigh_the_rest_for_being_timed_more(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t shape = log_shape(&log, log_kernel(&log, 1, "k"), 1, 0, 0);
    for (uint32_t i = 0; i < 20; i++) {
        LayerTime time = i < 16 ? (LayerTime){shape, 0, 500, 1} : (LayerTime){shape, 0, 100, 16};
        log_add(&log, RECORD_TIMES, &time, sizeof time);
    }
    log_dispatches(&log, shape, 80, 0);
    assert_near(profile_of(*state, &log, 1).gpu_ns, 8000, 0);
}

static void an_untimed_shape_takes_the_time_of_those_most_like_it(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 0), 3, 10);
    log_dispatches(&log, log_shape(&log, kernel, 2, 0, 0), 3, 1000);
    log_dispatches(&log, log_shape(&log, kernel, 2, 0, 1), 7, 0);
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 2, "never"), 1, 0, 0), 5, 0);
    Profile profile = profile_of(*state, &log, 1);
    assert_near(profile.gpu_ns, 10030, 0);
    assert_int_equal(profile.kernels.items[0].shapes.items[0].samples, 0);
    assert_contains(profile.warnings.items[0], "leave out 5 of the dispatches");
    assert_int_equal(profile.warnings.count, 1);

    log_dispatches(&log, log_shape(&log, kernel, 3, 0, 0), 2, 0);
    assert_contains(profile_of(*state, &log, 1).warnings.items[1], "guesses for 2 of the dispatches");
}

static void a_rare_value_is_listed_though_other_shapes_take_more_time(void **state) {
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    for (uint32_t n = 0; n < 2 * PROFILE_MOST_SHAPES; n++) {
        log_dispatches(&log, log_shape(&log, kernel, 1, n, 0), 3, 100);
    }
    log_dispatches(&log, log_shape(&log, kernel, 1, 0, 5), 3, 10);
    const ProfileKernel *profiled = profile_of(*state, &log, 1).kernels.items;
    assert_int_equal(profiled->shapes.count, PROFILE_MOST_SHAPES);
    assert_int_equal(profile_pushed(&profiled->shapes.items[PROFILE_MOST_SHAPES - 1], 4, 4), 5);
}

// 160 dispatches that take 100 ns alone, and so many stretches of them.
static TestLog log_with_stretches(Arena *arena, int count, double ns) {
    TestLog log = log_start(arena, "GPU");
    LayerStretch stretch = {ns, {log_shape(&log, log_kernel(&log, 1, "k"), 1, 0, 0)}};
    log_dispatches(&log, stretch.shapes[0], 160, 100);
    for (size_t i = 1; i < LAYER_STRETCH_DISPATCHES; i++) {
        stretch.shapes[i] = stretch.shapes[0];
    }
    for (int i = 0; i < count; i++) {
        log_add(&log, RECORD_STRETCH, &stretch, sizeof stretch);
    }
    return log;
}

static double busy_ns(Arena *arena, TestLog log) {
    return profile_of(arena, &log, 1).busy_ns;
}

static void the_total_is_less_what_stretches_show_to_be_saved(void **state) {
    assert_near(busy_ns(*state, log_with_stretches(*state, 8, 16 * 25)), 160 * 25, 0);
    assert_near(busy_ns(*state, log_with_stretches(*state, 7, 16 * 25)), 160 * 100, 0);  // too few
    assert_near(busy_ns(*state, log_with_stretches(*state, 8, 16 * 900)), 160 * 100, 0); // with other work

    TestLog log = log_with_stretches(*state, 8, 16 * 25);
    log_dispatches(&log, log_shape(&log, 1, 2, 0, 0), 10, 1e4); // long ones save as much, not as large a part
    assert_near(busy_ns(*state, log), 160 * 25 + 10 * (1e4 - 75), 0);

    log = log_with_stretches(*state, 8, 16 * 25);
    log_dispatches(&log, log_shape(&log, 1, 2, 0, 0), 1000, 8); // short ones cannot save more than they take
    assert_near(busy_ns(*state, log), 160 * 25 + 1000 * 2, 0);
}

static void processes_add_up_and_devices_stay_apart(void **state) {
    TestLog logs[] = {log_start(*state, "other"), log_start(*state, "GPU"), log_start(*state, "GPU")};
    log_kernel(&logs[2], 9, NULL); // so that the ids differ
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        log_dispatches(&logs[i], log_shape(&logs[i], log_kernel(&logs[i], 1, "k"), 1, 0, 0), 4, 10);
    }
    Profile profile = profile_of(*state, logs, COUNT_OF(logs));
    assert_string_equal(profile.device.name, "GPU");
    assert_int_equal(profile.processes, 3);
    const ProfileKernel *kernels = profile.kernels.items;
    assert_true(kernels[0].dispatches == 8 && kernels[0].pipelines == 2 && kernels[0].shapes.count == 1);
    assert_null(kernels[0].device);
    assert_string_equal(kernels[1].device, "other");
    assert_string_not_equal(kernels[0].name, kernels[1].name);
}

static void names_are_unique_and_fit_for_files(void **state) {
    const char *given[] = {"../a b/", "Twin", "twin", NULL, "\xff", "lone"};
    const char *expected[] = {"a_b", "Twin-000001", "twin-000002", "kernel-000003", "kernel-000004", "lone"};
    TestLog log = log_start(*state, "GPU");
    for (uint32_t i = 0; i < COUNT_OF(given); i++) {
        log_dispatches(&log, log_shape(&log, log_kernel(&log, i, given[i]), 1, 0, 0), 10 - i, 10);
    }
    log_kernel(&log, 9, "lone"); // never used
    Profile profile = profile_of(*state, &log, 1);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(profile.kernels.items[i].name, expected[i]);
    }
}

static void shapes_past_the_limit_are_pooled_and_still_counted(void **state) {
    enum { SHAPES = RECORDING_MOST_SHAPES + 1000 };
    TestLog log = log_start(*state, "GPU");
    uint32_t kernel = log_kernel(&log, 1, "k");
    for (uint32_t i = 0; i < SHAPES; i++) {
        log_dispatches(&log, log_shape(&log, kernel, 1, i, i >= RECORDING_MOST_SHAPES), 1, i % 100 ? 0 : 10);
    }
    const ProfileKernel *profiled = profile_of(*state, &log, 1).kernels.items;
    assert_int_equal(profiled->shapes.count, PROFILE_MOST_SHAPES);
    assert_int_equal(profiled->other_dispatches, SHAPES - PROFILE_MOST_SHAPES);
    assert_near(profiled->gpu_ns, 10.0 * SHAPES, 0);
    assert_true(profiled->push.items[0].or_more);
    assert_true(profiled->push.items[1].distinct == 2 && !profiled->push.items[1].or_more);
}

static void a_log_may_end_anywhere(void **state) {
    TestLog log = log_start(*state, "GPU");
    size_t opening = log.bytes.length;
    uint32_t shape = log_shape(&log, log_kernel(&log, 1, "k"), 1, 0, 0);
    log_dispatches(&log, shape, 2, 10);
    size_t first_count = log.bytes.length;
    log_dispatches(&log, shape, 5, 0);
    for (size_t whole = log.bytes.length; log.bytes.length > opening - 20; log.bytes.length--) {
        Recording recording = logs_read(*state, &log, 1);
        assert_int_equal(recording.warnings.count, 0);
        if (log.bytes.length >= first_count) {
            assert_int_equal(recording.kernels.items[0]->shapes.items[0]->dispatches,
                             log.bytes.length == whole ? 7 : 2);
        }
    }
}

static void what_comes_before_damage_is_kept(void **state) {
    TestLog logs[] = {log_start(*state, "GPU"), log_start(*state, "GPU"), log_start(*state, "GPU")};
    uint32_t shape = log_shape(logs, log_kernel(logs, 1, "k"), 1, 0, 0);
    log_dispatches(logs, shape, 3, 10);
    log_dispatches(logs, shape + 1, 100, 10);
    log_dispatches(logs, shape, 100, 10);
    logs[1].bytes.data[sizeof(LayerRecord)]++; // its protocol
    log_add(&logs[2], RECORD_STOPPED, "no room", 8);
    Profile profile = profile_of(*state, logs, COUNT_OF(logs));
    assert_int_equal(profile.dispatches, 3);
    assert_contains(profile.warnings.items[0], "later dispatches are left out");
    assert_contains(profile.warnings.items[1], "another version");
    assert_contains(profile.warnings.items[2], "stopped before the program did: no room.");
}

static void a_profile_survives_its_file_and_names_nothing_outside(void **state) {
    TestLog log = log_start(*state, "GPU");
    log_dispatches(&log, log_shape(&log, log_kernel(&log, 0xfedcba, "k"), 7, 0xdeadbeef, 1), 3, 10);
    Profile profile = profile_of(*state, &log, 1);
    Text json = {*state};
    profile_to_json(&json, &profile);
    Error error;
    assert_true(
        profile_from_json(*state, (Bytes){(const uint8_t *)json.data, json.length}, &profile, &error));
    ProfileKernel *kernel = profile.kernels.items;
    assert_int_equal(kernel->hash, 0xfedcba0000000000U);
    assert_int_equal(kernel->shapes.items[0].groups[0], 7);
    assert_int_equal(profile_pushed(kernel->shapes.items, 0, 4), 0xdeadbeef);
    kernel->module_file = "modules/../../x.spv";
    json.length = 0;
    profile_to_json(&json, &profile);
    assert_false(
        profile_from_json(*state, (Bytes){(const uint8_t *)json.data, json.length}, &profile, &error));
    assert_contains(error.message, "outside the capture's folder");
}

// A change of the layer's records would leave the fuzzer with a seed that gets nowhere. To make it anew:
//   unswitch capture DIR -- sh -c 'host SCENES; cp "$UNSWITCH_LAYER_CAPTURE"/*.log tests/fuzz/seeds/log/host'
// with the scenes `uniform-addresses sampled-images many 100`.
static void the_fuzzers_seed_is_a_log_of_today(void **state) {
    Recording recording = {*state};
    recording_add_log(&recording, TESTS_FOLDER "/fuzz/seeds/log/host");
    assert_int_equal(recording.warnings.count, 0);
    assert_int_equal(recording.kernels.count, 3);
    LIST_EACH (RecordedKernel *, kernel, &recording.kernels) {
        assert_true((*kernel)->shapes.count && (*kernel)->shapes.items[0]->merit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_kernel_takes_its_shapes_medians_times_their_counts),
        TEST(disturbed_samples_count_only_for_want_of_others),
        TEST(a_slow_start_does_not_outweigh_the_rest_for_being_timed_more),
        TEST(an_untimed_shape_takes_the_time_of_those_most_like_it),
        TEST(a_rare_value_is_listed_though_other_shapes_take_more_time),
        TEST(the_total_is_less_what_stretches_show_to_be_saved),
        TEST(processes_add_up_and_devices_stay_apart),
        TEST(names_are_unique_and_fit_for_files),
        TEST(shapes_past_the_limit_are_pooled_and_still_counted),
        TEST(a_log_may_end_anywhere),
        TEST(what_comes_before_damage_is_kept),
        TEST(a_profile_survives_its_file_and_names_nothing_outside),
        TEST(the_fuzzers_seed_is_a_log_of_today),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
