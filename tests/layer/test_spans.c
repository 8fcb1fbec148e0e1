#include "support/testing.h"

#include "base/random.h"
#include "spans.h"

static Span buffer_span(uint64_t space, uint64_t offset, uint64_t bytes, uint64_t alignment) {
    return (Span){{{.offset = offset, .bytes = bytes}, space, .base = 512}, .alignment = alignment};
}

// A GPU aligns uniform buffers more widely than storage buffers, as lavapipe does not.
static void random_ranges_are_copied_once_and_stay_aligned(void **state) {
    enum { SPACES = 2, BYTES = 4096 };
    Random random = {1};
    Arena arena = {0};
    (void)state;
    for (int round = 0; round < 2000; round++) {
        Spans spans = {0};
        for (uint64_t left = 1 + random_below(&random, 12); left; left--) {
            uint64_t alignment = (uint64_t)4 << 2 * random_below(&random, 4);
            uint64_t offset = random_below(&random, 2048) / alignment * alignment;
            LIST_ADD(&arena, &spans,
                     buffer_span(random_below(&random, SPACES), offset, 1 + random_below(&random, 400),
                                 alignment));
        }
        Pieces pieces;
        assert_true(spans_merge(&arena, &spans, &pieces));
        int copies[SPACES][BYTES] = {0};
        LIST_EACH (const Span, span, &spans) {
            const Piece *piece = &pieces.items[span->piece];
            assert_int_equal(piece->lead->buffer.space, span->buffer.space);
            assert_true(piece->start <= span->first && span->end <= piece->end &&
                        span->start >= span->buffer.base);
            assert_int_equal((span->first - piece->start) % span->alignment, 0);
            for (uint64_t at = span->start; at < span->end; at++) {
                copies[span->buffer.space][at]++;
            }
        }
        LIST_EACH (const Piece, piece, &pieces) {
            for (uint64_t at = piece->start; at < piece->end; at++) {
                assert_int_equal(copies[piece->lead->buffer.space][at]--, 1); // a second piece would find 0
            }
        }
        arena_free(&arena);
    }
}

static void ranges_that_only_touch_stay_apart(void **state) {
    Span touching[] = {buffer_span(1, 16, 48, 16), buffer_span(1, 64, 16, 64)};
    Arena arena = {0};
    Pieces pieces;
    (void)state;
    assert_true(spans_merge(&arena, &(Spans){touching, COUNT_OF(touching)}, &pieces));
    assert_int_equal(pieces.count, 2);
    assert_int_equal(piece_bytes_to(&pieces.items[0], pieces.items[0].end), 48);
    arena_free(&arena);
}

static void written_memory_may_have_only_one_format(void **state) {
    Span both[] = {buffer_span(1, 0, 64, 16), buffer_span(1, 32, 64, 16)};
    Spans spans = {both, COUNT_OF(both)};
    Arena arena = {0};
    Pieces pieces;
    (void)state;
    both[1].texels.format = TEXEL_R32F;
    assert_true(spans_merge(&arena, &spans, &pieces));
    assert_int_equal(pieces.count, 2);
    both[0].is_written = true;
    assert_false(spans_merge(&arena, &spans, &pieces));
    arena_free(&arena);
}

static void written_layers_may_be_seen_through_only_one_range(void **state) {
    ImageView views[] = {{.range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2}},
                         {.range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 2, 1}}};
    Span both[] = {{.view = &views[0]}, {.view = &views[1], .is_written = true}};
    Spans spans = {both, COUNT_OF(both)};
    Arena arena = {0};
    Pieces pieces;
    (void)state;
    assert_true(spans_merge(&arena, &spans, &pieces));
    views[1].range.baseArrayLayer = 1;
    assert_false(spans_merge(&arena, &spans, &pieces));
    views[1].range.baseMipLevel = 1;
    assert_true(spans_merge(&arena, &spans, &pieces));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_ranges_are_copied_once_and_stay_aligned),
        TEST(ranges_that_only_touch_stay_apart),
        TEST(written_memory_may_have_only_one_format),
        TEST(written_layers_may_be_seen_through_only_one_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
