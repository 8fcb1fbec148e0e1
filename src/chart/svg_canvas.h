// What the drawings of all kinds of chart share. Lengths are SVG's user units, and y grows downwards.
#pragma once

#include "chart/chart.h"

// Narrow, so that a phone shows it nearly at full size.
enum { CANVAS_WIDTH = 390, CANVAS_MARGIN = 10, CANVAS_FONT = 13, CANVAS_LINE = 17, CANVAS_GAP = 8 };

typedef struct {
    Text *out;
    double y;                        // everything above is drawn
    double left, right, top, bottom; // of the area that holds the data
} Canvas;

// `classes` are those of svg_style.
void canvas_text(Canvas *canvas, double x, double y, const char *classes, const char *text);
void canvas_line(Canvas *canvas, double x1, double y1, double x2, double y2, const char *classes);

// What is drawn until the matching canvas_close has the series' colour.
void canvas_open_series(Canvas *canvas, const Series *series);
void canvas_close(Canvas *canvas);

// An estimate, as the reader's font is not known.
double canvas_text_width(const Canvas *canvas, const char *text);
const char *canvas_fit_text(const Canvas *canvas, const char *text, double width);

// Broken after spaces and commas, or else anywhere. Only text of very many lines is cut short.
StringList canvas_wrap_text(const Canvas *canvas, const char *text, double width);

double canvas_x(const Canvas *canvas, const ChartAxis *axis, double value);
const char *canvas_axis_title(const Canvas *canvas, const ChartAxis *axis, double width);

// Ticks, labels and title under the data, and grid lines through it if asked. Moves `y` past them.
void canvas_x_axis(Canvas *canvas, const ChartAxis *axis, bool with_grid);
