// Results as CSV.
#pragma once

#include "base/text.h"
#include "model/result.h"

// A row for each variant and a column for each quantity and parameter. Text that a spreadsheet would run as a
// formula gets a ' in front.
void export_csv(Text *out, const Result *results, size_t count);
