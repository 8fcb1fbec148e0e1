// A case's resources and their checks as keys, with their data as files.
#pragma once

#include "case/writer_document.h"

bool writer_put_resources(CaseWriter *writer, int root, const Resources *resources);

// A variant has no resources of its own, so the counts that differ between points become its lets.
bool writer_put_counts(CaseWriter *writer, int mapping, const CasePoint *point);
