#include "model/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/utf8.h"

const char *format_time(Arena *arena, double nanoseconds) {
    return nanoseconds > 0 ? text_duration(arena, nanoseconds) : NULL;
}

const char *format_whole(Arena *arena, double number) {
    return number > 0 ? arena_format(arena, "%.15g", round(number)) : NULL;
}

const char *format_count(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *format_other_work(Arena *arena, uint64_t bytes) {
    return arena_format(arena, "%" PRIu64 "M", bytes / OTHER_WORK_UNIT);
}

const char *format_estimate(Arena *arena, double number) {
    double step = number > 100 ? pow(10, floor(log10(number)) - 1) : 1;
    return format_whole(arena, ceil(number / step) * step);
}

const char *format_range(Arena *arena, double low, double high, const char *(*word)(Arena *, double)) {
    const char *from = word(arena, low);
    const char *to = word(arena, high);
    return !from || !to || text_equal(from, to) ? to : arena_format(arena, "%s to %s", from, to);
}

const char *format_date(Arena *arena, const char *date) {
    bool is_ours = date && strlen(date) == strlen("2026-03-14T09:26:53Z") && text_ends_with(date, "Z");
    return is_ours ? arena_format(arena, "%.10s %.5s UTC", date, date + strlen("2026-03-14T")) : date;
}

const char *format_change(Arena *arena, double ratio) {
    double change = (ratio - 1) * 100;
    return fabs(change) < 0.05 ? "0.0%"
                               : arena_format(arena,
                                              change < 99.95 ? "%+.1f%%"
                                              : change < 1e6 ? "%+.0f%%"
                                                             : "%+.2g%%",
                                              change);
}

static int short_decimals(double value) {
    return value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.0995 ? 2 : value >= 0.00995 ? 3 : 5;
}

// One more where two would hide which side of a 1% threshold the interval is on.
static int decimals(Ratio ratio) {
    return short_decimals(ratio.value) +
           (ratio.value > 0.9 && ratio.value < 1.1 && ratio.high - ratio.low < 0.1);
}

// The slack keeps 3.02, which no double holds exactly, from becoming 3.03.
static double round_up(double value, int places) {
    return fabs(value) < 1e9 ? ceil(value * pow(10, places) - 1e-6) / pow(10, places) : value;
}

static const char *fixed(Arena *arena, double value, int places) {
    return value < 1e6 ? arena_format(arena, "%.*f", places, fabs(value))
                       : arena_format(arena, "%.2g", value);
}

const char *format_ratio(Arena *arena, Ratio ratio) {
    return ratio.verdict ? arena_format(arena, "%s×", fixed(arena, ratio.value, decimals(ratio))) : NULL;
}

const char *format_interval(Arena *arena, Ratio ratio) {
    if (ratio.verdict == VERDICT_NONE) {
        return NULL;
    }
    int places = decimals(ratio);
    return arena_format(arena, "%s to %s", fixed(arena, -round_up(-ratio.low, places), places),
                        fixed(arena, round_up(ratio.high, places), places));
}

const char *format_short_ratio(Arena *arena, Ratio ratio) {
    static const char *const marks[] = {
        [VERDICT_SAME] = "=", [VERDICT_FASTER] = "▼", [VERDICT_SLOWER] = "▲", [VERDICT_UNCLEAR] = "?"};
    if (ratio.verdict == VERDICT_NONE) {
        return NULL;
    }
    if (ratio.high - ratio.value > ratio.value / 2) { // too lopsided for a ±, which could even reach below 0
        return arena_format(arena, "%s %s", format_interval(arena, ratio), marks[ratio.verdict]);
    }
    int places = short_decimals(ratio.value);
    double shown = round(ratio.value * pow(10, places)) / pow(10, places);
    const char *reach = fixed(arena, round_up(fmax(ratio.high - shown, shown - ratio.low), places), places);
    return arena_format(arena, "%s±%s %s", fixed(arena, shown, places),
                        reach + (reach[0] == '0' && places > 1), marks[ratio.verdict]);
}

const char *format_slot(Arena *arena, Slot slot) {
    return slot.set ? arena_format(arena, "%u.%u", slot.set, slot.binding)
                    : arena_format(arena, "%u", slot.binding);
}

const char *format_binding(Arena *arena, Slot slot, const char *name) {
    return name && *name ? arena_format(arena, "%s (%s)", format_slot(arena, slot), name)
                         : format_slot(arena, slot);
}

const char *format_key(Arena *arena, const char *key) {
    if (*key >= '0' && *key <= '9') {
        return arena_format(arena, "%s %s", strchr(key, '@') ? "uniform member" : "constant", key);
    }
    return *key == '@' ? arena_format(arena, "push member %s", key) : key;
}

const char *format_reason(const VariantResult *variant) {
    return variant->reason ? variant->reason : "no reason was given";
}

const char *format_device(const DeviceInfo *device) {
    return device->name ? device->name : "unknown device";
}

const char *format_driver(const DeviceInfo *device) {
    return device->driver ? device->driver : "unknown driver";
}

static const char *quoted(Arena *arena, const char *argument) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*argument && !argument[strspn(argument, plain)]) {
        return argument;
    }
    // Only $'...' reads the \xNN that stands for an unprintable byte.
    bool has_escapes = !text_equal(utf8_printable(arena, argument), argument);
    Text text = {.arena = arena};
    text_add(&text, "%s'", has_escapes ? "$" : "");
    for (const char *at = argument; *at; at++) {
        if (has_escapes && (*at == '\'' || *at == '\\')) {
            text_add(&text, "\\");
        } else if (*at == '\'') {
            text_add(&text, "'\\'");
        }
        text_add_bytes(&text, at, 1);
    }
    text_add(&text, "'");
    return utf8_printable(arena, text_string(&text));
}

const char *format_command(Arena *arena, const StringList *arguments) {
    StringList words = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        LIST_ADD(arena, &words, quoted(arena, arguments->items[i]));
    }
    return text_join(arena, &words, " ");
}

const char *format_study_heading(Arena *arena, const char *study) {
    return study ? arena_format(arena, "Study %s", study) : "Your shader";
}

const char *format_labelled(Arena *arena, const char *label, const char *text) {
    return label ? arena_format(arena, "%s: %s", label, text) : text;
}
