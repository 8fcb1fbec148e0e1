#include "options/yaml_load.h"

#include <stdio.h>
#include <string.h>

static bool open_parser(yaml_parser_t *parser, Bytes yaml, Error *error) {
    if (!yaml_parser_initialize(parser)) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the host has no memory left to read the case");
    }
    yaml_parser_set_input_string(parser, yaml.size ? yaml.data : (const uint8_t *)"", yaml.size);
    return true;
}

// For the mistakes that cannot be seen, or that are fine in a flag.
static const char *likely_cause(Bytes yaml, const char *problem) {
    for (size_t i = 1; i < yaml.size; i++) {
        if (yaml.data[i - 1] == 0xc2 && yaml.data[i] == 0xa0) {
            return "\nThe file has no-break spaces, as pasted text may; replace them with plain ones.";
        }
    }
    if (strstr(problem, "did not find expected key") || strstr(problem, "mapping values are not allowed")) {
        return "\nIndent the entries of one key alike, and quote a value that has a colon and a space in it.";
    }
    return strstr(problem, "cannot start any token")
               ? "\nIndent with spaces, not tabs, and quote what starts with @: \"@16\"."
               : "";
}

static bool report_problem(const char *path, Bytes yaml, const yaml_parser_t *parser, Error *error) {
    const char *problem = parser->problem ? parser->problem : "cannot be read";
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < MIN_OF(parser->problem_offset, yaml.size); i++) {
            line += yaml.data[i] == '\n';
        }
        return FAIL(error, EXIT_BAD_INPUT, "%s:%zu: %s; save the case as UTF-8 text", path, line, problem);
    }
    char context[128] = "";
    if (parser->context) {
        snprintf(context, sizeof context, ", %s from line %zu", parser->context,
                 parser->context_mark.line + 1);
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s:%zu:%zu: %s%s%s", path, parser->problem_mark.line + 1,
                parser->problem_mark.column + 1, problem, context, likely_cause(yaml, problem));
}

typedef struct {
    size_t depth, anchors, documents;
} Counts;

// Null, or the limit that the event passes.
static const char *count_event(const yaml_event_t *event, Counts *counts) {
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
        counts->anchors += event->data.mapping_start.anchor != NULL;
        counts->documents += counts->depth++ == 0;
        break;
    case YAML_SEQUENCE_START_EVENT:
        counts->anchors += event->data.sequence_start.anchor != NULL;
        counts->documents += counts->depth++ == 0;
        break;
    case YAML_SCALAR_EVENT:
        counts->anchors += event->data.scalar.anchor != NULL;
        counts->documents += counts->depth == 0 && event->data.scalar.length;
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        counts->depth--;
        break;
    default:
        break;
    }
    return counts->depth > MAX_YAML_NESTING     ? "the nesting is deeper than the limit of 16"
           : counts->anchors > MAX_YAML_ANCHORS ? "there are more anchors than the limit of 1024"
           : counts->documents > 1              ? "a second document starts here; a case is one"
                                                : NULL;
}

// libyaml's loader takes quadratic time on deep nesting and on many anchors, so a first pass counts them.
static bool check_limits(const char *path, Bytes yaml, Error *error) {
    yaml_parser_t parser;
    if (!open_parser(&parser, yaml, error)) {
        return false;
    }
    Counts counts = {0};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = report_problem(path, yaml, &parser, error);
            break;
        }
        const char *excess = count_event(&event, &counts);
        ok = !excess || FAIL(error, EXIT_BAD_INPUT, "%s:%zu: %s", path, event.start_mark.line + 1, excess);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

bool yaml_load(const char *path, Bytes yaml, yaml_document_t *document, Error *error) {
    yaml_parser_t parser;
    if (!check_limits(path, yaml, error) || !open_parser(&parser, yaml, error)) {
        return false;
    }
    bool ok = yaml_parser_load(&parser, document) || report_problem(path, yaml, &parser, error);
    yaml_parser_delete(&parser);
    return ok;
}
