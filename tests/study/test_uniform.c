// The size of studies, and the reference and finding of `uniform`.
#include "made_up.h"

#include "study/build.h"
#include "support/lavapipe.h"

extern const Study study_uniform;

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

// Memory takes as long as 16 operations, and the switch as long as two in each step.
static MadeUp with_dear_switches(const Params *params, const char *variant) {
    bool switches = text_equal(variant, "push") || text_equal(variant, "ubo");
    double operations =
        params_number(params, "depth") * (params_number(params, "weight") + (switches ? 2 : 0));
    return (MadeUp){10 * MAX_OF(16, operations),
                    .code_size = param_is(params, "body", "rolled") ? 500 : 1000};
}

static MadeUp without_code_sizes_or_memory(const Params *params, const char *variant) {
    (void)params;
    return (MadeUp){text_equal(variant, "push") ? 2000 : 1000};
}

static MadeUp with_free_switches(const Params *params, const char *variant) {
    (void)variant;
    return with_dear_switches(params, "spec");
}

static void the_answer_is_in_a_newcomers_words_and_names_its_experiment(void **state) {
    Conclusions found = made_up_conclude(*state, &study_uniform, with_dear_switches);
    assert_string_equal(found.answer,
                        "In a light inner loop, the push constant takes 3.00× as long as the specialization "
                        "constant. A switch that runs once costs next to nothing.");
    assert_string_equal(found.result->findings.items->experiment,
                        "precision=f32,body=plain,weight=1,depth=64,type=1");
    assert_contains(found.findings, "after about 79 dispatches");
    assert_contains(found.findings, "64 operations? Little: it takes 3.1% more time");
    assert_lacks(found.findings, "do not confirm");
}

static void the_findings_follow_the_numbers(void **state) {
    Conclusions always = made_up_conclude(*state, &study_uniform, without_code_sizes_or_memory);
    assert_contains(always.answer, "2.00× as long");
    assert_lacks(always.answer, "runs once");
    assert_contains(always.findings, "Code sizes do not confirm");
    Conclusions never = made_up_conclude(*state, &study_uniform, with_free_switches);
    assert_contains(never.answer, "Next to nothing: ");
    assert_lacks(never.findings, "repaid");
}

static MadeUp with_small_losses(const Params *params, const char *variant) {
    double push_ns = param_is(params, "body", "storing")  ? 1000
                     : params_number(params, "depth") > 1 ? 3000
                                                          : 1090;
    return (MadeUp){text_equal(variant, "push") ? push_ns : text_equal(variant, "baked") ? 1090 : 1000};
}

static void a_small_loss_is_no_gain_and_is_not_nothing(void **state) {
    Conclusions found = made_up_conclude(*state, &study_uniform, with_small_losses);
    assert_contains(found.findings, "faster than a specialization constant? No: it takes 9.0% more time");
    assert_lacks(found.answer, "next to nothing");
    assert_contains(found.findings, "64-bit floats? It takes 3.00× as long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_item_count_fits_the_device),
        TEST(a_wrong_type_or_one_step_too_few_is_caught_at_every_depth),
        TEST(the_answer_is_in_a_newcomers_words_and_names_its_experiment),
        TEST(a_small_loss_is_no_gain_and_is_not_nothing),
        TEST(the_findings_follow_the_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
