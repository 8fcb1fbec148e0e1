#include "tune/tuner.h"

#include <math.h>

#include "base/os.h"
#include "measure/duels.h"
#include "model/format.h"
#include "tune/finalists.h"
#include "tune/search.h"

#define TRIAL_SAMPLING_S 0.04
#define HOPELESS 1.25         // times the best so far
#define CONFIRMING_SHARE 0.06 // of the time that is left at the start, for the samples of the last round

typedef struct {
    Bench *bench;
    const TuneDesc *desc;
    TuneSpace *space;
    size_t shapes;
    Duels *duels;
    TuneSearch search;
    size_t done;         // attempts; those after them are under way
    double *best_ratios; // of each shape
    double confirming_s; // the sampling budget of each shape's last round
    double baselines_ns; // the host's time for measuring them all afresh
    double round_ns;     // one dispatch of each
    double longest_ns;   // of any trial
} Tuner;

static double since(uint64_t start_ns) {
    return (double)(os_now_ns() - start_ns);
}

static double time_left_ns(const Tuner *tuner) {
    return tuner->desc->deadline_ns ? (double)tuner->desc->deadline_ns - (double)os_now_ns()
                                    : (double)INFINITY;
}

// Each of the two rounds makes the resources anew, and runs each finalist at least eight times. One more
// trial may be as long as the longest, and closing the device waits for the builds that have begun.
static bool is_time_to_confirm(const Tuner *tuner) {
    double runs_ns = 8 * tuner->round_ns * (double)(1 + finalists_most(tuner->shapes));
    double sampling_ns = fmax(1e9 * tuner->confirming_s * (double)tuner->shapes, runs_ns);
    return time_left_ns(tuner) < 2 * (tuner->baselines_ns + sampling_ns) + tuner->longest_ns;
}

static bool make_experiment(Arena *arena, const Tuner *tuner, size_t shape, const GridPoints *points,
                            Experiment *experiment, Error *error) {
    return tune_space_experiment(arena, tuner->space, shape, points,
                                 bench_device(tuner->bench)->limits.push_bytes, experiment, error);
}

// ---- Trials

static void announce(const Tuner *tuner, const GridPoint *point, JournalEntry entry) {
    Arena scratch = {0};
    entry.values = tune_space_values(&scratch, tuner->space, point);
    tuner->desc->on_trial(tuner->desc->context, &entry);
    arena_free(&scratch);
}

static void learn(Tuner *tuner, const JournalEntry *entry) {
    double costs[MAX_TUNED_SHAPES];
    for (size_t i = 0; i < tuner->shapes; i++) {
        costs[i] = entry->ratios.count ? entry->ratios.items[i] : (double)INFINITY;
        tuner->best_ratios[i] = fmin(tuner->best_ratios[i], costs[i]);
    }
    tune_search_tell(&tuner->search, tuner->done++, costs);
}

static void fail_entry(Arena *arena, const Tuner *tuner, size_t shape, TrialOutcome outcome,
                       const char *reason, JournalEntry *entry) {
    const Params *params = &tuner->space->loaded->shapes.items[shape].params;
    *entry = (JournalEntry){
        .outcome = outcome,
        .reason = tuner->shapes > 1 ? arena_format(arena, "for %s, %s", params_format(arena, params), reason)
                                    : arena_string(arena, reason)};
}

static bool try_in_shape(Arena *arena, Tuner *tuner, GridPoint point, size_t shape, JournalEntry *entry,
                         Error *error) {
    Experiment experiment;
    if (!make_experiment(arena, tuner, shape, &(GridPoints){&point, 1}, &experiment, error)) {
        fail_entry(arena, tuner, shape, TRIAL_SKIPPED, error->message, entry);
        return error->status == EXIT_BAD_INPUT;
    }
    if (experiment.variants.count == 1) { // it is the baseline
        entry->outcome = TRIAL_TIMED;
        LIST_ADD(arena, &entry->ratios, 1);
        return true;
    }
    ExperimentResult result;
    Duel duel = {shape, &experiment, fmin(TRIAL_SAMPLING_S, bench_settings(tuner->bench)->max_time_s),
                 HOPELESS * tuner->best_ratios[shape]};
    if (!duels_run(tuner->duels, &duel, &result, error)) {
        return false;
    }
    const VariantResult *baseline = &result.variants.items[0];
    const VariantResult *variant = &result.variants.items[1];
    if (variant->status != STATUS_OK || baseline->status != STATUS_OK) {
        fail_entry(arena, tuner, shape, variant->status == STATUS_WRONG ? TRIAL_WRONG : TRIAL_SKIPPED,
                   format_reason(variant->status != STATUS_OK ? variant : baseline), entry);
        return true;
    }
    bool is_paired = variant->ratio.verdict != VERDICT_NONE;
    entry->outcome = is_paired ? TRIAL_TIMED : entry->outcome;
    LIST_ADD(arena, &entry->ratios,
             is_paired ? variant->ratio.value : variant->median_ns / baseline->median_ns);
    return true;
}

