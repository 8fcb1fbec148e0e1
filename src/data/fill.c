#include "data/fill.h"

#include <string.h>

#include "base/random.h"
#include "data/elements.h"
#include "data/texels.h"
#include "model/half.h"

void fill_repeat(Bytes pattern, uint64_t offset, void *out, size_t size) {
    uint8_t *bytes = out;
    size_t phase = (size_t)(offset % pattern.size);
    size_t head = MIN_OF(pattern.size - phase, size);
    size_t done = MIN_OF(pattern.size, size);
    memcpy(bytes, pattern.data + phase, head);
    memcpy(bytes + head, pattern.data, done - head);
    // Copies of what is already there double in size, until they would no longer come from the cache.
    for (size_t step = done; done < size; step = done < 65536 ? done : step) {
        size_t length = MIN_OF(step, size - done);
        memcpy(bytes + done, bytes, length);
        done += length;
    }
}

void fill_word(uint32_t word, uint64_t offset, void *out, size_t size) {
    fill_repeat((Bytes){(const uint8_t *)&word, sizeof word}, offset, out, size);
}

bool fill_is_poison(Scalar value, uint64_t index) {
    uint64_t poison = 0;
    fill_word(POISON_WORD, index * scalar_size(value.type), &poison, scalar_size(value.type));
    return value.bits == poison;
}

// Rounding can reach the upper end, which the range leaves out.
static uint64_t float_below(Scalar high) {
    uint64_t sign = (uint64_t)1 << (8 * scalar_size(high.type) - 1);
    return high.bits & sign ? high.bits + 1 : high.bits ? high.bits - 1 : sign | 1;
}

typedef struct {
    ScalarType type;
    uint64_t stream;
    uint64_t low, span; // of integers; a span of 0 is all 2^64
    double float_low, float_high;
    uint64_t float_largest;
} RandomRange;

static uint64_t number_of(ResourceId id) {
    uint64_t number = id.name ? 0 : (uint64_t)id.slot.set << 32 | id.slot.binding;
    for (const char *letter = id.name; letter && *letter; letter++) {
        number = random_at(number, (unsigned char)*letter);
    }
    return number;
}

static RandomRange random_range(const Resource *resource, uint64_t seed) {
    const Fill *fill = &resource->fill;
    RandomRange range = {
        .type = resource->type,
        .stream = random_at(seed, number_of(resource->id)),
        .low = (uint64_t)scalar_to_integer(fill->low),
        .float_low = scalar_to_double(fill->low),
        .float_high = scalar_to_double(fill->high),
    };
    range.span = (uint64_t)scalar_to_integer(fill->high) - range.low + 1;
    range.float_largest = range.float_low < range.float_high ? float_below(fill->high) : fill->high.bits;
    return range;
}

static double random_float(const RandomRange *range, uint64_t index) {
    double unit = random_bits_to_unit(random_at(range->stream, index));
    double value =
        range->float_low * (1 - unit) + range->float_high * unit; // their difference could overflow
    return MAX_OF(value, range->float_low);
}

static void fill_random_f32(const RandomRange *range, uint64_t first, float *out, size_t count) {
    float largest = (float)scalar_to_double((Scalar){SCALAR_F32, range->float_largest});
    for (size_t i = 0; i < count; i++) {
        float value = (float)random_float(range, first + i);
        out[i] = MIN_OF(value, largest);
    }
}

static void fill_random_f16(RandomRange range, uint64_t first, uint16_t *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i] = half_from_finite(random_float(&range, first + i));
    }
    float high = (float)range.float_high;
    for (size_t i = 0; i < count; i++) {
        out[i] = half_to_float(out[i]) < high ? out[i] : (uint16_t)range.float_largest;
    }
}

static uint64_t random_bits(const RandomRange *range, bool is_float, uint64_t index) {
    if (is_float) {
        Scalar value = scalar_from_double(range->type, random_float(range, index));
        return scalar_to_double(value) < range->float_high ? value.bits : range->float_largest;
    }
    uint64_t bits = random_at(range->stream, index);
    return range->low + (range->span ? bits % range->span : bits);
}

