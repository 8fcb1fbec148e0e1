#include "model/ratio.h"

#include "base/text.h"

#define ROUGH_SPAN 1.25

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {
        [VERDICT_SAME] = "same",
        [VERDICT_FASTER] = "faster",
        [VERDICT_SLOWER] = "slower",
        [VERDICT_UNCLEAR] = "unclear",
    };
    return names[verdict];
}

static int decimals_for(double ratio) {
    return ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0;
}

bool ratio_is_rough(Ratio ratio) {
    return ratio.high > ratio.low * ROUGH_SPAN;
}

const char *ratio_span(Arena *arena, double low, double high) {
    const char *from = arena_format(arena, "%.*f×", decimals_for(low), low);
    const char *to = arena_format(arena, "%.*f×", decimals_for(high), high);
    return text_equal(from, to) ? to : arena_format(arena, "%s to %s", from, to);
}

const char *ratio_phrase(Arena *arena, Ratio ratio, const char *other) {
    double percent = 100 * (ratio.value - 1);
    if (ratio_is_rough(ratio) && (ratio.verdict == VERDICT_SLOWER || ratio.verdict == VERDICT_FASTER)) {
        return arena_format(arena, "%s as long as %s", ratio_span(arena, ratio.low, ratio.high), other);
    }
    switch (ratio.verdict) {
    case VERDICT_SAME:
        return arena_format(arena, "the same time as %s", other);
    case VERDICT_SLOWER:
        return percent < 9.5 ? arena_format(arena, "%.1f%% more time than %s", percent, other)
                             : arena_format(arena, "%.*f× as long as %s", decimals_for(ratio.value),
                                            ratio.value, other);
    case VERDICT_FASTER:
        return arena_format(arena, "%.*f%% less time than %s", percent > -9.95 || percent < -99 ? 1 : 0,
                            -percent, other);
    case VERDICT_UNCLEAR: {
        int decimals = ratio.high - ratio.low < 0.03 ? 3 : decimals_for(ratio.high);
        return arena_format(arena, "an unclear %.*f× to %.*f× the time of %s", decimals, ratio.low, decimals,
                            ratio.high, other);
    }
    default:
        return arena_format(arena, "a time that could not be compared with %s", other);
    }
}
