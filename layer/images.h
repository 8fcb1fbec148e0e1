// A program's images and their views, in the terms of a case.
#pragma once

#include "model/image.h"
#include "saving.h"

typedef struct {
    TexelFormat format; // unknown when a case has none like it
    bool is_bgra;       // so red and blue must change places
} TexelKind;

TexelKind texel_kind_of(VkFormat format);

typedef struct {
    VkImage image;
    const char *flaw; // why it cannot be saved: "is multisampled"; usually null
    VkImageSubresourceRange range;
    VkImageAspectFlags barrier_aspects; // planes change their layout together, unless they are disjoint
    TexelKind texels;
    Image shape; // of what it shows, from its own first level
} ImageView;

void images_close(Saving *saving);

extern const Hook image_hooks[];
