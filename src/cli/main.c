#include "base/os.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "options/help.h"
#include "worker/tasks.h"

static bool (*const commands[COMMAND_COUNT])(Arena *arena, const Options *options, Error *error) = {
    [COMMAND_DEVICES] = command_devices, [COMMAND_STUDY] = command_study,
    [COMMAND_INSPECT] = command_inspect, [COMMAND_RUN] = command_run,
    [COMMAND_ADVISE] = command_advise,   [COMMAND_REWRITE] = command_rewrite,
    [COMMAND_REPORT] = command_report,   [COMMAND_DIFF] = command_diff,
    [COMMAND_HELP] = command_help,       [COMMAND_CAPTURE] = command_capture,
    [COMMAND_TUNE] = command_tune,       [COMMAND_APPLY] = command_apply,
    [COMMAND_COMPILE] = command_compile,
};

void print_error(const Error *error) {
    Arena arena = {0};
    StringList lines = utf8_wrap(&arena, error->message, SIZE_MAX);
    fprintf(stderr, "unswitch: %s\n", text_join(&arena, &lines, "\n"));
    arena_free(&arena);
}

int main(int count, char **arguments) {
    os_start(arguments[0]);
    OsWorker parent;
    if (os_worker_attach(count, arguments, &parent)) {
        return worker_main(&parent);
    }
    Arena arena = {0};
    Error error = {0};
    Options options;
    bool ok = false;
    if (count < 2) {
        Text usage = {.arena = &arena};
        help_overview(&usage);
        fputs(text_string(&usage), stderr);
        error.status = EXIT_BAD_INPUT;
    } else {
        ok = options_parse(&arena, (size_t)count, (const char *const *)arguments, &options, &error) &&
             commands[options.command](&arena, &options, &error);
        if (!ok) {
            print_error(&error);
        }
    }
    arena_free(&arena);
    return ok ? EXIT_FINE : (int)error.status;
}
