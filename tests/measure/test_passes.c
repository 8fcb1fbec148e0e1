// The engine on lavapipe, with what only an Experiment can say: names, ranges, clears and stages.
#include "support/lavapipe.h"
#include "support/spirv_modules.h"

enum { HALF = 64 }; // words; 256 bytes suit every device's alignment

static Dispatch adder(Arena *arena, Bind from, Bind to) {
    Dispatch dispatch = {compile(
        arena, "vulkan1.1",
        "layout(local_size_x = 64) in;"
        "layout(binding = 0) readonly buffer A { uint a[]; }; layout(binding = 1) buffer B { uint b[]; };"
        "void main() { b[gl_LocalInvocationIndex] += a[gl_LocalInvocationIndex] + a.length(); }")};
    to.slot.binding = 1;
    LIST_ADD(arena, &dispatch.binds, from);
    LIST_ADD(arena, &dispatch.binds, to);
    return dispatch;
}

// Clears `sums`, then adds each half of `numbers` to it. The second half starts at `offset`.
static Variant two_halves(Arena *arena, const char *name, bool clears, uint64_t offset) {
    Variant variant = {name};
    Bind sums = {.resource = {"sums"}};
    if (clears) {
        LIST_ADD(arena, &variant.passes, (Pass){PASS_CLEAR, .cleared = {"sums"}});
    }
    variant_add_dispatch(arena, &variant,
                         adder(arena, (Bind){.resource = {"numbers"}, .range = 4 * HALF}, sums));
    variant_add_dispatch(arena, &variant,
                         adder(arena, (Bind){.resource = {"numbers"}, .offset = offset}, sums));
    return variant;
}

static const VariantResult *run(Bench *bench, const Experiment *experiment, Stage last) {
    Error error;
    assert_succeeds(bench_run(bench, experiment, last, &error) != NULL, &error);
    const Result *result = bench_result(bench);
    return result->experiments.items[result->experiments.count - 1].variants.items;
}

static void passes_bind_ranges_of_named_resources(void **state) {
    uint32_t sums[HALF];
    for (uint32_t i = 0; i < HALF; i++) {
        sums[i] = i + (HALF + i) + 2 * HALF;
    }
    Experiment experiment = {"halves"};
    LIST_ADD(*state, &experiment.resources, (Resource){{"numbers"}, .count = 2 * HALF, .fill = {FILL_INDEX}});
    LIST_ADD(*state, &experiment.resources,
             (Resource){{"sums"}, .count = HALF, .expected = {(uint8_t *)sums, sizeof sums}});
    LIST_ADD(*state, &experiment.variants, two_halves(*state, "right", true, 4 * HALF));
    LIST_ADD(*state, &experiment.variants, two_halves(*state, "uncleared", false, 4 * HALF));
    LIST_ADD(*state, &experiment.variants, two_halves(*state, "past the end", true, 8 * HALF));
    LIST_ADD(*state, &experiment.variants, two_halves(*state, "unaligned", true, 1));
    Bench *bench = open_validating(*state);
    const VariantResult *variants = run(bench, &experiment, STAGE_TIME);
    assert_true(variant_has_time(&variants[0]));
    assert_int_equal(variants[1].status, STATUS_WRONG);
    assert_contains(variants[1].reason, "sums does not match");
    assert_contains(variants[2].reason, "past the end of numbers");
    assert_contains(variants[3].reason, "needs a multiple of");

    variants = run(bench, &experiment, STAGE_CHECK);
    assert_int_equal(variants[0].outputs.count, 1);
    assert_false(variant_has_time(&variants[0]));
    Error error;
    assert_succeeds(bench_close(bench, &error), &error);
}

static void compiling_needs_no_resources(void **state) {
    Experiment experiment = {"bare"};
    LIST_ADD(*state, &experiment.variants, two_halves(*state, "only", true, 0));
    Bench *bench = open_validating(*state);
    const VariantResult *only = run(bench, &experiment, STAGE_COMPILE);
    assert_int_equal(only->status, STATUS_OK);
    assert_true(only->compile_ns > 0);
    assert_int_equal(only->outputs.count, 0);
    Error error;
    assert_null(bench_run(bench, &experiment, STAGE_CHECK, &error));
    assert_contains(error.message, "it uses sums, which has no buffer");
    assert_succeeds(bench_close(bench, &error), &error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(passes_bind_ranges_of_named_resources),
        TEST(compiling_needs_no_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
