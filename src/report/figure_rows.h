// Charts with a row for each variant or value: bars and histograms.
#pragma once

#include "report/figures.h"

Figure figure_of_times(Charting *charting);  // of the results that have one experiment
Figure figure_of_worths(Charting *charting); // of those with advice
Figure figure_of_samples(Charting *charting);
