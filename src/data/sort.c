#include "data/sort.h"

#include <math.h>

#include "base/random.h"
#include "data/elements.h"

typedef struct {
    void *data;
    size_t size; // of an element
} SortKeys;

static uint64_t key_at(SortKeys keys, size_t index) {
    return element_load(keys.data, index, keys.size);
}

static void insertion_sort(SortKeys keys, size_t start, size_t end) {
    for (size_t i = start + 1; i < end; i++) {
        uint64_t moving = key_at(keys, i);
        size_t place = i;
        for (; place > start && key_at(keys, place - 1) > moving; place--) {
            element_store(keys.data, place, keys.size, key_at(keys, place - 1));
        }
        element_store(keys.data, place, keys.size, moving);
    }
}

// Radix sort from the highest byte: each key is swapped straight into its byte's bucket.
static void sort_by_byte(SortKeys keys, size_t start, size_t end, size_t shift) {
    if (end - start < 48) {
        insertion_sort(keys, start, end);
        return;
    }
    size_t ends[256] = {0};
    size_t next[256];
    for (size_t i = start; i < end; i++) {
        ends[key_at(keys, i) >> shift & 255]++;
    }
    for (size_t bucket = 0, place = start; bucket < 256; bucket++) {
        next[bucket] = place;
        place += ends[bucket];
        ends[bucket] = place;
    }
    for (size_t bucket = 0; bucket < 256; bucket++) {
        while (next[bucket] < ends[bucket]) {
            size_t here = next[bucket];
            uint64_t key = key_at(keys, here);
            size_t home = next[key >> shift & 255]++;
            element_store(keys.data, here, keys.size, key_at(keys, home));
            element_store(keys.data, home, keys.size, key);
        }
        if (shift) {
            sort_by_byte(keys, bucket ? ends[bucket - 1] : start, ends[bucket], shift - 8);
        }
    }
}

// Elements become keys that order as unsigned numbers, and are turned back afterwards. A NaN loses its sign.
void sort_elements(ScalarType type, void *elements, size_t count) {
    SortKeys keys = {elements, scalar_size(type)};
    bool is_float = scalar_is_float(type);
    uint64_t sign = is_float || scalar_is_signed(type) ? (uint64_t)1 << (8 * keys.size - 1) : 0;
    uint64_t infinity = is_float ? scalar_from_double(type, (double)INFINITY).bits : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = key_at(keys, i);
        bool is_negative = bits & sign && (bits ^ sign) <= infinity;
        element_store(elements, i, keys.size, !is_float ? bits ^ sign : is_negative ? ~bits : bits | sign);
    }
    sort_by_byte(keys, 0, count, 8 * keys.size - 8);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_at(keys, i);
        element_store(elements, i, keys.size, is_float && !(key & sign) ? ~key : key ^ sign);
    }
}

bool same_elements(ScalarType type, const void *a, const void *b, size_t count) {
    size_t size = scalar_size(type);
    uint64_t balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += random_at(0, element_load(a, i, size)) - random_at(0, element_load(b, i, size));
    }
    return balance == 0;
}
