// Do threads that leave a loop early wait for the last one? The shader is loop_tail.comp.
#include "base/random.h"
#include "base/text.h"
#include "scramble.h"
#include "study/build.h"
#include "study/code_answers.h"
#include "study/loop_tail_findings.h"
#include "study/loop_tail_trips.h"

enum { BINDING_TRIPS, BINDING_VALUES, BINDING_RESULTS };

enum {
    THREADS = 256,
    VALUES = 1021, // how many different ones there are; a prime
};

static void plan(const StudyContext *context, StudyTable *table) {
    for (int mean = context->quick ? 64 : 4; mean <= 256; mean *= 4) {
        study_add_row(context, table, PARAMS({"mean", .number = mean}));
    }
}

// ---- The CPU reference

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
    Trips even = trips_draw(context, work, SPREAD_EVEN), random = trips_draw(context, work, SPREAD_RANDOM);
    Trips tail = trips_draw(context, work, SPREAD_LONG_TAIL);
    const uint32_t *table = tabulate(context, MAX_OF(random.longest, tail.longest));
    uint32_t *values = ARENA_NEW(context->arena, uint32_t, trips_period(work));
    for (uint32_t i = 0; i < trips_period(work); i++) {
        values[i] = table[column_of(i)];
    }
    LIST_ADD(context->arena, &experiment->resources,
             study_input("values", BINDING_VALUES, SCALAR_U32, work.items, values, trips_period(work)));

    Bytes push = STUDY_BYTES(context, work.items);
    Dispatch plain = grid_dispatch(built_in_shader("loop_tail"), push, work.items, THREADS);
    Dispatch regrouped =
        grid_dispatch(built_in_shader("loop_tail_regroup"), push, work.items, GRID_REGROUP_TILE);
    plain.subgroup_size = regrouped.subgroup_size =
        context->device->subgroup_size; // the predictions assume it
    const char *random_note = arena_format(context->arena, "longest lanes predict %.2f×",
                                           trips_predicted_ratio(context, work, random));
    const char *tail_note = arena_format(context->arena, "longest lanes predict %.2f×",
                                         trips_predicted_ratio(context, work, tail));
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

static void build(const StudyContext *context, Experiment *experiment) {
    fill(context, experiment, trips_work(context, &experiment->params));
}

const Study study_loop_tail = {
    .name = "loop-tail",
    .key = &loop_tail_key,
    .order = 20,
    .plan = plan,
    .build = build,
    .conclude = loop_tail_conclude,
    .read_code = loop_tail_read_code,
};
