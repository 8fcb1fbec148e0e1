#include "render/html.h"

#include <string.h>

#include "base/utf8.h"

static const char style[] =
    ":root{color-scheme:light "
    "dark;--paper:#fff;--ink:#1f2328;--faint:#59636e;--rule:#d1d9e0;--shade:#f6f8fa;\n"
    "--good:#0969a8;--bad:#b3400a;--doubt:#7d5f00}\n"
    "@media (prefers-color-scheme:dark){:root{--paper:#0d1117;--ink:#e6edf3;--faint:#9ba5b0;--rule:#3d444d;\n"
    "--shade:#161b22;--good:#6cb6f5;--bad:#f59a5e;--doubt:#e0cb55}}\n"
    "body{max-width:72rem;margin:0 auto;padding:1rem;background:var(--paper);color:var(--ink);\n"
    "font:16px/1.5 system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:1.5rem;margin:.5rem 0}h3{font-size:1rem;margin:1.2rem 0 .3rem}\n"
    "h2{font-size:1.25rem;margin:2.2rem 0 .8rem;border-bottom:1px solid var(--rule)}\n"
    "p{max-width:54rem;margin:.5rem 0}p.faint{font-size:.875rem}a{color:var(--good)}\n"
    ".finding{border-left:3px solid var(--good);padding-left:.8rem}\n"
    "pre{background:var(--shade);padding:.6rem;border-radius:6px;white-space:pre-wrap;font-size:.875rem}\n"
    "summary{cursor:pointer;margin:1rem 0;color:var(--good)}\n"
    ".table{overflow-x:auto;margin:1rem 0}\n"
    "table{border-collapse:collapse;font-size:.875rem;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
    "th,td{padding:.15rem .6rem;text-align:right}.left{text-align:left}th{border-bottom:1px solid "
    "var(--ink)}\n"
    "tbody tr:nth-child(even){background:var(--shade)}tr.group{border-top:1px solid var(--rule)}\n"
    "td small{display:inline-block;min-width:2.4em;color:var(--faint)}\n"
    ".faint{color:var(--faint)}.good{color:var(--good)}.bad{color:var(--bad)}.doubt{color:var(--doubt)}\n";

static const char *const tone_classes[] = {[TONE_PLAIN] = "",
                                           [TONE_FAINT] = "faint",
                                           [TONE_GOOD] = "good",
                                           [TONE_BAD] = "bad",
                                           [TONE_DOUBT] = "doubt"};

void html_add_text(Text *out, const char *text) {
    for (const char *at = utf8_printable(out->arena, text); *at;) {
        size_t plain = strcspn(at, "<>&\"");
        text_add_bytes(out, at, plain);
        at += plain;
        if (*at) {
            text_add(out, "&%s;", *at == '<' ? "lt" : *at == '>' ? "gt" : *at == '&' ? "amp" : "quot");
            at++;
        }
    }
}

void html_add_element(Text *out, const char *tag, const char *text) {
    text_add(out, "<%s>", tag);
    html_add_text(out, text);
    text_add(out, "</%s>", tag);
}

static void open_element(Text *out, const char *tag, Tone tone, const char *other_class) {
    if (tone == TONE_PLAIN && !other_class) {
        text_add(out, "<%s>", tag);
    } else {
        text_add(out, "<%s class=\"%s%s%s\">", tag, tone_classes[tone],
                 tone != TONE_PLAIN && other_class ? " " : "", other_class ? other_class : "");
    }
}

static void add_cell(Text *out, const char *tag, const Column *column, Cell cell) {
    open_element(out, tag, cell.tone, column->numeric || !cell.text ? NULL : "left");
    html_add_text(out, cell.text);
    if (column->has_asides) {
        text_add(out, " ");
        html_add_element(out, "small", cell.aside);
    }
    text_add(out, "</%s>", tag);
}

static void add_table(Text *out, const Table *table) {
    text_add(out, "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>");
    LIST_EACH (const Column, column, &table->columns) {
        add_cell(out, "th", column, (Cell){column->title});
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    LIST_EACH (const Row, row, &table->rows) {
        open_element(out, "tr", TONE_PLAIN, row->opens_group ? "group" : NULL);
        for (size_t i = 0; i < table->columns.count; i++) {
            add_cell(out, "td", &table->columns.items[i], row->cells.items[i]);
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody></table></div>");
}

static void add_preformatted(Text *out, const char *text) {
    StringList lines = utf8_wrap(out->arena, text, SIZE_MAX);
    text_add(out, "<pre>");
    for (size_t i = 0; i < lines.count; i++) {
        text_add_bytes(out, "\n", i > 0);
        html_add_text(out, lines.items[i]);
    }
    text_add(out, "</pre>");
}

// A title or a remark.
static void add_pair(Text *out, const Block *block) {
    bool has_lines = block->more && strchr(block->more, '\n');
    text_add(out, "<p>");
    open_element(out, "b", block->tone, NULL);
    html_add_text(out, block->text);
    text_add(out, "</b>%s ", block->kind != BLOCK_TITLE ? ":" : block->more ? " ·" : "");
    html_add_text(out, has_lines ? NULL : block->more);
    text_add(out, "</p>");
    if (has_lines) {
        add_preformatted(out, block->more);
    }
}

void html_add_blocks(Text *out, const Document *document) {
    LIST_EACH (const Block, block, &document->blocks) {
        switch (block->kind) {
        case BLOCK_TITLE:
        case BLOCK_REMARK:
        case BLOCK_TERM:
            add_pair(out, block);
            break;
        case BLOCK_HEADING:
            html_add_element(out, "h2", block->text);
            break;
        case BLOCK_TEXT:
        case BLOCK_FINDING:
            open_element(out, "p", block->tone, block->kind == BLOCK_FINDING ? "finding" : NULL);
            html_add_text(out, block->text);
            text_add(out, "</p>");
            break;
        case BLOCK_CODE:
        case BLOCK_COMMAND:
            add_preformatted(out, block->text);
            break;
        case BLOCK_TABLE:
            add_table(out, &block->table);
            break;
        }
        text_add(out, "\n");
    }
}

void html_open_page(Text *out, const char *title, const char *more_style) {
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    html_add_element(out, "title", title);
    text_add(out, "\n<style>\n%s%s</style>\n</head>\n<body>\n", style, more_style);
}

void html_close_page(Text *out) {
    text_add(out, "</body>\n</html>\n");
}

void document_to_html(Text *out, const Document *document) {
    Document rest = *document;
    const Block *title =
        rest.blocks.count && rest.blocks.items->kind == BLOCK_TITLE ? rest.blocks.items : NULL;
    html_open_page(out, title ? title->text : "unswitch", "");
    if (title) {
        open_element(out, "h1", title->tone, NULL);
        html_add_text(out, title->text);
        text_add(out, "</h1>\n");
        if (title->more) {
            html_add_element(out, "p", title->more);
        }
        rest.blocks.items++;
        rest.blocks.count--;
    }
    html_add_blocks(out, &rest);
    html_close_page(out);
}
