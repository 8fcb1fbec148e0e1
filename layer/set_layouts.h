// The layouts of descriptor sets and of pipelines. A set outlives its layout, so layouts count their users.
#pragma once

#include "saving.h"

#define MOST_SETS 32

typedef struct {
    uint32_t number, count;
    VkDescriptorType type;
    VkDescriptorBindingFlags flags;
    const char *flaw; // why its descriptors are not kept: "may be updated after it is bound"; usually null
    uint32_t first;   // of its descriptors, among those that a set keeps
    uint32_t first_dynamic; // of its offsets, among the set's
    bool has_samplers;      // immutable ones
} SetBinding;

typedef struct {
    _Atomic uint64_t users;
    LIST(SetBinding) bindings; // by number
    uint32_t kept, dynamic_count;
    VkSampler *samplers; // for each kept descriptor
} SetLayout;

typedef struct {
    SetLayout *sets[MOST_SETS];
} PipelineLayout;

const SetBinding *set_layout_binding(const SetLayout *layout, uint32_t number); // null when absent
bool set_layouts_equal(const SetLayout *a, const SetLayout *b);

static inline bool is_dynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

// Both accept null.
SetLayout *set_layout_share(SetLayout *layout);
void set_layout_release(void *layout);

void set_layouts_close(Saving *saving);

extern const Hook set_layout_hooks[];
