// Documents as text for a terminal, a pipe or a file.
#pragma once

#include "render/document.h"

typedef struct {
    bool color;
    size_t columns; // of the terminal; 0 for a file or a pipe, where tables are never folded
} TerminalStyle;

void document_to_terminal(Text *out, const Document *document, TerminalStyle style);
