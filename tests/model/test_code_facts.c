#include "support/testing.h"

#include "base/text.h"
#include "model/chips.h"
#include "model/code_facts.h"

#define STATISTIC(key, value) \
    { key, .number = (value) }

static CodeFacts facts_of(Params statistics) {
    return code_facts_completed((CodeFacts){0}, &statistics);
}

static void assert_facts(CodeFacts facts, double registers, double spills, double code_bytes) {
    assert_near(facts.registers, registers, 0);
    assert_near(facts.spills.known ? facts.spills.value : -1, spills, 0);
    assert_near(facts.code_bytes, code_bytes, 0);
}

static void each_driver_has_its_own_names_and_units(void **state) {
    (void)state;
    assert_facts(facts_of(PARAMS(STATISTIC("VGPRs", 256), STATISTIC("Spilled SGPRs", 3),
                                 STATISTIC("Spilled VGPRs", 101), STATISTIC("Code size", 6800))),
                 256, 101, 6800);
    assert_facts(facts_of(PARAMS(STATISTIC("Number of GPRs", 255), STATISTIC("Spills to memory", 404),
                                 STATISTIC("Code size", 512))),
                 255, 404, 512);
    assert_facts(facts_of(PARAMS(STATISTIC("Max Waves Per Core", 6), STATISTIC("Registers used", 32),
                                 STATISTIC("STP Count", 0), STATISTIC("Code size", 960))),
                 128, 0, 3840);
    assert_facts(facts_of(PARAMS(STATISTIC("FSCIB", 1), STATISTIC("GPRs", 255), STATISTIC("Spills", 194),
                                 STATISTIC("Code size", 198))),
                 128, 194, 198);
    assert_facts(facts_of(PARAMS(STATISTIC("Registers used", 32), STATISTIC("Spills", 0),
                                 STATISTIC("Code size", 960))),
                 32, 0, 960);
    assert_facts(facts_of(PARAMS(STATISTIC("GRF registers", 128), STATISTIC("Max live registers", 40),
                                 STATISTIC("Spill Count", 2))),
                 40, 2, 0);
    assert_facts(facts_of(PARAMS(STATISTIC("Temp count", 9))), 9, -1, 0);
}

static void what_a_driver_does_not_say_stays_unknown(void **state) {
    (void)state;
    assert_facts(facts_of((Params){0}), 0, -1, 0);
    assert_facts(facts_of(PARAMS({"VGPRs", .text = "many"}, STATISTIC("Spills", -1))), 0, -1, 0);
    assert_facts(facts_of(PARAMS(STATISTIC("Register Count", 16), STATISTIC("Local Memory Size", 0))), 16, 0,
                 0);
    assert_facts(facts_of(PARAMS(STATISTIC("Register Count", 16), STATISTIC("Local Memory Size", 64))), 16,
                 -1, 0);
}

static void a_count_of_threads_by_registers_says_nothing_of_shared_memory(void **state) {
    (void)state;
    assert_near(code_in_flight(&PARAMS(STATISTIC("Max warps/SM", 48)), false), 48, 0);
    assert_near(code_in_flight(&PARAMS(STATISTIC("Max warps/SM", 48)), true), 0, 0);
    assert_near(code_in_flight(&PARAMS(STATISTIC("Threads", 1024)), true), 0, 0);
    assert_near(code_in_flight(&PARAMS(STATISTIC("Subgroups per SIMD", 4)), true), 4, 0);
}

static void several_passes_count_by_their_worst(void **state) {
    CodeFacts light = {8, {true, 0}, 1, 900, "a"};
    CodeFacts heavy = {200, {true, 5}, 0.25, 300, "b"};
    CodeFacts both = code_facts_join(*state, light, heavy);
    assert_facts(both, 200, 5, 900);
    assert_near(both.occupancy, 0.25, 0);
    assert_false(code_is_same(both, code_facts_join(*state, heavy, light)));
    CodeFacts partly = code_facts_join(*state, light, (CodeFacts){8});
    assert_true(!partly.spills.known && partly.occupancy == 0 && !partly.hash);
}

static void only_code_that_was_seen_is_the_same(void **state) {
    const Params none = {0};
    assert_null(code_hash(*state, NULL, &none));
    assert_false(code_is_same((CodeFacts){8}, (CodeFacts){8}));
    assert_string_equal(code_hash(*state, "add\n; prog 21\nend\n", &none),
                        code_hash(*state, "add\n; prog 22\nend\n", &none));
    assert_string_not_equal(code_hash(*state, "add ; 01\n", &none), code_hash(*state, "add ; 02\n", &none));
    assert_string_not_equal(code_hash(*state, "add\n", &PARAMS(STATISTIC("Hash", 1))),
                            code_hash(*state, "add\n", &PARAMS(STATISTIC("Hash", 2))));
}

static void tests_of_order_are_no_tests_for_equality(void **state) {
    assert_int_equal(
        code_count_equality_tests(
            *state, "s_cmp_eq_i32 s7, 18\ns_cmp_lg_u32 s0, 0\np0 = isetp.ne.i32 r0 1\ncmps.s.eq r0.x, 2"),
        4);
    assert_int_equal(
        code_count_equality_tests(*state, "s_cmp_lt_u32 s7, 13\nisetp.ge.u32 r0 x.eq\nv_mov_b32 v0, 0"), 0);
}

static void a_chip_is_tried_by_its_null_device_and_then_its_shim(void **state) {
    const Chip *chip = NULL;
    Error error;
    assert_succeeds(chip_find(*state, "AMD:Navi31", &chip, &error), &error);
    ChipRoutes routes = chip_routes(*state, chip, "mine.so");
    assert_int_equal(routes.count, 4);
    assert_true(text_list_has(&routes.items[1].environment, "RADV_FORCE_FAMILY=gfx1100"));
    assert_string_equal(routes.items[1].device, "(RADV gfx1100)");
    assert_true(text_list_has(&routes.items[2].environment, "LD_PRELOAD=mine.so libamdgpu_noop_drm_shim.so"));
    assert_true(text_list_has(&routes.items[2].environment, "AMDGPU_GPU_ID=navi31"));
    assert_false(chip_find(*state, "navi31", &chip, &error));
    assert_contains(error.message, "did you mean amd:navi31?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_driver_has_its_own_names_and_units),
        TEST(what_a_driver_does_not_say_stays_unknown),
        TEST(a_count_of_threads_by_registers_says_nothing_of_shared_memory),
        TEST(several_passes_count_by_their_worst),
        TEST(only_code_that_was_seen_is_the_same),
        TEST(tests_of_order_are_no_tests_for_equality),
        TEST(a_chip_is_tried_by_its_null_device_and_then_its_shim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
