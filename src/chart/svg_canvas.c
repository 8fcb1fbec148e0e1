#include "chart/svg_canvas.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "render/html.h"
#include "render/text_width.h"

enum { COLORS = 7, LONGEST_SLANTED_LABEL = 130, MOST_LINES = 5 };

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
    return CANVAS_FONT * text_width(canvas->out->arena, text);
}

const char *canvas_fit_text(const Canvas *canvas, const char *text, double width) {
    Arena *arena = canvas->out->arena;
    text = utf8_shorten(arena, utf8_printable(arena, text), CANVAS_WIDTH / 4); // no letter is narrower
    for (size_t columns = utf8_width(text); columns > 1 && canvas_text_width(canvas, text) > width;) {
        text = utf8_shorten(arena, text, --columns);
    }
    return text;
}

// Of the first line of printable text.
static size_t line_bytes(const Canvas *canvas, const char *text, double width) {
    const char *fitting = canvas_fit_text(canvas, text, width);
    if (text_equal(fitting, text)) {
        return strlen(text);
    }
    size_t most = strlen(fitting) - strlen("…");
    size_t size = most;
    while (size && text[size] != ' ' && text[size - 1] != ',') {
        size--;
    }
    return size ? size : most;
}

StringList canvas_wrap_text(const Canvas *canvas, const char *text, double width) {
    Arena *arena = canvas->out->arena;
    StringList lines = {0};
    for (text = utf8_printable(arena, text); *text && lines.count < MOST_LINES - 1;
         text += strspn(text, " ")) {
        size_t size = line_bytes(canvas, text, width);
        LIST_ADD(arena, &lines, arena_copy(arena, text, size));
        text += size;
    }
    if (*text || !lines.count) {
        LIST_ADD(arena, &lines, canvas_fit_text(canvas, text, width));
    }
    return lines;
}

double canvas_x(const Canvas *canvas, const ChartAxis *axis, double value) {
    return canvas->left + (canvas->right - canvas->left) * axis_place(axis, value);
}

// Bytes that open every label, up to the end of a word.
static size_t shared_opening(const ChartAxis *axis) {
    const char *first = axis->ticks.items[0].label;
    size_t size = strlen(first);
    LIST_EACH (const Tick, tick, &axis->ticks) {
        while (size && (strncmp(first, tick->label, size) != 0 || !strchr(" ,-_/", first[size - 1]))) {
            size--;
        }
    }
    return size;
}

// Returns the height that they take.
static double draw_slanted_labels(Canvas *canvas, const ChartAxis *axis) {
    double longest = 0;
    double free_from = 0;
    size_t opening = shared_opening(axis);
    LIST_EACH (const Tick, tick, &axis->ticks) {
        double x = canvas_x(canvas, axis, tick->value);
        if (x >= free_from) {
            const char *label =
                arena_format(canvas->out->arena, "%s%s", opening ? "…" : "", tick->label + opening);
            label = canvas_fit_text(canvas, label, fmin(LONGEST_SLANTED_LABEL, 1.4 * x));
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
        double x = fmax(half + 4, fmin(canvas_x(canvas, axis, tick->value), CANVAS_WIDTH - half - 4));
        double last_half = canvas_text_width(canvas, last->label) / 2;
        double free_until =
            fmin(canvas_x(canvas, axis, last->value), CANVAS_WIDTH - last_half - 4) - last_half;
        if (tick == last || (x - half >= free_from && x + half + CANVAS_GAP <= free_until) ||
            axis->of_categories) {
            canvas_text(canvas, x, canvas->bottom + CANVAS_LINE + 1, "middle", tick->label);
            free_from = x + half + CANVAS_GAP;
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
