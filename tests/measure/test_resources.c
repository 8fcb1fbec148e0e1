// The engine on lavapipe, with images, descriptor arrays, addresses and repeats.
#include <math.h>
#include <stdlib.h>

#include "support/lavapipe.h"
#include "support/spirv_modules.h"

enum { SIDE = 8, TEXELS = SIDE * SIDE };

static Dispatch dispatch_of(Arena *arena, const char *source) {
    return (Dispatch){compile(arena, "vulkan1.2",
                              arena_format(arena,
                                           "#extension GL_EXT_buffer_reference : enable\n"
                                           "#extension GL_EXT_nonuniform_qualifier : enable\n"
                                           "layout(local_size_x = 8, local_size_y = 8) in;\n"
                                           "#define AT ivec2(gl_LocalInvocationID.xy)\n"
                                           "#define I gl_LocalInvocationIndex\n%s",
                                           source))};
}

static void add_variant(Arena *arena, Experiment *experiment, const char *name, Dispatch dispatch) {
    Variant variant = {name};
    variant_add_dispatch(arena, &variant, dispatch);
    LIST_ADD(arena, &experiment->variants, variant);
}

static Resource image_of(ResourceId id, TexelFormat format) {
    const TexelInfo *texel = texel_info(format);
    return (Resource){id, .type = texel->stored, .count = (uint64_t)TEXELS * texel_numbers(texel),
                      .kind = RESOURCE_IMAGE, .image = {format, IMAGE_2D, {SIDE, SIDE, 1}, 1, 1}};
}

static const VariantResult *timed(Bench *bench, const Experiment *experiment) {
    Error error;
    assert_succeeds(bench_run(bench, experiment, STAGE_TIME, &error) != NULL, &error);
    return bench_result(bench)->experiments.items[0].variants.items;
}

static Dispatch painter(Arena *arena, const char *statement) {
    return dispatch_of(arena, arena_format(arena,
                                           "layout(binding = 0, rgba8) writeonly uniform image2D o;"
                                           "void main() { vec4 c = vec4(250, 127, 250, 127); %s"
                                           " imageStore(o, AT, c / 255); }",
                                           statement));
}

// The colour is the poison's own bytes.
static void a_unorm_texel_is_written_whatever_its_value(void **state) {
    Experiment experiment = {"paint"};
    LIST_ADD(*state, &experiment.resources, image_of((ResourceId){0}, TEXEL_RGBA8));
    add_variant(*state, &experiment, "all", painter(*state, ""));
    add_variant(*state, &experiment, "one step off", painter(*state, "c.g += 1;"));
    add_variant(*state, &experiment, "two steps off", painter(*state, "if (I == 11) c.g += 2;"));
    add_variant(*state, &experiment, "skips", painter(*state, "if (I == 11) return;"));
    Bench *bench = open_validating(*state);
    const VariantResult *variants = timed(bench, &experiment);
    assert_int_equal(variants[0].outputs.items[0].written, 4 * TEXELS);
    assert_true(variant_has_time(&variants[1]));
    assert_contains(variants[2].reason, "in channel g, 1 of 64 texels differ");
    assert_contains(variants[2].reason, "texel (3, 1) is 0.506 (129), expected 0.498 (127)");
    assert_contains(variants[3].reason, "it wrote 252 ");
    close_cleanly(bench);
}

static void a_cleared_image_adds_up_its_repeats(void **state) {
    static const uint32_t five = 5;
    Experiment experiment = {"count"};
    Resource counts = image_of((ResourceId){0}, TEXEL_R32UI);
    counts.expected = (Bytes){(const uint8_t *)&five, sizeof five};
    LIST_ADD(*state, &experiment.resources, counts);
    Dispatch add = dispatch_of(*state, "layout(binding = 0, r32ui) uniform uimage2D o;"
                                       "void main() { imageAtomicAdd(o, AT, 1); }");
    for (uint32_t repeat = 5; repeat > 3; repeat--) {
        Variant variant = {"adds"};
        LIST_ADD(*state, &variant.passes, (Pass){PASS_CLEAR});
        LIST_ADD(*state, &variant.passes, (Pass){PASS_DISPATCH, add, .repeat = repeat, .name = "add"});
        LIST_ADD(*state, &experiment.variants, variant);
    }
    Bench *bench = open_validating(*state);
    const VariantResult *variants = timed(bench, &experiment);
    assert_int_equal(variants[0].passes.count, 2);
    const PassResult *passes = variants[0].passes.items;
    assert_string_equal(passes[0].name, "clear binding 0");
    assert_int_equal(passes[1].repeat, 5);
    assert_true(fabs(passes[0].share + passes[1].share - 1) < 1e-9);
    assert_contains(variants[1].reason, "texel (0, 0) is 4, expected 5");
    close_cleanly(bench);
}

