// What a program's descriptor sets hold.
#pragma once

#include "buffers.h"
#include "set_layouts.h"

// It may outlast what it names, so it holds handles.
typedef struct {
    BufferRange range; // of a buffer or texel buffer; of an image, only its `bytes`
    VkImageView view;
    VkSampler sampler;
    VkImageLayout layout;
    VkFormat format; // of a texel buffer
} Descriptor;

typedef struct {
    SetLayout *layout;
    VkDescriptorSet handle;
    size_t place; // in its pool's list
    Descriptor descriptors[];
} DescriptorSet;

typedef struct {
    bool is_for_compute; // if it pushes
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} UpdateTemplate;

DescriptorSet *descriptor_set_create(SetLayout *layout); // null for no layout, or no memory
void descriptor_set_free(void *set);                     // null too

// Both accept a null set.
void descriptor_set_write(Saving *saving, DescriptorSet *set, const VkWriteDescriptorSet *write);
void descriptor_set_fill(Saving *saving, DescriptorSet *set, const UpdateTemplate *template,
                         const void *data);

void descriptors_close(Saving *saving);

extern const Hook descriptor_hooks[];
