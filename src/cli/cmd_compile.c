#include "capture/folder.h"
#include "case/case_list.h"
#include "case/variant_build.h"
#include "cli/case_overwrites.h"
#include "cli/commands.h"
#include "cli/compilation.h"
#include "cli/output.h"
#include "report/target_list.h"
#include "worker/compile_job.h"

static bool probe(Arena *arena, const Options *options, const Chip *chip, TargetProbes *probes,
                  Error *error) {
    Result result = {.settings = options->settings};
    WorkerEnding ending =
        compile_job_collect(arena, (Job){options->settings.command}, chip, (ProgressSink){0}, &result, error);
    bool works = ending == WORKER_DONE && result.experiments.count &&
                 result.experiments.items[0].variants.items[0].status == STATUS_OK;
    LIST_ADD(arena, probes, (TargetProbe){chip, works ? result.targets.items : NULL});
    return ending != WORKER_INTERRUPTED;
}

static bool asks_for_csv(const Options *options) {
    Format format = options->format;
    for (size_t i = 0; format != FORMAT_CSV && i < options->outputs.count; i++) {
        format_of_file(options->outputs.items[i], &format, &(Error){0});
    }
    return format == FORMAT_CSV;
}

static bool list_targets(Arena *arena, const Options *options, Error *error) {
    if (options->operands.count || option_last(&options->option_list, OPTION_TARGET) ||
        options->settings.isa_folder) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--list tries every target, and takes no shader, --target or --isa");
    }
    if (!output_check(options, error)) {
        return false;
    }
    if (asks_for_csv(options)) {
        return FAIL(error, EXIT_BAD_INPUT, "--list writes no csv; choose json");
    }
    TargetProbes probes = {0};
    bool ok = probe(arena, options, NULL, &probes, error);
    for (size_t i = 0; ok && i < chip_count; i++) {
        ok = probe(arena, options, &chip_table[i], &probes, error);
    }
    Document document = target_list_document(arena, &probes);
    Text json = {.arena = arena};
    target_list_json(&json, &probes);
    return ok && output_document(options, &document, text_string(&json), error);
}

bool command_compile(Arena *arena, const Options *options, Error *error) {
    if (options->list) {
        return list_targets(arena, options, error);
    }
    if (!options->operands.count) {
        return FAIL(error, EXIT_BAD_INPUT, "an argument is missing\nUsage: unswitch compile %s",
                    command_table[COMMAND_COMPILE].operands);
    }
    Watchlist read = {.arena = arena};
    FileCache files = {.arena = arena, .watch = &read};
    Options expanded = *options;
    CaseList list = {*options};
    bool ok = capture_folder_expand(arena, &expanded.operands, &(StringList){0}, error) &&
              case_list_load(arena, &expanded, &files, &list, error);
    LIST_EACH (const Case, loaded, &list.cases) {
        ok = ok && case_try_shapes(loaded, plans_try_shape, error);
    }
    LIST_EACH (const Case, loaded, &list.cases) { // once the files of all are known
        ok = ok && case_check_overwrites(loaded, error);
    }
    ok = ok && compilation_run(arena, &list.options, &files, error);
    file_cache_release(&files);
    return ok;
}
