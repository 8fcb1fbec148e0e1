#include "report/cells.h"

#define NOISY_FACTOR 1.05 // on a quiet GPU the two agree to about 1%

Tone verdict_tone(Verdict verdict) {
    static const Tone tones[] = {
        [VERDICT_FASTER] = TONE_GOOD, [VERDICT_SLOWER] = TONE_BAD, [VERDICT_UNCLEAR] = TONE_DOUBT};
    return tones[verdict];
}

Cell status_cell(Status status) {
    static const Tone tones[] = {[STATUS_WRONG] = TONE_BAD, [STATUS_SKIPPED] = TONE_FAINT};
    return (Cell){status_name(status), tones[status]};
}

Cell with_missing_reference(Arena *arena, Cell cell, const VariantResult *variant) {
    if (variant->status != STATUS_OK || !variant_lacks_reference(variant)) {
        return cell;
    }
    return (Cell){arena_format(arena, "%s, no reference", cell.text), TONE_DOUBT};
}

bool ratio_is_noisy(const ExperimentResult *experiment, const VariantResult *variant) {
    const VariantResult *baseline = experiment_baseline(experiment);
    if (!variant_has_time(variant) || !variant_has_time(baseline) || variant->ratio.verdict == VERDICT_NONE) {
        return false;
    }
    double quotient = variant->median_ns / baseline->median_ns;
    return quotient > variant->ratio.value * NOISY_FACTOR || variant->ratio.value > quotient * NOISY_FACTOR;
}

Cell marked_ratio_cell(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant,
                       const char *ratio) {
    return (Cell){ratio_is_noisy(experiment, variant) ? arena_format(arena, NOISY_MARK "%s", ratio) : ratio,
                  verdict_tone(variant->ratio.verdict)};
}

Cell time_cell(Arena *arena, const VariantResult *variant) {
    const char *time = format_time(arena, variant->median_ns);
    if (variant->status != STATUS_OK || !time) {
        return status_cell(variant->status);
    }
    return (Cell){variant->near_floor ? arena_format(arena, NEAR_FLOOR_MARK "%s", time) : time};
}
