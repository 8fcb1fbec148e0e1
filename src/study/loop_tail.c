// Do threads that leave a loop early wait for the last one? The shader is loop_tail.comp.
#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "scramble.h"
#include "study/build.h"
#include "study/findings.h"

enum { BINDING_TRIPS, BINDING_VALUES, BINDING_RESULTS };

enum {
    THREADS = 256,
    TRIPS_PERIOD = 1 << 18, // divides the number of items, so every spread has exactly the same total
    VALUES = 1021,          // how many different ones there are; a prime
    LONGEST_TAIL = 64,      // times the shortest loop of the long tail
    AGREEMENT_PERCENT = 20, // how far from the prediction a time may lie and still bear it out
};

typedef enum { SPREAD_EVEN, SPREAD_RANDOM, SPREAD_LONG_TAIL } TripSpread;

static void plan(const StudyContext *context, StudyTable *table) {
    for (int mean = context->quick ? 64 : 4; mean <= 256; mean *= 4) {
        study_add_row(context, table, PARAMS({"mean", .number = mean}));
    }
}

// ---- Trip counts and the CPU reference

typedef struct {
    uint32_t items, mean;
} LoopTailWork;

// The items repeat these counts.
typedef struct {
    const uint32_t *counts;
    uint32_t period, longest;
} Trips;

static uint32_t period_of(LoopTailWork work) {
    return MIN_OF(work.items, (uint32_t)TRIPS_PERIOD);
}

static double weight_of(TripSpread spread, uint64_t seed, uint32_t index) {
    double unit = random_bits_to_unit(random_at(seed, index));
    switch (spread) {
    case SPREAD_RANDOM:
        return unit;
    case SPREAD_LONG_TAIL:
        return fmin(pow(1 - unit, -1 / 1.5), LONGEST_TAIL); // Pareto's distribution, of shape 1.5
    default:
        return 1;
    }
}

// Shares the total out by weight. Rounding the running sum keeps the total exact.
static Trips draw_trips(const StudyContext *context, LoopTailWork work, TripSpread spread) {
    Trips trips = {.period = period_of(work)};
    double all_weight = 0, weight = 0, total = (double)work.mean * trips.period;
    for (uint32_t i = 0; i < trips.period; i++) {
        all_weight += weight_of(spread, context->settings->seed, i);
    }
    uint32_t *counts = ARENA_NEW(context->arena, uint32_t, trips.period), given = 0;
    for (uint32_t i = 0; i < trips.period; i++) {
        weight += weight_of(spread, context->settings->seed, i);
        counts[i] = (uint32_t)llround(weight / all_weight * total) - given;
        given += counts[i];
        trips.longest = MAX_OF(trips.longest, counts[i]);
    }
    trips.counts = counts;
    return trips;
}

// The longest come first, so that the dispatch does not end on them.
static Trips sort_trips(const StudyContext *context, LoopTailWork work, Trips trips) {
    uint32_t *histogram = ARENA_NEW(context->arena, uint32_t, trips.longest + 1);
    for (uint32_t i = 0; i < trips.period; i++) {
        histogram[trips.counts[i]] += work.items / trips.period;
    }
    uint32_t *sorted = ARENA_NEW(context->arena, uint32_t, work.items), *next = sorted + work.items;
    for (uint32_t count = 0; count <= trips.longest; count++) {
        for (uint32_t i = 0; i < histogram[count]; i++) {
            *--next = count;
        }
    }
    return (Trips){sorted, work.items, trips.longest};
}

// The time over the even spread's, if each subgroup takes as long as its longest lane and nothing else
// counts.
static double predicted_ratio(const StudyContext *context, LoopTailWork work, Trips trips) {
    uint32_t lanes = MAX_OF(context->device->subgroup_size, 1);
    double occupied = 0;
    for (uint32_t first = 0; first < trips.period; first += lanes) {
        uint32_t longest = 0;
        for (uint32_t i = first; i < MIN_OF(first + lanes, trips.period); i++) {
            longest = MAX_OF(longest, trips.counts[i]);
        }
        occupied += (double)longest * lanes;
    }
    return occupied / ((double)work.mean * trips.period);
}

