#include <string.h>

#include "base/text.h"
#include "data/npy.h"
#include "support/testing.h"

static Bytes npy_file(Arena *arena, const char *descr, const char *order, const char *shape,
                      size_t data_size) {
    const char *header =
        arena_format(arena, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape);
    Text file = {.arena = arena};
    text_add_bytes(&file, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)strlen(header), 0}, 10);
    text_add(&file, "%s%*s", header, (int)data_size, "");
    return (Bytes){(const uint8_t *)file.data, file.length};
}

static const char *read_back(Arena *arena, Bytes file) {
    ScalarType type;
    Bytes elements;
    Error error;
    if (!npy_read(arena, file, &type, &elements, &error)) {
        return arena_string(arena, error.message);
    }
    assert_ptr_equal(elements.data + elements.size, file.data + file.size);
    return arena_format(arena, "%zu %s", elements.size / scalar_size(type), scalar_type_name(type));
}

static void any_shape_is_read_flat(void **state) {
    assert_string_equal(read_back(*state, npy_file(*state, "'<f2'", "False", "(3, 4)", 24)), "12 f16");
    assert_string_equal(read_back(*state, npy_file(*state, "'<i8'", "False", "()", 8)), "1 i64");
    assert_string_equal(read_back(*state, npy_file(*state, "'|b1'", "True", "(5, 1)", 5)), "5 u8");
}

static void another_order_of_elements_or_bytes_is_refused(void **state) {
    assert_contains(read_back(*state, npy_file(*state, "'<f4'", "True", "(2, 2)", 16)), "Fortran order");
    assert_contains(read_back(*state, npy_file(*state, "'>u4'", "False", "(2,)", 8)), "big-endian");
    assert_contains(read_back(*state, npy_file(*state, "'<c8'", "False", "(2,)", 16)), "<c8 is no plain");
    assert_contains(read_back(*state, npy_file(*state, "[('a', '<f4')]", "False", "(2,)", 8)), "is a record");
}

static void the_shape_must_match_the_data(void **state) {
    assert_contains(read_back(*state, npy_file(*state, "'<u4'", "False", "(2,)", 12)),
                    "takes 8 bytes, but 12");
    assert_contains(read_back(*state, npy_file(*state, "'<u4'", "False", "(4294967296, 4294967296)", 0)),
                    "damaged");
    assert_contains(read_back(*state, npy_file(*state, "'<u4'", "False", "(-1,)", 4)), "damaged");
}

static void every_truncation_is_refused(void **state) {
    Bytes whole = npy_file(*state, "'<u4'", "False", "(2,)", 8);
    for (size_t size = 0; size < whole.size; size++) {
        ScalarType type;
        Bytes elements;
        Bytes cut = {memcpy(arena_alloc(*state, size, 1), whole.data, size), size};
        assert_false(npy_read(*state, cut, &type, &elements, &(Error){0}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(any_shape_is_read_flat),
        TEST(another_order_of_elements_or_bytes_is_refused),
        TEST(the_shape_must_match_the_data),
        TEST(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
