// Tables in a page. None scrolls sideways: where one is too wide for the window or the paper, each row folds
// into a line of keys and lines of figures, and so does the header, which stays in sight.
#pragma once

#include "render/document.h"

void html_add_table(Text *out, const Table *table);
void html_add_table_style(Text *out);
