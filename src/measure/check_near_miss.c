#include "measure/check_near_miss.h"

#include <math.h>

#include "spirv/module.h"

#define WIDEST_NEAR_MISS 0.05
// From a quarter of an f16's rounding error, to what a long sum piles up.
#define LEAST_F16_MISS 0x1p-13
#define WIDEST_F16_MISS 0x1p-5

typedef struct {
    double miss, rtol, atol;
    double rtol_alone;      // that passes with the atol as it is
    double least_magnitude; // of the float members
    uint64_t differing, actual_in_f16, expected_in_f16;
    bool is_stored_wider; // than f16, whose default tolerance allows for its rounding
} NearMiss;

static void add_member(NearMiss *all, const OutputDiff *diff) {
    all->miss = fmax(all->miss, diff->worst_miss);
    all->rtol = fmax(all->rtol, fmax(diff->rtol, diff->worst_miss));
    all->atol = fmax(all->atol, fmax(diff->atol, diff->worst_miss * diff->magnitude));
    all->rtol_alone = fmax(all->rtol_alone, diff->least_rtol);
    all->least_magnitude =
        diff->magnitude > 0 ? fmin(all->least_magnitude, diff->magnitude) : all->least_magnitude;
    all->differing += diff->differing;
    all->actual_in_f16 += diff->actual_in_f16;
    all->expected_in_f16 += diff->expected_in_f16;
    all->is_stored_wider |= diff->differing && diff->type != SCALAR_F16;
}

static bool computes_in_f16(const LoadedVariant *variant) {
    for (size_t i = 0; variant->pipelines && i < variant->variant->passes.count; i++) {
        const ShaderRequirements *needs = variant->pipelines[i]
                                              ? gpu_pipeline_requirements(variant->pipelines[i])
                                              : &(ShaderRequirements){0};
        LIST_EACH (const uint32_t, capability, &needs->capabilities) {
            if (*capability == SpvCapabilityFloat16) {
                return true;
            }
        }
    }
    return false;
}

// To one digit, and never to the value itself, which the last bit of a sum could then exceed.
static double round_up(double value) {
    double unit = value > 0 ? pow(10, floor(log10(value))) : 1;
    return ceil(value / unit * 1.001) * unit;
}

const char *near_miss_hint(LoadedExperiment *loaded, const LoadedVariant *variant, const Scans *scans) {
    NearMiss all = {.least_magnitude = (double)INFINITY};
    LIST_EACH (const Scan, scan, scans) {
        for (size_t i = 0; i < scan->held->layout.members.count; i++) {
            add_member(&all, &scan->diff.members[i]);
        }
        all.miss = scan->diff.parted[0] ? (double)INFINITY : all.miss;
    }
    if (all.miss > WIDEST_NEAR_MISS || loaded->timed->has_fixed_tolerance) {
        return "";
    }
    bool has_f16 = 2 * MAX_OF(all.actual_in_f16, all.expected_in_f16) > all.differing ||
                   computes_in_f16(variant) || computes_in_f16(loaded->variants.items);
    bool is_f16 = has_f16 && all.is_stored_wider && all.miss >= LEAST_F16_MISS && all.miss <= WIDEST_F16_MISS;
    const char *guess = is_f16 ? "That looks like f16 rounding. If it is" : "If that is rounding";
    // One atol holds for all members, so it is offered only where it leaves the smallest of them checked.
    if (all.atol <= WIDEST_NEAR_MISS * all.least_magnitude) {
        return arena_format(&loaded->arena, "\n%s, --rtol %g --atol %g would pass", guess, round_up(all.rtol),
                            round_up(all.atol));
    }
    return all.rtol_alone > WIDEST_NEAR_MISS
               ? ""
               : arena_format(&loaded->arena, "\n%s, --rtol %g would pass", guess, round_up(all.rtol_alone));
}
