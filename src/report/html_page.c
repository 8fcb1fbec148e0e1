#include "report/html_page.h"

#include "chart/svg.h"
#include "model/format.h"
#include "render/html.h"
#include "report/html_page_part.h"
#include "report/provenance.h"
#include "report/sample_spread.h"

// Where there is room, the main plot stands beside all the answers; elsewhere it follows the first.
static const char opening_style[] =
    ".wrong{margin:1rem 0;padding:.5rem .8rem;border:2px solid;border-radius:6px}.wrong a{color:inherit}\n"
    ".wrong ul{margin:0;padding-left:1.2rem}\n"
    ".answers{margin:1rem 0}h3.question{font-size:1rem;margin:1rem 0 .1rem}.question "
    "a{text-decoration:none}\n"
    ".answers .finding{margin:0;padding:0;border:0;font-size:1rem}.main>*{margin-top:1rem}\n"
    "@media screen and (min-width:56rem),print{.answers{display:grid;column-gap:2rem;\n"
    "grid-template:auto 1fr/1fr min(27rem,42vw)}.main{grid-area:1/2/3}}\n"
    "nav a{margin-left:.6rem;white-space:nowrap}nav~section{break-before:page}\n";

static const char what_it_is[] = "unswitch builds a Vulkan compute shader in several forms, checks that they "
                                 "compute the same thing, and times them on the device.";
static const char what_it_compiles[] = "unswitch builds a Vulkan compute shader in several forms, and shows "
                                       "what each target's compiler makes of them.";
static const char what_it_asks[] =
    " It shows what a choice costs when it is left to run time: a specialization constant (spec) is fixed "
    "when "
    "the pipeline is compiled, and a push constant (push) is read as the shader runs.";

typedef LIST(PagePart) PageParts;

static const Report *with_sorted_samples(Arena *arena, const Report *report) {
    Result *results = ARENA_NEW(arena, Result, report->count);
    for (size_t i = 0; i < report->count; i++) {
        results[i] = spread_sorted(arena, &report->results[i]);
    }
    return arena_copy(arena, &(Report){results, report->count, report->details}, sizeof(Report));
}

static const char *page_title(Arena *arena, const Report *report, const PageParts *parts) {
    if (report->count > 1) {
        return arena_format(arena, "unswitch: %zu results side by side", report->count);
    }
    const char *subject = "studies";
    if (parts->count < 2) {
        ReportSection section = section_of(arena, report->results, parts->count ? parts->items->study : NULL);
        subject = section_title(&section);
    }
    return arena_format(arena, "unswitch: %s on %s", subject ? subject : "a shader",
                        format_device(&report->results->device));
}

// A case that only tunes, or compares shaders, is not.
static bool is_about_constants(const Report *report, const PageParts *parts) {
    return report->results->advice || report->results->studies.count || (parts->count && parts->items->study);
}

static void add_introduction(Text *out, const Report *report, const PageParts *parts) {
    Document opening = {out->arena};
    bool is_compiled = report->results->settings.compile_only;
    document_add_text(&opening, TONE_PLAIN, "%s%s", is_compiled ? what_it_compiles : what_it_is,
                      !is_compiled && is_about_constants(report, parts) ? what_it_asks : "");
    report_add_devices(&opening, report);
    if (report->count == 1 && report->results->date) { // several have theirs beside their devices
        document_add_text(&opening, TONE_FAINT, "%s %s.", is_compiled ? "Compiled" : "Measured",
                          format_date(out->arena, report->results->date));
    }
    html_add_blocks(out, &opening);
}

static void add_wrong_variants(Text *out, const PageParts *parts) {
    Text items = {.arena = out->arena};
    LIST_EACH (const PagePart, part, parts) {
        LIST_EACH (const Block, block, &part->tables.blocks) {
            if (block->anchor) {
                text_add(&items, "<li>");
                html_add_link(
                    &items, block->anchor,
                    format_labelled(out->arena, parts->count > 1 ? part->study : NULL, block->text));
                text_add(&items, "</li>\n");
            }
        }
    }
    if (items.length) {
        text_add(out,
                 "<div class=\"wrong bad\"><b>Wrong output, and so no time.</b> Each link says what "
                 "differed.\n<ul>%s</ul></div>\n",
                 text_string(&items));
    }
}

