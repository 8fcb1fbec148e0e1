// The charts of a search: its progress, and time against each key.
#pragma once

#include "report/figures.h"

// None for a result that is not of `tune`.
Figures figures_of_tuning(Charting *charting);
