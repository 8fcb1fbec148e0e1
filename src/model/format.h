// Quantities and names as people read them. A function returns null for one that was not measured, which is
// an empty cell.
#pragma once

#include "base/text.h"
#include "model/result.h"

const char *format_time(Arena *arena, double nanoseconds);              // "370 µs"
const char *format_whole(Arena *arena, double number);                  // "16"
const char *format_count(Arena *arena, size_t count, const char *noun); // "1 variant", "2 variants"

// Two significant digits, rounded up, for a count that is an estimate: "61", "3400".
const char *format_estimate(Arena *arena, double number);

const char *format_date(Arena *arena, const char *date); // a result's, as "2026-03-14 09:26 UTC"

const char *format_other_work(Arena *arena, uint64_t bytes); // as the flag takes it: "24M"

const char *format_change(Arena *arena, double ratio); // "+10.2%"

// "16", or "16 to 24", of the values that `word` words.
const char *format_range(Arena *arena, double low, double high, const char *(*word)(Arena *, double));

// Intervals are rounded outwards, so the printed one always holds the real one.
const char *format_ratio(Arena *arena, Ratio ratio);       // "3.01×"
const char *format_interval(Arena *arena, Ratio ratio);    // "2.99 to 3.03"
const char *format_short_ratio(Arena *arena, Ratio ratio); // "3.01±.02 ▲", or "0.40 to 3.20 ?"
#define SHORT_RATIO_LEGEND "± holds the 95%% interval; ▲ slower, ▼ faster, = same within %g%%, ? unclear"

const char *format_slot(Arena *arena, Slot slot); // as --buffer takes it: "2" in set 0, else "1.2"
const char *format_binding(Arena *arena, Slot slot, const char *name); // "2 (weights)"; the name may be null

// A key in a sentence: its name, else "constant 3" or "push member @16".
const char *format_key(Arena *arena, const char *key);
#define LOST_NAMES_HINT "`glslc -O` strips a module's names, and `glslc -O -g` keeps them"

const char *format_reason(const VariantResult *variant); // never null

const char *format_device(const DeviceInfo *device); // its name; never null
const char *format_driver(const DeviceInfo *device); // never null

// Quoted for a shell.
const char *format_command(Arena *arena, const StringList *arguments);

const char *format_study_heading(Arena *arena, const char *study); // "Study uniform"; null is a user's case

// "A: text", or the text alone when the label is null.
const char *format_labelled(Arena *arena, const char *label, const char *text);
