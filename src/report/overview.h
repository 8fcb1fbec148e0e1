// Several studies on one screen: each question with its answer, and a bar chart under the first.
#pragma once

#include "report/report.h"

// `studies` holds no null.
void overview_add(Document *document, const Report *report, const StringList *studies);
