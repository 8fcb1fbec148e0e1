#include "base/os.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "inspect/document.h"
#include "options/case_yaml.h"
#include "source/glsl.h"

// Unlike `run`, which must not guess, it shows the first compute entry point where there are several.
static bool load(Arena *arena, const Options *options, Program *program, Error *error) {
    *program = (Program){.path = options->operands.items[0], .recipe = options->recipe};
    Shader *shader = &program->shader;
    if (case_file_is_named(program->path)) {
        return FAIL(error, EXIT_BAD_INPUT, "inspect takes a shader, not a case file");
    }
    if (!source_check_flags(&options->operands, &options->recipe, error) ||
        !source_load(arena, program->path, &options->recipe, &shader->code, error)) {
        return false;
    }
    EntryPoints entries = {0};
    shader->entry = recipe_text(&options->recipe, OPTION_ENTRY);
    bool ok = shader->entry || spirv_entry_points(arena, shader->code, &entries, error);
    LIST_EACH (const EntryPoint, entry, &entries) {
        shader->entry = !shader->entry && entry->is_compute ? entry->name : shader->entry;
    }
    return (ok && spirv_interface(arena, shader, &program->interface, error)) ||
           FAIL_AT(error, "%s: ", program->path);
}

static bool write_template(Arena *arena, const Options *options, const Program *program, Error *error) {
    if (options->format) {
        return FAIL(error, EXIT_BAD_INPUT, "--template prints YAML, and takes no --format");
    }
    Text text = {.arena = arena};
    describe_template(&text, program);
    LIST_EACH (const char *, path, &options->outputs) {
        if (!case_file_is_named(*path)) {
            return FAIL(error, EXIT_BAD_INPUT, "-o %s: the name of a case file ends in .yaml", *path);
        }
        if (os_file_stamp(*path)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s exists, and may have been filled in; remove it, or choose another name", *path);
        }
        if (!os_write_file(*path, text.data, text.length, error)) {
            return false;
        }
    }
    return options->outputs.count || os_write_stdout(text.data, text.length, error);
}

bool command_inspect(Arena *arena, const Options *options, Error *error) {
    Program program;
    if (!load(arena, options, &program, error)) {
        return false;
    }
    if (recipe_is_on(&options->recipe, OPTION_TEMPLATE)) {
        return write_template(arena, options, &program, error);
    }
    // With thousands of constants, either form takes as long to make as the module does to read.
    bool prints_json = text_equal(options->format, "json");
    Document document =
        prints_json && !options->outputs.count ? (Document){0} : describe_document(arena, &program);
    Text json = {.arena = arena};
    if (prints_json || options->outputs.count) {
        describe_json(&json, &program);
    }
    return output_document(options, &document, text_string(&json), error);
}
