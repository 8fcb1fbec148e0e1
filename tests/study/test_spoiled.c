// Every study's checks, on lavapipe, against variants that compute something else.
#include "support/testing.h"

#include "study/study.h"
#include "support/lavapipe.h"

// The first resource of each study is its input. The variant gets its own, moved on by one element.
static void shift_input(Arena *arena, const Experiment *experiment, Variant *variant) {
    Resource shifted = experiment->resources.items[0];
    assert_int_equal(shifted.fill.kind, FILL_BYTES);
    shifted.fill.bytes.data += scalar_size(shifted.type);
    shifted.fill.bytes.size -= scalar_size(shifted.type);
    Resources own = {0};
    LIST_ADD(arena, &own, shifted);
    LIST_EACH (const Resource, resource, &variant->resources) {
        LIST_ADD(arena, &own, *resource);
    }
    variant->resources = own;
}

static void a_variant_that_reads_other_inputs_is_wrong_in_every_study(void **state) {
    Bench *bench = open_lavapipe_to_check(*state);
    Error error;
    Studies studies = study_all(*state);
    LIST_EACH (const Study *, study, &studies) {
        StudyContext context = {(*study)->name,
                                bench_device(bench),
                                bench_settings(bench),
                                .quick = true,
                                .items = study_items(bench_device(bench), true),
                                .arena = *state};
        StudyTable table = {0};
        (*study)->plan(&context, &table);
        Experiment experiment = {(*study)->name, .params = table.items[0], .optional = true,
                                 .writes_scratch_first = true};
        (*study)->build(&context, &experiment);
        LIST_EACH (Variant, variant, &experiment.variants) {
            shift_input(*state, &experiment, variant);
        }
        const ExperimentResult *result = bench_measure(bench, &experiment, &error);
        assert_succeeds(result != NULL, &error);
        for (size_t i = 0; result && i < result->variants.count; i++) {
            const VariantResult *variant = &result->variants.items[i];
            bool may_skip = i > 0 && variant->outputs.count == 0; // for want of a feature
            if (variant->status != STATUS_WRONG && !(may_skip && variant->status == STATUS_SKIPPED)) {
                fail_msg("%s of %s is not found wrong", variant->name, experiment.id);
            }
        }
    }
    assert_succeeds(bench_close(bench, &error), &error);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_variant_that_reads_other_inputs_is_wrong_in_every_study)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
