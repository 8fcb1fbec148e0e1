// Which charts results get: those that their plots ask for, and those that any result has.
#pragma once

#include "chart/chart.h"
#include "report/section.h"

// One question, asked of each result that can answer it. The charts have the same axes.
typedef struct {
    const char *name; // fit for a file's name
    LIST(Chart) charts;
    bool is_detail; // it answers no question, so a page folds it away; only the last can be one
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
    StringList styles;       // the names that have been given a style
    StringList shared_parts; // of the variants' names, which their labels leave out
} Charting;

Series *chart_series(Charting *charting, Chart *chart, const char *name); // added when it is new

// The variant's name without the shared parts. The chart gets a note of what those are.
const char *chart_label(const Charting *charting, Chart *chart, const char *variant);

bool series_has_value(const Series *series); // and not only gaps

// Leaves out a chart with nothing to show.
void figure_add(Arena *arena, Figure *figure, const Chart *chart);
