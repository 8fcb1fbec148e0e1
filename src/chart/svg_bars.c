#include "chart/svg_bars.h"

#include <math.h>

enum { BAR_HEIGHT = 14, HISTOGRAM_HEIGHT = 24, ROW_GAP = 6, INSET = 10 };

static void draw_bar(Canvas *canvas, const Chart *chart, const Point *point, double bottom) {
    double start = canvas_x(canvas, &chart->x, chart->of_ratios ? 1 : 0);
    text_add(canvas->out, "<path d=\"M%.1f %.1fH%.1fv-%dH%.1fz\" class=\"area\"/>\n", start, bottom,
             canvas_x(canvas, &chart->x, point->x), BAR_HEIGHT, start);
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

// The figures share the name's last line if there is room.
static void draw_row(Canvas *canvas, const Chart *chart, const Series *series) {
    const Point *point = series->points.items;
    double room = canvas->right - canvas->left - CANVAS_GAP;
    StringList lines = canvas_wrap_text(canvas, series->name, room);
    canvas->y += lines.count > 1 ? 2.5 * ROW_GAP : ROW_GAP; // or it would seem to be of the bar above
    LIST_EACH (const char *const, line, &lines) {
        canvas->y += CANVAS_LINE;
        canvas_text(canvas, canvas->left + 4, canvas->y - 5, "mark", *line);
    }
    room -= canvas_text_width(canvas, lines.items[lines.count - 1]) + CANVAS_GAP;
    canvas->y += canvas_text_width(canvas, point->label) > room ? CANVAS_LINE : 0;
    canvas_text(canvas, canvas->right - 4, canvas->y - 5, "mark faint end", point->label);
    canvas->y += chart->kind == CHART_BARS ? BAR_HEIGHT : HISTOGRAM_HEIGHT;
    if (point->is_gap) {
        return;
    }
    canvas_open_series(canvas, series);
    if (chart->kind == CHART_BARS) {
        draw_bar(canvas, chart, point, canvas->y);
    } else {
        draw_histogram(canvas, series, canvas->y);
    }
    canvas_close(canvas);
}

void canvas_draw_rows(Canvas *canvas, const Chart *chart) {
    canvas->left = CANVAS_MARGIN + INSET;
    canvas->right = CANVAS_WIDTH - CANVAS_MARGIN - INSET;
    canvas->top = canvas->y + CANVAS_GAP;

    // The rows decide the height of the grid, which lies under them.
    Text drawn = {.arena = canvas->out->arena};
    Canvas rows = {&drawn, canvas->top, canvas->left, canvas->right};
    LIST_EACH (const Series, series, &chart->series) {
        draw_row(&rows, chart, series);
    }
    canvas->bottom = rows.y + CANVAS_GAP;
    canvas_x_axis(canvas, &chart->x, true);
    if (chart->of_ratios) {
        double x = canvas_x(canvas, &chart->x, 1);
        canvas_line(canvas, x, canvas->top, x, canvas->bottom, "axis");
    }
    text_add(canvas->out, "%s", text_string(&drawn));
}
