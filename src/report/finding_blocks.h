// A result's findings as blocks, for a terminal or Markdown. `study` is null for a user's case.
#pragma once

#include "report/report.h"

// The first finding, which answers the study's own question. Null when it has none.
const Finding *finding_first(const Result *result, const char *study);

// The question, with each result's answer or the reason why it has none. `with_name` says which study asks
// it.
void findings_add_answer(Document *document, const Report *report, const char *study, bool with_name);

// All but the first. A question that several results answer is asked once.
void findings_add_rest(Document *document, const Report *report, const char *study);
