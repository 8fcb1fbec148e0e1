#include "data/png_file.h"

#include <png.h>
#include <string.h>

#include "base/os.h"

bool png_file_has_magic(Bytes file) {
    enum { MAGIC_SIZE = 8 };
    return file.size >= MAGIC_SIZE && png_sig_cmp(file.data, 0, MAGIC_SIZE) == 0;
}

static void on_error(png_structp png, const char *message) {
    error_set(png_get_error_ptr(png), EXIT_BAD_INPUT, "it is no sound PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void take_bytes(png_structp png, uint8_t *out, size_t size) {
    Bytes *rest = png_get_io_ptr(png);
    if (size > rest->size) {
        png_error(png, "it is cut short");
    }
    memcpy(out, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
}

static size_t row_bytes(const Picture *picture) {
    return (size_t)picture->width * picture->channels * scalar_size(picture->type);
}

static bool decode(Arena *arena, png_structp png, png_infop info, Picture *picture, Error *error) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_read_info(png, info);
    *picture = (Picture){png_get_image_width(png, info), png_get_image_height(png, info), 4,
                         png_get_bit_depth(png, info) == 16 ? SCALAR_U16 : SCALAR_U8};
    if ((uint64_t)picture->width * picture->height > MAX_PICTURE_PIXELS) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "it has %u x %u pixels, and the limit for a PNG is 16384 x 16384 in all", picture->width,
                    picture->height);
    }
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    uint8_t *numbers = arena_alloc(arena, picture->height, row_bytes(picture));
    for (size_t i = 0; i < (size_t)passes * picture->height; i++) {
        png_read_row(png, numbers + i % picture->height * row_bytes(picture), NULL);
    }
    picture->numbers = numbers;
    return true;
}

bool png_file_read(Arena *arena, Bytes file, Picture *picture, Error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, take_bytes);
    bool ok =
        info ? decode(arena, png, info, picture, error) : FAIL(error, EXIT_BAD_INPUT, "libpng cannot start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static void put_bytes(png_structp png, uint8_t *data, size_t size) {
    if (!os_file_write(png_get_io_ptr(png), data, size, png_get_error_ptr(png))) {
        png_longjmp(png, 1);
    }
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static bool encode(png_structp png, png_infop info, const Picture *picture) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(png, 1); // several times faster than the default
    png_set_IHDR(png, info, picture->width, picture->height, 8 * (int)scalar_size(picture->type),
                 picture->channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (size_t y = 0; y < picture->height; y++) {
        png_write_row(png, picture->numbers + y * row_bytes(picture));
    }
    png_write_end(png, NULL);
    return true;
}

bool png_file_write(const char *path, Picture picture, Error *error) {
    OsFile *file = os_file_create(path, error);
    if (!file) {
        return false;
    }
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, put_bytes, flush_nothing);
    bool ok = info ? encode(png, info, &picture) : FAIL(error, EXIT_BAD_INPUT, "libpng cannot start");
    png_destroy_write_struct(&png, &info);
    if (!ok) {
        os_file_discard(file);
    }
    return ok && os_file_commit(file, error);
}
