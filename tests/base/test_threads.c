#include <stdatomic.h>

#include "base/os.h"
#include "support/testing.h"

static void count_visit(void *visits, size_t index) {
    ((unsigned *)visits)[index]++;
}

static void every_index_is_visited_once(void **state) {
    (void)state;
    for (size_t count = 0; count < 40; count++) {
        unsigned visits[41] = {0};
        os_parallel(count, count_visit, visits);
        for (size_t i = 0; i < COUNT_OF(visits); i++) {
            assert_int_equal(visits[i], i < count);
        }
    }
}

static void count_run(void *runs) {
    atomic_fetch_add((atomic_uint *)runs, 1);
}

static void without_threads_a_task_runs_when_it_is_needed_and_never_once_drained(void **state) {
    (void)state;
    atomic_uint runs[3] = {0};
    OsTask tasks[] = {{count_run, &runs[0]}, {count_run, &runs[1]}, {count_run, &runs[2]}};
    OsPool *pool = os_pool_open(0);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        os_task_start(pool, &tasks[i]);
    }
    os_task_finish(pool, &tasks[1]);
    os_task_finish(pool, &tasks[1]);
    os_pool_drain(pool);
    os_task_finish(pool, &tasks[0]);
    os_pool_close(pool);
    assert_true(runs[0] == 0 && runs[1] == 1 && runs[2] == 0);
}

// Neither can end unless both run at once.
static void meet(void *arrived) {
    count_run(arrived);
    while (atomic_load((atomic_uint *)arrived) < 2) {
        os_sleep_ms(1);
    }
}

static void a_task_runs_beside_the_caller(void **state) {
    (void)state;
    atomic_uint arrived = 0;
    OsTask task = {meet, &arrived};
    OsPool *pool = os_pool_open(1);
    os_task_start(pool, &task);
    meet(&arrived);
    os_pool_drain(pool);
    assert_int_equal(task.state, OS_TASK_IDLE);
    os_pool_close(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_is_visited_once),
        cmocka_unit_test(without_threads_a_task_runs_when_it_is_needed_and_never_once_drained),
        cmocka_unit_test(a_task_runs_beside_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