static void add_question(Text *out, const PagePart *part) {
    text_add(out, "<h3 class=\"question\">");
    html_add_link(out, part->anchor, page_part_heading(out->arena, part));
    text_add(out, "</h3>\n");
    html_add_blocks(out, &part->answer);
}

static void add_answers(Text *out, const Report *report, const PageParts *parts) {
    const PagePart *first = parts->items;
    text_add(out, "<div class=\"answers\"><div>\n");
    add_question(out, first);
    text_add(out, "</div><div class=\"main\">\n");
    page_add_main_plot(out, report, first);
    text_add(out, "</div><div>\n");
    for (size_t i = 1; i < parts->count; i++) {
        add_question(out, &parts->items[i]);
    }
    text_add(out, "</div></div>\n");
}

static void add_contents(Text *out, const PageParts *parts, bool has_commands) {
    text_add(out, "<nav><b>Contents</b>\n");
    LIST_EACH (const PagePart, part, parts) {
        html_add_link(out, part->anchor, part->study ? part->study : format_study_heading(out->arena, NULL));
        text_add(out, "\n");
    }
    if (has_commands) {
        html_add_link(out, "reproduce", "how to reproduce");
    }
    text_add(out, "</nav>\n");
}

void page_html(Text *out, const Report *report) {
    Arena *arena = out->arena;
    report = with_sorted_samples(arena, report);
    StringList studies = section_studies(arena, report->results, report->count);
    PageParts parts = {0};
    for (size_t i = 0; i < studies.count; i++) {
        LIST_ADD(arena, &parts, page_part(arena, report, studies.items[i], i + 1));
    }
    Document commands = {arena};
    report_add_commands(&commands, report);

    const char *title = page_title(arena, report, &parts);
    html_open_page(out, title, arena_format(arena, "%s%s%s", page_part_style, opening_style, svg_style));
    html_add_element(out, "h1", title);
    add_introduction(out, report, &parts);
    add_wrong_variants(out, &parts);
    if (parts.count > 1) {
        add_answers(out, report, &parts);
        add_contents(out, &parts, commands.blocks.count);
    }
    LIST_EACH (const PagePart, part, &parts) {
        page_add_part(out, report, part);
    }
    if (commands.blocks.count) {
        text_add(out, "<h2 id=\"reproduce\">How to reproduce</h2>\n");
        html_add_blocks(out, &commands);
    }
    html_close_page(out);
}

static const char *unused_name(Arena *arena, StringList *used, const char *stem) {
    const char *name = arena_format(arena, "%s.svg", stem);
    for (size_t number = 2; text_list_has(used, name); number++) {
        name = arena_format(arena, "%s-%zu.svg", stem, number);
    }
    LIST_ADD(arena, used, name);
    return name;
}

PlotFiles page_plot_files(Arena *arena, const Report *report) {
    report = with_sorted_samples(arena, report);
    PlotFiles files = {0};
    StringList used = {0};
    StringList studies = section_studies(arena, report->results, report->count);
    for (size_t i = 0; i < studies.count; i++) {
        Figures figures = chart_figures(arena, report->results, report->count, studies.items[i]);
        LIST_EACH (const Figure, figure, &figures) {
            LIST_EACH (const Chart, chart, &figure->charts) {
                const char *label = report_label(arena, report, (size_t)(chart->result - report->results));
                const char *stem = label ? arena_format(arena, "%s-%s", figure->name, label) : figure->name;
                Text svg = {.arena = arena};
                svg_file(&svg, chart, label);
                LIST_ADD(arena, &files, (PlotFile){unused_name(arena, &used, stem), text_string(&svg)});
            }
        }
    }
    return files;
}
