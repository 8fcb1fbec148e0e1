// Which charts results get: those that their plots ask for, and those that any result has.
#pragma once

#include "chart/chart.h"
#include "report/section.h"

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
    ReportSection *sections;
    size_t count;
    StringList styles; // the names that have been given a style
} Charting;

Series *chart_series(Charting *charting, Chart *chart, const char *name); // added when it is new

// Leaves out a chart with nothing to show.
void figure_add(Arena *arena, Figure *figure, const Chart *chart);
