// Runs the search of `tune` on recorded times, for search.py.
//
// Standard input has numbers: the seeds, the trials, the axes and the points; for each axis its count,
// whether it has numbers, and its values; and for each point, in rising order, its index on each axis and its
// time. Each seed gets a line with its seconds of CPU time, and then the time of each trial.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tune/search.h"

typedef struct {
    GridPoint point;
    double time;
} Recorded;

typedef LIST(Recorded) Recording;

static double read_number(void) {
    char word[64];
    if (scanf("%63s", word) != 1) {
        exit(EXIT_BAD_INPUT);
    }
    return strtod(word, NULL);
}

static int by_point(const void *first, const void *second) {
    const GridPoint *a = first;
    const GridPoint *b = second;
    size_t axis = 0;
    while (axis + 1 < MAX_GRID_AXES && a->at[axis] == b->at[axis]) {
        axis++;
    }
    return a->at[axis] - b->at[axis];
}

static const Recorded *find(const Recording *recording, const GridPoint *point) {
    return bsearch(point, recording->items, recording->count, sizeof(Recorded), by_point);
}

static bool is_recorded(void *recording, const GridPoint *point) {
    return find(recording, point) != NULL;
}

static void read_space(Arena *arena, Grid *grid, Recording *recording) {
    size_t axes = (size_t)read_number();
    recording->count = (size_t)read_number();
    if (axes == 0 || axes > MAX_GRID_AXES) {
        exit(EXIT_BAD_INPUT);
    }
    for (size_t axis = 0; axis < axes; axis++) {
        size_t count = (size_t)read_number();
        bool has_numbers = read_number() != 0;
        double *numbers = ARENA_NEW(arena, double, count);
        for (size_t i = 0; i < count; i++) {
            numbers[i] = read_number();
        }
        LIST_ADD(arena, &grid->axes, (GridAxis){count, has_numbers ? numbers : NULL});
    }
    recording->items = ARENA_NEW(arena, Recorded, recording->count);
    LIST_EACH (Recorded, recorded, recording) {
        for (size_t axis = 0; axis < axes; axis++) {
            recorded->point.at[axis] = (uint16_t)read_number();
        }
        recorded->time = read_number();
    }
    LIST_ADD(arena, &grid->rules, (GridRule){UINT32_MAX >> (MAX_GRID_AXES - axes), is_recorded, recording});
}

static void replay(Grid *grid, const Recording *recording, uint64_t seed, size_t trials) {
    Arena arena = {0};
    TuneSearch search = {&arena, grid, {seed}, 1};
    clock_t start = clock();
    for (size_t told = 0; told < trials && tune_search_propose(&search, MIN_OF(trials - told, TUNE_BATCH));) {
        for (; told < search.attempts.count; told++) {
            tune_search_tell(&search, told, &find(recording, &search.attempts.items[told].point)->time);
        }
    }
    printf("%g", (double)(clock() - start) / CLOCKS_PER_SEC);
    LIST_EACH (const TuneAttempt, attempt, &search.attempts) {
        printf(" %.17g", attempt->costs[0]);
    }
    printf("\n");
    arena_free(&arena);
}

int main(void) {
    Arena arena = {0};
    Grid grid = {0};
    Recording recording = {0};
    size_t seeds = (size_t)read_number();
    size_t trials = (size_t)read_number();
    read_space(&arena, &grid, &recording);
    bool has_points = grid_open(&arena, &grid, &(size_t){0});
    for (uint64_t seed = 1; has_points && seed <= seeds; seed++) {
        replay(&grid, &recording, seed, trials);
    }
    arena_free(&arena);
    return has_points ? EXIT_FINE : EXIT_BAD_INPUT;
}
