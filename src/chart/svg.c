#include "chart/svg.h"

#include "chart/svg_bars.h"
#include "chart/svg_lines.h"
#include "model/format.h"
#include "render/html.h"
#include "render/text_width.h"

enum { FILE_WIDTH = 468 };

// How much wider than plain text the classes of svg_style are.
#define TITLE_SCALE (BOLD_WIDENING * 14 / CANVAS_FONT)
#define SMALL_SCALE (12.0 / CANVAS_FONT)

// The hues are Okabe and Ito's, which stay apart under every common kind of colour blindness.
const char svg_style[] =
    ".chart{font:13px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;color:#1f2328}\n"
    ".chart text{fill:currentColor}.chart .end{text-anchor:end}.chart .middle{text-anchor:middle}\n"
    ".chart .title{font-size:14px;font-weight:600}.chart .small{font-size:12px}.chart .faint{color:#59636e}\n"
    ".chart .paper{fill:#fff;stroke:#d1d9e0}.chart .grid{stroke:#e4e8ec}.chart .axis{stroke:#6e7781}\n"
    ".chart .mark{stroke:#fff;stroke-width:4;stroke-linejoin:round;paint-order:stroke}\n"
    ".chart .line,.chart .marker,.chart .whisker{fill:none;stroke:currentColor;stroke-width:1.8}\n"
    ".chart .whisker{stroke-width:1.1}.chart .marker{pointer-events:all}.chart .ink{color:#1f2328}\n"
    ".chart .dashed{stroke-dasharray:7 4}.chart .dotted{stroke-dasharray:2 3}\n"
    ".chart .stem{stroke:currentColor;stroke-width:7;stroke-opacity:.3}\n"
    ".chart .dot{stroke:currentColor;stroke-width:5;stroke-linecap:round;stroke-opacity:.4}\n"
    ".chart .area{fill:currentColor;fill-opacity:.55;stroke:currentColor}\n"
    ".color0{color:#0072b2}.color1{color:#d55e00}.color2{color:#009e73}.color3{color:#b8559a}\n"
    ".color4{color:#b87f00}.color5{color:#3596cf}.color6{color:#444}\n"
    "@media screen and (prefers-color-scheme:dark){\n"
    ".chart,.chart .ink{color:#e6edf3}.chart .faint{color:#9ba5b0}.chart .mark{stroke:#0d1117}\n"
    ".chart .paper{fill:#0d1117;stroke:#3d444d}.chart .grid{stroke:#262c36}.chart .axis{stroke:#8b949e}\n"
    ".color0{color:#4a9fe0}.color1{color:#f07f2e}.color2{color:#1fc295}.color3{color:#dd8fbd}\n"
    ".color4{color:#f0e442}.color5{color:#a5dcfb}.color6{color:#ccc}}\n";

static void draw_wrapped(Canvas *canvas, const char *classes, const char *text, double scale) {
    StringList lines = canvas_wrap_text(canvas, text, (CANVAS_WIDTH - 2 * CANVAS_MARGIN) / scale);
    LIST_EACH (const char *const, line, &lines) {
        canvas->y += CANVAS_LINE;
        canvas_text(canvas, CANVAS_MARGIN, canvas->y, classes, *line);
    }
}

static void draw(Text *out, const Chart *chart, const char *label, bool is_file) {
    const DeviceInfo *device = &chart->result->device;
    const char *source =
        arena_format(out->arena, "%s, %s%s", format_device(device), format_driver(device),
                     device->kind == DEVICE_SOFTWARE ? ": software, which tells nothing about GPUs" : "");
    Text body = {.arena = out->arena};
    Canvas canvas = {&body, .y = 4};
    draw_wrapped(&canvas, "title", chart->title, TITLE_SCALE);
    draw_wrapped(&canvas, "small faint", format_labelled(out->arena, label, source), SMALL_SCALE);
    canvas.y += 4;
    (chart->kind == CHART_LINES ? canvas_draw_lines : canvas_draw_rows)(&canvas, chart);
    canvas.y += 4;
    draw_wrapped(&canvas, "small faint", chart->caption, SMALL_SCALE);
    LIST_EACH (const char *const, note, &chart->notes) {
        draw_wrapped(&canvas, "small", *note, SMALL_SCALE);
    }

    double height = canvas.y + CANVAS_MARGIN;
    text_add(out, "<svg class=\"chart\" role=\"img\" viewBox=\"0 0 %d %.0f\"", CANVAS_WIDTH, height);
    if (is_file) {
        text_add(out, " xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\"", FILE_WIDTH,
                 height * FILE_WIDTH / CANVAS_WIDTH);
    }
    text_add(out, ">\n<title>");
    html_add_text(out, chart->title);
    text_add(out, "</title>\n");
    if (is_file) {
        text_add(out, "<style>\n%s</style>\n", svg_style);
    }
    text_add(out,
             "<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%.0f\" rx=\"6\" class=\"paper\"/>\n%s</svg>\n",
             CANVAS_WIDTH - 1, height - 1, text_string(&body));
}

void svg_chart(Text *out, const Chart *chart, const char *label) {
    draw(out, chart, label, false);
}

void svg_file(Text *out, const Chart *chart, const char *label) {
    draw(out, chart, label, true);
}
