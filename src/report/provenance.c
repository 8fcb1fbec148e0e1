#include "report/provenance.h"

#include "base/utf8.h"
#include "model/format.h"
#include "report/section.h"

enum { LONGEST_SHORT_NAME = 32 };

const char *report_label(Arena *arena, const Report *report, size_t index) {
    if (report->count == 1) {
        return NULL;
    }
    return report->count <= 26 ? arena_format(arena, "%c", 'A' + (int)index)
                               : arena_format(arena, "%zu", index + 1);
}

const char *result_file_and_date(Arena *arena, const Result *result) {
    StringList parts = {0};
    if (result->file) {
        LIST_ADD(arena, &parts, result->file);
    }
    if (result->date) {
        LIST_ADD(arena, &parts, format_date(arena, result->date));
    }
    return parts.count ? text_join(arena, &parts, ", ") : NULL;
}

typedef enum { BY_DEVICE, BY_DRIVER, BY_FILE } Naming;

static const char *name_by(Arena *arena, const Result *result, Naming naming) {
    if (naming == BY_FILE) {
        return result->file ? result->file : format_device(&result->device);
    }
    const char *name = (naming == BY_DEVICE ? format_device : format_driver)(&result->device);
    return utf8_shorten(arena, utf8_printable(arena, name), LONGEST_SHORT_NAME);
}

const char *report_short_name(Arena *arena, const Report *report, size_t index) {
    for (Naming naming = BY_DEVICE;; naming++) {
        const char *name = name_by(arena, &report->results[index], naming);
        size_t bearers = 0;
        for (size_t i = 0; i < report->count; i++) {
            bearers += text_equal(name, name_by(arena, &report->results[i], naming));
        }
        if (bearers == 1 || naming == BY_FILE) {
            return name;
        }
    }
}

static void add_caveats(Document *document, const Result *result, const char *label) {
    if (result->settings.compile_only) {
        document_add_text(document, TONE_PLAIN,
                          "Compiled, not run: these figures are read from the code, and nothing was timed.");
    } else if (result->settings.check_only) {
        document_add_text(document, TONE_PLAIN, "Outputs were checked, and nothing was timed.");
    } else if (result->device.kind == DEVICE_SOFTWARE) {
        document_add_text(document, TONE_DOUBT, "%s is a software device: its times tell nothing about GPUs.",
                          label ? label : "This");
    }
    if (result->incomplete && result_is_tuned(result)) {
        document_add_text(document, TONE_BAD, "Incomplete: %s", result->incomplete);
    } else if (result->incomplete) {
        document_add_text(document, TONE_BAD, "Incomplete, with %s finished: %s",
                          format_count(document->arena, result->experiments.count, "experiment"),
                          result->incomplete);
    } else if (!result->experiments.count && !result->advice) {
        document_add_text(document, TONE_DOUBT, "This result has no experiments.");
    }
}

// A line for each driver.
static void add_targets(Document *document, const Result *result, const char *label, const char *origin) {
    Arena *arena = document->arena;
    StringList drivers = {0};
    LIST_EACH (const CompileTarget, target, &result->targets) {
        names_add_once(arena, &drivers, format_driver(&target->device));
    }
    LIST_EACH (const char *, driver, &drivers) {
        StringList names = {0};
        LIST_EACH (const CompileTarget, target, &result->targets) {
            if (text_equal(format_driver(&target->device), *driver)) {
                LIST_ADD(arena, &names,
                         target->route
                             ? target->name
                             : arena_format(arena, "%s (%s)", format_device(&target->device), target->name));
            }
        }
        document_add(document, (Block){BLOCK_TITLE, TONE_PLAIN,
                                       format_labelled(arena, label, text_join(arena, &names, ", ")),
                                       origin ? arena_format(arena, "%s; %s", *driver, origin) : *driver});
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
        if (result->settings.other_work_bytes && !result->settings.check_only) {
            text_add(&about, ", %s of other work before each sample",
                     format_other_work(arena, result->settings.other_work_bytes));
        }
        const char *origin = report->count > 1 ? result_file_and_date(arena, result) : NULL;
        if (origin) {
            text_add(&about, "; %s", origin);
        }
        const char *name =
            format_labelled(arena, report_label(arena, report, i), format_device(&result->device));
        if (result->targets.count) {
            add_targets(document, result, report_label(arena, report, i), origin);
        } else {
            document_add(document, (Block){BLOCK_TITLE, TONE_PLAIN, name, text_string(&about)});
        }
        add_caveats(document, result, report_label(arena, report, i));
    }
}

// How many arguments, from this one on, say where output goes or in what format.
static size_t destination_arguments(const char *argument) {
    static const char *const flags[] = {"-o", "--plots", "--dump", "--isa", "--format"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (text_starts_with(argument, flags[i])) {
            return text_equal(argument, flags[i]) ? 2 : 1; // or else its value is attached
        }
    }
    return 0;
}

static const char *command_without_destinations(Arena *arena, const StringList *typed) {
    StringList kept = {0};
    bool flags_ended = false;
    for (size_t at = 0; at < typed->count;) {
        flags_ended |= text_equal(typed->items[at], "--");
        size_t dropped = flags_ended ? 0 : destination_arguments(typed->items[at]);
        if (!dropped) {
            LIST_ADD(arena, &kept, typed->items[at++]);
        }
        at += dropped;
    }
    return format_command(arena, &kept);
}

void report_add_commands(Document *document, const Report *report) {
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = &report->results[i];
        const char *label = report_label(document->arena, report, i);
        if (result->settings.command.count) {
            document_add_text(document, TONE_PLAIN, "To reproduce%s%s, with unswitch %s:", label ? " " : "",
                              label ? label : "", result->version ? result->version : "of any version");
            document_add(document,
                         (Block){BLOCK_COMMAND, TONE_PLAIN,
                                 command_without_destinations(document->arena, &result->settings.command)});
        }
    }
}
