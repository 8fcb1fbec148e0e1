// A chart as data. svg.h draws it.
#pragma once

#include "base/text.h"
#include "chart/axis.h"
#include "model/result.h"

typedef enum {
    CHART_LINES,      // a line for each series
    CHART_BARS,       // a row for each series, whose one point lies along `x`
    CHART_HISTOGRAMS, // a row for each series, whose points are bins of equal width along `x`
} ChartKind;

typedef struct {
    double x, y;
    double low, high; // the whisker: along y on a line, along x on a bar
    const char *label;
    bool is_gap; // it has no value: a line breaks there, and a row has no bar
} Point;

typedef struct {
    const char *name;
    size_t style; // colour and marker; a name has the same one throughout its study
    LIST(Point) points;
    bool is_cloud;   // of a chart of lines: faint dots, unjoined
    bool is_stepped; // likewise: each value holds until the next, and the last to the end
} Series;

typedef struct {
    ChartKind kind;
    const Result *result;
    const char *title;
    const char *caption; // what the whiskers are
    StringList notes;    // under the caption: why there are gaps, and what the labels leave out
    ChartAxis x, y;
    LIST(Series) series;
    LIST(PlotMark) marks;
    bool of_ratios; // a line is drawn at 1, where bars start
} Chart;
