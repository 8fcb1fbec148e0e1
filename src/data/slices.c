#include "data/slices.h"

#include "base/arena.h"

void for_each_slice(size_t elements, void (*work)(void *context, Slice slice), void *context) {
    for (size_t first = 0; first < elements; first += SLICE_LENGTH) {
        work(context, (Slice){first, MIN_OF(elements - first, (size_t)SLICE_LENGTH)});
    }
}
