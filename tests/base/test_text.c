#include "support/testing.h"

#include "base/text.h"
#include "base/utf8.h"

static void durations_round_before_they_choose_a_unit(void **state) {
    assert_string_equal(text_duration(*state, 32), "32 ns");
    assert_string_equal(text_duration(*state, 370080), "370 µs");
    assert_string_equal(text_duration(*state, 999600), "1.00 ms");
    assert_string_equal(text_duration(*state, 99960), "100 µs");
    assert_string_equal(text_duration(*state, -1500), "-1.50 µs");
    assert_string_equal(text_duration(*state, 2e12), "2000 s");
}

static void sizes_are_in_powers_of_1024(void **state) {
    assert_string_equal(text_size(*state, 512), "512 bytes");
    assert_string_equal(text_size(*state, 49152), "48 KiB");
    assert_string_equal(text_size(*state, 3U << 29), "1.5 GiB");
    uint64_t bytes = 0;
    assert_true(text_to_size("1.5 GiB", &bytes) && bytes == 3U << 29);
    assert_true(text_to_size("48kb", &bytes) && bytes == 49152);
    assert_true(text_to_size("0", &bytes) && bytes == 0);
    const char *refused[] = {"", "G", "-1", "nan", "2X", "1e30", "1,5G"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(text_to_size(refused[i], &bytes));
    }
}

static void the_nearest_name_is_offered_only_when_it_is_close(void **state) {
    StringList names = {0};
    LIST_ADD(*state, &names, "DEPTH");
    LIST_ADD(*state, &names, "TYPE");
    assert_string_equal(text_nearest("tpye", &names), "TYPE");
    assert_string_equal(text_nearest("DEPT", &names), "DEPTH");
    assert_null(text_nearest("stride", &names));
}

static void text_grows_without_losing_its_start(void **state) {
    Text text = {.arena = *state};
    assert_string_equal(text_string(&text), "");
    for (int i = 0; i < 1000; i++) {
        text_add(&text, "%03d", i);
    }
    assert_int_equal(text.length, 3000);
    assert_memory_equal(text_string(&text), "000001002", 9);
    assert_true(text_ends_with(text_string(&text), "998999"));
}

static void a_part_is_found_in_any_case(void **state) {
    (void)state;
    assert_true(text_contains_any_case("NVIDIA H100 80GB", "h100"));
    assert_false(text_contains_any_case("NVIDIA H10", "h100"));
}

static void widths_are_those_of_a_terminal(void **state) {
    assert_int_equal(utf8_width("⚡"), 2);
    assert_int_equal(utf8_width("ที่นี่"), 2);
    assert_string_equal(utf8_shorten(*state, "⚡⚡⚡", 4), "⚡…");
    assert_string_equal(utf8_valid(*state, "a\xed\xa0\x80 \xe2\x82"), "a\\xed\\xa0\\x80 \\xe2\\x82");
}

static void removes_every_occurrence_of_a_part(void **state) {
    assert_string_equal(text_without(*state, "new/a.yaml:3: new/new/b", "new/"), "a.yaml:3: b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(removes_every_occurrence_of_a_part),  TEST(durations_round_before_they_choose_a_unit),
        TEST(sizes_are_in_powers_of_1024),         TEST(the_nearest_name_is_offered_only_when_it_is_close),
        TEST(text_grows_without_losing_its_start), TEST(a_part_is_found_in_any_case),
        TEST(widths_are_those_of_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
