// Comparing the stored numbers of a format that encodes its channels: normalized, or packed into a word.
#pragma once

#include "model/buffer_layout.h"
#include "model/resource.h"

// Null unless the member is of such a format.
const TexelInfo *member_encoding(const BufferMember *member);

// Devices may round a store either way, so by default a channel may be off by one step, or a packed float by
// one in its last place. Integers compare exactly.
Tolerance channel_tolerance(const TexelInfo *texel, uint32_t channel, Tolerance given);

// Of each channel in the number. Raises `max_error`.
bool encoded_numbers_agree(const TexelInfo *texel, Tolerance given, uint64_t actual, uint64_t expected,
                           double *max_error);

// "0.502 (128)", or of a packed texel "(0.5, 1, 0)".
const char *encoded_number_format(Arena *arena, const TexelInfo *texel, Scalar number);
