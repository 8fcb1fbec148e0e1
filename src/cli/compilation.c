#include "cli/compilation.h"

#include "cli/commands.h"
#include "cli/measurement.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/format.h"
#include "report/code_findings.h"
#include "worker/compile_job.h"

typedef LIST(const Chip *) Chips; // null is this machine's device

static bool has_chip(const Chips *chips, const Chip *chip) {
    LIST_EACH (const Chip *const, other, chips) {
        if (*other == chip) {
            return true;
        }
    }
    return false;
}

static bool read_targets(Arena *arena, const OptionList *option_list, Chips *chips, Error *error) {
    OptionList named = option_top(arena, option_list, OPTION_TARGET);
    LIST_EACH (const OptionValue, given, &named) {
        const Chip *chip = NULL;
        if (!chip_find(arena, given->value, &chip, error)) {
            return FAIL_IN(error, given);
        }
        if (!has_chip(chips, chip)) {
            LIST_ADD(arena, chips, chip);
        }
    }
    const OptionValue *device = option_last(option_list, OPTION_DEVICE);
    if (device && device->origin.layer == LAYER_FLAGS && chips->count && !has_chip(chips, NULL)) {
        return REFUSE(error, device,
                      "it chooses the device of the target " LOCAL_TARGET "; add that to --target");
    }
    static const OptionId of_running[] = {OPTION_CHECK, OPTION_DUMP,      OPTION_EVICT,    OPTION_QUEUE,
                                          OPTION_PLOTS, OPTION_THRESHOLD, OPTION_MAX_TIME, OPTION_OTHER_WORK};
    for (size_t i = 0; i < COUNT_OF(of_running); i++) {
        const OptionValue *given = option_last(option_list, of_running[i]);
        if (given) {
            return REFUSE(error, given, "nothing runs under --target; leave one of them out");
        }
    }
    return true;
}

static WorkerEnding collect(Arena *arena, const Job *job, const Chip *chip, Result *result, Error *error) {
    Progress progress = progress_start();
    return compile_job_collect(arena, *job, chip, (ProgressSink){&progress, progress_show}, result, error);
}

// This machine's device, or the usual chip where none was asked for and none says anything.
static bool collect_default(Arena *arena, const Job *job, Result *result, Error *error) {
    WorkerEnding ending = collect(arena, job, NULL, result, error);
    if (result->targets.count || result->settings.device || ending == WORKER_INTERRUPTED) {
        return ending == WORKER_DONE;
    }
    const Chip *usual = NULL;
    return chip_find(arena, USUAL_TARGET, &usual, error) &&
           collect(arena, job, usual, result, error) == WORKER_DONE;
}

// One compiler's failure does not keep the others from being asked.
static bool collect_all(Arena *arena, const Job *job, const Chips *chips, Result *result, Error *error) {
    bool ok = true;
    for (size_t i = 0; i < chips->count; i++) {
        Error failure;
        WorkerEnding ending = collect(arena, job, chips->items[i], result, &failure);
        bool is_last = result->targets.count == i || ending == WORKER_INTERRUPTED;
        if (ending != WORKER_DONE && (ok || is_last)) {
            *error = failure;
            ok = false;
        }
        if (is_last) {
            result->experiments.count = ending == WORKER_INTERRUPTED ? result->experiments.count : 0;
            break;
        }
    }
    return ok;
}

static bool check_skipped(const Options *options, const Result *result, Error *error) {
    const ExperimentResult *place = NULL;
    const VariantResult *skipped = NULL;
    bool any_compiled = false;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            any_compiled |= variant->status == STATUS_OK;
            if (variant->status != STATUS_OK && !skipped) {
                place = experiment;
                skipped = variant;
            }
        }
    }
    if (!skipped || (any_compiled && !option_is_on(&options->option_list, OPTION_STRICT))) {
        return true;
    }
    return FAIL(error, any_compiled ? EXIT_CHECK_FAILED : EXIT_DEVICE_FAILED,
                "%s: variant %s of %s was skipped: %s", any_compiled ? "--strict" : "nothing was compiled",
                skipped->name, place->id, format_reason(skipped));
}

bool compilation_run(Arena *arena, const Options *options, FileCache *files, Error *error) {
    Chips chips = {0};
    Result result;
    Job job;
    if (!read_targets(arena, &options->option_list, &chips, error) ||
        !measurement_prepare(arena, options, files, &result, &job, error)) {
        return false;
    }
    bool is_whole = chips.count ? collect_all(arena, &job, &chips, &result, error)
                                : collect_default(arena, &job, &result, error);
    code_findings_add(arena, &result);
    if (is_whole) {
        return output_results(options, &result, 1, error) && check_skipped(options, &result, error);
    }
    result.incomplete = arena_string(arena, error->message);
    Error output_error;
    if (result.experiments.count && !output_results(options, &result, 1, &output_error)) {
        print_error(&output_error);
    }
    return false;
}
