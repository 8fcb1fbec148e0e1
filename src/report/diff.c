#include "report/diff.h"

#include <math.h>

#include "model/format.h"
#include "report/section.h"
#include "stats/stats.h"

// How far the medians of two identical runs may lie apart beyond what their own samples show: a fraction of
// the time, and a fraction of the floor, which matters to short dispatches. docs/ci.md has the measurements.
#define GPU_DRIFT 0.02
#define SOFTWARE_DRIFT 0.25
#define FLOOR_DRIFT 0.15

#define WARN(arena, diff, ...) LIST_ADD(arena, &(diff)->warnings, arena_format(arena, __VA_ARGS__))

// As a logarithm: how far a median may lie towards one side, -1 or 1. At least to its quartile, however many
// samples there are: whatever spreads them within a run can shift all of them in the next.
static double log_uncertainty(const VariantResult *variant, int side) {
    const double *samples = variant->samples_ns.items;
    size_t count = variant->samples_ns.count;
    if (count == 0) {
        return 0;
    }
    double reach = fmin(0.5, fmax(0.25, 1.3 / sqrt((double)count))); // holds the true median at 99%
    double edge = stats_quantile(samples, count, 0.5 + side * reach);
    double median = stats_median(samples, count);
    return edge > 0 && median > 0 ? fabs(log(edge / median)) : 0;
}

static Ratio time_ratio(const Diff *diff, const Change *change, const ExperimentResult *old,
                        const ExperimentResult *new) {
    double floor_ns = fmax(old->floor_ns, new->floor_ns);
    bool is_software = diff->old->device.kind == DEVICE_SOFTWARE || diff->new->device.kind == DEVICE_SOFTWARE;
    double longer_ns = fmax(change->old->median_ns, change->new->median_ns);
    double drift = (is_software ? SOFTWARE_DRIFT : GPU_DRIFT) + FLOOR_DRIFT * fmin(1, floor_ns / longer_ns);
    double value = change->new->median_ns / change->old->median_ns;
    // A dip of the clock only lengthens a time, so each run's widens one side.
    double below = (1 + drift) * fmax(new->clock_slowdown, 1) *
                   exp(hypot(log_uncertainty(change->old, 1), log_uncertainty(change->new, -1)));
    double above = (1 + drift) * fmax(old->clock_slowdown, 1) *
                   exp(hypot(log_uncertainty(change->old, -1), log_uncertainty(change->new, 1)));
    return (Ratio){stats_verdict(value / below, value * above, diff->threshold_percent), value, value / below,
                   value * above};
}

static bool became_wrong(const Change *change) {
    return change->old && change->new && change->old->status != STATUS_WRONG &&
           change->new->status == STATUS_WRONG;
}

bool change_is_newly_skipped(const Change *change) {
    return change->old && change->new && change->old->status != STATUS_SKIPPED &&
           change->new->status == STATUS_SKIPPED;
}

const char *change_name(const Change *change) {
    static const char *const by_status[3][3] = {
        [STATUS_OK] = {"not timed", "became wrong", "now skipped"},
        [STATUS_WRONG] = {"fixed", "still wrong", "now skipped"},
        [STATUS_SKIPPED] = {"now runs", "became wrong", "still skipped"},
    };
    if (!change->old || !change->new) {
        return change->new ? "added" : "removed";
    }
    if (change->is_of_code) {
        return change->spills_more                                  ? "new spills"
               : change->occupies_less                              ? "lower occupancy"
               : code_is_same(change->old->code, change->new->code) ? "same code"
               : change->lacks_figures                              ? "unclear"
                                                                    : "no worse";
    }
    return change->ratio.verdict ? verdict_name(change->ratio.verdict)
                                 : by_status[change->old->status][change->new->status];
}

static bool lacks_gated_figure(const VariantResult *variant) {
    return !result_code(variant).spills.known || result_code(variant).occupancy == 0;
}

static void compare_code(Diff *diff, Change *change) {
    CodeFacts old = result_code(change->old);
    CodeFacts new = result_code(change->new);
    change->is_of_code = true;
    change->spills_more = code_compare_spills(new, old) > 0;
    change->occupies_less = new.occupancy > 0 && new.occupancy < old.occupancy;
    change->lacks_figures = lacks_gated_figure(change->old) || lacks_gated_figure(change->new);
    diff->code_regressions += change->spills_more || change->occupies_less;
}