// Each channel has its own bounds and its own stream.
static void fill_random_packed(const TexelInfo *texel, const Fill *fill, uint64_t stream, uint64_t first,
                               uint32_t *out, size_t count) {
    memset(out, 0, count * sizeof *out);
    for (uint32_t channel = 0, shift = 0; channel < texel->channels; shift += texel->packed[channel++]) {
        uint64_t mask = ((uint64_t)1 << texel->packed[channel]) - 1;
        uint64_t low = fill->low.bits >> shift & mask;
        uint64_t high = fill->high.bits >> shift & mask;
        RandomRange range = {SCALAR_U32,
                             random_at(stream, channel),
                             low,
                             high - low + 1,
                             channel_decode(texel, channel, fill->low.bits),
                             channel_decode(texel, channel, fill->high.bits),
                             high - (low < high)};
        for (size_t i = 0; i < count; i++) {
            uint64_t number = texel->kind == CHANNEL_FLOAT
                                  ? channel_encode(texel, channel, random_float(&range, first + i)) >> shift
                                  : random_bits(&range, false, first + i);
            out[i] |= (uint32_t)(MIN_OF(number, texel->kind == CHANNEL_FLOAT ? range.float_largest : high)
                                 << shift);
        }
    }
}

static void fill_elements(const Resource *resource, uint64_t seed, uint64_t first, void *out, size_t count) {
    size_t size = scalar_size(resource->type);
    bool is_float = scalar_is_float(resource->type);
    if (resource->fill.kind == FILL_INDEX) {
        for (size_t i = 0; i < count; i++) {
            element_store(out, i, size,
                          is_float ? scalar_from_double(resource->type, (double)(first + i)).bits
                                   : first + i);
        }
        return;
    }
    RandomRange range = random_range(resource, seed);
    const TexelInfo *texel = texel_info(resource->image.format);
    if (texel_is_packed(texel)) {
        fill_random_packed(texel, &resource->fill, range.stream, first, out, count);
        return;
    }
    if (resource->type == SCALAR_F16) {
        fill_random_f16(range, first, out, count);
        return;
    }
    if (resource->type == SCALAR_F32) {
        fill_random_f32(&range, first, out, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        element_store(out, i, size, random_bits(&range, is_float, first + i));
    }
}

// A stream of its own for each member, so that a fill for one leaves the others as they were.
static void fill_member(ResourceId id, const MemberFill *filled, uint64_t seed, uint64_t whole_size,
                        uint64_t offset, uint8_t *out, size_t size) {
    enum { BATCH = 512 };
    const BufferMember *member = &filled->member;
    Resource numbers = {id, .type = member->type, .fill = filled->fill};
    size_t width = scalar_size(member->type);
    uint64_t end = member_count_within(member, MIN_OF(offset + size + width - 1, whole_size));
    uint64_t batch[BATCH];
    for (uint64_t first = member_count_within(member, offset); first < end; first += BATCH) {
        size_t count = (size_t)MIN_OF(end - first, BATCH);
        fill_part(&numbers, random_at(seed, member->offset), first * width, batch, count * width);
        for (size_t i = 0; i < count; i++) { // the first and the last may reach out of this part
            uint64_t at = member_offset(member, first + i);
            uint64_t from = MAX_OF(at, offset);
            memcpy(out + (from - offset), (const uint8_t *)batch + i * width + (from - at),
                   MIN_OF(at + width, offset + size) - from);
        }
    }
}

static void fill_members(const Resource *resource, uint64_t seed, uint64_t offset, void *out, size_t size) {
    const MemberFill *fills = resource->fill.members.items;
    fill_part(&(Resource){resource->id, .type = resource->type, .fill = fills[0].fill}, seed, offset, out,
              size);
    for (size_t i = 1; i < resource->fill.members.count; i++) {
        fill_member(resource->id, &fills[i], seed, resource_size(resource), offset, out, size);
    }
}

uint64_t fill_period(const Resource *resource) {
    return resource->fill.kind == FILL_BYTES   ? resource->fill.bytes.size
           : resource->fill.kind == FILL_CONST ? scalar_size(resource->type)
                                               : 0;
}

void fill_part(const Resource *resource, uint64_t seed, uint64_t offset, void *out, size_t size) {
    size_t element = scalar_size(resource->type);
    switch (resource->fill.kind) {
    case FILL_POISON:
        fill_word(POISON_WORD, offset, out, size);
        break;
    case FILL_ZERO:
        memset(out, 0, size);
        break;
    case FILL_CONST:
        fill_repeat((Bytes){(const uint8_t *)&resource->fill.low.bits, element}, offset, out, size);
        break;
    case FILL_BYTES:
        fill_repeat(resource->fill.bytes, offset, out, size);
        break;
    case FILL_INDEX:
    case FILL_RANDOM:
        fill_elements(resource, seed, offset / element, out, size / element);
        break;
    case FILL_MEMBERS:
        fill_members(resource, seed, offset, out, size);
        break;
    }
}
