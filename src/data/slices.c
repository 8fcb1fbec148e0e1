#include "data/slices.h"

#include "base/os.h"

typedef struct {
    size_t elements;
    void (*work)(void *context, Slice slice);
    void *context;
} SlicedWork;

static void work_on_slice(void *context, size_t index) {
    const SlicedWork *sliced = context;
    size_t first = index * SLICE_LENGTH;
    sliced->work(sliced->context, (Slice){first, MIN_OF(sliced->elements - first, (size_t)SLICE_LENGTH)});
}

void for_each_slice(size_t elements, void (*work)(void *context, Slice slice), void *context) {
    os_parallel((elements + SLICE_LENGTH - 1) / SLICE_LENGTH, work_on_slice,
                &(SlicedWork){elements, work, context});
}
