// Runs of memory, or of an image's levels, that a dispatch can reach. Those that overlap make one piece,
// which becomes one resource of its case.
#pragma once

#include "buffers.h"
#include "images.h"

typedef struct {
    BufferPlace buffer;    // of a buffer or texel buffer
    const ImageView *view; // else this
    VkImageLayout layout;
    TexelKind texels;
    uint64_t alignment; // that its offset within a resource needs; 0 for none
    bool is_read, is_written;
    bool may_vanish; // the shader need not touch it, so the program need not keep it
    bool is_target;  // of an address
    bool is_guess;   // at such a target

    // The rest is set by spans_merge. They count bytes of its space, or levels.
    uint64_t first, end;
    uint64_t
        start; // of its copy: after `first` where earlier spans cover that, and before it to align others
    uint32_t piece;
} Span;

typedef LIST(Span) Spans;

typedef struct {
    const Span *lead; // its first
    uint64_t start, end;
    bool is_read, is_written;
} Piece;

typedef LIST(Piece) Pieces;

// False if the same memory is written and is seen in two ways, which no case can give.
bool spans_merge(Arena *arena, Spans *spans, Pieces *pieces);

Image piece_image(const Piece *piece); // of one that is no plain buffer

// Of its contents, up to that byte of its space or that level.
uint64_t piece_bytes_to(const Piece *piece, uint64_t end);
