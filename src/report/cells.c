#include "report/cells.h"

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

Cell time_cell(Arena *arena, const VariantResult *variant) {
    const char *time = format_time(arena, variant->median_ns);
    if (variant->status != STATUS_OK || !time) {
        return status_cell(variant->status);
    }
    return (Cell){variant->near_floor ? arena_format(arena, NEAR_FLOOR_MARK "%s", time) : time};
}
