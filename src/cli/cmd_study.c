#include "study/study.h"

#include "base/os.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compilation.h"
#include "cli/measurement.h"

static bool list_studies(Arena *arena, const Studies *studies, Error *error) {
    Text list = {.arena = arena};
    LIST_EACH (const Study *const, study, studies) {
        text_add(&list, "%-12s%s\n", (*study)->name, (*study)->key->question);
    }
    return os_write_stdout(list.data, list.length, error);
}

bool command_study(Arena *arena, const Options *options, Error *error) {
    Studies studies = {0};
    Result result;
    return study_choose(arena, &options->operands, &studies, error) &&
           (options->list ? list_studies(arena, &studies, error)
            : options->settings.compile_only
                ? compilation_run(arena, options, &(FileCache){0}, error)
                : measurement_run(arena, options, &(FileCache){0}, &result, error));
}
