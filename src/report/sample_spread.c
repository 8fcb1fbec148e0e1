#include "report/sample_spread.h"

#include <math.h>
#include <stdlib.h>

#include "model/format.h"
#include "stats/stats.h"

enum { SKETCH_BINS = 12 };

static int compare_samples(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

#define COPY_ITEMS(arena, list)                                                                          \
    ((list)->items =                                                                                     \
         (list)->count ? arena_copy(arena, (list)->items, (list)->count * sizeof *(list)->items) : NULL, \
     (list)->capacity = (list)->count)

Result spread_sorted(Arena *arena, const Result *result) {
    Result sorted = *result;
    COPY_ITEMS(arena, &sorted.experiments);
    LIST_EACH (ExperimentResult, experiment, &sorted.experiments) {
        COPY_ITEMS(arena, &experiment->variants);
        LIST_EACH (VariantResult, variant, &experiment->variants) {
            size_t count = variant->samples_ns.count;
            if (count) {
                double *samples = arena_copy(arena, variant->samples_ns.items, count * sizeof *samples);
                qsort(samples, count, sizeof *samples, compare_samples);
                variant->sorted_ns = samples;
            }
        }
    }
    return sorted;
}

// Only the two samples around its place decide a quantile.
static double quantile(const VariantResult *variant, double fraction) {
    size_t count = variant->samples_ns.count;
    if (!variant->sorted_ns) {
        return stats_quantile(variant->samples_ns.items, count, fraction);
    }
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place;
    return stats_quantile(variant->sorted_ns + below, MIN_OF(count - below, (size_t)2),
                          place - (double)below);
}

Spread spread_of(const VariantResult *variant) {
    if (!variant->samples_ns.count) {
        return (Spread){variant->median_ns, variant->median_ns};
    }
    return (Spread){fmin(variant->median_ns, quantile(variant, 0.05)),
                    fmax(variant->median_ns, quantile(variant, 0.95))};
}

void spread_count(const VariantResult *variant, Spread spread, double *bins, size_t bin_count) {
    double width = spread.high_ns - spread.low_ns;
    LIST_EACH (const double, sample, &variant->samples_ns) {
        double place = width > 0 ? (*sample - spread.low_ns) / width : 0.5;
        bins[(size_t)fmax(0, fmin(place * (double)bin_count, (double)bin_count - 1))] +=
            1 / (double)variant->samples_ns.count;
    }
}

Sketch spread_sketch(Arena *arena, const VariantResult *variant) {
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    if (!variant_has_time(variant) || !variant->samples_ns.count) {
        return (Sketch){0};
    }
    Spread spread = spread_of(variant);
    double bins[SKETCH_BINS] = {0};
    spread_count(variant, spread, bins, SKETCH_BINS);
    double tallest = 0;
    for (size_t i = 0; i < SKETCH_BINS; i++) {
        tallest = fmax(tallest, bins[i]);
    }
    Text histogram = {.arena = arena};
    for (size_t i = 0; i < SKETCH_BINS; i++) {
        text_add(&histogram, "%s", blocks[(size_t)ceil(bins[i] / tallest * 7)]);
    }
    return (Sketch){text_string(&histogram),
                    format_range(arena, spread.low_ns / variant->median_ns,
                                 spread.high_ns / variant->median_ns, format_change)};
}
