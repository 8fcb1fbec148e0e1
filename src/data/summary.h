// Reducing a buffer's contents to a few numbers. Layouts are fitted, and padding never counts.
#pragma once

#include "data/gather.h"
#include "model/output_summary.h"
#include "model/resource.h"

// The digest of a buffer is the sum of its pieces', as long as it is always cut at the same places.
uint64_t summary_digest(const BufferLayout *layout, bool unordered, BufferPiece piece);

// Null when the layout has no floats. `values` may end before the buffer does.
const FloatSummary *summary_of_floats(Arena *arena, const BufferLayout *layout, const Resource *resource,
                                      Bytes values);
