// A point's passes as keys, with their modules as files.
#pragma once

#include "case/writer_document.h"

// A single dispatch goes into the mapping itself, and anything more under `passes`.
bool writer_put_passes(CaseWriter *writer, int mapping, const CasePasses *passes);
