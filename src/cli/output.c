#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "capture/profile_report.h"
#include "cli/overwrites.h"
#include "render/html.h"
#include "render/markdown.h"
#include "render/terminal.h"
#include "report/export_csv.h"
#include "report/export_gbench.h"
#include "report/html_page.h"
#include "report/provenance.h"
#include "json/result.h"

typedef struct {
    const char *path; // null: a stream
    Format format;
    bool is_standard_error; // since standard output belongs to the program that the command runs
} OutputDestination;

typedef LIST(OutputDestination) OutputDestinations;

// A report, or else a document with its JSON.
typedef struct {
    const Report *report;
    const Document *document;
    const char *json;
    const Document *brief; // in the document's place on a stream that gets the table; may be null
} Answer;

static bool can_hold(Arena *arena, const Options *options, Format format, Error *error) {
    const FormatInfo *info = &format_table[format];
    if (!(info->commands >> options->command & 1U)) {
        StringList names = format_names(arena, 1U << options->command);
        return FAIL(error, EXIT_BAD_INPUT, "%s writes no %s; choose from %s",
                    command_table[options->command].name, info->name, text_join(arena, &names, ", "));
    }
    return !info->holds_one_result || options->command != COMMAND_REPORT || options->operands.count == 1 ||
           FAIL(error, EXIT_BAD_INPUT,
                "%s holds one result; give one file, or choose from table, markdown, html, csv", info->name);
}

// Files come first, so that a reader of standard output that stops early cannot hold them up.
static bool find_destinations(Arena *arena, const Options *options, OutputDestinations *destinations,
                              Error *error) {
    if (!can_hold(arena, options, options->format, error)) {
        return false;
    }
    for (size_t i = 0; i < options->outputs.count; i++) {
        OutputDestination file = {options->outputs.items[i]};
        if (!format_of_file(file.path, &file.format, error) ||
            !can_hold(arena, options, file.format, error)) {
            return false;
        }
        LIST_ADD(arena, destinations, file);
    }
    LIST_ADD(arena, destinations,
             (OutputDestination){NULL, options->format, command_table[options->command].takes_program});
    return true;
}

bool output_check(const Options *options, Error *error) {
    Arena arena = {0};
    OutputDestinations destinations = {0};
    InputFiles inputs = overwrite_inputs(&arena, options, NULL);
    bool fine = find_destinations(&arena, options, &destinations, error) &&
                overwrite_check_outputs(&inputs, options, error);
    for (size_t i = 0; fine && i < options->outputs.count; i++) {
        fine = os_check_writable(options->outputs.items[i], error);
    }
    if (fine && options->plots) {
        fine = os_make_folders(options->plots, error) &&
               os_check_writable(arena_format(&arena, "%s/plot.svg", options->plots), error);
    }
    arena_free(&arena);
    return fine;
}

static FILE *stream_of(OutputDestination destination) {
    return destination.is_standard_error ? stderr : stdout;
}

static TerminalStyle terminal_style(FILE *stream) {
    const char *no_color = getenv("NO_COLOR");
    bool wanted = !(no_color && *no_color) && !text_equal(getenv("TERM"), "dumb");
    return (TerminalStyle){wanted && os_is_terminal(stream), os_terminal_columns(stream)};
}

static void render_document(Text *out, const Document *document, OutputDestination destination) {
    if (destination.format == FORMAT_HTML) {
        document_to_html(out, document);
    } else if (destination.format == FORMAT_MARKDOWN) {
        document_to_markdown(out, document);
    } else {
        document_to_terminal(out, document,
                             destination.path ? (TerminalStyle){0} : terminal_style(stream_of(destination)));
    }
}

static void render_report(Text *out, const Report *report, OutputDestination destination) {
    switch (destination.format) {
    case FORMAT_TABLE:
    case FORMAT_MARKDOWN: {
        Report shown = *report;
        shown.full |= destination.path != NULL; // a file may be all that is kept of the run
        Document document = report_document(out->arena, &shown);
        if (destination.format == FORMAT_MARKDOWN) {
            report_add_commands(&document, report);
        }
        render_document(out, &document, destination);
        break;
    }
    case FORMAT_HTML:
        page_html(out, report);
        break;
    case FORMAT_JSON:
        result_to_json(out, report->results);
        break;
    case FORMAT_CSV:
        export_csv(out, report->results, report->count);
        break;
    case FORMAT_GBENCH:
        export_gbench(out, report->results);
        break;
    case FORMAT_COUNT:
        break;
    }
}

