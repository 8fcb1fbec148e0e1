#include "chart/svg_bars.h"

#include <math.h>

enum { BAR_HEIGHT = 14, HISTOGRAM_HEIGHT = 24, TEXT_HEIGHT = 24, INSET = 20 };

static void draw_bar(Canvas *canvas, const Chart *chart, const Point *point, double bottom) {
    text_add(canvas->out, "<path d=\"M%.1f %.1fH%.1fv-%dH%.1fz\" class=\"area\"/>\n", canvas->left, bottom,
             canvas_x(canvas, &chart->x, point->x), BAR_HEIGHT, canvas->left);
    text_add(canvas->out, "<path d=\"M%.1f %.1fv8v-4H%.1fv-4v8\" class=\"whisker ink\"/>\n",
             canvas_x(canvas, &chart->x, point->low), bottom - BAR_HEIGHT / 2.0 - 4,
             canvas_x(canvas, &chart->x, point->high));
}

static void draw_histogram(Canvas *canvas, const Series *series, double bottom) {
    double tallest = 0;
    LIST_EACH (const Point, bin, &series->points) {
        tallest = fmax(tallest, bin->y);
    }
    double width = (canvas->right - canvas->left) / (double)series->points.count;
    text_add(canvas->out, "<path d=\"M%.1f %.1f", canvas->left, bottom);
    LIST_EACH (const Point, bin, &series->points) {
        text_add(canvas->out, "V%.1fh%.2f", bottom - HISTOGRAM_HEIGHT * bin->y / tallest, width);
    }
    text_add(canvas->out, "V%.1fz\" class=\"area\"/>\n", bottom);
}

void canvas_draw_rows(Canvas *canvas, const Chart *chart) {
    double row_height = TEXT_HEIGHT + (chart->kind == CHART_BARS ? BAR_HEIGHT : HISTOGRAM_HEIGHT);
    canvas->left = CANVAS_MARGIN + INSET;
    canvas->right = CANVAS_WIDTH - CANVAS_MARGIN - INSET;
    canvas->top = canvas->y + 8;
    canvas->bottom = canvas->top + row_height * (double)chart->series.count + 8;
    canvas_x_axis(canvas, &chart->x, true);
    if (chart->of_ratios) {
        double x = canvas_x(canvas, &chart->x, 1);
        canvas_line(canvas, x, canvas->top, x, canvas->bottom, "axis");
    }
    double top = canvas->top;
    LIST_EACH (const Series, series, &chart->series) {
        const char *figures = series->points.items[0].label;
        double room = canvas->right - canvas->left - canvas_text_width(canvas, figures);
        canvas_text(canvas, canvas->left + 4, top + TEXT_HEIGHT - 5, "mark",
                    canvas_fit_text(canvas, series->name, room));
        canvas_text(canvas, canvas->right - 4, top + TEXT_HEIGHT - 5, "mark faint end", figures);
        top += row_height;
        canvas_open_series(canvas, series);
        if (chart->kind == CHART_BARS) {
            draw_bar(canvas, chart, series->points.items, top);
        } else {
            draw_histogram(canvas, series, top);
        }
        canvas_close(canvas);
    }
}
