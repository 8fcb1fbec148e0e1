// A result's plot as line charts.
#pragma once

#include "report/figures.h"

Figure figure_of_plot(Charting *charting, const Plot *plot);
