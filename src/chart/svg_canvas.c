#include "chart/svg_canvas.h"

#include <math.h>

#include "base/utf8.h"
#include "render/html.h"

enum { COLORS = 7, LONGEST_SLANTED_LABEL = 130 };

void canvas_text(Canvas *canvas, double x, double y, const char *classes, const char *text) {
    text_add(canvas->out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, classes);
    html_add_text(canvas->out, text);
    text_add(canvas->out, "</text>\n");
}

void canvas_line(Canvas *canvas, double x1, double y1, double x2, double y2, const char *classes) {
    text_add(canvas->out, "<path d=\"M%.1f %.1fL%.1f %.1f\" class=\"%s\"/>\n", x1, y1, x2, y2, classes);
}

void canvas_open_series(Canvas *canvas, const Series *series) {
    text_add(canvas->out, "<g class=\"series color%zu\">\n", series->style % COLORS);
}

void canvas_close(Canvas *canvas) {
    text_add(canvas->out, "</g>\n");
}

double canvas_text_width(const Canvas *canvas, const char *text) {
    return CANVAS_LETTER * (double)utf8_width(utf8_printable(canvas->out->arena, text));
}

const char *canvas_fit_text(const Canvas *canvas, const char *text, double width) {
    Arena *arena = canvas->out->arena;
    return utf8_shorten(arena, utf8_printable(arena, text), (size_t)fmax(1, width / CANVAS_LETTER));
}

double canvas_x(const Canvas *canvas, const ChartAxis *axis, double value) {
    return canvas->left + (canvas->right - canvas->left) * axis_place(axis, value);
}

// Returns the height that they take.
static double draw_slanted_labels(Canvas *canvas, const ChartAxis *axis) {
    double longest = 0;
    double free_from = 0;
    LIST_EACH (const Tick, tick, &axis->ticks) {
        double x = canvas_x(canvas, axis, tick->value);
        if (x >= free_from) {
            const char *label = canvas_fit_text(canvas, tick->label, fmin(LONGEST_SLANTED_LABEL, 1.4 * x));
            text_add(canvas->out, "<g transform=\"translate(%.1f %.1f) rotate(-45)\">", x + 4,
                     canvas->bottom + 14);
            canvas_text(canvas, 0, 0, "end", label);
            canvas_close(canvas);
            longest = fmax(longest, canvas_text_width(canvas, label));
            free_from = x + CANVAS_LINE;
        }
    }
    return 14 + 0.71 * longest;
}

// The last label always stands; any other gives way to the one before it and to the last.
static double draw_level_labels(Canvas *canvas, const ChartAxis *axis) {
    double free_from = 0;
    LIST_EACH (const Tick, tick, &axis->ticks) {
        const Tick *last = &axis->ticks.items[axis->ticks.count - 1];
        double half = canvas_text_width(canvas, tick->label) / 2;
        double x = fmin(canvas_x(canvas, axis, tick->value), CANVAS_WIDTH - half - 4);
        double free_until = canvas_x(canvas, axis, last->value) - canvas_text_width(canvas, last->label) / 2;
        if (tick == last || (x - half >= free_from && x + half + CANVAS_LETTER <= free_until) ||
            axis->of_categories) {
            canvas_text(canvas, x, canvas->bottom + CANVAS_LINE + 1, "middle", tick->label);
            free_from = x + half + CANVAS_LETTER;
        }
    }
    return CANVAS_LINE + 1;
}

static bool labels_need_slant(const Canvas *canvas, const ChartAxis *axis) {
    LIST_EACH (const Tick, tick, &axis->ticks) {
        if (canvas_text_width(canvas, tick->label) * (double)axis->ticks.count >
            canvas->right - canvas->left) {
            return axis->of_categories;
        }
    }
    return false;
}

const char *canvas_axis_title(const Canvas *canvas, const ChartAxis *axis, double width) {
    const char *scale = axis->log ? " (log scale)" : "";
    return arena_format(canvas->out->arena, "%s%s",
                        canvas_fit_text(canvas, axis->title, width - canvas_text_width(canvas, scale)),
                        scale);
}

void canvas_x_axis(Canvas *canvas, const ChartAxis *axis, bool with_grid) {
    LIST_EACH (const Tick, tick, &axis->ticks) {
        double x = canvas_x(canvas, axis, tick->value);
        canvas_line(canvas, x, with_grid ? canvas->top : canvas->bottom, x, canvas->bottom + 4,
                    with_grid ? "grid" : "axis");
    }
    canvas->y = canvas->bottom + CANVAS_LINE + 2;
    canvas->y +=
        labels_need_slant(canvas, axis) ? draw_slanted_labels(canvas, axis) : draw_level_labels(canvas, axis);
    canvas_text(canvas, (canvas->left + canvas->right) / 2, canvas->y, "middle",
                canvas_axis_title(canvas, axis, canvas->right - canvas->left));
}