static bool try_next(Tuner *tuner, Error *error) {
    Arena scratch = {0};
    uint64_t start_ns = os_now_ns();
    JournalEntry entry = {.outcome = TRIAL_DROPPED};
    GridPoint point = tuner->search.attempts.items[tuner->done].point;
    announce(tuner, &point, (JournalEntry){.phase = PHASE_RUNNING});
    bool ok = true;
    for (size_t shape = 0; ok && !entry.reason && shape < tuner->shapes; shape++) {
        ok = try_in_shape(&scratch, tuner, point, shape, &entry, error);
    }
    if (ok) {
        announce(tuner, &point, entry);
        learn(tuner, &entry);
    }
    tuner->longest_ns = fmax(tuner->longest_ns, since(start_ns));
    arena_free(&scratch);
    return ok;
}

// A point that makes no experiment is left for its trial to report.
static bool start_building(Tuner *tuner, GridPoint point, Error *error) {
    announce(tuner, &point, (JournalEntry){.phase = PHASE_BUILDING});
    bool ok = true;
    for (size_t shape = 0; ok && shape < tuner->shapes; shape++) {
        Arena scratch = {0};
        Experiment experiment;
        ok = !make_experiment(&scratch, tuner, shape, &(GridPoints){&point, 1}, &experiment, error) ||
             duels_foresee(tuner->duels, &experiment, error);
        arena_free(&scratch);
    }
    return ok;
}

// Points are tried in order and some builds are slow, so more are under way than there are builders. Where
// building must pause for the timing, whole batches take turns.
static bool keep_builders_busy(Tuner *tuner, Error *error) {
    TuneSearch *search = &tuner->search;
    size_t lead = duels_lead(tuner->duels);
    size_t least = duels_overlap_builds(tuner->duels) ? lead + lead / 4 + 1 : 1;
    size_t most = duels_overlap_builds(tuner->duels) ? least : MAX_OF(lead, 1);
    if (search->attempts.count - tuner->done >= least) {
        return true;
    }
    for (size_t added = 1; added && search->attempts.count - tuner->done < most &&
                           search->attempts.count < tuner->desc->trials;) {
        added = tune_search_propose(search, MIN_OF(tuner->desc->trials - search->attempts.count, TUNE_BATCH));
        for (size_t i = search->attempts.count - added; lead && i < search->attempts.count; i++) {
            if (!start_building(tuner, search->attempts.items[i].point, error)) {
                return false;
            }
        }
    }
    if (!duels_overlap_builds(tuner->duels)) {
        duels_await_builds(tuner->duels);
    }
    return true;
}

static void add_earlier(Tuner *tuner, TrialPhase phase) {
    LIST_EACH (const JournalEntry, entry, &tuner->desc->earlier->trials) {
        GridPoint point;
        if (entry->phase == phase && tune_space_find(tuner->space, &entry->values, &point) &&
            tune_search_add(&tuner->search, &point) && phase == PHASE_DONE) {
            learn(tuner, entry);
        }
    }
}

static bool search(Tuner *tuner, Error *error) {
    add_earlier(tuner, PHASE_DONE);
    add_earlier(tuner, PHASE_SUSPECT);
    GridPoint present;
    if (tuner->search.attempts.count < tuner->desc->trials &&
        tune_space_find(tuner->space, &tuner->space->shapes.items[0].present, &present)) {
        tune_search_add(&tuner->search, &present);
    }
    size_t alone = tuner->search.attempts.count; // nothing is built beside these
    bool ok = true;
    for (bool is_first = true; ok && ((is_first && tuner->done < alone) || !is_time_to_confirm(tuner));
         is_first = false) {
        ok = tuner->done < alone || keep_builders_busy(tuner, error);
        if (tuner->done == tuner->search.attempts.count) {
            break;
        }
        ok = ok && try_next(tuner, error);
    }
    return ok;
}

// ---- Before and after

// `run` only warns of this, but a search would seek out the point that leaves most of the work undone.
static bool check_changes_something(const ExperimentResult *result, Error *error) {
    const VariantResult *baseline = result->variants.items;
    bool has_changed = baseline->status != STATUS_OK;
    LIST_EACH (const OutputResult, output, &baseline->outputs) {
        has_changed |= output->written && output->reference != REFERENCE_IGNORED;
    }
    return has_changed ||
           FAIL(error, EXIT_CHECK_FAILED,
                "the present values change nothing in %s, whose outputs already hold their results, so a "
                "point that skips work would pass; give those outputs another fill, such as zero",
                result->id);
}

// Sets `is_sound` unless one of them is wrong.
static bool measure_baselines(Tuner *tuner, const Experiment *baselines, bool *is_sound, Error *error) {
    *is_sound = true;
    for (size_t i = 0; i < tuner->shapes; i++) {
        ExperimentResult result;
        if (!duels_foresee(tuner->duels, &baselines[i], error)) {
            return false;
        }
        duels_await_builds(tuner->duels);
        uint64_t start_ns = os_now_ns();
        if (!duels_run(tuner->duels, &(Duel){i, &baselines[i], TRIAL_SAMPLING_S}, &result, error) ||
            !check_changes_something(&result, error)) {
            return false;
        }
        bench_preview(tuner->bench, &result);
        *is_sound &= variant_has_time(result.variants.items);
        tuner->baselines_ns += since(start_ns);
        tuner->round_ns += result.variants.items[0].median_ns;
        tuner->best_ratios[i] = 1;
    }
    return true;
}

