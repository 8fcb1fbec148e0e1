// This program is its own worker, as unswitch is.
#include "support/spirv_modules.h"

#include <signal.h>
#include <stdlib.h>

#include "base/text.h"
#include "source/glsl.h"
#include "worker/measure_job.h"
#include "worker/tasks.h"

#define DOOMED "UNSWITCH_TEST_DOOMED"

static void a_job_needs_no_file_and_outlives_a_crash(void **state) {
    Shader shader = compile(*state, "vulkan1.1",
                            "layout(binding = 0) buffer B { uint b[]; }; void main() { b[1] = b[0]; }");
    const uint32_t numbers[] = {7, 0};
    Job job = {text_split(
        *state, "unswitch run gone.comp --buffer 0=u32:@gone.bin --groups 1 --check --device llvmpipe", ' ')};
    LIST_ADD(*state, &job.modules,
             (CachedFile){source_identity(*state, "gone.comp", &(OptionList){0}), .code = shader.code});
    LIST_ADD(*state, &job.data, (CachedFile){"gone.bin", {(const uint8_t *)numbers, sizeof numbers}});
    Result result = {.settings = DEFAULT_SETTINGS};
    Error error;

    os_set_environment(DOOMED, "yes");
    assert_int_equal(measure_job_collect(*state, &job, (ProgressSink){0}, &result, &error), WORKER_CRASHED);
    assert_contains(error.message, "may have run out of memory");
    assert_int_equal(result.experiments.count, 0);

    os_set_environment(DOOMED, "");
    assert_succeeds(measure_job_collect(*state, &job, (ProgressSink){0}, &result, &error) == WORKER_DONE,
                    &error);
    assert_int_equal(result.experiments.count, 1);
    LIST_EACH (const ExperimentResult, experiment, &result.experiments) {
        assert_int_equal(experiment->variants.items[0].outputs.items[0].written, 1);
    }
}

int main(int count, char **arguments) {
    os_start(arguments[0]);
    OsWorker parent;
    if (os_worker_attach(count, arguments, &parent)) {
        return text_equal(getenv(DOOMED), "yes") ? raise(SIGKILL) : worker_main(&parent);
    }
    const struct CMUnitTest tests[] = {TEST(a_job_needs_no_file_and_outlives_a_crash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
