// A typed case as files that `run` takes.
#pragma once

#include "case/spec.h"

// Writes the case file at `path`, and beside it its modules and data, whose names start with its stem. The
// case file comes last, so it never names a file that is missing. Several points become `variants`.
bool case_write(const char *path, const CaseSpec *spec, Error *error);
