// What the engine reads between two samples, on lavapipe.
#include "measure/engine.h"
#include "support/lavapipe.h"
#include "support/spirv_modules.h"

static void other_work_goes_round_as_many_windows_as_fit(void **state) {
    Bench *bench = open_validating(*state);
    const Eviction *eviction = &bench_engine(bench)->instruments.eviction;
    // Debian 12's lavapipe binds at most 128 MiB.
    uint64_t room = MIN_OF(EVICTION_BYTES, bench_device(bench)->limits.storage_buffer_bytes);
    const struct {
        uint64_t bytes, windows;
    } sizes[] = {
        {OTHER_WORK_UNIT, MOST_EVICTION_WINDOWS}, {room / 4 + OTHER_WORK_UNIT, 3}, {EVICTION_BYTES, 1}};
    Dispatch dispatch = {
        compile(*state, "vulkan1.1", "layout(binding = 0) buffer B { uint b; }; void main() { b = 1; }")};
    LIST_ADD(*state, &dispatch.binds, (Bind){.resource = {"b"}});
    Variant variant = {"one"};
    variant_add_dispatch(*state, &variant, dispatch);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Experiment experiment = {"cooled", .other_work_bytes = sizes[i].bytes};
        LIST_ADD(*state, &experiment.resources, (Resource){{"b"}, .count = 1});
        LIST_ADD(*state, &experiment.variants, variant);
        Error error;
        assert_succeeds(bench_measure(bench, &experiment, &error) != NULL, &error);
        const ExperimentResult *result = &bench_result(bench)->experiments.items[i];
        assert_true(variant_has_time(result->variants.items));
        assert_int_equal(eviction->window_count, sizes[i].windows);
        assert_true(eviction->turn >= result->variants.items[0].samples_ns.count);
    }
    close_cleanly(bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(other_work_goes_round_as_many_windows_as_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
