#include "tune/search.h"

#include <math.h>
#include <stdlib.h>

#define STEEPEST 2.0 // the most that a score rises with the logarithm of the time
#define BOLDEST 0.5  // the gain that the last of a batch must aim past, as a share of the scores' range

enum {
    FIRST_DRAWN = 16,
    MOST_EVIDENCE = 256, // the model's cost grows with its cube
    WHOLE_POOL = 20000,  // a space up to this size is weighed whole
    DRAWN_POOL = 2000,
    BRED_POOL = 4000,
    POOL_STEPS = 1 << 19,
    PARENTS = 16,
    SHORTLIST = 300, // by their means; and as many others, since a variance costs far more than a mean
};

typedef struct {
    double key;
    size_t index;
} Ranked;

typedef LIST(Ranked) Ranking;

static int by_key(const void *first, const void *second) {
    const Ranked *a = first;
    const Ranked *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

static void sort_ranking(Ranking *ranking) {
    if (ranking->count) {
        qsort(ranking->items, ranking->count, sizeof(Ranked), by_key);
    }
}

// ---- Attempts

static uint32_t *slot_of(const TuneSearch *search, const GridPoint *point) {
    uint64_t hash = 0;
    for (size_t axis = 0; axis < search->grid->axes.count; axis++) {
        hash = random_at(hash, point->at[axis]);
    }
    uint32_t *slot = &search->slots[hash % search->slot_count];
    while (*slot && !grid_points_equal(&search->attempts.items[*slot - 1].point, point)) {
        slot = &search->slots[++hash % search->slot_count];
    }
    return slot;
}

static bool is_new(const TuneSearch *search, const GridPoint *point) {
    return !search->slots || !*slot_of(search, point);
}

bool tune_search_add(TuneSearch *search, const GridPoint *point) {
    if (!is_new(search, point)) {
        return false;
    }
    LIST_ADD(search->arena, &search->attempts, (TuneAttempt){*point});
    size_t first = search->attempts.count - 1;
    if (2 * search->attempts.count > search->slot_count) {
        search->slot_count = 8 * search->attempts.count;
        search->slots = ARENA_NEW(search->arena, uint32_t, search->slot_count);
        first = 0;
    }
    for (size_t i = first; i < search->attempts.count; i++) {
        *slot_of(search, &search->attempts.items[i].point) = (uint32_t)i + 1;
    }
    return true;
}

void tune_search_tell(TuneSearch *search, size_t attempt, const double *costs) {
    search->attempts.items[attempt].costs = arena_copy(search->arena, costs, search->shapes * sizeof *costs);
}

// ---- Evidence

// Every second batch is for all shapes together, and the others are for each in turn.
static double cost_now(const TuneSearch *search, const double *costs) {
    if (search->batches % 2) {
        return log(costs[search->batches / 2 % search->shapes]);
    }
    double sum = 0;
    for (size_t i = 0; i < search->shapes; i++) {
        sum += log(costs[i]);
    }
    return sum;
}

static Ranking rank_told(Arena *arena, const TuneSearch *search) {
    Ranking told = {0};
    for (size_t i = 0; i < search->attempts.count; i++) {
        if (search->attempts.items[i].costs) {
            LIST_ADD(arena, &told, (Ranked){cost_now(search, search->attempts.items[i].costs), i});
        }
    }
    sort_ranking(&told);
    return told;
}

// Scores come from ranks, so that neither a cliff nor a failure drowns the differences among good points. But
// times that are nearly equal keep nearly equal scores, or noise would pass for an effect. Of too many, the
// best half is kept whole and the rest thinned out.
static Evidence evidence_of(Arena *arena, const TuneSearch *search, const Ranking *told) {
    size_t count = MIN_OF(told->count, (size_t)MOST_EVIDENCE);
    size_t whole = count / 2;
    GridPoint *points = ARENA_NEW(arena, GridPoint, count);
    double *scores = ARENA_NEW(arena, double, count);
    double mean = 0;
    double last_place = 0;
    for (size_t i = 0, rank = 0; i < count; i++) {
        size_t at = i < whole ? i : whole + (i - whole) * (told->count - whole) / (count - whole);
        double gap = 0;
        if (told->items[at].key > told->items[rank].key) {
            gap = told->items[at].key - told->items[rank].key;
            rank = at;
        }
        points[i] = search->attempts.items[told->items[at].index].point;
        double place = sqrt(((double)rank + 0.5) / (double)told->count);
        scores[i] = i ? scores[i - 1] + fmin(place - last_place, STEEPEST * gap) : 0;
        last_place = place;
        mean += scores[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        scores[i] -= mean;
    }
    return (Evidence){search->grid, points, scores, count};
}

// ---- Candidates

static bool breed(TuneSearch *search, GridPoint *point) {
    Grid *grid = search->grid;
    Random *random = &search->random;
    uint32_t changed = 0;
    do {
        size_t axis = random_below(random, grid->axes.count);
        size_t count = grid->axes.items[axis].count;
        size_t step = random_below(random, 2)   ? random_below(random, count)
                      : random_below(random, 2) ? 1
                                                : count - 1;
        point->at[axis] = (uint16_t)((point->at[axis] + step) % count);
        changed |= 1U << axis;
    } while (random_below(random, 2));
    return grid_repair(grid, random, changed, point);
}

// Points that have not been tried. Some may be there twice.
static GridPoints gather_pool(Arena *arena, TuneSearch *search, const Evidence *evidence) {
    Grid *grid = search->grid;
    GridPoints pool = {0};
    bool is_whole = grid->is_listed && grid->size <= WHOLE_POOL;
    uint64_t last_step = grid->steps + POOL_STEPS;
    for (size_t i = 0; is_whole ? i < (size_t)grid->size : i < DRAWN_POOL && grid->steps < last_step; i++) {
        GridPoint point = is_whole ? grid_at(grid, i) : grid_draw(grid, &search->random);
        if (is_new(search, &point)) {
            LIST_ADD(arena, &pool, point);
        }
    }
    last_step = grid->steps + POOL_STEPS;
    for (size_t i = 0; !is_whole && evidence->count && i < BRED_POOL && grid->steps < last_step; i++) {
        size_t among = 1 + random_below(&search->random, MIN_OF(evidence->count, (size_t)PARENTS));
        GridPoint point = evidence->points[random_below(&search->random, among)];
        if (breed(search, &point) && is_new(search, &point)) {
            LIST_ADD(arena, &pool, point);
        }
    }
    return pool;
}

static size_t axes_apart(const GridPoint *a, const GridPoint *b) {
    size_t apart = 0;
    for (size_t axis = 0; axis < MAX_GRID_AXES; axis++) {
        apart += a->at[axis] != b->at[axis];
    }
    return apart;
}

static void add_shortlist(Arena *arena, TuneSearch *search, const Surrogate *surrogate,
                          const GridPoints *pool, const GridPoint *best, GridPoints *shortlist) {
    Ranking means = {0};
    for (size_t i = 0; i < pool->count; i++) {
        LIST_ADD(arena, &means, (Ranked){surrogate_mean(surrogate, &pool->items[i]), i});
    }
    sort_ranking(&means);
    for (size_t i = 0, taken = 0; i < means.count; i++) {
        const GridPoint *point = &pool->items[means.items[i].index];
        bool is_twin = i > 0 && grid_points_equal(point, &pool->items[means.items[i - 1].index]);
        if (!is_twin && (taken++ < SHORTLIST || axes_apart(point, best) == 1 ||
                         random_unit(&search->random) * (double)i < SHORTLIST / 3.0)) {
            LIST_ADD(arena, shortlist, *point);
        }
    }
}

// ---- Choosing

static double expected_gain(const Forecast *forecast, double best) {
    double spread = sqrt(forecast->variance) + 1e-9;
    double lead = (best - forecast->mean) / spread;
    return spread * (lead * erfc(-lead / sqrt(2)) / 2 + exp(-lead * lead / 2) / sqrt(2 * acos(-1)));
}

// Each point of a batch asks for a larger gain than the one before. Otherwise all would be the best so far
// with another value of a key that does not matter.
static double margin_for(const TuneSearch *search, const Evidence *evidence) {
    double range = evidence->scores[evidence->count - 1] - evidence->scores[0];
    return BOLDEST * range * (double)(search->attempts.count % TUNE_BATCH) / (TUNE_BATCH - 1);
}

static void choose_by_model(Arena *arena, TuneSearch *search, const Evidence *evidence,
                            const GridPoints *pool, size_t wanted) {
    surrogate_learn(evidence, &search->beliefs);
    Surrogate *surrogate = surrogate_fit(arena, evidence, &search->beliefs);
    GridPoints points = {0};
    LIST_EACH (const TuneAttempt, attempt, &search->attempts) {
        if (!attempt->costs) {
            LIST_ADD(arena, &points, attempt->point);
        }
    }
    size_t untold = points.count;
    add_shortlist(arena, search, surrogate, pool, evidence->points, &points);
    Forecast *forecasts = surrogate_forecast(arena, surrogate, &points, untold + wanted);
    double best = evidence->scores[0];
    for (size_t turn = 0; turn < untold + wanted; turn++) {
        size_t chosen = turn < untold ? turn : SIZE_MAX;
        double most = -1;
        double goal = best - margin_for(search, evidence);
        for (size_t i = untold; turn >= untold && i < points.count; i++) {
            double gain = expected_gain(&forecasts[i], goal);
            if (gain > most && is_new(search, &points.items[i])) {
                most = gain;
                chosen = i;
            }
        }
        if (chosen == SIZE_MAX) {
            return;
        }
        tune_search_add(search, &points.items[chosen]);
        surrogate_assume(surrogate, forecasts, points.count, chosen);
        best = fmin(best, forecasts[chosen].mean);
    }
}

size_t tune_search_propose(TuneSearch *search, size_t wanted) {
    Arena scratch = {0};
    size_t before = search->attempts.count;
    Ranking told = rank_told(&scratch, search);
    Evidence evidence = evidence_of(&scratch, search, &told);
    bool has_model = before >= FIRST_DRAWN && told.count >= TUNE_BATCH &&
                     evidence.scores[0] < evidence.scores[evidence.count - 1];
    evidence.count = has_model ? evidence.count : 0;
    GridPoints pool = gather_pool(&scratch, search, &evidence);
    if (has_model) {
        choose_by_model(&scratch, search, &evidence, &pool, wanted);
    }
    while (search->attempts.count < before + wanted && pool.count) {
        GridPoint *drawn = &pool.items[random_below(&search->random, pool.count)];
        tune_search_add(search, drawn);
        *drawn = pool.items[--pool.count];
    }
    search->batches++;
    arena_free(&scratch);
    return search->attempts.count - before;
}
