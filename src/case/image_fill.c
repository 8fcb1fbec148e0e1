#include "case/image_fill.h"

#include <math.h>

#include "base/text.h"
#include "data/texels.h"

static bool parse_value(const char *text, const Scope *scope, const TexelInfo *texel, uint32_t channel,
                        double *value, Error *error) {
    Scalar number;
    if (!expression_scalar(text, scope, SCALAR_F64, &number, error)) {
        return false;
    }
    *value = scalar_to_double(number);
    bool is_normalized = channel_step(texel, channel) > 0 || texel->is_depth;
    return channel_holds(texel, channel, *value) ||
           FAIL(error, EXIT_BAD_INPUT, "%s cannot hold %s%s", texel->name, text,
                !is_normalized                 ? ""
                : texel->kind == CHANNEL_SNORM ? "; its values run from -1 to 1"
                                               : "; its values run from 0 to 1");
}

static bool parse_const(Arena *arena, StringList words, const Scope *scope, const TexelInfo *texel,
                        Fill *fill, Error *error) {
    double rgba[4] = {0};
    if (words.count != 2 && words.count != 1 + texel->channels) {
        return FAIL(error, EXIT_BAD_INPUT, "const takes one value, or one for each of the %u channels of %s",
                    texel->channels, texel->name);
    }
    for (uint32_t i = 0; i < texel->channels; i++) {
        if (!parse_value(words.items[words.count == 2 ? 1 : 1 + i], scope, texel, i, &rgba[i], error)) {
            return false;
        }
    }
    uint8_t *bytes = arena_alloc(arena, 1, texel_size(texel));
    texel_store(texel, bytes, 0, rgba);
    *fill = (Fill){FILL_BYTES, .bytes = {bytes, texel_size(texel)}};
    return true;
}

static Scalar stored_bound(const TexelInfo *texel, double value) {
    Scalar bound = {texel->stored};
    for (uint32_t i = 0; i < (texel_is_packed(texel) ? texel->channels : 1); i++) {
        bound.bits |= channel_encode(texel, i, value);
    }
    return bound;
}

// Without a range, floats lie in [0, 1), and other channels take all that they hold.
static bool parse_random(StringList words, const Scope *scope, const TexelInfo *texel, Fill *fill,
                         Error *error) {
    double low = texel->kind == CHANNEL_FLOAT ? 0 : -(double)INFINITY;
    double high = texel->kind == CHANNEL_FLOAT ? 1 : (double)INFINITY;
    if (words.count == 3 && (!parse_value(words.items[1], scope, texel, 0, &low, error) ||
                             !parse_value(words.items[2], scope, texel, 0, &high, error))) {
        return false;
    }
    if (words.count == 3 && !(low <= high && isfinite(high - low))) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "random:%s:%s is no range; give two finite numbers, the smaller first", words.items[1],
                    words.items[2]);
    }
    *fill = (Fill){FILL_RANDOM, stored_bound(texel, low), stored_bound(texel, high)};
    return true;
}

bool image_fill_parse(Arena *arena, StringList words, const Scope *scope, TexelFormat format, Fill *fill,
                      Error *error) {
    const TexelInfo *texel = texel_info(format);
    const char *kind = words.items[0];
    if (words.count == 1 &&
        (text_equal(kind, "zero") || (text_equal(kind, "index") && format != TEXEL_D32F))) {
        fill->kind = text_equal(kind, "zero") ? FILL_ZERO : FILL_INDEX;
        return true;
    }
    if (text_equal(kind, "const")) {
        return parse_const(arena, words, scope, texel, fill, error);
    }
    if (text_equal(kind, "random") && (words.count == 1 || words.count == 3)) {
        return parse_random(words, scope, texel, fill, error);
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "'%s' is not a fill of %s; write zero, const:V, const:R:G:B:A, random or random:LO:HI, or "
                "@FILE for a file",
                text_join(arena, &words, ":"), texel->name);
}

const char *image_fill_format_random(Arena *arena, TexelFormat format, const Fill *fill) {
    const TexelInfo *texel = texel_info(format);
    return arena_format(
        arena, "random:%s:%s",
        scalar_format(arena, scalar_from_double(SCALAR_F64, channel_decode(texel, 0, fill->low.bits))),
        scalar_format(arena, scalar_from_double(SCALAR_F64, channel_decode(texel, 0, fill->high.bits))));
}
