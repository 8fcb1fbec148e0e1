// Elements of an aligned array whose width is known only at run time, for loops over whole buffers.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t element_load(const void *array, size_t index, size_t size) {
    switch (size) {
    case 1:
        return ((const uint8_t *)array)[index];
    case 2:
        return ((const uint16_t *)array)[index];
    case 4:
        return ((const uint32_t *)array)[index];
    default:
        return ((const uint64_t *)array)[index];
    }
}

static inline void element_store(void *array, size_t index, size_t size, uint64_t bits) {
    switch (size) {
    case 1:
        ((uint8_t *)array)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)array)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)array)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)array)[index] = bits;
    }
}

// Calls `function(size, ...)` with the size as a constant, so that a hot loop is compiled once for each.
#define WITH_CONSTANT_SIZE(size, function, ...) \
    ((size) == 1   ? function(1, __VA_ARGS__)   \
     : (size) == 2 ? function(2, __VA_ARGS__)   \
     : (size) == 4 ? function(4, __VA_ARGS__)   \
                   : function(8, __VA_ARGS__))
