#include "base/os.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/overwrites.h"
#include "inspect/case_template.h"
#include "inspect/document.h"
#include "inspect/json.h"
#include "options/case_yaml.h"
#include "source/glsl.h"

// Unlike `run`, which must not guess, it shows the first compute entry point where there are several.
static bool load(Arena *arena, const Options *options, CaseShader *shader, Error *error) {
    *shader = (CaseShader){.path = options->operands.items[0], .option_list = options->option_list};
    Shader *compiled = &shader->compiled;
    if (case_file_is_named(shader->path)) {
        return FAIL(error, EXIT_BAD_INPUT, "inspect takes a shader, not a case file");
    }
    if (!source_check_flags(&options->operands, &options->option_list, error) ||
        !source_load(arena, shader->path, &options->option_list, &compiled->code, error)) {
        return false;
    }
    EntryPoints entries = {0};
    compiled->entry = option_text(&options->option_list, OPTION_ENTRY);
    bool ok = compiled->entry || spirv_entry_points(arena, compiled->code, &entries, error);
    LIST_EACH (const EntryPoint, entry, &entries) {
        compiled->entry = !compiled->entry && entry->is_compute ? entry->name : compiled->entry;
    }
    return (ok && spirv_interface(arena, compiled, &shader->interface, error)) ||
           FAIL_AT(error, "%s: ", shader->path);
}

static bool check_template_outputs(const Options *options, Error *error) {
    if (option_last(&options->option_list, OPTION_FORMAT)) {
        return FAIL(error, EXIT_BAD_INPUT, "--template prints YAML, and takes no --format");
    }
    LIST_EACH (const char *, path, &options->outputs) {
        if (!case_file_is_named(*path)) {
            return FAIL(error, EXIT_BAD_INPUT, "-o %s: the name of a case file ends in .yaml", *path);
        }
        if (os_file_stamp(*path)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s exists, and may have been filled in; remove it, or choose another name", *path);
        }
    }
    return true;
}

static bool write_template(Arena *arena, const Options *options, const CaseShader *shader, Error *error) {
    Text text = {.arena = arena};
    inspect_case_template(&text, shader);
    LIST_EACH (const char *, path, &options->outputs) {
        if (!os_write_file(*path, text.data, text.length, error)) {
            return false;
        }
    }
    return options->outputs.count || os_write_stdout(text.data, text.length, error);
}

static bool check_outputs(Arena *arena, const Options *options, Error *error) {
    InputFiles inputs = options->outputs.count ? overwrite_inputs_of_shader(arena, options) : (InputFiles){0};
    return overwrite_check_outputs(&inputs, options, error) &&
           (option_is_on(&options->option_list, OPTION_TEMPLATE) ? check_template_outputs(options, error)
                                                                 : output_check(options, error));
}

bool command_inspect(Arena *arena, const Options *options, Error *error) {
    CaseShader shader;
    if (!check_outputs(arena, options, error) || !load(arena, options, &shader, error)) {
        return false;
    }
    if (option_is_on(&options->option_list, OPTION_TEMPLATE)) {
        return write_template(arena, options, &shader, error);
    }
    // With thousands of constants, either form takes as long to make as the module does to read.
    bool prints_json = options->format == FORMAT_JSON;
    Document document =
        prints_json && !options->outputs.count ? (Document){0} : inspect_document(arena, &shader);
    Text json = {.arena = arena};
    if (prints_json || options->outputs.count) {
        inspect_json(&json, &shader);
    }
    return output_document(options, &document, text_string(&json), error);
}
