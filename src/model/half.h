// Conversions of f16, inline and without branches, for loops over whole buffers.
#pragma once

#include <math.h>
#include <stdint.h>

typedef union {
    uint64_t bits;
    double value;
} Double;

typedef union {
    uint32_t bits;
    float value;
} Single;

static inline float half_to_float(uint16_t bits) {
    uint32_t magnitude = bits & 0x7fffU;
    uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    uint32_t subnormal = (Single){.value = (float)(int32_t)magnitude * 0x1p-24F}.bits;
    uint32_t is_subnormal = -(uint32_t)(magnitude < 0x400);
    return (Single){(subnormal & is_subnormal) | (normal & ~is_subnormal) | (bits & 0x8000U) << 16}.value;
}

// To nearest, of a value that stays finite.
static inline uint16_t half_from_finite(double value) {
    uint64_t bits = (Double){.value = value}.bits;
    uint64_t exponent = bits >> 52 & 0x7ff;
    exponent = exponent > 1009 ? exponent : 1009;
    // In a sum with this power of two, the last place is the f16's.
    Double sum = {.value = fabs(value) + (Double){(exponent + 42) << 52}.value};
    // The leading one, and a carry out of the fraction, both land in the exponent field.
    return (uint16_t)((bits >> 48 & 0x8000) | (((exponent - 1009) << 10) + (sum.bits & 0xfff)));
}
