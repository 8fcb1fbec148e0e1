// Drawing bars and histograms. A row has its name on the left and its figures on the right, above its shape.
#pragma once

#include "chart/svg_canvas.h"

// Starts at the canvas's `y` and moves it on.
void canvas_draw_rows(Canvas *canvas, const Chart *chart);
