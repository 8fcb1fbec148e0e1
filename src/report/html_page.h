// Reports with plots.
#pragma once

#include "report/report.h"

// One HTML page: what unswitch is, each question with its answer beside the main plot, then the studies in
// turn.
void page_html(Text *out, const Report *report);

typedef struct {
    const char *file_name; // unique, and without a folder: "uniform-depth.svg"
    const char *svg;
} PlotFile;

typedef LIST(PlotFile) PlotFiles;

// The page's plots.
PlotFiles page_plot_files(Arena *arena, const Report *report);
