#include "logs.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "capture/ranking.h"
#include "support/spirv_modules.h"

enum { MODULE_HASH = 77 };

static char folder[4096];

void log_add(TestLog *log, LayerRecordKind kind, const void *content, size_t size) {
    text_add_bytes(&log->bytes, (const char *)&(LayerRecord){kind, (uint32_t)size}, sizeof(LayerRecord));
    text_add_bytes(&log->bytes, content, size);
    text_add_bytes(&log->bytes, (char[8]){0}, LAYER_PADDED(size) - size);
}

static void add_two(TestLog *log, LayerRecordKind kind, const void *head, size_t head_size, const void *tail,
                    size_t tail_size) {
    Text content = {log->bytes.arena};
    text_add_bytes(&content, head, head_size);
    text_add_bytes(&content, tail, tail_size);
    log_add(log, kind, content.data, content.length);
}

TestLog log_start(Arena *arena, const char *device) {
    TestLog log = {{arena}};
    log_add(&log, RECORD_START, &(LayerStart){LAYER_PROTOCOL}, sizeof(LayerStart));
    LayerDevice facts = {.id = 1};
    snprintf(facts.name, sizeof facts.name, "%s", device);
    log_add(&log, RECORD_DEVICE, &facts, sizeof facts);
    ShaderCode code = compile(arena, "vulkan1.1",
                              "layout(push_constant) uniform P { uint n, mode, unread; };"
                              "layout(binding = 0) buffer B { uint x; }; void main() { x = n + mode; }")
                          .code;
    add_two(&log, RECORD_MODULE, &(uint64_t){MODULE_HASH}, 8, code.words, 4 * code.count);
    return log;
}

uint32_t log_kernel(TestLog *log, uint64_t hash, const char *name) {
    LayerKernel kernel = {++log->kernels, 1, MODULE_HASH, hash << 40};
    add_two(log, RECORD_KERNEL, &kernel, sizeof kernel, "main", 5);
    log_add(log, RECORD_BUILD, &(LayerBuild){kernel.id, 1, 1000}, sizeof(LayerBuild));
    if (name) {
        add_two(log, RECORD_NAME, &kernel.id, sizeof kernel.id, name, strlen(name) + 1);
    }
    return kernel.id;
}

uint32_t log_shape(TestLog *log, uint32_t kernel, uint32_t groups, uint32_t n, uint32_t mode) {
    struct {
        LayerShape facts;
        uint32_t push[2];
    } shape = {{++log->shapes, kernel, {groups, 1, 1}, .binds = log->binds}, {n, mode}};
    log_add(log, RECORD_SHAPE, &shape, sizeof shape);
    return log->shapes;
}

void log_dispatches(TestLog *log, uint32_t shape, uint32_t count, double ns) {
    log_add(log, RECORD_COUNTS, &(LayerCount){shape, count}, sizeof(LayerCount));
    for (uint32_t i = 0; ns > 0 && i < MIN_OF(count, 3); i++) {
        log_add(log, RECORD_TIMES, &(LayerTime){shape, .ns = ns}, sizeof(LayerTime));
    }
}

static void remove_folder(void) {
    os_remove_tree(folder);
}

Recording logs_read(Arena *arena, const TestLog *logs, size_t count) {
    Error error;
    if (!folder[0]) {
        atexit(remove_folder);
    }
    remove_folder();
    snprintf(folder, sizeof folder, "%s", os_make_unique_folder(arena, "logs-", &error));
    for (size_t i = 0; i < count; i++) {
        FILE *file = fopen(arena_format(arena, "%s/%zu" LAYER_LOG_ENDING, folder, i), "wb");
        assert_int_equal(fwrite(logs[i].bytes.data, 1, logs[i].bytes.length, file), logs[i].bytes.length);
        fclose(file);
    }
    Recording recording = {arena};
    recording_add_folder(&recording, folder);
    recording_rank(&recording);
    return recording;
}
