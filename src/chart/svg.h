// Drawing a chart.
#pragma once

#include "chart/chart.h"

// An element for a page that has svg_style. `label` names the result, and may be null.
void svg_chart(Text *out, const Chart *chart, const char *label);

// A file that brings its own style and background, so it reads well on a page of any colour.
void svg_file(Text *out, const Chart *chart, const char *label);

// CSS, for light and dark.
extern const char svg_style[];