static Dispatch follower(Arena *arena, const char *index) {
    Dispatch dispatch =
        dispatch_of(arena, arena_format(arena,
                                        "layout(buffer_reference) buffer Words { uint w[]; };"
                                        "layout(buffer_reference) buffer Table { Words from; };"
                                        "layout(push_constant) uniform P { Table table; Words to; };"
                                        "void main() { to.w[%s] = table.from.w[I]; }",
                                        index));
    dispatch.push = (Bytes){ARENA_NEW(arena, uint8_t, 16), 16};
    LIST_ADD(arena, &dispatch.addresses, (AddressPatch){0, {"table"}});
    LIST_ADD(arena, &dispatch.addresses, (AddressPatch){8, {"to"}});
    return dispatch;
}

static void writes_through_addresses_are_checked_and_guarded(void **state) {
    uint32_t expected[TEXELS];
    for (uint32_t i = 0; i < TEXELS; i++) {
        expected[i] = i + 4;
    }
    Resource table = {{"table"}, .count = 2, .fill = {FILL_ZERO}};
    LIST_ADD(*state, &table.addresses, (AddressPatch){0, {"from"}, 16});
    Experiment experiment = {"follow"};
    LIST_ADD(*state, &experiment.resources, (Resource){{"from"}, .count = 2 * TEXELS, .fill = {FILL_INDEX}});
    LIST_ADD(*state, &experiment.resources, table);
    LIST_ADD(*state, &experiment.resources,
             (Resource){{"to"}, .count = TEXELS, .expected = {(uint8_t *)expected, sizeof expected}});
    add_variant(*state, &experiment, "right", follower(*state, "I"));
    add_variant(*state, &experiment, "swapped", follower(*state, "I ^ 1"));
    add_variant(*state, &experiment, "stray", follower(*state, "I + 2"));
    Bench *bench = open_validating(*state);
    const VariantResult *variants = timed(bench, &experiment);
    assert_true(variant_has_time(&variants[0]));
    assert_int_equal(variants[0].outputs.count, 1); // the address in the table is no change
    assert_contains(variants[1].reason, "to does not match");
    assert_contains(variants[2].reason, "past the end of to, by 8 bytes");
    close_cleanly(bench);
}

static void an_unbounded_array_is_as_long_as_its_binds(void **state) {
    static const uint32_t nine = 9;
    Experiment experiment = {"array", .optional = true};
    LIST_ADD(*state, &experiment.resources, (Resource){{"words"}, .count = 256, .fill = {FILL_INDEX}});
    LIST_ADD(
        *state, &experiment.resources,
        (Resource){{.slot = {0, 1}}, .count = TEXELS, .expected = {(const uint8_t *)&nine, sizeof nine}});
    Dispatch shared = dispatch_of(*state, "layout(binding = 0) readonly buffer A { uint w[]; } a[];"
                                          "layout(binding = 1) writeonly buffer B { uint o[]; };"
                                          "layout(push_constant) uniform P { uint last; };"
                                          "void main() { o[I] = a[last].w[9] - 64 * last; }");
    for (uint32_t last = 1; last < 3; last++) {
        Dispatch dispatch = shared;
        dispatch.push = (Bytes){arena_copy(*state, &last, sizeof last), sizeof last};
        for (uint32_t i = 0; i <= last; i++) {
            LIST_ADD(*state, &dispatch.binds,
                     (Bind){.resource = {"words"}, .offset = 256ULL * i, .element = i});
        }
        add_variant(*state, &experiment, "reads the last", dispatch);
    }
    Bench *bench = open_validating(*state);
    const VariantResult *variants = timed(bench, &experiment);
    if (variants[0].status == STATUS_SKIPPED && !getenv("UNSWITCH_CURRENT_STACK")) {
        assert_string_equal(variants[0].reason, "the device lacks runtimeDescriptorArray");
    } else {
        assert_true(variant_has_time(&variants[0]) && variant_has_time(&variants[1]));
    }
    close_cleanly(bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_unorm_texel_is_written_whatever_its_value),
        TEST(a_cleared_image_adds_up_its_repeats),
        TEST(writes_through_addresses_are_checked_and_guarded),
        TEST(an_unbounded_array_is_as_long_as_its_binds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
