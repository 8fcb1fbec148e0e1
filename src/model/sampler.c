#include "model/sampler.h"

#include "base/text.h"

static const char *const filters[] = {"nearest", "linear"};
static const char *const wraps[] = {
    [WRAP_CLAMP] = "clamp", [WRAP_REPEAT] = "repeat", [WRAP_MIRROR] = "mirror", [WRAP_BORDER] = "border"};
static const char *const tests[] = {[SHADOW_LESS] = "less",
                                    [SHADOW_LEQUAL] = "lequal",
                                    [SHADOW_GREATER] = "greater",
                                    [SHADOW_GEQUAL] = "gequal"};
static const char *const reductions[] = {[REDUCTION_MIN] = "min", [REDUCTION_MAX] = "max"};

enum { LEVELS_NEAREST = 1, LEVELS_LINEAR, LEVELS_UNNORMALIZED };
static const char *const levels[] = {
    [LEVELS_NEAREST] = "mip-nearest", [LEVELS_LINEAR] = "mip-linear", [LEVELS_UNNORMALIZED] = "unnormalized"};

bool samplers_equal(Sampler a, Sampler b) {
    return a.linear == b.linear && a.wrap == b.wrap && a.shadow == b.shadow && a.reduction == b.reduction &&
           a.mips_otherwise == b.mips_otherwise && a.unnormalized == b.unnormalized;
}

// Steps past the next word if it is one of the names, and returns which; else 0.
static size_t take_choice(const StringList *words, size_t *next, const char *const *names, size_t count) {
    for (size_t i = 0; *next < words->count && i < count; i++) {
        if (names[i] && text_equal_any_case(words->items[*next], names[i])) {
            ++*next;
            return i;
        }
    }
    return 0;
}

bool sampler_parse(Arena *arena, const char *text, Sampler *sampler, Error *error) {
    StringList words = text_split(arena, text, ':');
    size_t next = 0;
    *sampler = (Sampler){take_choice(&words, &next, filters, COUNT_OF(filters))};
    bool has_filter = next > 0;
    sampler->wrap = (SamplerWrap)take_choice(&words, &next, wraps, COUNT_OF(wraps));
    sampler->shadow = (ShadowTest)take_choice(&words, &next, tests, COUNT_OF(tests));
    if (!sampler->shadow) {
        sampler->reduction = (SamplerReduction)take_choice(&words, &next, reductions, COUNT_OF(reductions));
    }
    size_t last = take_choice(&words, &next, levels, COUNT_OF(levels));
    sampler->mips_otherwise = last == (sampler->linear ? LEVELS_NEAREST : LEVELS_LINEAR);
    sampler->unnormalized = last == LEVELS_UNNORMALIZED;
    if (!has_filter || next != words.count) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "expected nearest|linear[:clamp|repeat|mirror|border][:min|max|less|lequal|greater|gequal]"
            "[:mip-nearest|mip-linear|unnormalized], not '%s'",
            text);
    }
    bool stops_at_edge = sampler->wrap == WRAP_CLAMP || sampler->wrap == WRAP_BORDER;
    return !sampler->unnormalized || (stops_at_edge && !sampler->shadow) ||
           FAIL(error, EXIT_BAD_INPUT, "an unnormalized sampler takes clamp or border, and no comparison");
}

const char *sampler_format(Arena *arena, Sampler sampler) {
    const char *blend = sampler.shadow ? tests[sampler.shadow] : reductions[sampler.reduction];
    const char *last = sampler.unnormalized     ? levels[LEVELS_UNNORMALIZED]
                       : sampler.mips_otherwise ? levels[sampler.linear ? LEVELS_NEAREST : LEVELS_LINEAR]
                                                : NULL;
    return arena_format(arena, "%s:%s%s%s%s%s", filters[sampler.linear], wraps[sampler.wrap],
                        blend ? ":" : "", blend ? blend : "", last ? ":" : "", last ? last : "");
}
