// Drawing a line chart.
#pragma once

#include "chart/svg_canvas.h"

// Starts at the canvas's `y` and moves it on.
void canvas_draw_lines(Canvas *canvas, const Chart *chart);
