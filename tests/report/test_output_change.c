// Summaries of made-up outputs, through a result file, and what they say of two runs.
#include "support/testing.h"

#include <float.h>
#include <math.h>

#include "base/random.h"
#include "data/summary.h"
#include "report/output_change.h"
#include "json/result.h"

enum { COUNT = 1 << 16 };

static const Resource ordered = {.type = SCALAR_F32, .count = COUNT};
static const Resource unordered = {.type = SCALAR_F32, .count = COUNT, .unordered = true};

static OutputResult summarized(Arena *arena, Resource resource, BufferLayout declared, const void *values) {
    Bytes bytes = {values, resource_size(&resource)};
    BufferLayout layout = buffer_layout_fit(arena, &declared, resource.type, bytes.size);
    OutputSummary summary = {summary_digest(&layout, resource.unordered, piece_of(bytes)) & DIGEST_MASK,
                             summary_of_floats(arena, &layout, &resource, bytes)};
    return (OutputResult){.count = layout.count,
                          .unordered = resource.unordered,
                          .reference = REFERENCE_NONE,
                          .summary = arena_copy(arena, &summary, sizeof summary)};
}

static const VariantResult *stored(Arena *arena, OutputResult *outputs, size_t count) {
    VariantResult variant = {"only", .outputs = {outputs, count}};
    ExperimentResult experiment = {"case", .variants = {&variant, 1}};
    Text json = {.arena = arena};
    result_to_json(&json, &(Result){.experiments = {&experiment, 1}});
    Result read;
    Error error;
    assert_succeeds(result_from_json(arena, (Bytes){(const uint8_t *)json.data, json.length}, &read, &error),
                    &error);
    return read.experiments.items[0].variants.items;
}

static OutputChange between(Arena *arena, OutputResult old, OutputResult new) {
    return variant_output_change(stored(arena, &old, 1), stored(arena, &new, 1));
}

static OutputChange change(Arena *arena, Resource resource, const void *old, const void *new) {
    return between(arena, summarized(arena, resource, (BufferLayout){0}, old),
                   summarized(arena, resource, (BufferLayout){0}, new));
}

static float *noise(Arena *arena, size_t count) {
    float *values = ARENA_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(2 * random_bits_to_unit(random_at(7, i)) - 1);
    }
    return values;
}

static void scale(float *values, float factor) {
    for (size_t i = 0; i < COUNT; i++) {
        values[i] *= factor;
    }
}

static void swap(float *values, size_t a, size_t b) {
    float held = values[a];
    values[a] = values[b];
    values[b] = held;
}

static void the_tolerance_parts_rounding_from_change(void **state) {
    const float *old = noise(*state, COUNT);
    float *new = noise(*state, COUNT);
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_SAME);
    scale(new, 1.000009F);
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_ROUNDED);
    Resource strict = ordered;
    strict.tolerance.has_rtol = true;
    assert_int_equal(change(*state, strict, old, new), OUTPUTS_CHANGED);
    scale(new, 1.0005F);
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_CHANGED);
    Resource loose = ordered;
    loose.tolerance = (Tolerance){.has_rtol = true, .rtol = 1e-3};
    assert_int_equal(change(*state, loose, old, new), OUTPUTS_ROUNDED);
}

static void one_wrong_element_shows_among_millions(void **state) {
    Resource large = {.type = SCALAR_F32, .count = 1 << 24};
    float *values = noise(*state, large.count);
    OutputResult old = summarized(*state, large, (BufferLayout){0}, values);
    values[1234567] += 0.5F;
    assert_int_equal(between(*state, old, summarized(*state, large, (BufferLayout){0}, values)),
                     OUTPUTS_CHANGED);
}

static void a_sentinel_hides_no_change(void **state) {
    float *old = noise(*state, COUNT);
    float *new = noise(*state, COUNT);
    old[5] = new[5] = FLT_MAX;
    old[6] = new[6] = NAN;
    new[999] = nextafterf(new[999], 2);
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_ROUNDED);
    new[999] += 0.5F;
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_CHANGED);
    new[999] = old[999];
    new[6] = INFINITY;
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_CHANGED);
}

