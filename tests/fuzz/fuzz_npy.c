#include <stdlib.h>

#include "data/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    ScalarType type;
    Bytes elements;
    Error error;
    if (npy_read(&arena, (Bytes){data, size}, &type, &elements, &error) &&
        (elements.data + elements.size != data + size || elements.size % scalar_size(type))) {
        abort();
    }
    arena_free(&arena);
    return 0;
}
