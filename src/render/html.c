#include "render/html.h"

#include <string.h>

#include "base/utf8.h"
#include "render/html_table.h"

static const char style[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#1f2328;--faint:#59636e;--rule:#d1d9e0;\n"
    "--shade:#f6f8fa;--marked:#fff3bf;--good:#0969a8;--bad:#b3400a;--doubt:#7d5f00}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--paper:#0d1117;--ink:#e6edf3;--faint:#9ba5b0;\n"
    "--rule:#3d444d;--shade:#161b22;--marked:#3a3214;--good:#6cb6f5;--bad:#f59a5e;--doubt:#e0cb55}}\n"
    "html{-webkit-text-size-adjust:100%}\n"
    "body{max-width:76rem;margin:0 auto;padding:1rem 12px;background:var(--paper);color:var(--ink);\n"
    "font:1rem/1.5 system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;overflow-wrap:anywhere}\n"
    "h1,h2,h3{line-height:1.25;break-after:avoid}h1{font-size:1.5rem;margin:.5rem 0 .8rem}\n"
    "h2{font-size:1.25rem;margin:2rem 0 .8rem;padding-top:1rem;border-top:1px solid var(--rule)}\n"
    "h2 small{display:block;font-size:.875rem;font-weight:400;color:var(--faint)}\n"
    "h3{font-size:1.0625rem;margin:1.5rem 0 .5rem}\n"
    "p{max-width:54rem;margin:.5rem 0}p.faint{font-size:.875rem}a{color:var(--good)}\n"
    "p:target{background:var(--marked);scroll-margin-top:40vh}\n"
    ".finding{border-left:4px solid;padding-left:.8rem;font-size:1.0625rem}.finding b{display:block}\n"
    "dl{display:grid;grid-template-columns:fit-content(40%) 1fr;gap:.2rem .8rem;margin:.8rem 0}\n"
    "dt{font-weight:600}dd{margin:0}\n"
    "pre{background:var(--shade);padding:.6rem;border-radius:6px;white-space:pre-wrap}\n"
    "pre,code{font:.875em/1.5 ui-monospace,Menlo,Consolas,monospace}\n"
    "summary{cursor:pointer;margin:1rem 0;color:var(--good)}\n"
    ".faint{color:var(--faint)}.good{color:var(--good)}.bad{color:var(--bad)}.doubt{color:var(--doubt)}\n"
    "@page{margin:12mm}\n"
    "@media print{:root{color-scheme:light;font-size:10pt}body{max-width:none;padding:0}\n"
    "details:not([open]),.on-screen{display:none}pre,.finding{break-inside:avoid}}\n";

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

void html_open(Text *out, const char *tag, HtmlLook look) {
    text_add(out, "<%s", tag);
    if (look.tone != TONE_PLAIN || look.classes) {
        text_add(out, " class=\"%s%s%s\"", tone_classes[look.tone],
                 look.tone != TONE_PLAIN && look.classes ? " " : "", look.classes ? look.classes : "");
    }
    if (look.anchor) {
        text_add(out, " id=\"%s\"", look.anchor);
    }
    text_add(out, ">");
}

void html_add_link(Text *out, const char *anchor, const char *text) {
    text_add(out, "<a href=\"#%s\">", anchor);
    html_add_text(out, text);
    text_add(out, "</a>");
}

static void add_prose(Text *out, const char *text) {
    StringList pieces = prose_split(out->arena, text);
    for (size_t i = 0; i < pieces.count; i++) {
        if (i % 2) {
            html_add_element(out, "code", pieces.items[i]);
        } else {
            html_add_text(out, pieces.items[i]);
        }
    }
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
    html_open(out, "p", (HtmlLook){.anchor = block->anchor});
    html_open(out, "b", (HtmlLook){block->tone});
    html_add_text(out, block->text);
    text_add(out, "</b>%s ", block->kind != BLOCK_TITLE ? ":" : block->more ? " ·" : "");
    add_prose(out, has_lines ? NULL : block->more);
    text_add(out, "</p>");
    if (has_lines) {
        add_preformatted(out, block->more);
    }
}

static void add_finding(Text *out, const Block *block) {
    html_open(out, "p", (HtmlLook){block->tone, block->text ? "finding" : "finding again"});
    if (block->text && block->more) {
        html_add_element(out, "b", block->text);
    }
    add_prose(out, block->more ? block->more : block->text);
    text_add(out, "</p>");
}

// Terms that follow each other make one list.
static void add_term(Text *out, const Document *document, const Block *block) {
    const Block *first = document->blocks.items;
    const Block *last = first + document->blocks.count - 1;
    text_add(out, "%s", block == first || block[-1].kind != BLOCK_TERM ? "<dl>" : "");
    html_add_element(out, "dt", block->text);
    text_add(out, "<dd>");
    add_prose(out, block->more);
    text_add(out, "</dd>%s", block == last || block[1].kind != BLOCK_TERM ? "</dl>" : "");
}

void html_add_blocks(Text *out, const Document *document) {
    LIST_EACH (const Block, block, &document->blocks) {
        switch (block->kind) {
        case BLOCK_TITLE:
        case BLOCK_REMARK:
            add_pair(out, block);
            break;
        case BLOCK_TERM:
            add_term(out, document, block);
            break;
        case BLOCK_HEADING:
            html_add_element(out, "h3", block->text);
            break;
        case BLOCK_TEXT:
            html_open(out, "p", (HtmlLook){block->tone});
            add_prose(out, block->text);
            text_add(out, "</p>");
            break;
        case BLOCK_FINDING:
            add_finding(out, block);
            break;
        case BLOCK_CODE:
        case BLOCK_COMMAND:
            add_preformatted(out, block->text);
            break;
        case BLOCK_TABLE:
            html_add_table(out, &block->table);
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
    text_add(out, "\n<style>\n%s", style);
    html_add_table_style(out);
    text_add(out, "%s</style>\n</head>\n<body>\n", more_style);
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
        html_open(out, "h1", (HtmlLook){title->tone});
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
