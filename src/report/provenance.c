#include "report/provenance.h"

#include "model/format.h"

const char *report_label(Arena *arena, const Report *report, size_t index) {
    if (report->count == 1) {
        return NULL;
    }
    return report->count <= 26 ? arena_format(arena, "%c", 'A' + (int)index)
                               : arena_format(arena, "%zu", index + 1);
}

static void add_caveats(Document *document, const Result *result) {
    if (result->settings.check_only) {
        document_add_text(document, TONE_PLAIN, "Outputs were checked, and nothing was timed.");
    } else if (result->device.kind == DEVICE_SOFTWARE) {
        document_add_text(document, TONE_DOUBT,
                          "This is a software device: its times tell nothing about GPUs.");
    }
    if (result->incomplete) {
        document_add_text(document, TONE_BAD, "Incomplete, with %s finished: %s",
                          format_count(document->arena, result->experiments.count, "experiment"),
                          result->incomplete);
    } else if (!result->experiments.count && !result->advice) {
        document_add_text(document, TONE_DOUBT, "This result has no experiments.");
    }
}

void report_add_devices(Document *document, const Report *report) {
    Arena *arena = document->arena;
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = &report->results[i];
        Text about = {.arena = arena};
        text_add(&about, "%s", format_driver(&result->device));
        if (result->device.vulkan) {
            text_add(&about, ", Vulkan %s", result->device.vulkan);
        }
        if (result->settings.queue && !result->settings.check_only) {
            text_add(&about, ", %s queue", queue_name(result->settings.queue));
        }
        if (result->settings.evict && !result->settings.check_only) {
            text_add(&about, ", cache evicted before each sample");
        }
        const char *name =
            format_labelled(arena, report_label(arena, report, i), format_device(&result->device));
        document_add(document, (Block){BLOCK_TITLE, TONE_PLAIN, name, text_string(&about)});
        add_caveats(document, result);
    }
}

void report_add_commands(Document *document, const Report *report) {
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = &report->results[i];
        const char *label = report_label(document->arena, report, i);
        if (result->settings.command.count) {
            document_add_text(document, TONE_PLAIN, "To reproduce%s%s, with unswitch %s:", label ? " " : "",
                              label ? label : "", result->version ? result->version : "of any version");
            document_add(document, (Block){BLOCK_COMMAND, TONE_PLAIN,
                                           format_command(document->arena, &result->settings.command)});
        }
    }
}
