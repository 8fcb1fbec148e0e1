#include "advise/advise.h"

#include "cli/commands.h"
#include "cli/measurement.h"

static bool run_advise(Bench *bench, const void *question, Error *error) {
    return advise_run(bench, question, error);
}

bool command_advise(Arena *arena, const Options *options, Error *error) {
    Case loaded;
    Question question;
    Result result;
    return case_load(arena, options, NULL, &loaded, error) &&
           advise_prepare(arena, &loaded, &question, error) &&
           measurement_run(arena, &loaded.options, run_advise, &question, &result, error);
}
