// The zones around a buffer, on lavapipe.
#include "support/testing.h"

#include "gpu/gpu.h"

static bool count_ones(void *context, GpuChunk chunk, Error *error) {
    (void)error;
    for (size_t i = 0; i < chunk.size; i++) {
        *(size_t *)context += ((const uint8_t *)chunk.data)[i] == 1;
    }
    return true;
}

static void the_contents_and_both_zones_lie_apart(void **state) {
    (void)state;
    enum { SIZE = GPU_CHUNK_BYTES + 4 };
    Error error;
    Gpu *gpu = gpu_open(&(GpuDesc){.device = "llvmpipe", .validate = true, .timeout_s = 60}, &error);
    assert_succeeds(gpu && gpu_start(gpu, (GpuMode){0}, &error), &error);
    GpuBuffer *buffer = gpu_buffer_create_guarded(gpu, SIZE, 0, &error);
    GpuBreach breach = {1, 1};
    assert_succeeds(buffer && gpu_buffer_fill(gpu, buffer, 0x01010101, &error) &&
                        gpu_guards_inspect(gpu, buffer, 0, &breach, &error),
                    &error);
    assert_true(breach.before == 0 && breach.after == 0);

    size_t ones = 0;
    assert_succeeds(gpu_guards_fill(gpu, buffer, 0x00000200, &error) &&
                        gpu_guards_inspect(gpu, buffer, 0, &breach, &error) &&
                        gpu_buffer_read(gpu, buffer, count_ones, &ones, &error),
                    &error);
    assert_int_equal(breach.before, GPU_GUARD_BYTES - 1);
    assert_int_equal(breach.after, GPU_GUARD_BYTES - 2);
    assert_int_equal(ones, SIZE);
    gpu_buffer_destroy(gpu, buffer);
    assert_succeeds(gpu_close(gpu, &error), &error);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_contents_and_both_zones_lie_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
