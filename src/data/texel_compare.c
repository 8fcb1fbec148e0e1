#include "data/texel_compare.h"

#include <math.h>

#include "base/text.h"
#include "data/texels.h"

const TexelInfo *member_encoding(const BufferMember *member) {
    const TexelInfo *texel = member && member->image ? texel_info(member->image->format) : NULL;
    return texel && texel_is_encoded(texel) ? texel : NULL;
}

Tolerance channel_tolerance(const TexelInfo *texel, uint32_t channel, Tolerance given) {
    enum { EXPONENT_BITS = 5, LEAST_EXPONENT = -14 };
    Tolerance tolerance = {true, true};
    if (texel->kind != CHANNEL_UINT) {
        double last_place =
            texel->kind == CHANNEL_FLOAT ? ldexp(1, EXPONENT_BITS - texel->packed[channel]) : 0;
        // A step of a 2-bit alpha is a third of its range, and no rounding error.
        double step = texel->packed[channel] == 2 ? 0 : channel_step(texel, channel);
        tolerance.rtol = given.has_rtol ? given.rtol : last_place;
        tolerance.atol = given.has_atol ? given.atol : step + ldexp(last_place, LEAST_EXPONENT);
    }
    return tolerance;
}

bool encoded_numbers_agree(const TexelInfo *texel, Tolerance given, uint64_t actual, uint64_t expected,
                           double *max_error) {
    const double rounding = 1 + 1e-9; // of the division that decodes
    bool agree = true;
    for (uint32_t i = 0; i < (texel_is_packed(texel) ? texel->channels : 1); i++) {
        double got = channel_decode(texel, i, actual);
        double wanted = channel_decode(texel, i, expected);
        if (got == wanted || (isnan(got) && isnan(wanted))) {
            continue;
        }
        Tolerance tolerance = channel_tolerance(texel, i, given);
        double error = fabs(got - wanted);
        *max_error = isfinite(error) ? fmax(*max_error, error) : *max_error;
        agree &= isfinite(error) && error <= (tolerance.atol + tolerance.rtol * fabs(wanted)) * rounding;
    }
    return agree;
}

const char *encoded_number_format(Arena *arena, const TexelInfo *texel, Scalar number) {
    if (!texel_is_packed(texel)) {
        return arena_format(arena, "%.*g (%s)", scalar_size(number.type) == 1 ? 3 : 5,
                            channel_decode(texel, 0, number.bits), scalar_format(arena, number));
    }
    StringList channels = {0};
    for (uint32_t i = 0; i < texel->channels; i++) {
        LIST_ADD(arena, &channels, arena_format(arena, "%.4g", channel_decode(texel, i, number.bits)));
    }
    return arena_format(arena, "(%s)", text_join(arena, &channels, ", "));
}
