#include "cli/commands.h"

#include "cli/output.h"
#include "report/diff.h"
#include "report/diff_report.h"
#include "json/result.h"

bool command_diff(Arena *arena, const Options *options, Error *error) {
    Result old;
    Result new;
    if (!result_load(arena, options->operands.items[0], &old, error) ||
        !result_load(arena, options->operands.items[1], &new, error) || !output_check(options, error)) {
        return false;
    }
    Diff diff = diff_results(arena, &old, &new, options->settings.threshold_percent);
    Document document = diff_document(arena, &diff, options->details);
    Text json = {.arena = arena};
    diff_json(&json, &diff);
    if (!output_document(options, &document, text_string(&json), error)) {
        return false;
    }
    return !diff_fails(&diff) ||
           FAIL(error, EXIT_CHECK_FAILED, "the gate failed: %zu slower, %zu became wrong", diff.regressions,
                diff.became_wrong);
}
