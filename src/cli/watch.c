#include "cli/watch.h"

#include "base/os.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "render/terminal.h"
#include "report/diff.h"
#include "report/diff_report.h"

enum { POLL_MS = 100 };

static void print_changes(Watch *watch, const Options *options) {
    Arena arena = {0};
    double threshold = option_last(&options->option_list, OPTION_THRESHOLD)
                           ? options->settings.threshold_percent
                           : DIFF_THRESHOLD_PERCENT;
    Diff diff = diff_results(&arena, &watch->previous.result, &watch->latest.result, threshold);
    Document document = {.arena = &arena};
    document_add(&document, (Block){BLOCK_HEADING, .text = "Compared with the run before"});
    diff_add_changes(&document, &diff, options->details);

    Error error;
    if (options->format != FORMAT_TABLE) { // standard output stays in that format
        Text text = {.arena = &arena};
        document_to_terminal(&text, &document, (TerminalStyle){0});
        fputs(text_string(&text), stderr);
    } else if (!os_write_stdout("\n", 1, &error) || !output_to_terminal(&document, &error)) {
        print_error(&error);
    }
    arena_free(&arena);
}

Watchlist *watch_restart(Watch *watch) {
    arena_free(&watch->arena);
    watch->files = (Watchlist){.arena = &watch->arena};
    return &watch->files;
}

void watch_compare(Watch *watch, const Options *options) {
    bool has_measured = watch->latest.result.experiments.count && !os_interrupted();
    if (has_measured && watch->previous.result.experiments.count) {
        print_changes(watch, options);
    }
    Settings *settings = &watch->latest.result.settings;
    settings->device = settings->dump_folder = NULL; // the case owns them
    arena_free(has_measured ? &watch->previous.arena : &watch->latest.arena);
    watch->previous = has_measured ? watch->latest : watch->previous;
    watch->latest = (WatchedRun){0};
}

bool watch_wait(Watch *watch, Error *error) {
    os_catch_interrupts(true);
    fprintf(stderr, "\nWatching for changes; Ctrl-C ends.\n");
    const char *saved = NULL;
    // An editor may save in several steps, so wait until a whole poll passes without another.
    for (const char *changed = NULL; !os_interrupted() && (!saved || changed);) {
        os_sleep_ms(POLL_MS);
        changed = watchlist_poll(&watch->files);
        saved = saved ? saved : changed;
    }
    os_catch_interrupts(false);
    if (os_interrupted()) {
        return FAIL(error, EXIT_INTERRUPTED, "interrupted");
    }
    fprintf(stderr, "%s changed.\n\n", utf8_printable(watch->files.arena, saved));
    return true;
}

void watch_close(Watch *watch) {
    arena_free(&watch->arena);
    arena_free(&watch->latest.arena);
    arena_free(&watch->previous.arena);
}
