#include "advise/program_report.h"
#include "base/path.h"
#include "case/resource_table.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/format.h"
#include "worker/weigh_job.h"

static bool is_for_captures(OptionId option) {
    static const OptionId options[] = {OPTION_THRESHOLD, OPTION_MAX_TIME, OPTION_EVICT,     OPTION_TIMEOUT,
                                       OPTION_JOBS,      OPTION_SEED,     OPTION_DEVICE,    OPTION_QUEUE,
                                       OPTION_VALIDATE,  OPTION_FORMAT,   OPTION_OUTPUT,    OPTION_DETAILS,
                                       OPTION_RTOL,      OPTION_ATOL,     OPTION_OTHER_WORK};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i] == option) {
            return true;
        }
    }
    return false;
}

static bool check_format(Format format, Error *error) {
    return format_table[format].commands >> COMMAND_CAPTURE & 1U ||
           FAIL(error, EXIT_BAD_INPUT,
                "the advice on a capture has no %s; choose from table, json, markdown, html",
                format_table[format].name);
}

static bool check_options(const Options *options, Error *error) {
    LIST_EACH (const OptionValue, given, &options->option_list) {
        if (!is_for_captures(given->option)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s is not for a whole capture; leave it out, or give one of its cases",
                        option_table[given->option].flag);
        }
    }
    bool ok = check_format(options->format, error);
    LIST_EACH (const char *const, path, &options->outputs) {
        Format format = FORMAT_TABLE;
        ok = ok && format_of_file(*path, &format, error) && check_format(format, error);
    }
    return ok && output_check(options, error);
}

static bool check_weighable(const ProgramQuestion *question, Error *error) {
    bool has_case = false;
    LIST_EACH (const KernelQuestion, kernel, &question->kernels) {
        has_case |= !kernel->obstacle;
    }
    const KernelQuestion *first = question->kernels.items;
    if (!first || !(question->profile.gpu_ns > 0)) {
        return FAIL(error, EXIT_BAD_INPUT, "the capture %s has no times; `unswitch report %s` says why",
                    question->folder, question->folder);
    }
    return has_case ||
           FAIL(
               error, EXIT_BAD_INPUT,
               "the capture %s has no kernel to weigh. Of the first, %s: %s\n`unswitch report %s` says more.",
               question->folder, first->kernel->name, first->obstacle, question->folder);
}

// With nothing measured, an earlier plan is worth more than an empty one.
static bool check_measured(const Result *result, Error *error) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (variant_has_time(experiment_baseline(experiment))) {
            return true;
        }
    }
    const ExperimentResult *first = result->experiments.items;
    return !first ||
           FAIL(error,
                first->variants.items[0].status == STATUS_WRONG ? EXIT_CHECK_FAILED : EXIT_DEVICE_FAILED,
                "no case of the capture gives the program's output on %s. The first, %s: %s",
                format_device(&result->device), first->id, format_reason(first->variants.items));
}

static bool deliver_advice(Arena *arena, const Options *options, const ProgramAdvice *advice,
                           const AdvisedPlan *advised, Error *error) {
    Document whole = program_advice_document(arena, advice, advised, true);
    Document shown = program_advice_document(arena, advice, advised, options->details);
    Text json = {.arena = arena};
    plan_to_json(&json, &advised->plan);
    return output_document_or_brief(options, &whole, &shown, text_string(&json), error);
}

bool command_advise_capture(Arena *arena, const Options *options, Error *error) {
    const char *folder = options->operands.items[0];
    ProgramQuestion question;
    if (!check_options(options, error) || !program_question_load(arena, folder, &question, error) ||
        !tolerance_read(&options->option_list, &question.tolerance, error) ||
        !check_weighable(&question, error) || !os_check_writable(path_in(arena, folder, PLAN_FILE), error)) {
        return false;
    }
    Progress progress = progress_start();
    Result result = {.settings = options->settings};
    LayerDeviceIds ids = {0};
    if (!weigh_capture(arena, options, &question, (ProgressSink){&progress, progress_show}, &result, &ids,
                       error) ||
        !check_measured(&result, error)) {
        return false;
    }
    ProgramAdvice advice = program_advise(arena, &question, &result, options->settings.threshold_percent);
    AdvisedPlan advised;
    return advised_plan_make(arena, &advice, ids, &advised, error) &&
           advised_plan_write(folder, &advised, error) &&
           deliver_advice(arena, options, &advice, &advised, error);
}