// Either may be null.
static void compare_experiments(Arena *arena, Diff *diff, const ExperimentResult *old,
                                const ExperimentResult *new) {
    size_t regressions = diff->regressions;
    size_t timed = diff->timed;
    bool seems_slower = false;
    for (size_t i = 0; i < (new ? new->variants.count : 0); i++) {
        const VariantResult *variant = &new->variants.items[i];
        Change change = {new->id, variant->name, result_variant(old, variant->name), variant};
        if (old && variant_has_time(change.old) && variant_has_time(change.new)) {
            change.ratio = time_ratio(diff, &change, old, new);
        }
        if (diff->is_of_code && change.old && change.old->status == STATUS_OK &&
            variant->status == STATUS_OK) {
            compare_code(diff, &change);
        }
        if (diff->old->settings.seed == diff->new->settings.seed) {
            change.outputs = variant_output_change(change.old, change.new);
        }
        diff->compared_outputs += change.outputs != OUTPUTS_UNKNOWN;
        diff->changed_outputs += change.outputs == OUTPUTS_CHANGED;
        seems_slower |= change.ratio.value > 1 + diff->threshold_percent / 100;
        diff->matched += change.old != NULL;
        diff->timed += change.ratio.verdict != VERDICT_NONE;
        diff->regressions += change.ratio.verdict == VERDICT_SLOWER;
        diff->became_wrong += became_wrong(&change);
        LIST_ADD(arena, &diff->changes, change);
    }
    if (old && new && diff->timed > timed && old->other_work_bytes != new->other_work_bytes) {
        WARN(arena, diff, "%s had another --other-work: %s, then %s", new->id,
             format_other_work(arena, old->other_work_bytes),
             format_other_work(arena, new->other_work_bytes));
    }
    if (new != NULL && seems_slower && (new->clock_slowdown > 0)) {
        WARN(arena, diff,
             "%s met a dip of the GPU's clock in the new run, so up to %.0f%% more time is allowed for",
             new->id, 100 * (new->clock_slowdown - 1));
    } else if (new != NULL && diff->regressions > regressions && (new->warnings.count > 0)) {
        WARN(arena, diff, "%s is slower, but its new run has a warning: %s", new->id, new->warnings.items[0]);
    }
    for (size_t i = 0; old && i < old->variants.count; i++) {
        const VariantResult *variant = &old->variants.items[i];
        if (!result_variant(new, variant->name)) {
            LIST_ADD(arena, &diff->changes, (Change){old->id, variant->name, variant, NULL});
        }
    }
}

static void warn_of_conditions(Arena *arena, Diff *diff) {
    const Result *old = diff->old;
    const Result *new = diff->new;
    if (!text_equal(old->device.name, new->device.name)) {
        WARN(arena, diff, "the devices differ: %s, then %s", format_device(&old->device),
             format_device(&new->device));
    }
    if (!text_equal(old->device.driver, new->device.driver)) {
        WARN(arena, diff, "the drivers differ: %s, then %s", format_driver(&old->device),
             format_driver(&new->device));
    }
    // A file that names no queue is from a version that took the first, which as a rule has graphics.
    QueueKind before = old->settings.queue ? old->settings.queue : QUEUE_GRAPHICS;
    QueueKind after = new->settings.queue ? new->settings.queue : QUEUE_GRAPHICS;
    if (diff->timed && before != after) {
        WARN(arena, diff, "the queues differ: %s, then %s", queue_name(before), queue_name(after));
    }
    if (diff->timed && old->settings.evict != new->settings.evict) {
        WARN(arena, diff, "only the %s run evicted the cache", old->settings.evict ? "old" : "new");
    }
    if (old->settings.seed != new->settings.seed) {
        WARN(arena, diff, "the seeds differ, and so do random inputs; outputs were not compared");
    }
    if (old->settings.check_only != new->settings.check_only) {
        WARN(arena, diff, "the %s run was made with --check and has no times",
             old->settings.check_only ? "old" : "new");
    }
    if (old->settings.compile_only != new->settings.compile_only) {
        WARN(arena, diff, "the %s result was only compiled, and has no times",
             old->settings.compile_only ? "old" : "new");
    }
    if (old->incomplete) {
        WARN(arena, diff, "the old run is incomplete: %s", old->incomplete);
    }
    if (new->incomplete) {
        WARN(arena, diff, "the new run is incomplete: %s", new->incomplete);
    }
}

