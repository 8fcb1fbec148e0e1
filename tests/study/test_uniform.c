// The size of studies, and the reference and finding of `uniform`.
#include "support/testing.h"

#include "base/text.h"
#include "study/build.h"
#include "support/lavapipe.h"

static void the_item_count_fits_the_device(void **state) {
    (void)state;
    DeviceInfo device = {
        .kind = DEVICE_DISCRETE,
        .limits = {.groups = {1U << 30}, .storage_buffer_bytes = 1U << 31, .memory_bytes = 1ULL << 35}};
    assert_int_equal(study_items(&device, false), 1 << 24);
    device.limits.groups[0] = 65535;
    assert_int_equal(study_items(&device, false), 1 << 23);
    device.limits.memory_bytes = 256 << 20;
    assert_int_equal(study_items(&device, false), 1 << 19);
    device.kind = DEVICE_SOFTWARE;
    assert_int_equal(study_items(&device, true), 1 << 14);
}

// A context of the study `uniform`, whose table is quick.
static StudyContext uniform_context(Arena *arena, const DeviceInfo *device, const Settings *settings,
                                    StudyTable *table) {
    StudyContext context = {"uniform", device, settings, true, 1 << 13, arena, ARENA_NEW(arena, Result, 1)};
    study_all(arena).items[0]->plan(&context, table);
    return context;
}

static void spoil_push(Arena *arena, const Experiment *experiment, size_t variant, size_t member) {
    for (; experiment; experiment = experiment->probe) {
        Bytes *push = &experiment->variants.items[variant].passes.items[0].dispatch.push;
        uint32_t *members = arena_copy(arena, push->data, push->size);
        members[member] = member == 0 ? (members[0] + 1) % 3 : members[member] - 1;
        push->data = (const uint8_t *)members;
    }
}

static void a_wrong_type_or_one_step_too_few_is_caught_at_every_depth(void **state) {
    enum { PUSH = 1, BAKED = 3, TYPE = 0, DEPTH = 1 };
    Bench *bench = open_lavapipe_to_check(*state);
    Error error;
    StudyTable table = {0};
    StudyContext context = uniform_context(*state, bench_device(bench), bench_settings(bench), &table);
    LIST_EACH (const Params, row, &table) {
        Experiment experiment = {.id = "spoiled", .study = "uniform", .params = *row};
        study_all(*state).items[0]->build(&context, &experiment);
        spoil_push(*state, &experiment, PUSH, TYPE);
        spoil_push(*state, &experiment, BAKED, DEPTH);
        const ExperimentResult *result = bench_measure(bench, &experiment, &error);
        assert_succeeds(result != NULL, &error);
        for (size_t i = 0; result && i < result->variants.count; i++) {
            assert_int_equal(result->variants.items[i].status,
                             i == PUSH || i == BAKED ? STATUS_WRONG : STATUS_OK);
        }
    }
    assert_succeeds(bench_close(bench, &error), &error);
}

static const char *finding_for(Arena *arena, Ratio push, double rolled_code_size) {
    StudyTable table = {0};
    StudyContext context = uniform_context(arena, &(DeviceInfo){0}, &DEFAULT_SETTINGS, &table);
    LIST_EACH (const Params, row, &table) {
        ExperimentResult experiment = {.study = "uniform", .params = *row};
        VariantResult spec = {"spec", .median_ns = 1e5};
        bool rolled = text_equal(params_text(row, "body"), "rolled");
        params_add_number(arena, &spec.driver_statistics, "Binary Size", rolled ? rolled_code_size : 1000);
        LIST_ADD(arena, &experiment.variants, spec);
        LIST_ADD(arena, &experiment.variants, (VariantResult){"push", .ratio = push, .break_even = 47});
        LIST_ADD(arena, &experiment.variants, (VariantResult){"hoisted", .ratio = {VERDICT_SAME, 1}});
        LIST_ADD(arena, &context.result->experiments, experiment);
    }
    study_all(arena).items[0]->conclude(&context);
    return context.result->findings.count ? context.result->findings.items[0].text : "";
}

static void the_finding_of_uniform_follows_its_numbers(void **state) {
    const char *slower = finding_for(*state, (Ratio){VERDICT_SLOWER, 3.01}, 500);
    assert_contains(slower, "push takes 3.01× as long as spec and hoisted takes the same time as spec");
    assert_contains(slower, "after 47 dispatches");
    assert_contains(slower, "the branch's own cost");
    const char *unclear = finding_for(*state, (Ratio){VERDICT_UNCLEAR, 1.1, 0.9, 1.3}, 1000);
    assert_contains(unclear, "push takes an unclear 0.90× to 1.30×");
    assert_contains(unclear, "code sizes do not confirm");
    assert_false(text_contains_any_case(unclear, "repays"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_item_count_fits_the_device),
        TEST(a_wrong_type_or_one_step_too_few_is_caught_at_every_depth),
        TEST(the_finding_of_uniform_follows_its_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
