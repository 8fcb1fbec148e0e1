#include "plan.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const LayerPlan *plan;
static LIST(PlannedKernel) kernels;
static uint64_t value_count;
static LayerApplied *counts;

// For the life of the process, which may be longer than the files'.
static void *map_file(const char *folder, const char *name, bool writable, size_t least_bytes,
                      size_t *bytes) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    *bytes = (size_t)MAX_OF(lseek(file, 0, SEEK_END), 0);
    void *mapped = *bytes < least_bytes
                       ? MAP_FAILED
                       : mmap(NULL, *bytes, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static void add_kernel(const void *content, uint64_t bytes) {
    const LayerPlanKernel *record = content;
    if (bytes < sizeof *record || record->member_count > LAYER_MAX_PUSH_BYTES) {
        return;
    }
    uint64_t numbers = (uint64_t)record->member_count * record->value_count;
    uint64_t words = (uint64_t)record->word_count + record->unrolled_word_count;
    if (bytes != sizeof *record + record->member_count * sizeof(LayerPlanMember) +
                     numbers * sizeof(uint64_t) + words * sizeof(uint32_t)) {
        return;
    }
    PlannedKernel kernel = {record, (const void *)(record + 1)};
    kernel.values = (const void *)(kernel.members + record->member_count);
    kernel.code = (ShaderCode){(const void *)(kernel.values + numbers), record->word_count};
    kernel.unrolled_code = (ShaderCode){kernel.code.words + kernel.code.count, record->unrolled_word_count};
    for (uint32_t i = 0; i < record->member_count; i++) {
        const LayerPlanMember *member = &kernel.members[i];
        if (member->bytes > sizeof(uint64_t) || member->offset > LAYER_MAX_PUSH_BYTES - member->bytes) {
            return;
        }
    }
    value_count += LAYER_ADD(&kernels, kernel) ? record->value_count : 0;
}

void plan_load(const char *folder) {
    size_t bytes = 0;
    counts = folder ? map_file(folder, LAYER_COUNTS_FILE, true, sizeof *counts, &bytes) : NULL;
    const uint8_t *file =
        counts ? map_file(folder, LAYER_PLAN_FILE, false, sizeof(LayerRecord), &bytes) : NULL;
    for (uint64_t at = 0; file && at + sizeof(LayerRecord) <= bytes;) {
        const LayerRecord *header = (const void *)(file + at);
        at += sizeof *header + LAYER_PADDED(header->bytes);
        if (at <= bytes && header->kind == RECORD_PLAN && header->bytes == sizeof *plan) {
            plan = (const void *)(header + 1);
        } else if (at <= bytes && header->kind == RECORD_PLAN_KERNEL) {
            add_kernel(header + 1, header->bytes);
        }
    }
}

bool plan_takes_device(LayerDeviceIds ids) {
    if (!plan || plan->protocol != LAYER_PROTOCOL) {
        return false;
    }
    bool is_same = memcmp(&ids, &plan->ids, sizeof ids) == 0;
    counts->planned_devices += is_same;
    counts->other_devices += !is_same;
    return is_same && kernels.count;
}

const PlannedKernel *plan_find(uint64_t kernel_hash) {
    LIST_EACH (const PlannedKernel, kernel, &kernels) {
        if (kernel->record->hash == kernel_hash) {
            return kernel;
        }
    }
    return NULL;
}

uint32_t plan_most_twins(void) {
    return plan->most_twins;
}

uint64_t plan_value_count(void) {
    return value_count;
}

LayerApplied *plan_counts(void) {
    return counts;
}
