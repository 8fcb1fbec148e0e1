// Charts as data: those that a result's plots ask for, and those that any result gets. svg.h draws them.
#pragma once

#include "chart/axis.h"
#include "report/section.h"

typedef enum {
    CHART_LINES,      // a line for each series
    CHART_BARS,       // a row for each series, whose one point lies along `x`
    CHART_HISTOGRAMS, // a row for each series, whose points are bins of equal width along `x`
} ChartKind;

typedef struct {
    double x, y;
    double low, high; // the whisker: along y on a line, along x on a bar
    const char *label;
} Point;

typedef struct {
    const char *name;
    size_t style; // colour and marker; a name has the same one throughout its study
    LIST(Point) points;
} Series;

typedef struct {
    ChartKind kind;
    const Result *result;
    const char *title;
    const char *caption; // what the whiskers are
    Axis x, y;
    LIST(Series) series;
    LIST(PlotMark) marks;
    bool of_ratios; // a line is drawn at 1
} Chart;

// One question, asked of each result that can answer it. The charts have the same axes.
typedef struct {
    const char *name; // fit for a file's name
    LIST(Chart) charts;
} Figure;

typedef LIST(Figure) Figures;

// Of one study, or of a user's case when it is null. Takes results from spread_sorted; untimed ones have
// none.
Figures chart_figures(Arena *arena, const Result *results, size_t count, const char *study);

// ---- For chart_figures

// One study in each result.
typedef struct {
    Arena *arena;
    Section *sections;
    size_t count;
    StringList styles; // the names that have been given a style
} Charting;

Series *chart_series(Charting *charting, Chart *chart, const char *name); // added when it is new

// Leaves out a chart with nothing to show.
void figure_add(Arena *arena, Figure *figure, const Chart *chart);

Figure figure_of_plot(Charting *charting, const Plot *plot);
Figure figure_of_times(Charting *charting);  // of the results that have one experiment
Figure figure_of_worths(Charting *charting); // of those with advice
Figure figure_of_samples(Charting *charting);