typedef struct {
    const Tuner *tuner;
    const GridPoints *finalists; // of each shape, in order
    const GridPoints *sound;     // those that no check has failed
} LastRound;

static bool make_last_round(Arena *arena, const void *context, size_t shape, Experiment *experiment,
                            Error *error) {
    const LastRound *round = context;
    GridPoints points = {0};
    LIST_EACH (const GridPoint, point, &round->finalists[shape]) {
        if (grid_points_have(round->sound, point)) {
            LIST_ADD(arena, &points, *point);
        }
    }
    return make_experiment(arena, round->tuner, shape, &points, experiment, error);
}

// A point with a race can fail one check and pass the next, so one failure ends it, in every shape.
static void strike_wrong(Arena *arena, const Tuner *tuner, size_t shape, const ExperimentResult *result,
                         GridPoints *points) {
    size_t kept = 0;
    LIST_EACH (const GridPoint, point, points) {
        Params values = tune_space_values(arena, tuner->space, point);
        const VariantResult *variant = result_variant(result, params_format(arena, &values));
        if (variant && variant->status == STATUS_WRONG) {
            JournalEntry entry;
            fail_entry(arena, tuner, shape, TRIAL_WRONG, format_reason(variant), &entry);
            announce(tuner, point, entry);
        } else {
            points->items[kept++] = *point;
        }
    }
    points->count = kept;
}

// The first round puts the finalists in order, so that the last one's figures owe nothing to that choice.
static bool confirm(Tuner *tuner, Error *error) {
    Arena *arena = bench_arena(tuner->bench);
    GridPoints chosen = finalists_choose(arena, tuner->space, &tuner->search);
    GridPoints *finalists = ARENA_NEW(arena, GridPoints, tuner->shapes);
    bool ok = true;
    for (size_t i = 0; ok && chosen.count && i < tuner->shapes; i++) {
        Arena scratch = {0};
        Experiment experiment;
        ExperimentResult result;
        ok = make_experiment(&scratch, tuner, i, &chosen, &experiment, error) &&
             duels_run(tuner->duels, &(Duel){i, &experiment, tuner->confirming_s / 2}, &result, error);
        if (ok) {
            strike_wrong(&scratch, tuner, i, &result, &chosen);
            finalists[i] = finalists_in_order(arena, tuner->space, &chosen, &result);
        }
        arena_free(&scratch);
    }
    duels_release(tuner->duels);
    ExperimentSet set = {tuner->shapes, make_last_round, &(LastRound){tuner, finalists, &chosen}};
    bench_limit_sampling(tuner->bench, tuner->confirming_s);
    return ok && bench_measure_all(tuner->bench, &set, error) &&
           (tuner->desc->deadline_ns || bench_try_other_queue(tuner->bench, &set, error));
}

static bool check_device(const Journal *earlier, const DeviceInfo *device, Error *error) {
    return !earlier->device ||
           (text_equal(earlier->device, format_device(device)) &&
            text_equal(earlier->driver, format_driver(device))) ||
           FAIL(error, EXIT_BAD_INPUT,
                "--log: its times are for %s with %s, and this is %s with %s; give --log a new file",
                earlier->device, earlier->driver ? earlier->driver : "another driver", format_device(device),
                format_driver(device));
}

bool tune_run(Bench *bench, const TuneDesc *desc, Error *error) {
    Arena *arena = bench_arena(bench);
    const Settings *settings = bench_settings(bench);
    size_t shapes = desc->space->shapes.count;
    Experiment *baselines = ARENA_NEW(arena, Experiment, shapes);
    Tuner tuner = {bench,
                   desc,
                   desc->space,
                   shapes,
                   duels_open(bench, baselines, shapes),
                   .search = {arena,
                              &desc->space->grid,
                              {settings->seed + desc->earlier->trials.count * (1ULL << 32)},
                              shapes},
                   .best_ratios = ARENA_NEW(arena, double, shapes)};
    tuner.confirming_s =
        fmin(settings->max_time_s,
             fmax(CONFIRMING_SHARE * time_left_ns(&tuner) / 1e9 / (double)shapes, TRIAL_SAMPLING_S));
    bool ok = check_device(desc->earlier, bench_device(bench), error);
    for (size_t i = 0; ok && i < shapes; i++) {
        ok = make_experiment(arena, &tuner, i, &(GridPoints){0}, &baselines[i], error);
    }
    bool is_sound = false;
    ok = ok && measure_baselines(&tuner, baselines, &is_sound, error) &&
         (!is_sound || (search(&tuner, error) && confirm(&tuner, error)));
    duels_release(tuner.duels);
    return ok;
}
