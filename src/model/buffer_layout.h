// Where the numbers of a buffer lie, and what type each has. Bytes that belong to no member are padding.
#pragma once

#include "model/image.h"

enum { MAX_REPEATS = 8 };

typedef struct {
    uint64_t count; // 0: as many as the buffer has room for
    uint64_t stride;
} Repeat;

// One member of a structure or component of a vector, through all the arrays that enclose it. Its numbers
// are aligned, and lie in the order of their indices.
typedef struct {
    const char *name; // with "[]" for each repeat: "hits[].uv.x"; null when the buffer is one plain array
    ScalarType type;
    uint64_t offset;
    Repeat repeats[MAX_REPEATS]; // the outermost first
    uint32_t depth;
    uint32_t record;    // members of one outermost array have the same; 0 outside arrays
    bool is_bulk;       // of an array of numbers or vectors that is the block's content, so it may be packed
    uint64_t count;     // of its numbers, once the layout is fitted to a buffer
    const Image *image; // of a channel, or of packed texels; else null
} BufferMember;

typedef LIST(BufferMember) BufferMembers;

typedef struct {
    BufferMembers members; // none: the layout is unknown
    uint64_t fixed_bytes;  // of a block without a runtime array
    bool has_rival;        // another declaration writes the buffer too, so what is padding here may be data

    // Once fitted.
    uint64_t count; // of all numbers
    bool is_dense;  // they have one type, and there is no padding
} BufferLayout;

// A whole buffer as one array.
BufferMember member_plain(ScalarType type, uint64_t bytes);

bool buffer_layout_mixes_types(const BufferLayout *layout);

// But for names.
bool members_match(const BufferMember *a, const BufferMember *b);
bool buffer_layouts_match(const BufferLayout *a, const BufferLayout *b);

// Of two declarations through which one buffer is written, the one to go by, which may be neither.
BufferLayout buffer_layout_choose(const BufferLayout *a, const BufferLayout *b);

// How to compare a buffer that was given as `bytes` of the type `given`. That type counts only where the
// declared numbers all have one type: an integer type asks for exactness, and a float type unpacks integers.
BufferLayout buffer_layout_fit(Arena *arena, const BufferLayout *declared, ScalarType given, uint64_t bytes);

// How many of its numbers lie wholly within the first `bytes`.
uint64_t member_count_within(const BufferMember *member, uint64_t bytes);

static inline uint64_t member_offset(const BufferMember *member, uint64_t index) {
    uint64_t offset = member->offset;
    for (uint32_t level = member->depth; level-- > 1;) {
        offset += index % member->repeats[level].count * member->repeats[level].stride;
        index /= member->repeats[level].count;
    }
    return offset + index * member->repeats[0].stride;
}

bool member_is_contiguous(const BufferMember *member);

// "hits[7].uv.x", or "[7]" without a name.
const char *member_label(Arena *arena, const BufferMember *member, uint64_t index);
