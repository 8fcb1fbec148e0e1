#include "made_up.h"

extern const Study study_mixed;

static Conclusions conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_mixed, device);
}

// A subgroup runs each type that it holds. Sorting costs as much as 400 steps, and regrouping as much as 8.
static MadeUp with_divergence(const Params *params, const char *variant) {
    double depth = params_number(params, "depth"), types = params_number(params, "types");
    double met = param_is(params, "mix", "single") ? 1 : param_is(params, "mix", "skewed") ? 2 : types;
    double steps = text_equal(variant, "switch")    ? met * depth
                   : text_equal(variant, "select")  ? types * depth
                   : text_equal(variant, "binned")  ? depth + 400
                   : text_equal(variant, "regroup") ? depth + 8
                                                    : depth;
    return (MadeUp){1000 * steps};
}

static MadeUp without_divergence(const Params *params, const char *variant) {
    return with_divergence(params, text_equal(variant, "switch") ? "presorted" : variant);
}

static MadeUp with_free_regrouping(const Params *params, const char *variant) {
    return with_divergence(params, text_equal(variant, "regroup") ? "presorted" : variant);
}

static MadeUp without_regrouping(const Params *params, const char *variant) {
    return text_equal(variant, "regroup") ? (MadeUp){0} : with_divergence(params, variant);
}

static MadeUp with_only_select(const Params *params, const char *variant) {
    return text_equal(variant, "binned") || text_equal(variant, "regroup")
               ? (MadeUp){0}
               : without_divergence(params, variant);
}

static void what_was_skipped_is_not_said_to_lose(void **state) {
    assert_contains(conclude(state, with_only_select).answer, "Unclear: this device skipped some ways");
}

static void the_fastest_contender_is_named_and_never_the_yardstick(void **state) {
    Conclusions found = conclude(state, with_divergence);
    assert_string_equal(found.answer, "Yes: with 26 functions in random order, the switch takes 23.1× as "
                                      "long as regrouping the items within a workgroup.");
    assert_contains(found.findings, "computing every function gain most? Nowhere.");
    assert_contains(found.findings,
                    "in memory gain most? With 26 types, a random mix and depth 256, it takes 90% less");
    assert_contains(conclude(state, without_regrouping).answer,
                    "3.59× as long as sorting the items in memory");
}

static void where_divergence_is_free_nothing_beats_the_switch(void **state) {
    Conclusions found = conclude(state, without_divergence);
    assert_contains(found.answer, "No: nothing beats the switch's 64.0 µs");
    assert_contains(found.findings, "beat the switch? In 0 of 24 experiments.");
}

static void the_worst_loss_of_regrouping_is_named(void **state) {
    const char *findings = conclude(state, with_divergence).findings;
    assert_contains(findings, "beat the switch? In 13 of 24 experiments.");
    assert_contains(findings,
                    "workgroup lose most? With 26 types, a single mix and depth 1, it takes 9.00× as long");
    assert_contains(conclude(state, with_free_regrouping).findings, "workgroup lose most? Nowhere.");
    assert_lacks(conclude(state, without_regrouping).findings, "egrouping");
}

static Experiment build(void **state, const char *mix) {
    return made_up_build(*state, &study_mixed,
                         PARAMS({"types", .number = 26}, {"mix", .text = mix}, {"depth", .number = 64}));
}

static Bytes types_in(const Resources *buffers) {
    LIST_EACH (const Resource, buffer, buffers) {
        if (text_equal(buffer->label, "types")) {
            return buffer->fill.bytes;
        }
    }
    fail_msg("there are no types");
    return (Bytes){0};
}

static uint64_t type_at(Bytes types, size_t index) {
    return scalar_load(SCALAR_U32, types.data, index).bits;
}

static double share_like_their_neighbour(Bytes types) {
    size_t count = types.size / sizeof(uint32_t), alike = 0;
    for (size_t i = 1; i < count; i++) {
        alike += type_at(types, i) == type_at(types, i - 1);
    }
    return (double)alike / (double)(count - 1);
}

static void the_mixes_are_what_their_names_say(void **state) {
    Experiment random = build(state, "random"), skewed = build(state, "skewed"),
               single = build(state, "single");
    assert_near(share_like_their_neighbour(types_in(&random.resources)), 1.0 / 26, 0.005);
    assert_near(share_like_their_neighbour(types_in(&skewed.resources)), 0.817, 0.01);
    assert_near(share_like_their_neighbour(types_in(&single.resources)), 1, 0);
}

static void presorted_has_the_same_types_in_order(void **state) {
    Experiment experiment = build(state, "random");
    Bytes shuffled = types_in(&experiment.resources),
          sorted = types_in(&experiment.variants.items[4].resources);
    assert_int_equal(shuffled.size, sorted.size);
    int surplus[26] = {0};
    for (size_t i = 0; i < sorted.size / sizeof(uint32_t); i++) {
        assert_true(i == 0 || type_at(sorted, i - 1) <= type_at(sorted, i));
        surplus[type_at(shuffled, i)]++;
        surplus[type_at(sorted, i)]--;
    }
    assert_memory_equal(surplus, (int[26]){0}, sizeof surplus);
}

static void a_probe_has_unknown_types_and_a_result_of_its_own_for_each_item(void **state) {
    const Experiment *exact = build(state, "single").probe->probe;
    const Resource *results = &exact->resources.items[exact->resources.count - 1];
    assert_int_equal(results->type, SCALAR_U32);
    size_t unknown = 0, repeats = 0;
    for (size_t i = 0; i < results->count; i++) {
        unknown += type_at(types_in(&exact->resources), i) >= 26;
        for (size_t j = 0; j < i; j++) {
            repeats += memcmp(results->expected.data + 4 * i, results->expected.data + 4 * j, 4) == 0;
        }
    }
    assert_true(unknown > 100);
    assert_int_equal(repeats, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_was_skipped_is_not_said_to_lose),
        TEST(the_fastest_contender_is_named_and_never_the_yardstick),
        TEST(where_divergence_is_free_nothing_beats_the_switch),
        TEST(the_worst_loss_of_regrouping_is_named),
        TEST(the_mixes_are_what_their_names_say),
        TEST(presorted_has_the_same_types_in_order),
        TEST(a_probe_has_unknown_types_and_a_result_of_its_own_for_each_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
