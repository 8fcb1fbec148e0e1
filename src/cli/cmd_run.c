#include <stdio.h>

#include "base/utf8.h"
#include "capture/folder.h"
#include "case/case_list.h"
#include "case/variant_build.h"
#include "cli/case_overwrites.h"
#include "cli/commands.h"
#include "cli/measurement.h"
#include "cli/watch.h"

// Sets `watching` when the flags or the case ask for it.
static bool run_once(Watch *watch, const Options *options, bool *watching, Error *error) {
    Arena arena = {0};
    CaseList list = {*options};
    FileCache files = {.arena = &arena, .watch = watch_restart(watch)};
    Options expanded = *options;
    StringList left_out = {0};
    bool ok = capture_folder_expand(&arena, &expanded.operands, &left_out, error) &&
              case_list_load(&arena, &expanded, &files, &list, error);
    if (ok && left_out.count) {
        fprintf(stderr, "unswitch: leaving out what failed to replay in the capture: %s\n",
                utf8_printable(&arena, text_list(&arena, &left_out, "and")));
    }
    LIST_EACH (const Case, loaded, &list.cases) {
        ok = ok && case_try_shapes(loaded, plans_try_shape, error);
    }
    LIST_EACH (const Case, loaded, &list.cases) { // once the files of all are known
        ok = ok && case_check_overwrites(loaded, error);
    }
    ok = ok && measurement_run(&watch->latest.arena, &list.options, &files, &watch->latest.result, error);
    *watching |= option_is_on(&list.options.option_list, OPTION_WATCH);
    if (*watching) {
        watch_compare(watch, &list.options);
    }
    file_cache_release(&files);
    arena_free(&arena);
    return ok;
}

bool command_run(Arena *arena, const Options *options, Error *error) {
    (void)arena; // each run has its own, so that a long watch does not grow
    Watch watch = {0};
    bool watching = false;
    bool ok = run_once(&watch, options, &watching, error);
    while (watching && (ok || error->status != EXIT_INTERRUPTED)) {
        if (!ok) {
            print_error(error);
        }
        ok = watch_wait(&watch, error) && run_once(&watch, options, &watching, error);
    }
    watch_close(&watch);
    return ok;
}
