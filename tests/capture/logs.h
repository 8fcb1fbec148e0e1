// Logs as the layer writes them, made up.
#pragma once

#include "base/text.h"
#include "capture/recording.h"

typedef struct {
    Text bytes;
    uint32_t kernels, shapes; // the last ids
    uint64_t binds;           // of the shapes to come
} TestLog;

TestLog log_start(Arena *arena, const char *device);
void log_add(TestLog *log, LayerRecordKind kind, const void *content, size_t size);

// Each returns the new id. The kernel reads the push members `n` and `mode`; the name may be null.
uint32_t log_kernel(TestLog *log, uint64_t hash, const char *name);
uint32_t log_shape(TestLog *log, uint32_t kernel, uint32_t groups, uint32_t n, uint32_t mode);

// Counts that many dispatches, and gives up to three of them that time unless it is 0.
void log_dispatches(TestLog *log, uint32_t shape, uint32_t count, double ns);

// Reads the logs, and ranks the recording. Their files last until the next call.
Recording logs_read(Arena *arena, const TestLog *logs, size_t count);