static void order_counts_unless_the_buffer_is_unordered(void **state) {
    const float *old = noise(*state, COUNT);
    float *new = noise(*state, COUNT);
    swap(new, 10, 11);
    assert_int_equal(change(*state, ordered, old, new), OUTPUTS_CHANGED);
    assert_int_equal(change(*state, unordered, old, new), OUTPUTS_SAME);
    scale(new, 1.000001F);
    assert_int_equal(change(*state, unordered, old, new), OUTPUTS_ROUNDED);
    new[3] = 5;
    assert_int_equal(change(*state, unordered, old, new), OUTPUTS_CHANGED);
}

static void doubles_are_held_to_more_digits(void **state) {
    Resource doubles = {.type = SCALAR_F64, .count = 3};
    const double old[] = {0.3, -7, 1e300};
    assert_int_equal(change(*state, doubles, old, (double[]){0.3 + 1e-16, -7, 1e300}), OUTPUTS_ROUNDED);
    assert_int_equal(change(*state, doubles, old, (double[]){0.3 + 1e-8, -7, 1e300}), OUTPUTS_CHANGED);
}

static void integers_never_round_and_padding_never_counts(void **state) {
    assert_int_equal(change(*state, (Resource){.count = 2}, (uint32_t[]){1, 2}, (uint32_t[]){1, 3}),
                     OUTPUTS_CHANGED);
    struct {
        float value;
        uint32_t id, padding;
    } record = {1, 1000000};
    BufferMember members[] = {{"value", SCALAR_F32}, {"id", SCALAR_U32, 4}};
    BufferLayout layout = {{members, 2}};
    Resource resource = {.type = SCALAR_F32, .count = 3};
    OutputResult old = summarized(*state, resource, layout, &record);
    record.padding = 9;
    assert_int_equal(between(*state, old, summarized(*state, resource, layout, &record)), OUTPUTS_SAME);
    record.value = nextafterf(1, 2);
    assert_int_equal(between(*state, old, summarized(*state, resource, layout, &record)), OUTPUTS_ROUNDED);
    record.id++;
    assert_int_equal(between(*state, old, summarized(*state, resource, layout, &record)), OUTPUTS_CHANGED);
}

static void outputs_are_matched_by_slot_and_the_gravest_decides(void **state) {
    OutputResult old[] = {
        summarized(*state, ordered, (BufferLayout){0}, noise(*state, COUNT)),
        {.slot.binding = 1, .reference = REFERENCE_BASELINE, .summary = &(OutputSummary){1}}};
    OutputResult new[] = {old[1], old[0]};
    const VariantResult *before = stored(*state, old, 2);
    new[0].name = "renamed";
    assert_int_equal(variant_output_change(before, stored(*state, new, 2)), OUTPUTS_SAME);
    assert_int_equal(variant_output_change(before, stored(*state, new + 1, 1)), OUTPUTS_CHANGED);
    new[0].summary = &(OutputSummary){2};
    assert_int_equal(variant_output_change(before, stored(*state, new, 2)), OUTPUTS_CHANGED);
    new[0].summary = NULL;
    assert_int_equal(variant_output_change(before, stored(*state, new, 2)), OUTPUTS_UNKNOWN);
    new[0].reference = REFERENCE_IGNORED;
    assert_int_equal(variant_output_change(before, stored(*state, new, 2)), OUTPUTS_SAME);
}

static void an_old_file_tells_nothing(void **state) {
    OutputResult new = summarized(*state, ordered, (BufferLayout){0}, noise(*state, COUNT));
    OutputResult old = {.count = COUNT};
    assert_int_equal(between(*state, old, new), OUTPUTS_UNKNOWN);
    assert_int_equal(variant_output_change(NULL, stored(*state, &new, 1)), OUTPUTS_UNKNOWN);
    assert_false(variant_lacks_reference(stored(*state, &old, 1)));
    assert_true(variant_lacks_reference(stored(*state, &new, 1)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_tolerance_parts_rounding_from_change),
        TEST(one_wrong_element_shows_among_millions),
        TEST(a_sentinel_hides_no_change),
        TEST(order_counts_unless_the_buffer_is_unordered),
        TEST(doubles_are_held_to_more_digits),
        TEST(integers_never_round_and_padding_never_counts),
        TEST(outputs_are_matched_by_slot_and_the_gravest_decides),
        TEST(an_old_file_tells_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
