#include <stdlib.h>

#include "data/image_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The first byte picks the format, and the rest is the file.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Arena arena = {0};
    TexelFormat format = 1 + data[0] / 2 % (TEXEL_FORMAT_COUNT - 1);
    ImageFile file;
    Error error;
    if (image_file_read(&arena, (Bytes){data + 1, size - 1}, format, data[0] % 2, &file, &error)) {
        uint64_t texels = (uint64_t)file.size[0] * file.size[1] * file.size[2];
        if (texels && texels * texel_size(texel_info(format)) != file.texels.size) {
            abort();
        }
    }
    arena_free(&arena);
    return 0;
}
