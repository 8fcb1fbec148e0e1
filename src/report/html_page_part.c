#include "report/html_page_part.h"

#include "chart/svg.h"
#include "model/format.h"
#include "render/html.h"
#include "report/finding_blocks.h"
#include "report/provenance.h"
#include "report/tables.h"

#define DETAILS_TITLE "Every variant in full"

// On paper, charts are inline, since browsers break grids and flex boxes across pages badly.
const char page_part_style[] =
    ".beside{display:flex;flex-wrap:wrap;gap:1rem 1.5rem;align-items:start;margin:1.2rem 0}\n"
    ".beside>aside{flex:1 1 20rem}.beside>div{flex:99 1 48rem;min-width:0}\n"
    "aside{box-sizing:border-box;padding:.1rem "
    ".8rem;background:var(--shade);border-radius:6px;font-size:.875rem}\n"
    "aside h3{margin:.6rem 0 0;font:inherit;color:var(--faint)}\n"
    "aside dl{margin:.2rem 0 .6rem;line-height:1.35}\n"
    "@media screen and (min-width:73rem) and (min-height:40rem){.beside>aside{position:sticky;top:1rem}}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,22.5rem),1fr));gap:1rem;\n"
    "align-items:start}.twins{align-items:end}.plots+.plots{margin-top:1rem}.chart{width:100%;max-width:"
    "30rem}\n"
    ".further{columns:22rem;column-gap:2rem;font-size:.9375rem}\n"
    ".further .finding{margin:0 0 .6rem;padding:0;border:0;font-size:inherit;break-inside:avoid}\n"
    ".further .again{margin-top:-.6rem;break-before:avoid}\n"
    "@media print{.beside,.plots{display:block}aside{border:1px solid var(--rule);break-inside:avoid}\n"
    ".beside .chart,details .chart{width:48%;margin:2mm 1% 0 0;vertical-align:top}.further{columns:auto}}\n";

// The first row of the experiment, in whichever table has it.
static Row *find_row(Document *tables, const char *experiment) {
    LIST_EACH (Block, block, &tables->blocks) {
        LIST_EACH (Row, row, &block->table.rows) {
            if (experiment && text_equal(row->experiment, experiment)) {
                return row;
            }
        }
    }
    return NULL;
}

static void add_anchors(Arena *arena, const Report *report, PagePart *part) {
    const Finding *first = finding_first(report->results, part->study);
    Row *row = first && report->count == 1 ? find_row(&part->tables, first->experiment) : NULL;
    if (row) {
        part->answer_row = row->anchor = arena_format(arena, "%s-row", part->anchor);
    }
    size_t wrong = 0;
    LIST_EACH (Block, block, &part->tables.blocks) {
        if (block->kind == BLOCK_REMARK && block->tone == TONE_BAD) {
            block->anchor = arena_format(arena, "%s-wrong%zu", part->anchor, ++wrong);
        }
    }
}

PagePart page_part(Arena *arena, const Report *report, const char *study, size_t number) {
    PagePart part = {study, arena_format(arena, "part%zu", number), .answer = {arena},
                     .figures = chart_figures(arena, report->results, report->count, study),
                     .tables = {arena, .details_name = "“" DETAILS_TITLE "”"}};
    if (part.figures.count && part.figures.items[part.figures.count - 1].is_detail) {
        part.detail = part.figures.items[--part.figures.count];
    }
    findings_add_answer(&part.answer, report, study, false);
    Block *first = part.answer.blocks.items;
    if (first && first->more) {
        part.question = first->text;
        first->text = NULL;
    } else if (!study && report->results->advice) {
        part.question = "Which values should be specialization constants?";
    } else if (!study && result_is_tuned(report->results)) {
        part.question = "Which values are fastest?";
    } else if (!study && report->results->settings.compile_only) {
        part.question = "What does each compiler make of it?";
    }
    report_add_tables(&part.tables, &(Report){report->results, report->count}, study);
    add_anchors(arena, report, &part);
    return part;
}

const char *page_part_heading(Arena *arena, const PagePart *part) {
    return part->question ? part->question : format_study_heading(arena, part->study);
}

static void add_chart(Text *out, const Report *report, const Chart *chart) {
    svg_chart(out, chart, report_label(out->arena, report, (size_t)(chart->result - report->results)));
}