static void warn_of_changes(Arena *arena, Diff *diff) {
    size_t resized = 0;
    size_t unknown = 0;
    LIST_EACH (const Change, change, &diff->changes) {
        const VariantResult *before = change->old;
        const VariantResult *after = change->new;
        unknown += before && after && before->status == STATUS_OK && after->status == STATUS_OK &&
                   change->outputs == OUTPUTS_UNKNOWN && variant_has_summary(after);
        resized += change->ratio.verdict != VERDICT_NONE && variants_differ_in_size(change->old, change->new);
    }
    if (unknown && diff->old->settings.seed == diff->new->settings.seed) {
        WARN(arena, diff, "the outputs of %s could not be compared with the old ones",
             format_count(arena, unknown, "variant"));
    }
    if (resized) {
        WARN(arena, diff, "the outputs of %s differ in size, so the work may not be the same",
             format_count(arena, resized, "variant"));
    }
    if (diff->timed &&
        (diff->old->device.kind == DEVICE_SOFTWARE || diff->new->device.kind == DEVICE_SOFTWARE)) {
        WARN(arena, diff, "a software device's times tell nothing about GPUs, and only a large change shows");
    }
}

static void add_blind_spot(Arena *arena, Diff *diff, size_t variants, const char *what) {
    if (variants) {
        LIST_ADD(arena, &diff->blind_spots,
                 arena_format(arena, "%s %s", format_count(arena, variants, "variant"), what));
    }
}

static void find_blind_spots(Arena *arena, Diff *diff) {
    if (diff->old->incomplete || diff->new->incomplete) {
        LIST_ADD(arena, &diff->blind_spots,
                 diff->new->incomplete ? "the new run is incomplete" : "the old run is incomplete");
    }
    if (!diff->matched) {
        LIST_ADD(arena, &diff->blind_spots, "nothing was compared");
    } else if (!diff->is_of_code && !diff->timed &&
               !(diff->old->settings.check_only && diff->new->settings.check_only)) {
        LIST_ADD(arena, &diff->blind_spots, "no times were compared");
    } else if (!diff->is_of_code && !diff->timed && !diff->compared_outputs) {
        LIST_ADD(arena, &diff->blind_spots, "neither times nor outputs were compared");
    }
    size_t removed = 0;
    size_t added_wrong = 0;
    size_t skipped = 0;
    size_t unknown = 0;
    LIST_EACH (const Change, change, &diff->changes) {
        removed += !change->new;
        added_wrong += !change->old && change->new && change->new->status == STATUS_WRONG;
        skipped += change_is_newly_skipped(change);
        unknown += change->lacks_figures;
    }
    add_blind_spot(arena, diff, unknown, "whose spills or occupancy the driver does not give");
    add_blind_spot(arena, diff, removed, "removed");
    add_blind_spot(arena, diff, added_wrong, "new and wrong");
    add_blind_spot(arena, diff, skipped, "now skipped");
    add_blind_spot(arena, diff, diff->changed_outputs, "with changed outputs");
}

Diff diff_results(Arena *arena, const Result *old, const Result *new, double threshold_percent) {
    Diff diff = {old, new, threshold_percent,
                 .is_of_code = old->settings.compile_only &&new->settings.compile_only};
    bool *taken = ARENA_NEW(arena, bool, old->experiments.count); // so that repeated ids pair up in order
    LIST_EACH (const ExperimentResult, experiment, &new->experiments) {
        const ExperimentResult *before = NULL;
        for (size_t i = 0; i < old->experiments.count && !before; i++) {
            if (!taken[i] && text_equal(old->experiments.items[i].id, experiment->id)) {
                before = &old->experiments.items[i];
                taken[i] = true;
            }
        }
        compare_experiments(arena, &diff, before, experiment);
    }
    for (size_t i = 0; i < old->experiments.count; i++) {
        if (!taken[i]) {
            compare_experiments(arena, &diff, &old->experiments.items[i], NULL);
        }
    }
    warn_of_conditions(arena, &diff);
    warn_of_changes(arena, &diff);
    find_blind_spots(arena, &diff);
    return diff;
}
