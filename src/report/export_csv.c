#include "report/export_csv.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "report/section.h"

// The same calls write the titles and, for each variant, the values.
typedef struct {
    Text *out;
    bool titles;
    size_t fields; // of this line
} Line;

static void add_quoted(Text *out, const char *text) {
    StringList lines = utf8_wrap(out->arena, text, SIZE_MAX);
    text = text_join(out->arena, &lines, "\n");
    const char *first = text + strspn(text, " \n");
    bool needs_quotes = strpbrk(text, ",;\"\n") != NULL;
    text_add(out, "%s%s", needs_quotes ? "\"" : "", *first && strchr("=+-@", *first) ? "'" : "");
    for (const char *at = text; *at; at++) {
        text_add_bytes(out, "\"", *at == '"');
        text_add_bytes(out, at, 1);
    }
    text_add_bytes(out, "\"", needs_quotes);
}

static void add_text(Line *line, const char *title, const char *text) {
    text_add_bytes(line->out, ",", line->fields++ > 0);
    if (line->titles || text) {
        add_quoted(line->out, line->titles ? title : text);
    }
}

static void add_number(Line *line, const char *title, bool known, double number) {
    add_text(line, title, NULL);
    if (known && !line->titles) {
        text_add(line->out, "%.15g", number);
    }
}

static void add_measured(Line *line, const char *title, double number) {
    add_number(line, title, number > 0, number);
}

static void add_outputs(Line *line, const VariantResult *variant) {
    double written = 0;
    double elements = 0;
    double max_error = -1;
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        written += (double)output->written;
        elements += (double)output->count;
        max_error = output->compared ? fmax(max_error, output->max_error) : max_error;
    }
    add_number(line, "written", variant->outputs.count > 0, written);
    add_number(line, "elements", variant->outputs.count > 0, elements);
    add_number(line, "max_error", max_error >= 0, max_error);
}

static void add_line(Line line, const StringList *param_names, const Result *result,
                     const ExperimentResult *experiment, const VariantResult *variant) {
    const VariantResult *baseline = experiment_baseline(experiment);
    bool has_ratio = variant->ratio.verdict != VERDICT_NONE;
    add_text(&line, "device", experiment_device(result, experiment)->name);
    add_text(&line, "driver", experiment_device(result, experiment)->driver);
    add_text(&line, "study", experiment->study);
    add_text(&line, "experiment", experiment->id);
    add_text(&line, "variant", variant->name);
    add_text(&line, "baseline", baseline ? baseline->name : NULL);
    add_text(&line, "status", status_name(variant->status));
    add_measured(&line, "median_ns", variant->median_ns);
    add_number(&line, "ratio", has_ratio, variant->ratio.value);
    add_number(&line, "ratio_low", has_ratio, variant->ratio.low);
    add_number(&line, "ratio_high", has_ratio, variant->ratio.high);
    add_text(&line, "verdict", verdict_name(variant->ratio.verdict));
    add_number(&line, "samples", true, (double)variant->samples_ns.count);
    add_measured(&line, "floor_ns", experiment->floor_ns);
    add_text(&line, "near_floor", variant->median_ns <= 0 ? NULL : variant->near_floor ? "true" : "false");
    add_measured(&line, "compile_ns", variant->compile_ns);
    add_measured(&line, "break_even", variant->break_even);
    add_measured(&line, "registers", result_registers(variant));
    add_measured(&line, "code_bytes", result_code_size(variant));
    add_outputs(&line, variant);
    add_text(&line, "note", variant->note);
    add_text(&line, "reason", variant->reason);
    add_text(&line, "warnings", text_join(line.out->arena, &experiment->warnings, "\n"));
    for (size_t i = 0; i < param_names->count; i++) {
        const Param *param = params_find(&experiment->params, param_names->items[i]);
        const char *title =
            line.titles ? arena_format(line.out->arena, "param_%s", param_names->items[i]) : NULL;
        if (param && !param->text) {
            add_number(&line, title, true, param->number);
        } else {
            add_text(&line, title, param ? param->text : NULL);
        }
    }
    // Last, so that the columns of version 0.1 keep their places.
    CodeFacts code = result_code(variant);
    add_number(&line, "spills", code.spills.known, code.spills.value);
    add_measured(&line, "occupancy", code.occupancy);
    text_add(line.out, "\n");
}

void export_csv(Text *out, const Result *results, size_t count) {
    StringList param_names = {0};
    for (const Result *result = results; result < results + count; result++) {
        LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
            LIST_EACH (const Param, param, &experiment->params) {
                names_add_once(out->arena, &param_names, param->name);
            }
        }
    }
    add_line((Line){out, .titles = true}, &param_names, &(Result){0}, &(ExperimentResult){0},
             &(VariantResult){0});
    for (const Result *result = results; result < results + count; result++) {
        LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
            LIST_EACH (const VariantResult, variant, &experiment->variants) {
                add_line((Line){out}, &param_names, result, experiment, variant);
            }
        }
    }
}
