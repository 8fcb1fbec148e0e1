#include "cli/commands.h"

#include "base/os.h"
#include "base/path.h"
#include "cli/output.h"
#include "json/result.h"

static bool report_capture(Arena *arena, const Options *options, const char *folder, Error *error) {
    Profile profile;
    return profile_load(arena, folder, &profile, error) && output_check(options, error) &&
           output_profile(options, &profile, folder, error);
}

bool command_report(Arena *arena, const Options *options, Error *error) {
    const char *first = options->operands.items[0];
    if (options->operands.count == 1 &&
        (os_is_folder(first) || text_equal(path_file_name(first), PROFILE_FILE))) {
        return report_capture(arena, options,
                              os_is_folder(first)          ? first
                              : *path_folder(arena, first) ? path_folder(arena, first)
                                                           : ".",
                              error);
    }
    Result *results = ARENA_NEW(arena, Result, options->operands.count);
    for (size_t i = 0; i < options->operands.count; i++) {
        if (!result_load(arena, options->operands.items[i], &results[i], error)) {
            return false;
        }
    }
    return output_check(options, error) && output_results(options, results, options->operands.count, error);
}