// Row n holds what each of the values becomes after n trips.
static const uint32_t *tabulate(const StudyContext *context, uint32_t longest) {
    uint32_t *table = ARENA_NEW(context->arena, uint32_t, (longest + 1) * VALUES);
    for (uint32_t i = 0; i < (longest + 1) * VALUES; i++) {
        table[i] = i < VALUES ? (uint32_t)random_at(~context->settings->seed, i)
                              : scramble_step(0, 0, table[i - VALUES]);
    }
    return table;
}

static uint32_t column_of(uint32_t index) {
    return index % TRIPS_PERIOD % VALUES;
}

// ---- The variants

static Resources buffers_of(const StudyContext *context, LoopTailWork work, Trips trips,
                            const uint32_t *table) {
    uint32_t *expected = ARENA_NEW(context->arena, uint32_t, trips.period);
    for (uint32_t i = 0; i < trips.period; i++) {
        expected[i] = table[trips.counts[i] * VALUES + column_of(i)];
    }
    Resources buffers = {0};
    LIST_ADD(context->arena, &buffers,
             study_input("trips", BINDING_TRIPS, SCALAR_U32, work.items, trips.counts, trips.period));
    LIST_ADD(context->arena, &buffers,
             study_output("results", BINDING_RESULTS, SCALAR_U32, work.items, expected, trips.period));
    return buffers;
}

static void fill(const StudyContext *context, Experiment *experiment, LoopTailWork work) {
    Trips even = draw_trips(context, work, SPREAD_EVEN), random = draw_trips(context, work, SPREAD_RANDOM);
    Trips tail = draw_trips(context, work, SPREAD_LONG_TAIL);
    const uint32_t *table = tabulate(context, MAX_OF(random.longest, tail.longest));
    uint32_t *values = ARENA_NEW(context->arena, uint32_t, period_of(work));
    for (uint32_t i = 0; i < period_of(work); i++) {
        values[i] = table[column_of(i)];
    }
    LIST_ADD(context->arena, &experiment->resources,
             study_input("values", BINDING_VALUES, SCALAR_U32, work.items, values, period_of(work)));

    Bytes push = STUDY_BYTES(context, work.items);
    Dispatch plain = grid_dispatch(built_in_shader("loop_tail"), push, work.items, THREADS);
    Dispatch regrouped =
        grid_dispatch(built_in_shader("loop_tail_regroup"), push, work.items, GRID_REGROUP_TILE);
    plain.subgroup_size = regrouped.subgroup_size =
        context->device->subgroup_size; // the predictions assume it
    const char *random_note =
        arena_format(context->arena, "longest lanes predict %.2f×", predicted_ratio(context, work, random));
    const char *tail_note =
        arena_format(context->arena, "longest lanes predict %.2f×", predicted_ratio(context, work, tail));
    const struct {
        const char *name, *note;
        Dispatch dispatch;
        Trips trips;
    } variants[] = {
        {"even", NULL, plain, even},
        {"random", random_note, plain, random},
        {"long-tail", tail_note, plain, tail},
        {"sorted", "the long tail in a different input order", plain, sort_trips(context, work, tail)},
        {"regroup", "of the long tail", regrouped, tail},
        {"regroup-random", "of the random spread", regrouped, random},
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        Variant *variant = study_add_variant(context, experiment, variants[i].name, variants[i].dispatch);
        variant->note = variants[i].note;
        variant->resources = buffers_of(context, work, variants[i].trips, table);
    }
}

static LoopTailWork work_of(const StudyContext *context, const Params *params) {
    return (LoopTailWork){context->items, (uint32_t)params_number(params, "mean")};
}

static void build(const StudyContext *context, Experiment *experiment) {
    fill(context, experiment, work_of(context, &experiment->params));
}

