#include <math.h>

#include "cli/case_overwrites.h"
#include "cli/commands.h"
#include "cli/measurement.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/format.h"
#include "report/tuning_findings.h"
#include "tune/conclusion.h"
#include "worker/tune_job.h"

enum { LARGEST_LOG = 256 << 20, SAVING_NS = 1000000000 };

typedef struct {
    Arena *arena;
    const Options *options;
    TuneSpace *space;
    Journal journal;
    uint64_t start_ns, saved_ns;
    Progress progress;
    size_t logged, earlier; // trials of the log: all, and those in the space
    size_t done;            // since
    double expected;        // trials of this run
    double least;           // the best ratio so far
    const char *best;       // that, in words; null until the journal has news
} TuneRun;

// A log may have points that other values or conditions allowed.
static bool is_in_space(const TuneRun *run, const JournalEntry *entry) {
    return tune_space_find(run->space, &entry->values, &(GridPoint){0});
}

static void count_trials(TuneRun *run) {
    size_t done = 0;
    LIST_EACH (const JournalEntry, entry, &run->journal.trials) {
        done += entry->phase == PHASE_DONE;
        if (journal_cost(entry) < run->least && is_in_space(run, entry)) {
            run->least = journal_cost(entry);
            run->best = arena_format(run->arena, "best so far %s with %s",
                                     tuning_format_ratio(run->arena, run->least),
                                     params_format(run->arena, &entry->values));
        }
    }
    run->done = done - run->logged;
    run->best = run->best ? run->best : "nothing faster than the present values yet";
    run->expected = fmin((double)run->options->trials, run->space->grid.size) - (double)run->earlier;
    if (run->options->budget_s > 0) {
        double share = (double)(os_now_ns() - run->start_ns) / 1e9 / run->options->budget_s;
        run->expected = fmin(run->expected, (double)run->done / share);
    }
}

static void show_progress(void *context, const char *activity, size_t done, size_t total) {
    TuneRun *run = context;
    (void)done;
    (void)total;
    if (activity && run->best && (double)run->done >= run->expected) {
        progress_show(&run->progress, "measuring the best points again", 0, 0);
    } else {
        progress_show(&run->progress, activity && run->best ? run->best : activity, run->done,
                      (size_t)fmax(run->expected, (double)run->done));
    }
}

static bool save_log(TuneRun *run, Error *error) {
    if (!run->options->log || !run->best) {
        return true;
    }
    Arena scratch = {0};
    Journal finished = run->journal;
    finished.trials.count = finished.trials.capacity = 0; // so that adding starts a list of its own
    LIST_EACH (const JournalEntry, entry, &run->journal.trials) {
        if (entry->phase == PHASE_DONE) {
            LIST_ADD(&scratch, &finished.trials, *entry);
        }
    }
    Text json = {.arena = &scratch};
    journal_print(&json, &finished);
    bool ok = os_write_file(run->options->log, json.data, json.length, error);
    arena_free(&scratch);
    run->saved_ns = os_now_ns();
    return ok;
}

static bool note_trial(void *context, Error *error) {
    TuneRun *run = context;
    count_trials(run);
    return os_now_ns() - run->saved_ns < SAVING_NS || save_log(run, error);
}

// A file that is no log is refused, so none is ever replaced.
static bool read_log(TuneRun *run, Error *error) {
    const char *path = run->options->log;
    LIST_EACH (const char *const, output, &run->options->outputs) {
        if (text_equal(os_real_path(run->arena, *output), os_real_path(run->arena, path))) {
            return FAIL(error, EXIT_BAD_INPUT, "--log and -o both name %s; give each a file of its own",
                        path);
        }
    }
    if (!os_file_size(path)) {
        return os_check_writable(path, error);
    }
    Journal ours = run->journal;
    Bytes json;
    if (!os_read_file(run->arena, path, LARGEST_LOG, &json, error)) {
        return false;
    }
    if (!journal_parse(run->arena, json, &run->journal, error) ||
        !journal_check_case(&run->journal, &ours, run->space, error)) {
        return FAIL(error, EXIT_BAD_INPUT, "--log %s: %s; give --log a new file", path, error->message);
    }
    run->logged = run->journal.trials.count;
    LIST_EACH (const JournalEntry, entry, &run->journal.trials) {
        run->earlier += is_in_space(run, entry);
    }
    return os_check_writable(path, error);
}

static bool check_baselines(const Result *result, Error *error) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const VariantResult *baseline = experiment->variants.items;
        if (baseline->status != STATUS_OK) {
            return FAIL(
                error, EXIT_CHECK_FAILED,
                "the present values, %s, are wrong in %s, so there is nothing to check others against: %s",
                baseline->name, experiment->id, format_reason(baseline));
        }
    }
    return true;
}

static bool search_and_report(TuneRun *run, FileCache *files, Error *error) {
    const Options *options = run->options;
    Result result;
    TuneSupervision desc = {
        .journal = &run->journal, .progress = {run, show_progress}, .on_trial = note_trial};
    if (!measurement_prepare(run->arena, options, files, &result, &desc.job, error)) {
        return false;
    }
    desc.job.deadline_ns = options->budget_s > 0 ? run->start_ns + (uint64_t)(options->budget_s * 1e9) : 0;
    run->progress = progress_start();
    bool is_complete = tune_job_collect(run->arena, &desc, &result, error);
    result.incomplete = is_complete ? NULL : arena_string(run->arena, error->message);
    tune_conclude(run->arena, run->space, &run->journal, &result);
    Error later;
    Error *next = is_complete ? error : &later;
    bool is_saved = save_log(run, next);
    bool is_written = (!result.experiments.count || output_results(options, &result, 1, next)) && is_saved;
    if (!is_complete && !is_written) {
        print_error(&later);
    }
    return is_complete && is_written && check_baselines(&result, error);
}

static bool check_one_case(const Options *options, Error *error) {
    size_t cases = 0;
    LIST_EACH (const char *const, operand, &options->operands) {
        if (os_is_folder(*operand)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s is a folder, and tune takes one case; those of a capture are in its cases/",
                        *operand);
        }
        cases += case_file_is_named(*operand);
    }
    return cases <= 1 ||
           FAIL(error, EXIT_BAD_INPUT, "tune takes one case; to tune for several inputs, give it `shapes`");
}

bool command_tune(Arena *arena, const Options *options, Error *error) {
    Case loaded;
    TuneSpace space = {0};
    TuneRun run = {arena, &loaded.options, &space, .start_ns = os_now_ns(), .least = 1};
    FileCache files = {.arena = arena, .watch = &(Watchlist){.arena = arena}};
    bool ok =
        check_one_case(options, error) && case_load(arena, options, &files, &loaded, error) &&
        tune_space_open(arena, &loaded, &space, error) && case_check_overwrites(&loaded, error) &&
        (!loaded.options.log || (journal_start(&space, &run.journal, error) && read_log(&run, error))) &&
        search_and_report(&run, &files, error);
    tune_space_close(&space);
    file_cache_release(&files);
    return ok;
}
