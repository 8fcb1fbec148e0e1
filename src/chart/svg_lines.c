#include "chart/svg_lines.h"

#include <math.h>

#include "render/html.h"

enum { DATA_HEIGHT = 200, INSET = 10, KEY_WIDTH = 28, MARKER_WIDTH = 12, MOST_MARKS = 6 };

// Hollow, and dashed in turn, so that lines which lie on each other all stay visible. There are six shapes
// and seven colours, so no pair returns before the 43rd series.
static const char *const markers[] = {
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4.5-4.5h9v9h-9z",
    "m0-6l5.5 10h-11z",
    "m0-6l6 6l-6 6l-6-6z",
    "m-4.5-4.5l9 9m0-9l-9 9",
    "m0 6l5.5-10h-11z",
};

static const char *line_classes(const Series *series) {
    return (const char *[]){"line", "line dashed", "line dotted"}[series->style % 3];
}

static void draw_marker(Canvas *canvas, const Series *series, double x, double y, const char *label) {
    text_add(canvas->out, "<path d=\"M%.1f %.1f%s\" class=\"%s\"><title>", x, y,
             series->is_cloud ? "h0" : markers[series->style % COUNT_OF(markers)],
             series->is_cloud ? "dot" : "marker");
    html_add_text(canvas->out, label);
    text_add(canvas->out, "</title></path>\n");
}

static void draw_legend(Canvas *canvas, const Chart *chart) {
    double key = chart->x.of_categories ? MARKER_WIDTH : KEY_WIDTH;
    double x = CANVAS_WIDTH;
    LIST_EACH (const Series, series, &chart->series) {
        StringList name = canvas_wrap_text(canvas, series->name, CANVAS_WIDTH - 2 * CANVAS_MARGIN - key - 6);
        double width = key + 6 + canvas_text_width(canvas, series->name);
        if (x + width > CANVAS_WIDTH - CANVAS_MARGIN) {
            x = CANVAS_MARGIN;
            canvas->y += CANVAS_LINE + 2;
        }
        canvas_open_series(canvas, series);
        if (!chart->x.of_categories && !series->is_cloud) {
            canvas_line(canvas, x, canvas->y - 5, x + key, canvas->y - 5, line_classes(series));
        }
        draw_marker(canvas, series, x + key / 2, canvas->y - 5, series->name);
        canvas_close(canvas);
        for (size_t i = 0; i < name.count; i++) {
            canvas->y += i ? CANVAS_LINE : 0;
            canvas_text(canvas, x + key + 6, canvas->y, "", name.items[i]);
        }
        x += width + 14;
    }
}

static double y_of(const Canvas *canvas, const Chart *chart, double value) {
    return canvas->bottom - DATA_HEIGHT * axis_place(&chart->y, value);
}

static void draw_y_axis(Canvas *canvas, const Chart *chart) {
    double from = canvas->left - INSET;
    double to = canvas->right + INSET;
    LIST_EACH (const Tick, tick, &chart->y.ticks) {
        double y = y_of(canvas, chart, tick->value);
        canvas_line(canvas, from, y, to, y, "grid");
        canvas_text(canvas, from - 6, y + 5, "end", tick->label);
    }
    canvas_line(canvas, from, canvas->bottom, to, canvas->bottom, "axis");
    if (chart->of_ratios) {
        canvas_line(canvas, from, y_of(canvas, chart, 1), to, y_of(canvas, chart, 1), "axis");
    }
    text_add(canvas->out, "<g transform=\"translate(%d %.1f) rotate(-90)\">", CANVAS_MARGIN + 10,
             canvas->top + DATA_HEIGHT / 2.0);
    canvas_text(canvas, 0, 0, "middle", canvas_axis_title(canvas, &chart->y, DATA_HEIGHT + 40));
    canvas_close(canvas);
}

static size_t marks_shown(const Chart *chart) {
    return MIN_OF(chart->marks.count, (size_t)MOST_MARKS);
}

