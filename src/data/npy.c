#include "data/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, LENGTH_AT = MAGIC_SIZE + 2, MAX_HEADER_SIZE = 1 << 16 };

bool npy_has_magic(Bytes file) {
    return file.size >= MAGIC_SIZE && memcmp(file.data, magic, MAGIC_SIZE) == 0;
}

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
// Returns where the value starts, or "".
static const char *header_value(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool read_type(Arena *arena, const char *header, ScalarType *type, Error *error) {
    const char *value = header_value(header, "descr");
    const char *descr = arena_copy(arena, value, MIN_OF(strcspn(value, "'\""), (size_t)16));
    const char *kind = descr + strspn(descr, "<>|=");
    kind = text_equal(kind, "b1") ? "u1" : kind;
    for (*type = 0; *type < SCALAR_BOOL; ++*type) {
        if (text_equal(kind, arena_format(arena, "%c%zu", scalar_type_name(*type)[0], scalar_size(*type)))) {
            return *descr != '>' || scalar_size(*type) == 1 ||
                   FAIL(error, EXIT_BAD_INPUT, "it is big-endian; save array.astype('<%s')", kind);
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "its dtype %s is no plain integer or float; save array.view(numpy.uint32)",
                *descr == '[' ? "is a record, which" : descr);
}

static bool read_count(const char *header, uint64_t *count, NpyShape *shape, Error *error) {
    *shape = (NpyShape){0};
    const char *at = header_value(header, "shape");
    if (*at++ != '(') {
        return FAIL(error, EXIT_BAD_INPUT, "its header has no shape");
    }
    size_t long_axes = 0;
    for (*count = 1; *(at += strspn(at, ", L")) != ')';) {
        char *end = NULL;
        uint64_t length = strtoull(at, &end, 10);
        if (*at < '0' || *at > '9' || (length && *count > UINT64_MAX / sizeof(double) / length)) {
            return FAIL(error, EXIT_BAD_INPUT, "the shape in its header is damaged");
        }
        *count *= length;
        if (shape->rank++ < NPY_KEPT_AXES) {
            shape->lengths[shape->rank - 1] = length;
        }
        long_axes += length > 1;
        at = end;
    }
    return *header_value(header, "fortran_order") != 'T' || long_axes < 2 ||
           FAIL(error, EXIT_BAD_INPUT, "it is in Fortran order; save numpy.ascontiguousarray(array)");
}

bool npy_read_shaped(Arena *arena, Bytes file, ScalarType *type, NpyShape *shape, Bytes *elements,
                     Error *error) {
    if (!npy_has_magic(file) || file.size < LENGTH_AT + sizeof(uint32_t)) {
        return FAIL(error, EXIT_BAD_INPUT, "it does not start like a file from numpy.save");
    }
    unsigned version = file.data[MAGIC_SIZE];
    if (version < 1 || version > 3) {
        return FAIL(error, EXIT_BAD_INPUT, "it has version %u of the .npy format, and only 1 to 3 are read",
                    version);
    }
    ScalarType length_type = version == 1 ? SCALAR_U16 : SCALAR_U32;
    size_t start = LENGTH_AT + scalar_size(length_type);
    size_t length = scalar_load(length_type, file.data + LENGTH_AT, 0).bits;
    if (length > file.size - start || length > MAX_HEADER_SIZE) {
        return FAIL(error, EXIT_BAD_INPUT, "its header is cut short or damaged");
    }
    const char *header = arena_copy(arena, file.data + start, length);
    uint64_t count = 0;
    if (!read_type(arena, header, type, error) || !read_count(header, &count, shape, error)) {
        return false;
    }
    *elements = (Bytes){file.data + start + length, file.size - start - length};
    return elements->size == count * scalar_size(*type) ||
           FAIL(error, EXIT_BAD_INPUT, "its shape takes %" PRIu64 " bytes, but %zu follow the header",
                count * scalar_size(*type), elements->size);
}

bool npy_read(Arena *arena, Bytes file, ScalarType *type, Bytes *elements, Error *error) {
    return npy_read_shaped(arena, file, type, &(NpyShape){0}, elements, error);
}

bool npy_write(const char *path, ScalarType type, Bytes elements, Error *error) {
    enum { START = 10, HEADER = 128 }; // the format pads its header to a multiple of 64
    char header[HEADER] = "\x93NUMPY\x01";
    header[START - 2] = HEADER - START;
    int length =
        START + snprintf(header + START, HEADER - START,
                         "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (%zu,)}",
                         *scalar_type_name(type), scalar_size(type), elements.size / scalar_size(type));
    memset(header + length, ' ', (size_t)(HEADER - length));
    header[HEADER - 1] = '\n';
    OsFile *file = os_file_create(path, error);
    if (!file || !os_file_write(file, header, sizeof header, error) ||
        !os_file_write(file, elements.data, elements.size, error)) {
        os_file_discard(file);
        return false;
    }
    return os_file_commit(file, error);
}
