// What a captured kernel is called. The layer and the tool must agree on it, since both obey --only.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { KERNEL_STEM_BYTES = 64 };

// Both are fit for a file's name, and the same in every run.
typedef struct {
    char stem[KERNEL_STEM_BYTES];     // from the debug name, or else the entry point; "" when that is `main`
    char full[KERNEL_STEM_BYTES + 8]; // with the start of its hash: "blur-3fa2c1", "kernel-3fa2c1"
} KernelName;

// Either text may be null.
KernelName kernel_name_of(const char *debug_name, const char *entry, uint64_t hash);

// Whether the glob matches one of those two, or the debug name itself.
bool kernel_name_matches(const char *glob, const char *debug_name, const char *entry, uint64_t hash);
