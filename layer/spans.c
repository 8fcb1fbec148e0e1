#include "spans.h"

#include <stdlib.h>
#include <string.h>

// Spans can join only if all of this is equal. The first two say whose memory they are.
typedef struct {
    uint64_t is_image, owner, format, is_bgra, aspects, first_layer, layers;
} SpanKind;

static SpanKind kind_of(const Span *span) {
    const ImageView *view = span->view;
    return view ? (SpanKind){true,
                             KEY(view->image),
                             span->texels.format,
                             span->texels.is_bgra,
                             view->range.aspectMask,
                             view->range.baseArrayLayer,
                             view->range.layerCount}
                : (SpanKind){false, span->buffer.space, span->texels.format, span->texels.is_bgra};
}

static int compare_kinds(const Span *a, const Span *b) {
    const SpanKind kinds[] = {kind_of(a), kind_of(b)};
    return memcmp(&kinds[0], &kinds[1], sizeof *kinds);
}

static int by_place(const void *first, const void *second) {
    const Span *a = *(Span *const *)first;
    const Span *b = *(Span *const *)second;
    int order = compare_kinds(a, b);
    return order                  ? order
           : a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                  : (a > b) - (a < b);
}

// False if a piece had to start earlier, so that a span's offset in it is aligned. It may then meet another.
static bool join(Span **sorted, size_t count, Pieces *pieces) {
    Span *lead = NULL;
    pieces->count = 0;
    for (size_t i = 0; i < count; i++) {
        Span *span = sorted[i];
        if (!lead || compare_kinds(lead, span) != 0 || span->start >= pieces->items[pieces->count - 1].end) {
            lead = span;
            pieces->items[pieces->count++] = (Piece){lead, lead->start};
        }
        Piece *piece = &pieces->items[pieces->count - 1];
        uint64_t excess = span->alignment ? piece->start % span->alignment : 0;
        if (excess && span->first % span->alignment == 0 && piece->start - lead->buffer.base >= excess) {
            lead->start -= excess;
            return false;
        }
        span->piece = (uint32_t)pieces->count - 1;
        piece->end = MAX_OF(piece->end, span->end);
        piece->is_read |= span->is_read;
        piece->is_written |= span->is_written;
    }
    return true;
}

static bool pieces_overlap(const Piece *first, const Piece *second) {
    SpanKind a = kind_of(first->lead);
    SpanKind b = kind_of(second->lead);
    bool share_layers = a.first_layer < b.first_layer + b.layers && b.first_layer < a.first_layer + a.layers;
    return first->start < second->end && second->start < first->end &&
           (!a.is_image || (a.aspects & b.aspects && share_layers));
}

static bool have_one_owner(const Piece *a, const Piece *b) {
    return kind_of(a->lead).is_image == kind_of(b->lead).is_image &&
           kind_of(a->lead).owner == kind_of(b->lead).owner;
}

static bool has_conflict(const Pieces *pieces) {
    const Piece *end = pieces->items + pieces->count;
    LIST_EACH (const Piece, piece, pieces) {
        for (const Piece *other = piece + 1; other < end && have_one_owner(piece, other); other++) {
            if ((piece->is_written || other->is_written) && pieces_overlap(piece, other)) {
                return true;
            }
        }
    }
    return false;
}

bool spans_merge(Arena *arena, Spans *spans, Pieces *pieces) {
    Span **sorted = ARENA_NEW(arena, Span *, spans->count);
    *pieces = (Pieces){ARENA_NEW(arena, Piece, spans->count)};
    LIST_EACH (Span, span, spans) {
        sorted[span - spans->items] = span;
        span->first =
            span->view ? span->view->range.baseMipLevel : span->buffer.base + span->buffer.range.offset;
        span->end = span->first + (span->view ? span->view->range.levelCount : span->buffer.range.bytes);
        span->start = span->first;
    }
    do {
        qsort(sorted, spans->count, sizeof(Span *), by_place);
    } while (!join(sorted, spans->count, pieces));
    uint64_t covered = 0;
    for (size_t i = 0; i < spans->count; i++) {
        Span *span = sorted[i];
        span->start = span == pieces->items[span->piece].lead ? span->start : MIN_OF(covered, span->end);
        covered = span == pieces->items[span->piece].lead ? span->end : MAX_OF(covered, span->end);
    }
    return !has_conflict(pieces);
}

Image piece_image(const Piece *piece) {
    const Span *lead = piece->lead;
    uint64_t length = piece->end - piece->start;
    if (!lead->view) {
        uint64_t texels = length / texel_size(texel_info(lead->texels.format));
        return (Image){lead->texels.format, IMAGE_BUFFER, {(uint32_t)texels, 1, 1}, 1, 1};
    }
    Image image = lead->view->shape;
    image.levels = (uint32_t)length;
    return image;
}

uint64_t piece_bytes_to(const Piece *piece, uint64_t end) {
    if (!piece->lead->view || end == piece->start) {
        return end - piece->start;
    }
    Image image = piece_image(&(Piece){piece->lead, piece->start, end});
    return image_bytes(&image);
}
