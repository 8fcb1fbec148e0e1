// What a sample finds in a buffer that the one before it changed, on lavapipe.
#include "support/testing.h"

#include <string.h>

#include "data/fill.h"
#include "measure/storage.h"

static bool copy_out(void *contents, GpuChunk chunk, Error *error) {
    (void)error;
    memcpy((uint8_t *)contents + chunk.offset, chunk.data, chunk.size);
    return true;
}

static void assert_restored(Arena *arena, const Resource *resource) {
    Error error;
    Gpu *gpu = gpu_open(&(GpuDesc){.device = "llvmpipe", .validate = true, .timeout_s = 60}, &error);
    assert_succeeds(gpu && gpu_start(gpu, (GpuMode){0}, &error), &error);
    size_t size = resource_size(resource);
    uint8_t *first = ARENA_NEW(arena, uint8_t, size);
    uint8_t *restored = ARENA_NEW(arena, uint8_t, size);
    Storage storage = {.resource = resource, .restored = true};
    assert_succeeds(storage_open(gpu, &storage, 0, &error) &&
                        storage_reset(gpu, &storage, POISON_WORD, &error) &&
                        gpu_buffer_read(gpu, storage.memory, copy_out, first, &error) &&
                        storage_prepare_samples(gpu, &storage, false, &error) &&
                        gpu_buffer_fill(gpu, storage.memory, UINT32_MAX, &error) && gpu_begin(gpu, &error),
                    &error);
    storage_record_restoring(gpu, &storage);
    assert_succeeds(gpu_submit(gpu, NULL, &error) &&
                        gpu_buffer_read(gpu, storage.memory, copy_out, restored, &error),
                    &error);
    assert_memory_equal(restored, first, size);
    storage_close(gpu, &storage);
    assert_succeeds(gpu_close(gpu, &error), &error);
}

static void a_fill_and_the_poison_come_back_to_the_last_byte(void **state) {
    enum { MORE_THAN_ITS_THREADS = 600001 };
    const FillKind fills[] = {FILL_INDEX, FILL_POISON};
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        Fill fill = {fills[i]};
        assert_restored(*state, &(Resource){.type = SCALAR_U32, .count = 1, .fill = fill});
        assert_restored(*state,
                        &(Resource){.type = SCALAR_U32, .count = MORE_THAN_ITS_THREADS, .fill = fill});
        assert_restored(*state, &(Resource){.type = SCALAR_U8, .count = 7, .fill = fill});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_fill_and_the_poison_come_back_to_the_last_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
