#include "advise/candidates.h"

#include "base/os.h"
#include "base/path.h"
#include "capture/profile.h"
#include "cli/case_overwrites.h"
#include "cli/commands.h"
#include "cli/measurement.h"

bool command_advise(Arena *arena, const Options *options, Error *error) {
    if (os_is_folder(options->operands.items[0])) {
        return command_advise_capture(arena, options, error);
    }
    if (text_equal(path_file_name(options->operands.items[0]), PROFILE_FILE)) {
        return FAIL(error, EXIT_BAD_INPUT, "give the capture's folder, not its " PROFILE_FILE);
    }
    Case loaded;
    Question question;
    Result result;
    FileCache files = {.arena = arena, .watch = &(Watchlist){.arena = arena}};
    bool ok = case_load(arena, options, &files, &loaded, error) &&
              advise_prepare(arena, &loaded, &question, error) && case_check_overwrites(&loaded, error) &&
              measurement_run(arena, &loaded.options, &files, &result, error);
    file_cache_release(&files);
    return ok;
}
