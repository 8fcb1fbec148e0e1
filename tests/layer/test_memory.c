#include "support/testing.h"

#include <stdlib.h>

#include "base/random.h"
#include "handle_map.h"
#include "log.h"

static bool has_no_memory;

void *layer_alloc(size_t count, size_t size) {
    return has_no_memory ? NULL : calloc(count, size);
}

static void it_agrees_with_an_array_through_puts_and_takes(void **state) {
    (void)state;
    enum { KEYS = 300 };
    static char values[KEYS];
    void *expected[KEYS] = {0};
    HandleMap map = {0};
    Random random = {1};
    for (int step = 0; step < 50000; step++) {
        uint64_t key = 1 + random_below(&random, KEYS - 1);
        if (random_below(&random, 2)) {
            expected[key] = &values[random_below(&random, KEYS)];
            assert_true(map_put(&map, key << 12, expected[key]));
        } else {
            assert_ptr_equal(map_take(&map, key << 12), expected[key]);
            expected[key] = NULL;
        }
        key = random_below(&random, KEYS);
        assert_ptr_equal(map_find(&map, key << 12), expected[key]);
    }
    map_clear(&map, NULL);
}

static void it_keeps_what_it_has_when_it_cannot_grow(void **state) {
    HandleMap map = {0};
    uint64_t count = 1;
    assert_true(map_put(&map, count, state));
    has_no_memory = true;
    while (map_put(&map, count + 1, state)) {
        count++;
    }
    has_no_memory = false;
    for (uint64_t key = 1; key <= count + 1; key++) {
        assert_ptr_equal(map_find(&map, key), key <= count ? state : NULL);
    }
    map_clear(&map, NULL);
}

// Each round puts a key behind others that are then taken, so it moves while it is being looked for.
typedef struct {
    HandleMap map;
    _Atomic uint64_t sought;
    _Atomic bool is_over;
} BusyMap;

enum { CROWD = 30 };

static void *keep_changing(void *context) {
    BusyMap *busy = context;
    for (uint64_t round = 1; round <= 100000; round++) {
        uint64_t first = round * (CROWD + 1);
        for (uint64_t key = first; key <= first + CROWD; key++) {
            map_put(&busy->map, random_at(key, 0), busy);
        }
        busy->sought = random_at(first + CROWD, 0);
        for (uint64_t key = first - 1; key < first + CROWD; key++) {
            map_take(&busy->map, random_at(key, 0));
        }
    }
    busy->is_over = true;
    return NULL;
}

static void a_key_is_found_while_another_thread_moves_it(void **state) {
    (void)state;
    BusyMap busy = {0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_changing, &busy), 0);
    size_t misses = 0;
    while (!busy.is_over) {
        uint64_t key = busy.sought;
        misses += key && !map_find(&busy.map, key) && key == busy.sought;
    }
    pthread_join(thread, NULL);
    assert_int_equal(misses, 0);
    map_clear(&busy.map, NULL);
}

static void allocate_too_much(void *arena) {
    arena_alloc(arena, SIZE_MAX / 2, 4);
}

static void allocate_a_little(void *arena) {
    arena_alloc(arena, 1, 4);
}

static void an_arena_with_no_memory_does_not_end_the_host(void **state) {
    assert_false(arena_try(allocate_too_much, *state));
    assert_true(arena_try(allocate_a_little, *state));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_agrees_with_an_array_through_puts_and_takes),
        TEST(it_keeps_what_it_has_when_it_cannot_grow),
        TEST(a_key_is_found_while_another_thread_moves_it),
        TEST(an_arena_with_no_memory_does_not_end_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
