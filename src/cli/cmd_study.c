#include "study/study.h"

#include "base/os.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/measurement.h"

typedef struct {
    Studies studies;
    bool quick;
} StudyJob;

static bool run_studies(Bench *bench, const void *context, Error *error) {
    const StudyJob *job = context;
    return study_run(bench, &job->studies, job->quick, error);
}

static bool choose_studies(Arena *arena, const StringList *wanted, Studies *chosen, Error *error) {
    Studies all = study_all(arena);
    StringList names = {0};
    LIST_EACH (const Study *, study, &all) {
        LIST_ADD(arena, &names, (*study)->name);
        if (wanted->count == 0 || text_list_has(wanted, (*study)->name)) {
            LIST_ADD(arena, chosen, *study);
        }
    }
    LIST_EACH (const char *const, name, wanted) {
        if (!text_list_has(&names, *name)) {
            const char *nearest = text_nearest(*name, &names);
            return FAIL(error, EXIT_BAD_INPUT, "there is no study '%s'. %sThe studies are: %s", *name,
                        nearest ? arena_format(arena, "Did you mean '%s'? ", nearest) : "",
                        text_join(arena, &names, ", "));
        }
    }
    return true;
}

static bool list_studies(Arena *arena, const Studies *studies, Error *error) {
    Text list = {.arena = arena};
    LIST_EACH (const Study *const, study, studies) {
        text_add(&list, "%-12s%s\n", (*study)->name, (*study)->question);
    }
    return os_write_stdout(list.data, list.length, error);
}

bool command_study(Arena *arena, const Options *options, Error *error) {
    StudyJob job = {.quick = options->quick};
    Result result;
    return choose_studies(arena, &options->operands, &job.studies, error) &&
           (options->list ? list_studies(arena, &job.studies, error)
                          : measurement_run(arena, options, run_studies, &job, &result, error));
}
