#include "cli/measurement.h"

#include <time.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/format.h"
#include "worker/measure_job.h"

static bool all_right(const Result *result, Error *error) {
    size_t wrong = 0;
    Arena arena = {0};
    const char *first = NULL;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant->status == STATUS_WRONG && wrong++ == 0) {
                first = arena_format(&arena, "%s of %s is wrong: %s", variant->name, experiment->id,
                                     variant->reason);
            }
        }
    }
    if (first) {
        error_set(error, EXIT_CHECK_FAILED, "%s%s",
                  wrong > 1 ? arena_format(&arena, "%zu variants failed their checks. The first, ", wrong)
                            : "variant ",
                  first);
    }
    arena_free(&arena);
    return wrong == 0;
}

static bool all_vouched_for(const Result *result, Error *error) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant->status == STATUS_SKIPPED) {
                return FAIL(error, EXIT_CHECK_FAILED, "--strict: variant %s of %s was skipped: %s",
                            variant->name, experiment->id, format_reason(variant));
            }
            if (variant_lacks_reference(variant)) {
                return FAIL(error, EXIT_CHECK_FAILED,
                            "--strict: variant %s of %s has an output with no reference; give it --expect, "
                            "or add a variant to compare it with",
                            variant->name, experiment->id);
            }
        }
    }
    return true;
}

const char *measurement_date(Arena *arena) {
    char date[32] = "";
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    return arena_string(arena, date);
}

// After a crash among several builds, only building them in turn can tell whose it was.
static WorkerEnding collect(Arena *arena, Job job, Result *result, Error *error) {
    Result fresh = *result;
    Progress progress = progress_start();
    ProgressSink sink = {&progress, progress_show};
    WorkerEnding ending = measure_job_collect(arena, &job, sink, result, error);
    if (ending != WORKER_CRASHED_BUILDING) {
        return ending;
    }
    const char *warning = "The run crashed while other threads had pipelines to build, and was started "
                          "again as with --jobs 1.";
    fprintf(stderr, "unswitch: %s\n", warning);
    job.one_at_a_time = true;
    progress = progress_start();
    ending = measure_job_collect(arena, &job, sink, &fresh, error);
    if (ending == WORKER_DONE && fresh.experiments.count) {
        LIST_ADD(arena, &fresh.experiments.items[0].warnings, warning);
    }
    *result = ending == WORKER_DONE || fresh.experiments.count >= result->experiments.count ? fresh : *result;
    return ending;
}

bool measurement_prepare(Arena *arena, const Options *options, FileCache *files, Result *result, Job *job,
                         Error *error) {
    *result =
        (Result){.version = UNSWITCH_VERSION, .date = measurement_date(arena), .settings = options->settings};
    const char *dumps = options->settings.dump_folder;
    const char *code = options->settings.isa_folder;
    if (!output_check(options, error) || (dumps && !os_make_folders(dumps, error)) ||
        (code && !os_make_folders(code, error))) {
        return false;
    }
    *job = (Job){options->settings.command, files->modules, files->data};
    LIST_EACH (const CachedFile, file, &files->large) {
        LIST_ADD(files->arena, &job->large_files, arena_string(files->arena, file->key));
    }
    file_cache_release(files); // or they would be in memory twice
    return true;
}

bool measurement_run(Arena *arena, const Options *options, FileCache *files, Result *result, Error *error) {
    Job job;
    if (!measurement_prepare(arena, options, files, result, &job, error)) {
        return false;
    }
    if (collect(arena, job, result, error) == WORKER_DONE) {
        return output_results(options, result, 1, error) && all_right(result, error) &&
               (!option_is_on(&options->option_list, OPTION_STRICT) || all_vouched_for(result, error));
    }
    // With nothing finished, an earlier file of the same name is worth more than an empty one.
    result->incomplete = arena_string(arena, error->message);
    Error output_error;
    if (result->experiments.count && !output_results(options, result, 1, &output_error)) {
        print_error(&output_error);
    }
    return false;
}
