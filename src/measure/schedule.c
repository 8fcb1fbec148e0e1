#include "measure/schedule.h"

#include <math.h>

#include "base/random.h"
#include "stats/stats.h"

#define FIRST_WARM_UP_NS 2e6
#define LEAST_WARM_UP_NS 12e6
#define STEADY_CHANGE 0.01
// A ratio can settle sooner than the medians themselves, which are quoted too.
#define LEAST_SAMPLING_NS 20e6
enum { AMPLE_ROUNDS = 100 };

typedef struct {
    const ScheduleDesc *desc;
    Arena scratch;
    Random random;
    double *estimates_ns;
    double overhead_ns; // of one sample on the host's clock, beyond its time: restoring, evicting, recording
    double start_ns;
} Schedule;

static double elapsed_ns(const Schedule *schedule) {
    return schedule->desc->now_ns(schedule->desc->context) - schedule->start_ns;
}

static double round_ns(const Schedule *schedule) {
    double sum = 0;
    for (size_t i = 0; i < schedule->desc->variant_count; i++) {
        sum += schedule->estimates_ns[i] + schedule->overhead_ns;
    }
    return sum;
}

static size_t rounds_within(const Schedule *schedule, double time_ns) {
    return (size_t)fmin(fmax(time_ns / round_ns(schedule), 0), SCHEDULE_MAX_ROUNDS);
}

static size_t *shuffled_rounds(Schedule *schedule, size_t rounds) {
    size_t variants = schedule->desc->variant_count;
    size_t *order = ARENA_NEW(&schedule->scratch, size_t, rounds * variants);
    for (size_t *round = order; round < order + rounds * variants; round += variants) {
        for (size_t i = 0; i < variants; i++) {
            size_t other = (size_t)random_below(&schedule->random, i + 1);
            round[i] = round[other];
            round[other] = i;
        }
    }
    return order;
}

static size_t batch_length(const Schedule *schedule, const size_t *order, size_t left) {
    size_t length = 0;
    for (double time_ns = 0; length < MIN_OF(left, (size_t)SCHEDULE_MAX_BATCH); length++) {
        time_ns += schedule->estimates_ns[order[length]] + schedule->overhead_ns;
        if (length > 0 && time_ns > SCHEDULE_BATCH_NS) {
            break;
        }
    }
    return length;
}

static bool take_rounds(Schedule *schedule, Arena *arena, size_t rounds, Samples *samples, Error *error) {
    const ScheduleDesc *desc = schedule->desc;
    const size_t *order = shuffled_rounds(schedule, rounds);
    size_t total = rounds * desc->variant_count;
    double unexplained_ns = -elapsed_ns(schedule);
    for (size_t done = 0, length = 0; done < total; done += length) {
        double times_ns[SCHEDULE_MAX_BATCH];
        length = batch_length(schedule, order + done, total - done);
        if (!desc->run_batch(desc->context, order + done, length, times_ns, error)) {
            return false;
        }
        for (size_t i = 0; i < length; i++) {
            LIST_ADD(arena, &samples[order[done + i]], times_ns[i]);
            unexplained_ns -= times_ns[i];
        }
        schedule->overhead_ns = fmax(unexplained_ns + elapsed_ns(schedule), 0) / (double)(done + length);
    }
    for (size_t i = 0; i < desc->variant_count; i++) {
        schedule->estimates_ns[i] = stats_median(samples[i].items, samples[i].count);
    }
    return true;
}

// Stretches double in length until two in a row agree, so that a slow climb does not pass for steady.
static bool warm_up(Schedule *schedule, double budget_ns, Error *error) {
    const ScheduleDesc *desc = schedule->desc;
    double previous_ns = 0;
    double stretch_ns = 0; // one round, to learn what a round costs
    for (;;) {
        Samples *samples = ARENA_NEW(&schedule->scratch, Samples, desc->variant_count);
        if (!take_rounds(schedule, &schedule->scratch, MAX_OF(rounds_within(schedule, stretch_ns), 1),
                         samples, error)) {
            return false;
        }
        double sum_ns = round_ns(schedule) - schedule->overhead_ns * (double)desc->variant_count;
        double margin_ns =
            STEADY_CHANGE * sum_ns + desc->resolution_ns(desc->context) * (double)desc->variant_count;
        bool steady = fabs(sum_ns - previous_ns) <= margin_ns && elapsed_ns(schedule) >= LEAST_WARM_UP_NS;
        stretch_ns = fmax(2 * stretch_ns, FIRST_WARM_UP_NS);
        if (steady || elapsed_ns(schedule) + fmax(stretch_ns, round_ns(schedule)) > budget_ns) {
            return true;
        }
        previous_ns = sum_ns;
    }
}