static bool deliver(const Answer *answer, OutputDestination destination, Error *error) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    if (answer->document && destination.format == FORMAT_JSON) {
        text_add(&text, "%s", answer->json);
    } else if (answer->document) {
        bool is_brief = answer->brief && !destination.path && destination.format == FORMAT_TABLE;
        render_document(&text, is_brief ? answer->brief : answer->document, destination);
    } else if (answer->report) {
        render_report(&text, answer->report, destination);
    }
    bool written = destination.path
                       ? os_write_file(destination.path, text_string(&text), text.length, error)
                       : os_write_stream(stream_of(destination), text_string(&text), text.length, error);
    arena_free(&arena);
    return written;
}

static bool write_plots(Arena *arena, const Options *options, const Report *report, Error *error) {
    const char *folder = options->plots;
    PlotFiles files = page_plot_files(arena, report);
    if (!files.count) {
        fprintf(stderr, "unswitch: --plots has nothing to draw, as the result has no samples\n");
    }
    // Only now are the names known for certain.
    InputFiles inputs = overwrite_inputs(arena, options, NULL);
    LIST_EACH (const PlotFile, file, &files) {
        if (!overwrite_check_in_folder(&inputs, "--plots", folder, file->file_name, error)) {
            return false;
        }
    }
    LIST_EACH (const PlotFile, file, &files) {
        if (!os_write_file(arena_format(arena, "%s/%s", folder, file->file_name), file->svg,
                           strlen(file->svg), error)) {
            return false;
        }
    }
    return true;
}

static bool deliver_everywhere(const Options *options, const Answer *answer, Error *error) {
    Arena arena = {0};
    OutputDestinations destinations = {0};
    StringList failures = {0};
    bool found = find_destinations(&arena, options, &destinations, error);
    Error failure;
    if (found && answer->report && options->plots &&
        !write_plots(&arena, options, answer->report, &failure)) {
        LIST_ADD(&arena, &failures, arena_string(&arena, failure.message));
    }
    for (size_t i = 0; found && i < destinations.count; i++) {
        if (!deliver(answer, destinations.items[i], &failure)) {
            LIST_ADD(&arena, &failures, arena_string(&arena, failure.message));
        }
    }
    bool delivered =
        found && (!failures.count || FAIL(error, EXIT_BAD_INPUT, "%s", text_join(&arena, &failures, "\n")));
    arena_free(&arena);
    return delivered;
}

bool output_results(const Options *options, const Result *results, size_t count, Error *error) {
    return deliver_everywhere(
        options, &(Answer){.report = &(Report){results, count, options->details, options->full}}, error);
}

bool output_document(const Options *options, const Document *document, const char *json, Error *error) {
    return deliver_everywhere(options, &(Answer){.document = document, .json = json}, error);
}

bool output_document_or_brief(const Options *options, const Document *document, const Document *brief,
                              const char *json, Error *error) {
    return deliver_everywhere(options, &(Answer){.document = document, .json = json, .brief = brief}, error);
}

bool output_profile(const Options *options, const Profile *profile, const char *folder, Error *error) {
    Arena arena = {0};
    Options of_capture = *options; // `report` has formats that a profile lacks
    of_capture.command = COMMAND_CAPTURE;
    Document document = profile_document(&arena, &(ProfileView){profile, folder, options->details});
    Text json = {.arena = &arena};
    profile_to_json(&json, profile);
    bool ok = find_destinations(&arena, &of_capture, &(OutputDestinations){0}, error) &&
              output_document(options, &document, text_string(&json), error);
    arena_free(&arena);
    return ok;
}

bool output_to_terminal(const Document *document, Error *error) {
    return deliver(&(Answer){.document = document}, (OutputDestination){NULL, FORMAT_TABLE}, error);
}
