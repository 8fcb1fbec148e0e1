// Results for Google Benchmark's tools.
#pragma once

#include "base/text.h"
#include "model/result.h"

// Google Benchmark's JSON, with one benchmark for each variant: "EXPERIMENT/VARIANT".
void export_gbench(Text *out, const Result *result);
