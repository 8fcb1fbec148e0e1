// A snapshot's record, and the case that is made of it.
#include "support/spirv_modules.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "capture/snapshot_case.h"
#include "case/variant_build.h"

enum { BEFORE = 0xb4, AFTER = 0xaf }; // hashes
#define NONE LAYER_NO_RESOURCE

// Two bindings that overlap in one buffer, whose address is also pushed.
typedef struct {
    LayerSnapshot head;
    LayerResource buffer;
    LayerBind binds[2];
    LayerAddress address;
    char refusal[8];
} SnapshotRecord;

static const SnapshotRecord sound = {
    {1, {3, 1, 1}, 1, 2, 1},
    {32, BEFORE, AFTER, RESOURCE_BUFFER, true},
    {{0, 0, 0, 0, NONE, .count = 32}, {0, 1, 0, 0, NONE, .first = 16, .count = 8}},
    {NONE, 0, .at = 8, .offset = 4},
};

static const char source[] = "#extension GL_EXT_buffer_reference : require\n"
                             "layout(constant_id = 7) const float SCALE = 1;"
                             "layout(buffer_reference) buffer Far { float v; };"
                             "layout(push_constant) uniform P { uint n, unread; Far far; };"
                             "layout(binding = 0) readonly buffer A { float given[]; };"
                             "layout(binding = 1) buffer B { float made[]; };"
                             "void main() { made[n] = given[n] * SCALE + far.v; }";

static bool parses(Arena *arena, SnapshotRecord record, size_t size, Snapshot *snapshot) {
    return snapshot_parse(arena, (Bytes){arena_copy(arena, &record, size), size}, snapshot);
}

static void a_record_that_is_cut_short_or_points_outside_is_refused(void **state) {
    Snapshot snapshot;
    for (size_t size = 0; size <= sizeof sound; size++) {
        assert_int_equal(parses(*state, sound, size, &snapshot), size > offsetof(SnapshotRecord, refusal));
    }
    SnapshotRecord spoiled[] = {sound, sound, sound, sound, sound, sound, sound};
    spoiled[0].binds[1].count = 17;
    spoiled[1].binds[1].count = UINT64_MAX;
    spoiled[2].binds[0].resource = 1;
    spoiled[3].binds[0].sampler = 0;
    spoiled[4].address.offset = 32;
    spoiled[5].buffer.kind = RESOURCE_IMAGE;
    spoiled[6].head.bind_count = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(spoiled); i++) {
        assert_false(parses(*state, spoiled[i], sizeof sound, &snapshot));
    }
}

static void real_inputs_count_for_more_than_a_changed_output(void **state) {
    SnapshotRecord worst_first[] = {sound, sound, sound, sound, sound};
    strcpy(worst_first[0].refusal, "no room");
    worst_first[1].head.reads_only_zeros = worst_first[2].head.reads_only_zeros = true;
    worst_first[1].buffer.after = worst_first[3].buffer.after = BEFORE;
    for (size_t i = 0; i < COUNT_OF(worst_first); i++) {
        Snapshot snapshot;
        assert_true(parses(*state, worst_first[i], sizeof sound, &snapshot));
        assert_int_equal(snapshot.merit, i);
        assert_true(text_equal(snapshot.refusal, i ? NULL : "no room"));
    }
}

static Experiment load_case(Arena *arena, const char *path) {
    FileCache files = {arena};
    Options options;
    Case loaded;
    Shape shape;
    VariantPlans plans;
    Experiment experiment = {0};
    Error error;
    assert_succeeds(options_parse(arena, 3, (const char *[]){"unswitch", "run", path}, &options, &error),
                    &error);
    assert_succeeds(case_load(arena, &options, &files, &loaded, &error), &error);
    assert_succeeds(case_open_shape(arena, &loaded, 0, &shape, &error), &error);
    assert_succeeds(plans_for_run(arena, &shape, &plans, &error), &error);
    assert_succeeds(plans_to_experiment(arena, &shape, &plans, 0, &experiment, &error), &error);
    experiment.queue = loaded.options.settings.queue;
    return experiment;
}

static const uint8_t after[32] = {1, 2, 3};
static LayerDevice device;

