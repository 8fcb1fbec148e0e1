#include "base/os.h"
#include "base/path.h"
#include "case/case.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/overwrites.h"
#include "inspect/rewrite_report.h"
#include "model/scalar_parse.h"
#include "rewrite/rewrite.h"
#include "source/file_kind.h"

static bool read_flags(const Options *options, RewriteReport *report, Error *error) {
    const char *form = option_text(&options->option_list, OPTION_TO);
    if (!form || !option_last(&options->option_list, OPTION_VARY) || options->outputs.count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "rewrite needs %s",
                    !form                         ? "--to FORM: spec, push, ubo, baked or hoisted"
                    : options->outputs.count != 1 ? "one -o OUT.spv"
                                                  : "--vary KEY,...; `unswitch inspect` lists the keys");
    }
    report->path = options->outputs.items[0];
    const OptionValue *limit = option_last(&options->option_list, OPTION_PUSH_LIMIT);
    uint64_t bytes = 0;
    if (limit && !scalar_parse_count(limit->value, UINT32_MAX, &bytes, error)) {
        return FAIL_IN(error, limit);
    }
    report->rewrite.push_limit = (uint32_t)bytes;
    return form_parse(form, &report->rewrite.form, error) &&
           (report->rewrite.form == FORM_HOISTED || !option_last(&options->option_list, OPTION_VALUES) ||
            FAIL(error, EXIT_BAD_INPUT,
                 "--values is for the form hoisted; leave it out, or write --to hoisted"));
}

// Any name will do for a module, so a slip could hit any file, such as another shader's header.
static bool check_output(Arena *arena, const Options *options, const char *path, Error *error) {
    InputFiles inputs = overwrite_inputs_of_shader(arena, options);
    if (!overwrite_check_outputs(&inputs, options, error)) {
        return false;
    }
    if (file_kind(path) == FILE_OTHER && !path_has_ending(os_real_path(arena, path), ".spv")) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "-o %s would replace a file that is no SPIR-V module; choose another name, or remove it",
                    path);
    }
    return os_check_writable(path, error);
}

static bool check_values(Arena *arena, RewriteReport *report, Error *error) {
    StringList missing = {0};
    LIST_EACH (const Move, move, &report->pass.moves) {
        Key key = move->key;
        if (report->rewrite.form == FORM_BAKED && !pass_has_value(&report->pass, key)) {
            LIST_ADD(arena, &missing,
                     arena_format(arena, "--%s %s=VALUE", key.member ? "push" : "spec", key.name));
        } else if (report->rewrite.form == FORM_SPEC && key.member && !pass_has_value(&report->pass, key)) {
            LIST_ADD(arena, &report->notes,
                     arena_format(arena, "the default of %s is 0; --push %s=VALUE sets another", key.name,
                                  key.name));
        }
        if (key.constant && key.constant->class == CONSTANT_UNUSED) {
            LIST_ADD(arena, &report->notes, arena_format(arena, "the entry point does not use %s", key.name));
        }
    }
    return missing.count == 0 ||
           FAIL(error, EXIT_BAD_INPUT, "the form baked needs a value for each key; add %s",
                text_join(arena, &missing, " "));
}

// --spec and --local may give values to constants that --vary leaves where they are.
static void note_constants_left(Arena *arena, RewriteReport *report) {
    LIST_EACH (const SpecConstant, constant, &report->pass.interface.constants) {
        Key key = {.constant = constant, .type = constant->type};
        Scalar value = pass_value(&report->pass, key);
        bool is_set = pass_has_value(&report->pass, key) &&
                      (constant->defaults.count > 1 || value.bits != constant->defaults.items[0].bits);
        if (is_set && !pass_is_varied(&report->pass, key)) {
            LIST_ADD(arena, &report->notes,
                     arena_format(
                         arena,
                         "SpecId %u is not in --vary and keeps its default, so the host must set it to %s",
                         constant->id, scalar_format(arena, value)));
        }
    }
}

bool command_rewrite(Arena *arena, const Options *options, Error *error) {
    RewriteReport report = {0};
    Options to_stdout = *options;
    to_stdout.outputs = (StringList){0};
    if (!read_flags(options, &report, error) || !output_check(&to_stdout, error) ||
        !check_output(arena, options, report.path, error) ||
        !case_load_shader(arena, options, &report.pass, error) || !check_values(arena, &report, error)) {
        return false;
    }
    report.rewrite.shader = report.pass.dispatch.shader;
    report.rewrite.moves = report.pass.moves;
    if (!spirv_rewrite(arena, &report.rewrite, &report.rewritten, error)) {
        return FAIL_AT(error, "%s: ", options->operands.items[0]);
    }
    if (report.rewritten.note) {
        LIST_ADD(arena, &report.notes, report.rewritten.note);
    }
    LIST_EACH (const char *, duty, &report.rewritten.duties) {
        LIST_ADD(arena, &report.notes, *duty);
    }
    note_constants_left(arena, &report);
    Document document = rewrite_document(arena, &report);
    ShaderCode code = report.rewritten.code;
    return os_write_file(report.path, code.words, code.count * sizeof *code.words, error) &&
           output_document(&to_stdout, &document, rewrite_json(arena, &report), error);
}
