#include "model/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/half.h"

static const struct {
    const char *name;
    size_t size;
} types[SCALAR_TYPE_COUNT] = {
    [SCALAR_U8] = {"u8", 1},   [SCALAR_U16] = {"u16", 2}, [SCALAR_U32] = {"u32", 4},
    [SCALAR_U64] = {"u64", 8}, [SCALAR_I8] = {"i8", 1},   [SCALAR_I16] = {"i16", 2},
    [SCALAR_I32] = {"i32", 4}, [SCALAR_I64] = {"i64", 8}, [SCALAR_F16] = {"f16", 2},
    [SCALAR_F32] = {"f32", 4}, [SCALAR_F64] = {"f64", 8}, [SCALAR_BOOL] = {"bool", 4},
};

const char *scalar_type_name(ScalarType type) {
    return types[type].name;
}

size_t scalar_size(ScalarType type) {
    return types[type].size;
}

bool scalar_is_float(ScalarType type) {
    return types[type].name[0] == 'f';
}

bool scalar_is_signed(ScalarType type) {
    return types[type].name[0] == 'i';
}

int64_t scalar_to_integer(Scalar value) {
    uint64_t sign = scalar_is_signed(value.type) ? (uint64_t)1 << (8 * scalar_size(value.type) - 1) : 0;
    return (int64_t)((value.bits ^ sign) - sign);
}

static uint64_t half_from_double(double value) {
    return isnan(value)          ? 0x7e00
           : fabs(value) < 65520 ? half_from_finite(value)
           : value < 0           ? 0xfc00
                                 : 0x7c00;
}

double scalar_to_double(Scalar value) {
    switch (value.type) {
    case SCALAR_F16:
        return (double)half_to_float((uint16_t)value.bits);
    case SCALAR_F32:
        return (double)(Single){.bits = (uint32_t)value.bits}.value;
    case SCALAR_F64:
        return (Double){.bits = value.bits}.value;
    default:
        return scalar_is_signed(value.type) ? (double)scalar_to_integer(value) : (double)value.bits;
    }
}

Scalar scalar_from_integer(ScalarType type, uint64_t value) {
    if (scalar_is_float(type)) {
        return scalar_from_double(type, (double)value);
    }
    return (Scalar){type,
                    type == SCALAR_BOOL ? value != 0 : value & (UINT64_MAX >> (64 - 8 * scalar_size(type)))};
}

Scalar scalar_from_double(ScalarType float_type, double value) {
    uint64_t bits = float_type == SCALAR_F16   ? half_from_double(value)
                    : float_type == SCALAR_F32 ? (Single){.value = (float)value}.bits
                                               : (Double){.value = value}.bits;
    return (Scalar){float_type, bits};
}

// Vulkan hosts and devices share one byte order, and every supported host is little-endian.
Scalar scalar_load(ScalarType type, const void *array, size_t index) {
    Scalar value = {type, 0};
    memcpy(&value.bits, (const uint8_t *)array + index * scalar_size(type), scalar_size(type));
    return value;
}

void scalar_store(Scalar value, void *array, size_t index) {
    memcpy((uint8_t *)array + index * scalar_size(value.type), &value.bits, scalar_size(value.type));
}

const char *scalar_format(Arena *arena, Scalar value) {
    if (value.type == SCALAR_BOOL) {
        return value.bits ? "true" : "false";
    }
    if (!scalar_is_float(value.type)) {
        return scalar_is_signed(value.type) ? arena_format(arena, "%" PRId64, scalar_to_integer(value))
                                            : arena_format(arena, "%" PRIu64, value.bits);
    }
    double number = scalar_to_double(value);
    if (number == floor(number) && fabs(number) < 1e9) {
        return arena_format(arena, "%.0f", number);
    }
    char text[40];
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (scalar_from_double(value.type, strtod(text, NULL)).bits == value.bits) {
            break;
        }
    }
    return arena_string(arena, text);
}
