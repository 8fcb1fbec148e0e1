#include "base/os.h"
#include "base/path.h"
#include "case/case.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/overwrites.h"
#include "inspect/rewrite_report.h"
#include "model/format.h"
#include "model/scalar_parse.h"
#include "rewrite/rewrite.h"
#include "source/file_kind.h"

// These are never the case's: its `output` and `format` are for results, and its `values` for any form.
static bool read_flags(const Options *options, RewriteReport *report, Error *error) {
    const char *form = option_text(&options->option_list, OPTION_TO);
    if (!form || options->outputs.count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "rewrite needs %s",
                    !form ? "--to FORM: spec, push, ubo, baked or hoisted" : "one -o OUT.spv");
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
static bool check_output(Arena *arena, const Options *options, const Watchlist *read, const char *path,
                         Error *error) {
    InputFiles inputs = overwrite_inputs(arena, options, read);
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

static bool check_one_module(Arena *arena, const Case *loaded, const CasePasses *passes, Error *error) {
    const Shader *first = &passes->items[0].dispatch.shader;
    for (size_t i = 1; i < passes->count; i++) {
        const Shader *other = &passes->items[i].dispatch.shader;
        if (bytes_equal(shader_code_bytes(first->code), shader_code_bytes(other->code)) &&
            text_equal(first->entry, other->entry)) {
            continue;
        }
        const CaseShader *shader = passes->items[0].shader;
        if (loaded->variants.items[0].passes.count > 1) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the passes %s and %s have varied keys in different modules, and rewrite writes one; "
                        "vary the keys of one, or give it %s itself",
                        shader->pass_name, passes->items[i].shader->pass_name, shader->path);
        }
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s and %s have different modules, and rewrite writes one; give it %s itself, with "
                    "the flags of one shape",
                    params_format(arena, &loaded->shapes.items[0].params),
                    params_format(arena, &loaded->shapes.items[i].params), shader->path);
    }
    return true;
}

static bool check_literals(Arena *arena, const RewriteReport *report, Error *error) {
    const CasePass *first = report->passes.items;
    StringList missing = {0};
    LIST_EACH (const Move, move, &first->moves) {
        Key key = move->key;
        const char *flag = arena_format(arena, "--%s %s=VALUE", key_option(key), key.name);
        StringList values = rewrite_values_of(arena, report, key);
        if (values.count > 1) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the case sets %s to %s, and a literal has one value; give rewrite %s "
                        "itself, with %s",
                        format_key(arena, key.name), text_list(arena, &values, "and"), first->shader->path,
                        flag);
        }
        if (!pass_has_value(first, key)) {
            LIST_ADD(arena, &missing, flag);
        }
    }
    return missing.count == 0 ||
           FAIL(error, EXIT_BAD_INPUT, "the form baked needs a value for each key; add %s",
                text_join(arena, &missing, " "));
}

static void note_moves(Arena *arena, RewriteReport *report) {
    const CasePass *first = report->passes.items;
    bool takes_new_id = false;
    LIST_EACH (const Move, move, &first->moves) {
        Key key = move->key;
        const char *name = format_key(arena, key.name);
        bool is_new_constant = report->rewrite.form == FORM_SPEC && key.member;
        takes_new_id |= is_new_constant;
        if (is_new_constant && !pass_has_value(first, key)) {
            LIST_ADD(arena, &report->notes,
                     arena_format(arena, "the default of %s is 0; --%s %s=VALUE sets another", name,
                                  key_option(key), key.name));
        }
        if (key.constant && key.constant->class == CONSTANT_UNUSED) {
            LIST_ADD(arena, &report->notes, arena_format(arena, "the entry point does not use %s", name));
        }
    }
    bool may_be_optimized = file_kind(first->shader->path) == FILE_MODULE ||
                            option_last(&first->shader->option_list, OPTION_COMPILER);
    if (takes_new_id && may_be_optimized) {
        LIST_ADD(arena, &report->notes,
                 "an optimizer drops unused constants, so check that your source and host have no other use "
                 "for a new SpecId");
    }
}

// --spec and --local may give values to constants that --vary leaves where they are.
static void note_constants_left(Arena *arena, RewriteReport *report) {
    const CasePass *first = report->passes.items;
    StringList settings = {0};
    LIST_EACH (const SpecConstant, constant, &first->interface.constants) {
        Key key = key_of_constant(arena, &first->interface, constant);
        StringList values = rewrite_values_of(arena, report, key);
        bool is_default = values.count == 1 && constant->defaults.count == 1 &&
                          text_equal(values.items[0], scalar_format(arena, constant->defaults.items[0]));
        if (values.count && !is_default && !pass_is_varied(first, key)) {
            LIST_ADD(arena, &settings,
                     arena_format(arena, "%s to %s", format_key(arena, key.name),
                                  text_list(arena, &values, "or")));
        }
    }
    if (settings.count) {
        LIST_ADD(arena, &report->notes,
                 arena_format(arena, "what is not in --vary keeps its default, so the host must still set %s",
                              text_list_whole(arena, &settings, "and")));
    }
}

static bool load(Arena *arena, const Options *options, RewriteReport *report, Error *error) {
    Watchlist read = {.arena = arena};
    FileCache files = {.arena = arena, .watch = &read};
    Case loaded;
    bool ok =
        case_load(arena, options, &files, &loaded, error) &&
        (option_last(&loaded.options.option_list, OPTION_VARY) ||
         FAIL(error, EXIT_BAD_INPUT, "rewrite needs --vary KEY,...; `unswitch inspect` lists the keys")) &&
        case_bare_passes(arena, &loaded, &report->passes, error) &&
        check_output(arena, options, &read, report->path, error) &&
        check_one_module(arena, &loaded, &report->passes, error);
    if (ok && loaded.variants.items[0].passes.count > 1) {
        LIST_ADD(arena, &report->notes,
                 arena_format(arena, "it takes the place of %s; the case's other shaders have no varied key",
                              report->passes.items[0].shader->path));
    }
    file_cache_release(&files);
    return ok;
}

bool command_rewrite(Arena *arena, const Options *options, Error *error) {
    RewriteReport report = {0};
    Options to_stdout = *options;
    to_stdout.outputs = (StringList){0};
    if (!read_flags(options, &report, error) || !output_check(&to_stdout, error) ||
        !load(arena, options, &report, error) ||
        (report.rewrite.form == FORM_BAKED && !check_literals(arena, &report, error))) {
        return false;
    }
    const CasePass *first = report.passes.items;
    report.rewrite.shader = first->dispatch.shader;
    report.rewrite.moves = first->moves;
    if (!spirv_rewrite(arena, &report.rewrite, &report.rewritten, error)) {
        return FAIL_AT(error, "%s: ", first->shader->path);
    }
    note_moves(arena, &report);
    note_constants_left(arena, &report);
    Document document = rewrite_document(arena, &report);
    Bytes module = shader_code_bytes(report.rewritten.code);
    return os_write_file(report.path, module.data, module.size, error) &&
           output_document(&to_stdout, &document, rewrite_json(arena, &report), error);
}