// The checks have just run each variant twice. Of rounds this long, one more would add nothing but time.
static bool is_warm_from_checks(const ScheduleDesc *desc, double budget_ns) {
    double sum_ns = 0;
    for (size_t i = 0; i < desc->variant_count; i++) {
        sum_ns += desc->estimates_ns[i];
    }
    return sum_ns > fmax(budget_ns, 2 * SCHEDULE_BATCH_NS);
}

static Ratio ratio_over(const Schedule *schedule, const Samples *samples, const double *baseline) {
    const ScheduleDesc *desc = schedule->desc;
    return stats_paired_ratio(&(Pairs){samples->items, baseline, samples->count,
                                       desc->resolution_ns(desc->context),
                                       desc->settings->threshold_percent});
}

// With nothing to compare, it is the median that must be tight: its ratio to one nanosecond.
static bool median_is_settled(Schedule *schedule, const Samples *samples) {
    double *ones = ARENA_NEW(&schedule->scratch, double, samples->count);
    for (size_t i = 0; i < samples->count; i++) {
        ones[i] = 1;
    }
    return stats_is_settled(stats_paired_ratio(&(Pairs){samples->items, ones, samples->count}));
}

// Returns whether all is as settled as it can get, if the rounds could still grow by that factor.
static bool look(Schedule *schedule, Sampled *sampled, double growth) {
    const ScheduleDesc *desc = schedule->desc;
    bool paired = desc->first_is_baseline && desc->variant_count > 1;
    bool settled = true;
    for (size_t i = paired; i < desc->variant_count; i++) {
        if (paired) {
            Ratio ratio = sampled->ratios[i] =
                ratio_over(schedule, &sampled->samples[i], sampled->samples[0].items);
            settled &= stats_is_settled(ratio) ||
                       stats_stays_on_edge(ratio, desc->settings->threshold_percent, growth);
        } else {
            settled &= median_is_settled(schedule, &sampled->samples[i]);
        }
    }
    return settled;
}

static bool sample(Schedule *schedule, Arena *arena, double budget_ns, Sampled *sampled, Error *error) {
    size_t wanted =
        MAX_OF(stats_next_look(0), MIN_OF(rounds_within(schedule, LEAST_SAMPLING_NS), (size_t)AMPLE_ROUNDS));
    for (size_t rounds = 0;; wanted = MIN_OF(stats_next_look(rounds), (size_t)SCHEDULE_MAX_ROUNDS)) {
        size_t affordable = rounds + rounds_within(schedule, budget_ns - elapsed_ns(schedule));
        size_t next = MAX_OF(MIN_OF(wanted, affordable), (size_t)STATS_MIN_PAIRS);
        if (next == rounds) {
            return true;
        }
        if (!take_rounds(schedule, arena, next - rounds, sampled->samples, error)) {
            return false;
        }
        rounds = next;
        if (look(schedule, sampled,
                 (double)MIN_OF(affordable, (size_t)SCHEDULE_MAX_ROUNDS) / (double)rounds) ||
            rounds < wanted) {
            return true;
        }
    }
}

static bool try_hope(Schedule *schedule, Arena *arena, Samples *samples, bool *is_hopeless, Error *error) {
    enum { ROUNDS = 3 };
    *is_hopeless = schedule->desc->hopeless_ratio > 0 && schedule->desc->variant_count == 2;
    for (size_t round = 0; *is_hopeless && round < ROUNDS; round++) {
        if (!take_rounds(schedule, arena, 1, samples, error)) {
            return false;
        }
        *is_hopeless = samples[1].items[round] > schedule->desc->hopeless_ratio * samples[0].items[round];
    }
    for (size_t i = 0; !*is_hopeless && i < schedule->desc->variant_count; i++) {
        samples[i].count = 0;
    }
    return true;
}

bool schedule_run(Arena *arena, const ScheduleDesc *desc, Sampled *sampled, Error *error) {
    Schedule schedule = {
        .desc = desc, .random = {desc->settings->seed}, .start_ns = desc->now_ns(desc->context)};
    schedule.overhead_ns = SCHEDULE_BATCH_NS; // unknown, so the first batch is one sample
    schedule.estimates_ns =
        arena_copy(&schedule.scratch, desc->estimates_ns, desc->variant_count * sizeof(double));
    *sampled = (Sampled){ARENA_NEW(arena, Samples, desc->variant_count),
                         ARENA_NEW(arena, Ratio, desc->variant_count)};
    double budget_ns = desc->settings->max_time_s * 1e9;
    bool is_hopeless = false;
    bool ok =
        try_hope(&schedule, arena, sampled->samples, &is_hopeless, error) &&
        (is_hopeless || is_warm_from_checks(desc, budget_ns / 4) || warm_up(&schedule, budget_ns / 4, error));
    sampled->warm_up_ns = elapsed_ns(&schedule);
    ok = ok && (is_hopeless || sample(&schedule, arena, budget_ns, sampled, error));
    sampled->sampling_ns = elapsed_ns(&schedule) - sampled->warm_up_ns;
    arena_free(&schedule.scratch);
    return ok;
}