// ---- The findings

// In the longest loops, where memory matters least. Null when the two were not timed.
static const VariantPair *compare(const StudyContext *context, const char *variant, const char *over) {
    VariantPairs all = evidence_compare(context, (Params){0}, variant, over);
    return evidence_last(&all);
}

static const char *judge_waiting(Ratio measured, double predicted) {
    double margin = 1 + AGREEMENT_PERCENT / 100.0;
    if (measured.verdict == VERDICT_UNCLEAR) {
        return "It is unclear whether threads that leave a loop early wait";
    }
    if (measured.verdict != VERDICT_SLOWER) {
        return "Threads that leave a loop early do not hold the work up";
    }
    if (measured.low > predicted * margin) {
        return "Threads that leave a loop early wait, and for more than their own subgroup's last";
    }
    if (measured.high < predicted / margin) {
        return "Threads that leave a loop early cost time, but less than waiting for their subgroup's last "
               "would";
    }
    if (measured.low < predicted / margin || measured.high > predicted * margin) {
        return "Threads that leave a loop early cost time, perhaps that of waiting for their subgroup's last";
    }
    return "Threads that leave a loop early wait for the last one of their subgroup";
}

static void conclude_waiting(const StudyContext *context) {
    const VariantPair *tail = compare(context, "long-tail", "even"),
                      *random = compare(context, "random", "even");
    if (!tail || !random) {
        return;
    }
    LoopTailWork work = work_of(context, tail->params);
    double for_tail = predicted_ratio(context, work, draw_trips(context, work, SPREAD_LONG_TAIL));
    double for_random = predicted_ratio(context, work, draw_trips(context, work, SPREAD_RANDOM));
    study_add_finding(
        context,
        "%s. At a mean of %u trips, a long tail takes %s, where the longest of each %u lanes predicts "
        "%.2f×; a random spread takes %s that time, against %.2f×.",
        judge_waiting(tail->ratio, for_tail), work.mean,
        ratio_phrase(context->arena, tail->ratio, "an even spread"), context->device->subgroup_size, for_tail,
        evidence_factor(context, random->ratio), for_random);
}

static void conclude_sorting(const StudyContext *context) {
    const VariantPair *sorted = compare(context, "sorted", "even");
    if (sorted) {
        study_add_finding(context, "Sorted beforehand, the same long tail takes %s.",
                          ratio_phrase(context->arena, sorted->ratio, "an even spread"));
    }
}

static void conclude_regrouping(const StudyContext *context, const char *regrouped, const char *plain,
                                const char *spread) {
    VariantPairs by_mean = evidence_compare(context, (Params){0}, regrouped, plain);
    if (!by_mean.count) {
        return;
    }
    const VariantPair *onset = evidence_onset(&by_mean, VERDICT_FASTER);
    const char *outcome = "in the longest loops it is no clear win";
    if (onset) {
        outcome = arena_format(context->arena, "it wins from a mean of %g trips%s",
                               params_number(onset->params, "mean"),
                               onset == by_mean.items ? ", the fewest tried" : "");
    }
    study_add_finding(context, "Regrouped by trip count, %s takes %s: %s.", spread,
                      evidence_range(context, &by_mean, "the plain loop"), outcome);
}

static void conclude(const StudyContext *context) {
    conclude_waiting(context);
    conclude_sorting(context);
    conclude_regrouping(context, "regroup", "long-tail", "the long tail");
    conclude_regrouping(context, "regroup-random", "random", "the random spread");
    study_add_plot(context, (Plot){.name = "loop-tail",
                                   .title = "The same iterations, spread unevenly",
                                   .x = "mean",
                                   .x_label = "mean trips of an item",
                                   .log_x = true});
}

const Study study_loop_tail = {
    .name = "loop-tail",
    .question = "Do threads that leave a loop early wait for the last one?",
    .order = 60,
    .plan = plan,
    .build = build,
    .conclude = conclude,
};
