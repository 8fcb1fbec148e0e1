#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "worker/supervisor.h"

static bool print(void *context, Bytes text, Error *error) {
    (void)context;
    return os_write_stdout(text.data, text.size, error);
}

bool command_devices(Arena *arena, const Options *options, Error *error) {
    (void)arena;
    Progress progress = progress_start();
    Supervision desc = {&(Job){options->settings.command},
                        options->settings.timeout_s,
                        {&progress, progress_show},
                        .on_data = print};
    return output_check(options, error) && worker_supervise(&desc, error) == WORKER_DONE;
}