// Each label has a line of its own above the data, where nothing can cover it.
static void draw_marks(Canvas *canvas, const Chart *chart) {
    for (size_t i = 0; i < marks_shown(chart); i++) {
        double x = canvas_x(canvas, &chart->x, chart->marks.items[i].x);
        double y = canvas->top - 8 - CANVAS_LINE * (double)(marks_shown(chart) - 1 - i);
        bool to_the_left = x > (canvas->left + canvas->right) / 2;
        const char *label = canvas_fit_text(canvas, chart->marks.items[i].label,
                                            to_the_left ? x - canvas->left : canvas->right - x);
        canvas_line(canvas, x, y - 11, x, canvas->bottom, "axis dashed");
        canvas_text(canvas, x + (to_the_left ? -6 : 6), y, to_the_left ? "mark end" : "mark", label);
    }
}

// Categories have no order, so their points stand side by side on stems, unjoined.
static double sidestep(const Canvas *canvas, const Chart *chart, const Series *series) {
    if (!chart->x.of_categories) {
        return 0;
    }
    double count = (double)chart->series.count;
    double step = fmin(22, 0.7 * (canvas->right - canvas->left) / (double)chart->x.ticks.count / count);
    return step * ((double)(series - chart->series.items) - (count - 1) / 2);
}

static void draw_series(Canvas *canvas, const Chart *chart, const Series *series) {
    canvas_open_series(canvas, series);
    if (!chart->x.of_categories && !series->is_cloud) {
        text_add(canvas->out, "<path d=\"");
        LIST_EACH (const Point, point, &series->points) {
            if (series->is_stepped && point > series->points.items) {
                text_add(canvas->out, "H%.1f", canvas_x(canvas, &chart->x, point->x));
            }
            if (!point->is_gap) {
                text_add(canvas->out, "%c%.1f %.1f",
                         point == series->points.items || point[-1].is_gap ? 'M' : 'L',
                         canvas_x(canvas, &chart->x, point->x), y_of(canvas, chart, point->y));
            }
        }
        if (series->is_stepped && series->points.count) {
            text_add(canvas->out, "H%.1f", canvas->right);
        }
        text_add(canvas->out, "\" class=\"%s\"/>\n", line_classes(series));
    }
    LIST_EACH (const Point, point, &series->points) {
        if (point->is_gap) {
            continue;
        }
        double x = canvas_x(canvas, &chart->x, point->x) + sidestep(canvas, chart, series);
        if (chart->x.of_categories && !series->is_cloud) {
            double base = chart->of_ratios ? y_of(canvas, chart, 1) : canvas->bottom;
            canvas_line(canvas, x, base, x, y_of(canvas, chart, point->y), "stem");
        }
        if (point->high > point->low) {
            text_add(canvas->out, "<path d=\"M%.1f %.1fh6h-3V%.1fh-3h6\" class=\"whisker\"/>", x - 3,
                     y_of(canvas, chart, point->low), y_of(canvas, chart, point->high));
        }
        draw_marker(canvas, series, x, y_of(canvas, chart, point->y), point->label);
    }
    canvas_close(canvas);
}

void canvas_draw_lines(Canvas *canvas, const Chart *chart) {
    draw_legend(canvas, chart);
    double label_width = 0;
    LIST_EACH (const Tick, tick, &chart->y.ticks) {
        label_width = fmax(label_width, canvas_text_width(canvas, tick->label));
    }
    canvas->left = CANVAS_MARGIN + CANVAS_LINE + label_width + 6 + INSET;
    canvas->right = CANVAS_WIDTH - CANVAS_MARGIN - INSET;
    canvas->top = canvas->y + CANVAS_LINE * (double)(1 + marks_shown(chart));
    canvas->bottom = canvas->top + DATA_HEIGHT;
    draw_y_axis(canvas, chart);
    canvas_x_axis(canvas, &chart->x, false);
    draw_marks(canvas, chart);
    LIST_EACH (const Series, series, &chart->series) {
        draw_series(canvas, chart, series);
    }
}
