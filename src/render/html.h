// Documents as HTML. A page is one file without scripts, and may load nothing.
#pragma once

#include "render/document.h"

// As text of HTML or XML, in an element or in a quoted attribute.
void html_add_text(Text *out, const char *text);

void html_add_element(Text *out, const char *tag, const char *text);

// Classes and anchors are the program's own words, never a user's.
typedef struct {
    Tone tone;
    const char *classes, *anchor; // either may be null
} HtmlLook;

void html_open(Text *out, const char *tag, HtmlLook look);
void html_add_link(Text *out, const char *anchor, const char *text);

void html_open_page(Text *out, const char *title, const char *more_style);
void html_add_blocks(Text *out, const Document *document);
void html_close_page(Text *out);

// The three in one. A title that opens the document is the page's.
void document_to_html(Text *out, const Document *document);
