#include "report/html_page.h"

#include "chart/svg.h"
#include "model/format.h"
#include "render/html.h"
#include "report/figures.h"
#include "report/provenance.h"
#include "report/sample_spread.h"
#include "report/tables.h"

static const char plots_style[] =
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,23rem),1fr));gap:1rem;\n"
    "align-items:start;margin:1rem 0}.chart{width:100%;max-width:40rem}\n"
    "@media (min-width:60rem){.plots{grid-template-columns:1fr 1fr}}\n";

static const Report *with_sorted_samples(Arena *arena, const Report *report) {
    Result *results = ARENA_NEW(arena, Result, report->count);
    for (size_t i = 0; i < report->count; i++) {
        results[i] = spread_sorted(arena, &report->results[i]);
    }
    return arena_copy(arena, &(Report){results, report->count, report->details}, sizeof(Report));
}

static const char *label_of(Arena *arena, const Report *report, const Chart *chart) {
    return report_label(arena, report, (size_t)(chart->result - report->results));
}

static void add_opening(Text *out, const Report *report, const StringList *studies) {
    Document devices = {out->arena};
    report_add_devices(&devices, report);
    for (size_t i = 0; i < report->count; i++) {
        if (result_has_wrong_variant(&report->results[i])) {
            document_add_text(
                &devices, TONE_BAD, "%s",
                format_labelled(out->arena, report_label(out->arena, report, i),
                                "Some variants gave wrong output and have no time; see the tables."));
        }
    }
    html_add_element(out, "h1", "unswitch report");
    html_add_blocks(out, &devices);
    const char *heading = "<h2>Findings</h2>\n";
    for (size_t i = 0; i < studies->count; i++) {
        Document findings = {out->arena};
        report_add_findings(&findings, report, studies->items[i]);
        if (findings.blocks.count) {
            text_add(out, "%s", heading);
            heading = "";
            if (studies->count > 1) {
                text_add(out, "<h3><a href=\"#part%zu\">", i + 1);
                html_add_text(out, format_study_heading(out->arena, studies->items[i]));
                text_add(out, "</a></h3>\n");
            }
            html_add_blocks(out, &findings);
        }
    }
}

// With several results, each figure starts a row, so that its charts stand side by side.
static void add_plots(Text *out, const Report *report, const char *study) {
    Figures figures = chart_figures(out->arena, report->results, report->count, study);
    for (size_t i = 0; i < figures.count; i++) {
        if (i == 0 || report->count > 1) {
            text_add(out, "<div class=\"plots\">\n");
        }
        LIST_EACH (const Chart, chart, &figures.items[i].charts) {
            svg_chart(out, chart, label_of(out->arena, report, chart));
        }
        if (i + 1 == figures.count || report->count > 1) {
            text_add(out, "</div>\n");
        }
    }
}

static void add_folded_details(Text *out, const Report *report, size_t index, const char *study) {
    ReportSection section = section_of(out->arena, &report->results[index], study);
    if (section.experiments.count) {
        Document details = {out->arena};
        add_variant_table(&details, &section, true);
        add_driver_statistics(&details, &section);
        add_remarks(&details, &section, NULL, true);
        text_add(out, "<details>");
        html_add_element(
            out, "summary",
            format_labelled(out->arena, report_label(out->arena, report, index), "Every variant in full"));
        html_add_blocks(out, &details);
        text_add(out, "</details>\n");
    }
}

void page_html(Text *out, const Report *report) {
    Arena *arena = out->arena;
    report = with_sorted_samples(arena, report);
    StringList studies = section_studies(arena, report->results, report->count);
    html_open_page(out, arena_format(arena, "unswitch: %s", format_device(&report->results[0].device)),
                   arena_format(arena, "%s%s", plots_style, svg_style));
    add_opening(out, report, &studies);
    for (size_t i = 0; i < studies.count; i++) {
        text_add(out, "<h2 id=\"part%zu\">", i + 1);
        html_add_text(out, format_study_heading(arena, studies.items[i]));
        text_add(out, "</h2>\n");
        add_plots(out, report, studies.items[i]);
        Document tables = {arena};
        report_add_tables(&tables, &(Report){report->results, report->count, .details = false},
                          studies.items[i]);
        html_add_blocks(out, &tables);
        for (size_t j = 0; j < report->count; j++) {
            add_folded_details(out, report, j, studies.items[i]);
        }
    }
    Document commands = {arena};
    report_add_commands(&commands, report);
    html_add_blocks(out, &commands);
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
                const char *label = label_of(arena, report, chart);
                const char *stem = label ? arena_format(arena, "%s-%s", figure->name, label) : figure->name;
                Text svg = {.arena = arena};
                svg_file(&svg, chart, label);
                LIST_ADD(arena, &files, (PlotFile){unused_name(arena, &used, stem), text_string(&svg)});
            }
        }
    }
    return files;
}
