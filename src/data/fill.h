// What a buffer holds before a dispatch. Any part can be made at any time, so no copy of it is kept.
#pragma once

#include "model/resource.h"

// Repeated through an output. As f16, f32 and f64 it is a NaN that no arithmetic makes.
#define POISON_WORD 0x7ffa7ffaU
// For a second look at an output. As any float it is an ordinary number, and it differs from the first in
// each byte.
#define OTHER_POISON_WORD 0x3c553c55U
// Huge as any float, and between them and zero the extremes of the integers too: one of the three wins any
// minimum or maximum.
#define HIGH_POISON_WORD 0x7bff7bffU
#define LOW_POISON_WORD 0xfbfffbffU

// `size` bytes from byte `offset` of the buffer; both are whole elements.
void fill_part(const Resource *resource, uint64_t seed, uint64_t offset, void *out, size_t size);

// The same of an endless repetition of `pattern`.
void fill_repeat(Bytes pattern, uint64_t offset, void *out, size_t size);

void fill_word(uint32_t word, uint64_t offset, void *out, size_t size);

// Whether element `index` of a poisoned buffer would hold this value if nothing wrote it.
bool fill_is_poison(Scalar value, uint64_t index);

// After how many bytes its fill repeats; 0 when that is not known.
uint64_t fill_period(const Resource *resource);
