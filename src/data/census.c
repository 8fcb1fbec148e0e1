#include "data/census.h"

#include <math.h>
#include <stdatomic.h>

#include "data/fill.h"
#include "data/gather.h"
#include "data/slices.h"

typedef struct {
    const BufferMember *member;
    Bytes values;
    atomic_uint_fast64_t written, nan, infinite;
} CensusTaker;

// Counts in the numbers' own width, which vectorizes.
#define COUNT_FLOATS(Bits)                                            \
    for (size_t i = 0; i < count; i++) {                              \
        Bits bits = ((const Bits *)numbers)[i];                       \
        Bits magnitude = bits & (Bits)-1 >> 1;                        \
        written += bits != (Bits)poison;                              \
        nan += (bits != (Bits)poison) & (magnitude > (Bits)infinity); \
        infinite += magnitude == (Bits)infinity;                      \
    }

static void count_slice(void *context, Slice slice) {
    CensusTaker *taker = context;
    ScalarType type = taker->member->type;
    uint64_t infinity = scalar_from_double(type, (double)INFINITY).bits;
    uint64_t poison = 0;
    fill_word(POISON_WORD, 0, &poison, scalar_size(type));
    uint32_t written = 0;
    uint32_t nan = 0;
    uint32_t infinite = 0;
    RunSpace space;
    MemberRun before = {taker->member, slice.first, 0, slice.first + slice.count};
    for (MemberRun run = run_next(before); run.count; run = run_next(run)) {
        const void *numbers = run_gather(run, piece_of(taker->values), space);
        size_t count = run.count;
        if (type == SCALAR_F16) {
            COUNT_FLOATS(uint16_t)
        } else if (type == SCALAR_F32) {
            COUNT_FLOATS(uint32_t)
        } else {
            COUNT_FLOATS(uint64_t)
        }
    }
    taker->written += written;
    taker->nan += nan;
    taker->infinite += infinite;
}

FloatCensus float_census(const BufferLayout *layout, Bytes values) {
    CensusTaker taker = {.values = values};
    BufferMember all =
        member_plain(layout->is_dense ? layout->members.items[0].type : SCALAR_U8, values.size);
    for (size_t i = 0; i < (layout->is_dense ? 1 : layout->members.count); i++) {
        const BufferMember *member = layout->is_dense ? &all : &layout->members.items[i];
        if (scalar_is_float(member->type)) {
            taker.member = member;
            for_each_slice(member->count, count_slice, &taker);
        }
    }
    return (FloatCensus){taker.written, taker.nan, taker.infinite};
}
