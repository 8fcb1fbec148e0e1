// The numbers of one member of a buffer, side by side, so that the loops over plain arrays serve it too.
#pragma once

#include "model/buffer_layout.h"

// Part of a buffer's contents. No number lies across its ends.
typedef struct {
    const uint8_t *data;
    uint64_t offset;
    size_t size;
} BufferPiece;

enum { RUN_LENGTH = 4096 };

// Consecutive numbers of a member.
typedef struct {
    const BufferMember *member;
    uint64_t first;
    size_t count; // at most RUN_LENGTH
    uint64_t end; // of those in the piece
} MemberRun;

typedef uint64_t RunSpace[RUN_LENGTH];

// for (MemberRun run = run_first(member, piece); run.count; run = run_next(run))
MemberRun run_first(const BufferMember *member, BufferPiece piece);
MemberRun run_next(MemberRun run);

// Points into the piece where that will do, else into `space`.
const void *run_gather(MemberRun run, BufferPiece piece, RunSpace space);

// A copy of all its numbers within `whole`, of which there are member_count_within.
void *member_copy(Arena *arena, const BufferMember *member, Bytes whole);

static inline BufferPiece piece_of(Bytes whole) {
    return (BufferPiece){whole.data, 0, whole.size};
}