// With several results each figure starts a row, so that its charts stand side by side.
static void add_figures(Text *out, const Report *report, const Figures *figures) {
    text_add(out, "<div class=\"plots%s\">\n", report->count > 1 ? " twins" : "");
    LIST_EACH (const Figure, figure, figures) {
        if (figure > figures->items && report->count > 1) {
            text_add(out, "</div><div class=\"plots twins\">\n");
        }
        LIST_EACH (const Chart, chart, &figure->charts) {
            add_chart(out, report, chart);
        }
    }
    text_add(out, "</div>\n");
}

static bool is_variant(const Report *report, const char *study, const char *name) {
    for (size_t i = 0; i < report->count; i++) {
        const StudyKey *key = result_study(&report->results[i], study);
        for (size_t j = 0; key && j < key->variants.count; j++) {
            if (text_equal(key->variants.items[j].name, name)) {
                return true;
            }
        }
    }
    return false;
}

static void add_terms(Text *out, const char *title, const Document *terms) {
    if (terms->blocks.count) {
        html_add_element(out, "h3", title);
        html_add_blocks(out, terms);
    }
}

static void add_key(Text *out, const Report *report, const char *study, bool with_params) {
    Document key = {out->arena};
    Document variants = {out->arena};
    Document params = {out->arena};
    report_add_key(&key, report, study);
    LIST_EACH (const Block, term, &key.blocks) {
        document_add(is_variant(report, study, term->text) ? &variants : &params, *term);
    }
    params.blocks.count = with_params ? params.blocks.count : 0;
    if (variants.blocks.count || params.blocks.count) {
        text_add(out, "<aside>");
        add_terms(out, "Variants", &variants);
        add_terms(out, "Parameters", &params);
        text_add(out, "</aside>\n");
    }
}

void page_add_main_plot(Text *out, const Report *report, const PagePart *part) {
    if (part->figures.count) {
        add_figures(out, report, &(Figures){part->figures.items, 1});
        add_key(out, report, part->study, false);
    }
}

static void add_key_and_plots(Text *out, const Report *report, const PagePart *part) {
    text_add(out, "<div class=\"beside\">\n");
    add_key(out, report, part->study, true);
    text_add(out, "<div>\n");
    add_figures(out, report, &part->figures);
    text_add(out, "</div></div>\n");
}

static void add_folded_details(Text *out, const Report *report, size_t index, const PagePart *part) {
    ReportSection section = section_of(out->arena, &report->results[index], part->study);
    if (section.experiments.count) {
        Document details = {out->arena};
        if (!section.result->settings.compile_only) {
            add_variant_table(&details, &section, true);
        }
        add_pass_shares(&details, &section);
        add_driver_statistics(&details, &section);
        add_remarks(&details, &section, NULL, true);
        if (result_is_tuned(section.result)) {
            add_tuning_failures(&details, section.result, true);
        }
        text_add(out, "<details%s>", report->details ? " open" : "");
        html_add_element(out, "summary",
                         format_labelled(out->arena, report_label(out->arena, report, index), DETAILS_TITLE));
        LIST_EACH (const Chart, chart, &part->detail.charts) {
            if (chart->result == section.result) {
                add_chart(out, report, chart);
            }
        }
        html_add_blocks(out, &details);
        text_add(out, "</details>\n");
    }
}

void page_add_part(Text *out, const Report *report, const PagePart *part) {
    html_open(out, "section", (HtmlLook){.anchor = part->anchor});
    text_add(out, "<h2>");
    if (part->question && part->study) {
        html_add_element(out, "small", format_study_heading(out->arena, part->study));
    }
    html_add_text(out, page_part_heading(out->arena, part));
    text_add(out, "</h2>\n");
    html_add_blocks(out, &part->answer);
    if (part->answer_row) {
        text_add(out, "<p class=\"faint on-screen\">");
        html_add_link(out, part->answer_row, "Show the row behind this answer");
        text_add(out, "</p>\n");
    }
    Document rest = {out->arena};
    findings_add_rest(&rest, report, part->study);
    if (!part->study) { // a case's findings read on from its answer
        html_add_blocks(out, &rest);
    }
    add_key_and_plots(out, report, part);
    if (part->study && rest.blocks.count) {
        text_add(out, "<h3>Further findings</h3>\n<div class=\"further\">\n");
        html_add_blocks(out, &rest);
        text_add(out, "</div>\n");
    }
    if (part->study && part->tables.blocks.count) {
        html_add_element(out, "h3", report->results->settings.compile_only ? "The code" : "Measurements");
    }
    html_add_blocks(out, &part->tables);
    for (size_t i = 0; i < report->count; i++) {
        add_folded_details(out, report, i, part);
    }
    text_add(out, "</section>\n");
}
