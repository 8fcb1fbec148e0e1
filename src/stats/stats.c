#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"

// A caller may look a dozen times and stop at any of them, so each look is held to 99% for 95% in all.
#define TAIL_OF_ONE_LOOK 0.005
#define STUDENT_T_OF_ONE_LOOK 3.25 // for that tail and BLOCKS - 1 degrees of freedom
#define QUOTABLE_HALF_WIDTH 0.01

enum { BLOCKS = 10 };

// Short times fall on a few levels: ticks, and the steps in which a GPU notices that a dispatch has ended. A
// median jumps from level to level, so such times are first averaged in groups of consecutive rounds.
#define CLIP 1.15 // a time further than this from the median is a stray one, and counts as no further
enum { GROUPS = 20 };

typedef struct {
    double low, high;
} Interval;

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double *sorted_copy(Arena *arena, const double *values, size_t count) {
    double *sorted = arena_copy(arena, values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return sorted;
}

double stats_quantile(const double *values, size_t count, double fraction) {
    Arena scratch = {0};
    const double *sorted = sorted_copy(&scratch, values, count);
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position;
    double step = below + 1 < count ? sorted[below + 1] - sorted[below] : 0;
    double value = sorted[below] + step * (position - (double)below);
    arena_free(&scratch);
    return value;
}

double stats_median(const double *values, size_t count) {
    return stats_quantile(values, count, 0.5);
}

double stats_median_over_best(const double *values, size_t count) {
    double median = stats_median(values, count);
    double best = median;
    for (size_t i = 0; i + 2 < count; i++) {
        best = fmin(best, fmax(values[i], fmax(values[i + 1], values[i + 2])));
    }
    return median / best;
}

Verdict stats_verdict(double low, double high, double threshold_percent) {
    double upper = 1 + threshold_percent / 100;
    double lower = 1 - threshold_percent / 100;
    if (low > upper) {
        return VERDICT_SLOWER;
    }
    if (high < lower) {
        return VERDICT_FASTER;
    }
    return low >= lower && high <= upper ? VERDICT_SAME : VERDICT_UNCLEAR;
}

// The sign test's interval for a median: exact for independent values of any distribution.
static Interval rank_interval(Arena *arena, const double *values, size_t count) {
    size_t dropped = 0; // from each end
    double log_chance = -(double)count * log(2);
    double tail = exp(log_chance);
    for (;; dropped++) {
        log_chance += log((double)(count - dropped) / (double)(dropped + 1));
        tail += exp(log_chance);
        if (tail > TAIL_OF_ONE_LOOK) {
            break;
        }
    }
    const double *sorted = sorted_copy(arena, values, count);
    return (Interval){sorted[dropped], sorted[count - 1 - dropped]};
}

// Student's interval over the medians of consecutive blocks, which widens when neighbouring values are alike.
static Interval block_interval(const double *values, size_t count) {
    double medians[BLOCKS];
    double mean = 0;
    for (size_t block = 0; block < BLOCKS; block++) {
        size_t start = block * count / BLOCKS;
        medians[block] = stats_median(values + start, (block + 1) * count / BLOCKS - start);
        mean += medians[block] / BLOCKS;
    }
    double squares = 0;
    for (size_t block = 0; block < BLOCKS; block++) {
        squares += (medians[block] - mean) * (medians[block] - mean);
    }
    double margin = STUDENT_T_OF_ONE_LOOK * sqrt(squares / (BLOCKS - 1) / BLOCKS);
    return (Interval){mean - margin, mean + margin};
}

// A bracket starts anywhere within a tick, so a time between two ticks falls now on one and now on the other,
// and how often tells where it lies.
static bool falls_on_several_ticks(const double *times, size_t count, double tick) {
    double median = stats_median(times, count);
    size_t beside = 0;
    for (size_t i = 0; i < count; i++) {
        double ticks = fabs(times[i] - median) / tick;
        beside += ticks > 0.25 && ticks < 1.25;
    }
    return beside * 20 >= count;
}

static double clipped(double time, double median, double tick) {
    return fmax(median / CLIP - tick, fmin(time, median * CLIP + tick));
}

// With more, a clipped mean is neither the mean nor near the median.
static bool has_few_strays(const double *times, size_t count, double tick) {
    double median = stats_median(times, count);
    size_t strays = 0;
    for (size_t i = 0; i < count; i++) {
        strays += clipped(times[i], median, tick) != times[i];
    }
    return strays * 20 <= count;
}

// Replaces the first GROUPS times with the means of as many groups.
static void average_in_groups(double *times, size_t count, double tick) {
    double median = stats_median(times, count);
    for (size_t group = 0; group < GROUPS; group++) {
        size_t start = group * count / GROUPS;
        size_t end = (group + 1) * count / GROUPS;
        double sum = 0;
        for (size_t i = start; i < end; i++) {
            sum += clipped(times[i], median, tick);
        }
        times[group] = sum / (double)(end - start);
    }
}

// How far the clock's steps may put the median of means of `size` times from the truth, as a logarithm.
static double rounding_of(const double *times, size_t count, double tick, size_t size) {
    double reach = size > 1 && falls_on_several_ticks(times, count, tick) ? tick / (double)size : tick / 2;
    return log1p(reach / stats_median(times, count));
}

Ratio stats_paired_ratio(const Pairs *pairs) {
    size_t count = pairs->count;
    if (count < STATS_MIN_PAIRS) {
        return (Ratio){0};
    }
    Arena scratch = {0};
    double *variant = arena_copy(&scratch, pairs->variant, count * sizeof *variant);
    double *baseline = arena_copy(&scratch, pairs->baseline, count * sizeof *baseline);
    double tick = pairs->resolution;
    bool is_grouped = tick > 0 &&
                      fmin(stats_median(variant, count), stats_median(baseline, count)) < STATS_SHORT_NS &&
                      has_few_strays(variant, count, tick) && has_few_strays(baseline, count, tick);
    size_t size = is_grouped ? count / GROUPS : 1;
    double rounding = rounding_of(variant, count, tick, size) + rounding_of(baseline, count, tick, size);
    if (size > 1) {
        average_in_groups(variant, count, tick);
        average_in_groups(baseline, count, tick);
        count = GROUPS;
    }
    double *logs = ARENA_NEW(&scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        logs[i] = log(variant[i] / baseline[i]);
    }
    Interval ranks = rank_interval(&scratch, logs, count);
    Interval blocks = count >= BLOCKS ? block_interval(logs, count) : ranks;
    Ratio ratio = {
        .value = exp(stats_median(logs, count)),
        .low = exp(fmin(ranks.low, blocks.low) - rounding),
        .high = exp(fmax(ranks.high, blocks.high) + rounding),
    };
    ratio.verdict = stats_verdict(ratio.low, ratio.high, pairs->threshold_percent);
    arena_free(&scratch);
    return ratio;
}

bool stats_is_settled(Ratio ratio) {
    return ratio.verdict != VERDICT_NONE && ratio.verdict != VERDICT_UNCLEAR &&
           fmax(ratio.high - ratio.value, ratio.value - ratio.low) <= QUOTABLE_HALF_WIDTH * ratio.value;
}

bool stats_stays_on_edge(Ratio ratio, double threshold_percent, double growth) {
    const double errors_in_half_width = 2.6; // of a look's 99% interval
    double threshold = threshold_percent / 100;
    double part_taken = 1 / fmax(growth, 1);
    // The rest of the pairs narrow the interval, and may move the ratio off the edge by its standard error.
    double shrinking = sqrt(part_taken) - sqrt(1 - part_taken) / errors_in_half_width;
    double low = ratio.value - (ratio.value - ratio.low) * shrinking;
    double high = ratio.value + (ratio.high - ratio.value) * shrinking;
    return ratio.verdict == VERDICT_UNCLEAR && shrinking > 0 &&
           ratio.high - ratio.low <= fmin(threshold, QUOTABLE_HALF_WIDTH) &&
           stats_verdict(low, high, threshold_percent) == VERDICT_UNCLEAR;
}

size_t stats_next_look(size_t count) {
    return count < BLOCKS ? BLOCKS : count + (count + 1) / 2;
}
