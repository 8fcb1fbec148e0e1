#include "chart/axis.h"

#include <math.h>

#include "base/text.h"

enum { USUAL_TICKS = 6, MOST_TICKS = 9 };

// A file can hold any number. Within these, no sum or product overflows.
#define SMALLEST 1e-30
#define LARGEST 1e30

#define LEAST_RATIO_SPAN 0.1 // so that a percent of noise does not fill a chart

typedef struct {
    double low, high;
    double least_positive; // 1 when there is none
} Extent;

static double tamed(double value) {
    return fabs(value) < SMALLEST ? 0 : fmax(-LARGEST, fmin(value, LARGEST));
}

static Extent extent_of(const Numbers *values) {
    Extent extent = {LARGEST, -LARGEST, LARGEST};
    LIST_EACH (const double, raw, values) {
        double value = tamed(*raw);
        extent = (Extent){fmin(extent.low, value), fmax(extent.high, value),
                          value > 0 ? fmin(extent.least_positive, value) : extent.least_positive};
    }
    extent.least_positive = extent.high > 0 ? extent.least_positive : 1;
    return values->count ? extent : (Extent){0, 1, 1};
}

static const char *tick_label(Arena *arena, double value, Unit unit) {
    static const char *const time_units[] = {"ns", "µs", "ms", "s"};
    if (value == 0) {
        return "0";
    }
    size_t scale = 0;
    for (; unit == UNIT_TIME && value > 999.999 && scale + 1 < COUNT_OF(time_units); scale++) {
        value /= 1000;
    }
    return unit == UNIT_TIME      ? arena_format(arena, "%g %s", value, time_units[scale])
           : unit == UNIT_PERCENT ? arena_format(arena, "%+g%%", value)
                                  : arena_format(arena, "%.10g%s", value, unit == UNIT_RATIO ? "×" : "");
}

static void add_tick(Arena *arena, ChartAxis *axis, double value, Unit unit) {
    LIST_ADD(arena, &axis->ticks, (Tick){value, tick_label(arena, value, unit)});
}

// Round number `index` of ..., 0.5, 1, 2, 5, 10, ..., where 1 has the index 0.
static double round_number(int index) {
    int decade = (int)floor(index / 3.0);
    return (const double[]){1, 2, 5}[index - 3 * decade] * pow(10, decade);
}

static int index_at_or_above(double value) {
    value = fmax(SMALLEST, fmin(value, 4 * LARGEST));
    int index = 3 * (int)floor(log10(value));
    while (round_number(index) < value * (1 - 1e-9)) {
        index++;
    }
    return index;
}

static ChartAxis logarithmic(Arena *arena, Extent extent, Unit unit) {
    ChartAxis axis = {
        .low = extent.least_positive / 1.15, .high = fmax(extent.high, extent.least_positive) * 1.15, true};
    int first = index_at_or_above(axis.low);
    int last = index_at_or_above(axis.high) - 1;
    if (last - first < 2) { // too short a range to hold three round numbers
        axis.low = round_number(--first);
        axis.high = round_number(++last);
    }
    int stride = last - first < MOST_TICKS ? 1 : 3 * (1 + (last - first) / (3 * MOST_TICKS));
    for (int index = first; index <= last; index++) {
        if (index % stride == 0) {
            add_tick(arena, &axis, round_number(index), unit);
        }
    }
    return axis;
}

ChartAxis axis_of_measurements(Arena *arena, const Numbers *values, Unit unit, bool log) {
    Extent extent = extent_of(values);
    if (log) {
        return logarithmic(arena, extent, unit);
    }
    double low = fmin(extent.low, 0);
    double high = extent.high > 0 ? extent.high : 1;
    if (unit == UNIT_RATIO) {
        low = fmin(extent.low, 1);
        high = fmax(extent.high, 1);
        double widening = fmax(0, LEAST_RATIO_SPAN - (high - low)) / 2;
        low -= widening;
        high += widening;
    }
    double step = round_number(index_at_or_above((high - low) / (USUAL_TICKS + 1)));
    int first = (int)floor(low / step + 1e-9);
    int last = (int)ceil(high / step - 1e-9);
    ChartAxis axis = {.low = first * step, .high = last * step};
    if (unit == UNIT_RATIO && low - axis.low > step / 2) { // or 0.99 would cost a whole step below 1
        axis.low = low - step / 10;
        first++;
    }
    for (int index = first; index <= last; index++) {
        add_tick(arena, &axis, index * step, unit);
    }
    return axis;
}

static double next_value(const Numbers *values, double after) {
    double next = (double)INFINITY;
    LIST_EACH (const double, value, values) {
        next = *value > after ? fmin(next, *value) : next;
    }
    return next;
}

ChartAxis axis_of_settings(Arena *arena, const Numbers *values, bool log) {
    Extent extent = extent_of(values);
    ChartAxis axis = {
        .low = extent.low, .high = extent.high, .log = log && extent.low >= 0 && extent.high > 0};
    if (axis.log && extent.low == 0) {
        axis.low = extent.least_positive / fmax(2, pow(extent.high / extent.least_positive, 0.15));
    }
    double value = next_value(values, -(double)INFINITY);
    while (isfinite(value)) {
        add_tick(arena, &axis, value, UNIT_NONE);
        value = next_value(values, value);
    }
    return axis;
}

ChartAxis axis_of_categories(Arena *arena, const StringList *names) {
    ChartAxis axis = {.low = -0.5, .high = (double)names->count - 0.5, .of_categories = true};
    for (size_t i = 0; i < names->count; i++) {
        LIST_ADD(arena, &axis.ticks, (Tick){(double)i, names->items[i]});
    }
    return axis;
}

double axis_place(const ChartAxis *axis, double value) {
    if (axis->high <= axis->low) {
        return 0.5;
    }
    value = fmax(axis->low, fmin(value, axis->high));
    return axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}
