#include "measure/other_queue.h"

#include <math.h>

#include "base/text.h"
#include "measure/timing.h"
#include "stats/stats.h"

#define BUDGET_S 0.05
#define NOTABLE 1.1

static double quartile(const VariantResult *variant, double fraction) {
    return stats_quantile(variant->samples_ns.items, variant->samples_ns.count, fraction);
}

// As a factor of 1 or more. It is 1 unless the middle halves of the samples lie apart, by more than a dip of
// the clock explains.
static double distance(const VariantResult *a, const VariantResult *b, double dip) {
    const VariantResult *longer = a->median_ns > b->median_ns ? a : b;
    const VariantResult *shorter = longer == a ? b : a;
    return quartile(longer, 0.25) > quartile(shorter, 0.75) * dip ? longer->median_ns / shorter->median_ns
                                                                  : 1;
}

static void compare(LoadedExperiment *loaded, const ExperimentResult *there, QueueKind other) {
    const VariantResult *furthest = NULL;
    double most = NOTABLE;
    double dip = fmax(1, fmax(loaded->result->clock_slowdown, there->clock_slowdown));
    for (size_t i = 0; i < there->variants.count; i++) {
        VariantResult *variant = &loaded->result->variants.items[i];
        if (variant_has_time(variant)) {
            variant->other_queue_ns = there->variants.items[i].median_ns;
            double apart = distance(variant, &there->variants.items[i], dip);
            furthest = apart > most ? variant : furthest;
            most = fmax(most, apart);
        }
    }
    if (furthest) {
        loaded_warn(loaded,
                    "The queue matters: %s takes %s on the %s queue, used here, and %s on the %s queue. Give "
                    "--queue the kind that your program uses.",
                    furthest->name, text_duration(&loaded->arena, furthest->median_ns),
                    queue_name(loaded->engine->queue),
                    text_duration(&loaded->arena, furthest->other_queue_ns), queue_name(other));
    }
}

bool try_other_queue(LoadedExperiment *loaded, Error *error) {
    Engine *engine = loaded->engine;
    QueueKind other = device_other_queue(gpu_info(engine->gpu), engine->queue);
    if (!other || engine->settings->queue || !loaded->experiment->tries_other_queue) {
        return true;
    }
    ExperimentResult there = {0};
    LIST_EACH (const VariantResult, variant, &loaded->result->variants) {
        LIST_ADD(&loaded->arena, &there.variants, (VariantResult){variant->name});
    }
    bool robust = loaded->experiment->robust;
    if (!engine_start(engine, robust, other, error) || !timing_prepare(engine, robust, error) ||
        !time_variants_again(loaded, fmin(BUDGET_S, engine->settings->max_time_s), &there, error)) {
        return false;
    }
    compare(loaded, &there, other);
    return true;
}