static SnapshotOutcome write_case(Arena *arena, const char *folder, SnapshotRecord record, const void *before,
                                  Error *why_not) {
    Shader shader = compile(arena, "vulkan1.2", source);
    LIST_ADD(arena, &shader.spec, (SpecValue){7, {.bits = 0x3f000000}});
    LIST_ADD(arena, &shader.spec, (SpecValue){8, {.bits = 1}}); // which the module lacks
    const uint32_t push[] = {1, 0, 0xadd2e550, 0x7f};
    SnapshotOrigin origin = {folder,
                             folder,
                             "k",
                             "k.spv",
                             "About.",
                             shader,
                             .device = &device,
                             .push = {(const uint8_t *)push, sizeof push}};
    Snapshot snapshot;
    assert_true(parses(arena, record, sizeof record, &snapshot));
    assert_true(os_write_file(arena_format(arena, "%s/k.spv", folder), shader.code.words,
                              4 * shader.code.count, why_not) &&
                os_write_file(arena_format(arena, "%s/" LAYER_DATA_NAME, folder, (uint64_t)BEFORE), before,
                              32, why_not) &&
                os_write_file(arena_format(arena, "%s/" LAYER_DATA_NAME, folder, (uint64_t)AFTER), after, 32,
                              why_not));
    return snapshot_write_case(&snapshot, &origin, why_not);
}

// Writes the case, and reads it again.
static Experiment case_of(Arena *arena, const void *before) {
    Error error;
    const char *folder = os_make_temporary_folder(arena, &error);
    assert_succeeds(write_case(arena, folder, sound, before, &error) == SNAPSHOT_WRITTEN, &error);
    Experiment experiment = load_case(arena, arena_format(arena, "%s/cases/k.yaml", folder));
    os_remove_tree(folder);
    return experiment;
}

static void a_case_has_the_dispatchs_values_ranges_and_output(void **state) {
    Experiment experiment = case_of(*state, (uint8_t[32]){0});
    assert_int_equal(experiment.resources.count, 1);
    const Resource *buffer = experiment.resources.items;
    assert_true(buffer->type == SCALAR_F32 && buffer->count == 8 && buffer->fill.kind == FILL_ZERO);
    assert_memory_equal(buffer->expected.data, after, sizeof after);
    assert_true(buffer->tolerance.has_rtol && buffer->tolerance.rtol == 0);
    const Dispatch *dispatch = &experiment.variants.items[0].passes.items[0].dispatch;
    assert_int_equal(dispatch->groups[0], 3);
    assert_int_equal(dispatch->shader.spec.count, 1);
    assert_near(scalar_to_double(dispatch->shader.spec.items[0].value), 0.5, 0);
    assert_int_equal(dispatch->push.data[0], 1);
    assert_true(dispatch->addresses.items[0].at == 8 && dispatch->addresses.items[0].offset == 4);
    const Bind *made = &dispatch->binds.items[1];
    assert_string_equal(made->resource.name, "given");
    assert_true(made->offset == 16 && made->range == 8);
}

static void a_case_has_a_graphics_queue_if_its_program_made_one(void **state) {
    for (uint32_t has_one = 0; has_one < 2; has_one++) {
        device.has_graphics_queue = has_one;
        Experiment experiment = case_of(*state, after);
        assert_int_equal(experiment.queue, has_one ? QUEUE_GRAPHICS : QUEUE_COMPUTE);
    }
}

static void data_that_looks_like_another_kind_of_file_keeps_its_bytes(void **state) {
    const char contents[][33] = {"1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0", "\x93NUMPY\1", "\x89PNG\r\n\x1a\n",
                                 "\3757zXZ"};
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        Experiment experiment = case_of(*state, contents[i]);
        assert_memory_equal(experiment.resources.items[0].fill.bytes.data, contents[i], 32);
    }
}

static void what_a_case_would_lack_is_named(void **state) {
    SnapshotRecord spoiled[] = {sound, sound, sound, sound};
    spoiled[0].address.at = 0;
    spoiled[1].binds[1].resource = NONE;
    spoiled[2].buffer.after++;
    spoiled[3].head.groups[1] = 0;
    const char *reasons[] = {"no known buffer", "nothing was saved of its binding 1", "could not be kept",
                             "grid is empty"};
    for (size_t i = 0; i < COUNT_OF(spoiled); i++) {
        Error error;
        const char *folder = os_make_temporary_folder(*state, &error);
        SnapshotOutcome outcome = write_case(*state, folder, spoiled[i], after, &error);
        os_remove_tree(folder);
        assert_int_equal(outcome, spoiled[i].buffer.after == AFTER ? SNAPSHOT_UNFIT : SNAPSHOT_LOST);
        assert_contains(error.message, reasons[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_record_that_is_cut_short_or_points_outside_is_refused),
        TEST(real_inputs_count_for_more_than_a_changed_output),
        TEST(a_case_has_the_dispatchs_values_ranges_and_output),
        TEST(a_case_has_a_graphics_queue_if_its_program_made_one),
        TEST(data_that_looks_like_another_kind_of_file_keeps_its_bytes),
        TEST(what_a_case_would_lack_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
