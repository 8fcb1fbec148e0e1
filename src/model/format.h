// How reports word a quantity. A function returns null for one that was not measured, which is an empty cell.
#pragma once

#include "model/result.h"
#include "render/document.h"

const char *word_time(Arena *arena, double nanoseconds);              // "370 µs"
const char *word_whole(Arena *arena, double number);                  // "16"
const char *word_count(Arena *arena, size_t count, const char *noun); // "1 variant", "2 variants"

// Two significant digits, rounded up, for a count that is an estimate: "61", "3400".
const char *word_estimate(Arena *arena, double number);

const char *word_change(Arena *arena, double ratio); // "+10.2%"

// "16", or "16 to 24", of the values that `word` words.
const char *word_range(Arena *arena, double low, double high, const char *(*word)(Arena *, double));

// Intervals are rounded outwards, so the printed one always holds the real one.
const char *word_ratio(Arena *arena, Ratio ratio);       // "3.01×"
const char *word_interval(Arena *arena, Ratio ratio);    // "2.99 to 3.03"
const char *word_short_ratio(Arena *arena, Ratio ratio); // "3.01±.02 ▲", or "0.40 to 3.20 ?"
#define SHORT_RATIO_LEGEND "± holds the 95%% interval; ▲ slower, ▼ faster, = same within %g%%, ? unclear"

#define BREAK_EVEN_LEGEND "Break-even: dispatches until the faster of the pair has saved its compile time."

Tone verdict_tone(Verdict verdict);
Cell status_cell(Status status);

static inline bool variant_has_time(const VariantResult *variant) {
    return variant && variant->status == STATUS_OK && variant->median_ns > 0;
}

// The median, with NEAR_FLOOR_MARK where that applies; the status where it is wrong or skipped.
Cell time_cell(Arena *arena, const VariantResult *variant);
#define NEAR_FLOOR_MARK "†"
#define NEAR_FLOOR_LEGEND NEAR_FLOOR_MARK " marks a time within ten times the floor."

const char *word_slot(Arena *arena, Slot slot); // as --buffer takes it: "2" in set 0, else "1.2"
const char *word_binding(Arena *arena, Slot slot, const char *name); // "2 (weights)"; the name may be null

const char *word_reason(const VariantResult *variant); // never null

const char *word_device(const DeviceInfo *device); // its name; never null
const char *word_driver(const DeviceInfo *device); // never null

// Quoted for a shell.
const char *word_command(Arena *arena, const StringList *arguments);

const char *study_heading(Arena *arena, const char *study); // "Study uniform"; null is a user's case

// "A: text", or the text alone when the label is null.
const char *labelled(Arena *arena, const char *label, const char *text);
