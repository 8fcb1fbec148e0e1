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
    diff.strict = option_is_on(&options->option_list, OPTION_STRICT);
    Document document = diff_document(arena, &diff, options->details);
    Text json = {.arena = arena};
    diff_json(&json, &diff);
    if (!output_document(options, &document, text_string(&json), error)) {
        return false;
    }
    const char *blind =
        diff.strict && diff.blind_spots.count
            ? arena_format(arena, "; and for --strict: %s", text_join(arena, &diff.blind_spots, "; "))
            : "";
    if (diff.is_of_code && diff_fails(&diff)) {
        return FAIL(error, EXIT_CHECK_FAILED, "the gate failed: %zu with new spills or lower occupancy%s",
                    diff.code_regressions, blind);
    }
    return !diff_fails(&diff) ||
           FAIL(error, EXIT_CHECK_FAILED, "the gate failed: %zu slower, %zu became wrong%s", diff.regressions,
                diff.became_wrong, blind);
}
