#include "base/os.h"
#include "cli/commands.h"
#include "cli/worker.h"
#include "gpu/gpu.h"
#include "report/devices.h"

static bool describe_devices(WorkerLink *link, void *context, Error *error) {
    const Options *options = context;
    Arena arena = {0};
    GpuDesc desc = {
        .device = options->settings.device, .on_driver_call = worker_note_driver_call, .context = link};
    GpuList list;
    bool ok = gpu_list(&arena, &desc, &list, error);
    if (ok) {
        Text text = {.arena = &arena};
        (text_equal(options->format, "json") ? report_devices_json : report_devices)(
            &text, list.devices.items, list.devices.count, list.chosen);
        worker_send_data(link, text_string(&text));
    }
    arena_free(&arena);
    return ok;
}

static bool print(void *context, Bytes text, Error *error) {
    (void)context;
    return os_write_stdout(text.data, text.size, error);
}

bool command_devices(Arena *arena, const Options *options, Error *error) {
    if (options->format && !text_equal(options->format, "table") && !text_equal(options->format, "json")) {
        return FAIL(error, EXIT_BAD_INPUT, "devices cannot be listed as '%s'; use --format table or json",
                    options->format);
    }
    WorkerDesc desc = {describe_devices, print, arena_copy(arena, options, sizeof *options),
                       options->settings.timeout_s};
    return worker_supervise(&desc, error);
}
