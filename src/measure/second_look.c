#include "measure/second_look.h"

#include <math.h>

#include "base/os.h"
#include "base/text.h"
#include "measure/stages.h"

#define OTHER_QUEUE_BUDGET_S 0.05
#define NOTABLE 1.1
enum { REST_MS = 300 }; // longer than most dips, and too short for the GPU to idle

static bool has_dipped(const Engine *engine, const ExperimentResult *result) {
    (void)engine;
    return result->clock_slowdown > 0 && !experiment_has_wrong_variant(result);
}

static bool measure_again(Engine *engine, const Experiment *experiment, ExperimentResult *result,
                          Error *error) {
    ExperimentResult again;
    os_sleep_ms(REST_MS);
    if (!stages_run(engine, experiment, STAGE_TIME, &again, error)) {
        return false;
    }
    if ((variant_has_time(again.variants.items) && again.clock_slowdown < result->clock_slowdown) ||
        experiment_has_wrong_variant(&again)) {
        *result = again;
    }
    return true;
}

const SecondLook look_after_dip = {has_dipped, measure_again, .revises = true};

static QueueKind other_queue(const Engine *engine) {
    return engine->settings->queue ? QUEUE_ANY : device_other_queue(gpu_info(engine->gpu), engine->queue);
}

static bool has_other_queue(const Engine *engine, const ExperimentResult *result) {
    return other_queue(engine) && variant_has_time(result->variants.items);
}

// Far, and with the middle halves of their samples apart by more than a dip of the clock explains.
static bool are_apart(const VariantResult *a, const VariantResult *b, double dip) {
    const VariantResult *longer = a->median_ns > b->median_ns ? a : b;
    const VariantResult *shorter = longer == a ? b : a;
    return longer->median_ns > NOTABLE * shorter->median_ns &&
           bench_quantile(longer, 0.25) > bench_quantile(shorter, 0.75) * fmax(dip, 1);
}

static size_t fastest_of(const ExperimentResult *result) {
    const VariantResult *fastest = result->variants.items;
    LIST_EACH (const VariantResult, variant, &result->variants) {
        fastest = variant_has_time(variant) && variant->median_ns < fastest->median_ns ? variant : fastest;
    }
    return (size_t)(fastest - result->variants.items);
}

static void compare_queues(const Engine *engine, ExperimentResult *result, const ExperimentResult *there) {
    Arena *arena = engine->results;
    StringList clauses = {0};
    LIST_EACH (VariantResult, variant, &result->variants) {
        const VariantResult *twin = result_variant(there, variant->name);
        if (variant_has_time(variant) && twin && twin->status == STATUS_WRONG) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s is wrong on the %s queue", variant->name,
                                  queue_name(other_queue(engine))));
        }
        if (!variant_has_time(variant) || !variant_has_time(twin)) {
            continue;
        }
        variant->other_queue_ns = twin->median_ns;
        if (are_apart(variant, twin, fmax(result->clock_slowdown, there->clock_slowdown))) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s takes %s on the %s queue and %s on the %s queue", variant->name,
                                  text_duration(arena, variant->median_ns), queue_name(engine->queue),
                                  text_duration(arena, twin->median_ns), queue_name(other_queue(engine))));
        }
    }
    if (clauses.count) {
        LIST_ADD(arena, &result->warnings,
                 arena_format(arena,
                              "The queue matters: %s. If your program makes no graphics queue, give --queue "
                              "compute; else --queue graphics.",
                              text_join(arena, &clauses, "; ")));
    }
}

// Each variant must be compiled anew there, so a long list is cut down to the two that matter most.
static Experiment brief_of(const Engine *engine, const Experiment *experiment, const ExperimentResult *result,
                           Variant two[2]) {
    enum { FEW_VARIANTS = 5 };
    Experiment brief = *experiment;
    brief.queue = other_queue(engine);
    brief.probe = NULL;
    brief.optional = true; // a compute queue cannot fill a depth image
    if (brief.variants.count > FEW_VARIANTS) {
        two[0] = experiment->variants.items[0];
        two[1] = experiment->variants.items[fastest_of(result)];
        brief.variants.items = two;
        brief.variants.count = fastest_of(result) ? 2 : 1;
    }
    return brief;
}

static bool foresee_other_queue(Engine *engine, const Experiment *experiment, ExperimentResult *result,
                                Error *error) {
    (void)error;
    Variant two[2];
    Experiment brief = brief_of(engine, experiment, result, two);
    stages_foresee(engine, &brief);
    return true;
}

static bool try_other_queue(Engine *engine, const Experiment *experiment, ExperimentResult *result,
                            Error *error) {
    Variant two[2];
    Experiment brief = brief_of(engine, experiment, result, two);
    const Settings *usual = engine->settings;
    Settings settings = *usual;
    settings.max_time_s = fmin(settings.max_time_s, OTHER_QUEUE_BUDGET_S);
    settings.dump_folder = NULL;
    engine->settings = &settings;
    ExperimentResult there;
    bool ok = stages_run(engine, &brief, STAGE_TIME, &there, error);
    engine->settings = usual;
    if (ok) {
        compare_queues(engine, result, &there);
    }
    return ok || FAIL_AT(error, "on the %s queue, which --queue %s would leave untried, ",
                         queue_name(brief.queue), queue_name(engine->queue));
}

const SecondLook look_at_other_queue = {has_other_queue, try_other_queue, .revises = true};
const SecondLook look_ahead_to_other_queue = {has_other_queue, foresee_other_queue};
