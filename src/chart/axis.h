// An axis of a chart: its range, its ticks, and where a value falls on it.
#pragma once

#include "base/arena.h"

typedef enum { UNIT_NONE, UNIT_TIME, UNIT_RATIO, UNIT_PERCENT } Unit;

typedef struct {
    double value;
    const char *label;
} Tick;

typedef LIST(double) Numbers;

typedef struct {
    const char *title;
    double low, high;
    bool log;
    bool of_categories; // whole numbers from 0 stand for the ticks' labels
    LIST(Tick) ticks;   // rising; a drawing may leave out labels that would touch
} ChartAxis;

// Holds the values, between round ticks. A linear axis holds 0 too, but one of ratios holds 1 instead.
ChartAxis axis_of_measurements(Arena *arena, const Numbers *values, Unit unit, bool log);

// Has a tick at each value. On a logarithmic axis, 0 stands one step before the smallest other value.
ChartAxis axis_of_settings(Arena *arena, const Numbers *values, bool log);

ChartAxis axis_of_categories(Arena *arena, const StringList *names);

// From 0 to 1, whatever the value.
double axis_place(const ChartAxis *axis, double value);
