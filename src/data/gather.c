#include "data/gather.h"

#include <string.h>

#include "data/elements.h"
#include "data/slices.h"

MemberRun run_first(const BufferMember *member, BufferPiece piece) {
    return run_next((MemberRun){member, member_count_within(member, piece.offset), 0,
                                member_count_within(member, piece.offset + piece.size)});
}

MemberRun run_next(MemberRun run) {
    run.first += run.count;
    run.count = (size_t)MIN_OF(run.end - run.first, (uint64_t)RUN_LENGTH);
    return run;
}

static inline void copy_of_size(size_t size, const BufferMember *member, uint64_t first, size_t count,
                                BufferPiece piece, void *out) {
    const BufferMember own = *member; // which no store can change, so the loop keeps it in registers
    const uint8_t *start = piece.data + (member_offset(&own, first) - piece.offset);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *number = own.depth == 1 ? start + i * own.repeats[0].stride
                                               : piece.data + (member_offset(&own, first + i) - piece.offset);
        element_store(out, i, size, element_load(number, 0, size));
    }
}

static void copy_numbers(const BufferMember *member, uint64_t first, size_t count, BufferPiece piece,
                         void *out) {
    WITH_CONSTANT_SIZE(scalar_size(member->type), copy_of_size, member, first, count, piece, out);
}

const void *run_gather(MemberRun run, BufferPiece piece, RunSpace space) {
    if (member_is_contiguous(run.member)) {
        return piece.data + (member_offset(run.member, run.first) - piece.offset);
    }
    copy_numbers(run.member, run.first, run.count, piece, space);
    return space;
}

typedef struct {
    const BufferMember *member;
    Bytes whole;
    uint8_t *numbers;
} MemberCopy;

static void copy_slice(void *context, Slice slice) {
    const MemberCopy *copy = context;
    size_t size = scalar_size(copy->member->type);
    uint8_t *out = copy->numbers + slice.first * size;
    if (member_is_contiguous(copy->member)) {
        memcpy(out, copy->whole.data + member_offset(copy->member, slice.first), slice.count * size);
    } else {
        copy_numbers(copy->member, slice.first, slice.count, piece_of(copy->whole), out);
    }
}

void *member_copy(Arena *arena, const BufferMember *member, Bytes whole) {
    size_t count = member_count_within(member, whole.size);
    MemberCopy copy = {member, whole, arena_alloc(arena, count, scalar_size(member->type))};
    for_each_slice(count, copy_slice, &copy);
    return copy.numbers;
}
