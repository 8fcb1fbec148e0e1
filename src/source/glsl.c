#include "source/glsl.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "source/includes.h"
#include "spirv/read.h"

enum { COMPILE_TIMEOUT_S = 300 };

// The program and the user's own arguments. A path with spaces in it stays whole.
static StringList compiler_command(Arena *arena, const OptionValue *compiler) {
    StringList command = {0};
    const char *text = compiler ? compiler->value : "glslangValidator";
    const char *options = strstr(text, " -");
    const char *program = text_trim(arena, text, options ? (size_t)(options - text) : strlen(text));
    LIST_ADD(arena, &command,
             compiler && strchr(program, '/') ? option_value_path(arena, compiler, program) : program);
    StringList words = text_split(arena, options ? options : "", ' ');
    LIST_EACH (const char *, word, &words) {
        if (**word) {
            LIST_ADD(arena, &command, *word);
        }
    }
    return command;
}

static void add_defines(Arena *arena, const OptionList *option_list, StringList *command) {
    OptionList defines = option_all(arena, option_list, OPTION_DEFINE);
    StringList defined = {0};
    for (size_t i = defines.count; i-- > 0;) { // a stronger layer's definition replaces a weaker one's
        const OptionValue *define = &defines.items[i];
        if (!text_list_has(&defined, define->key)) {
            LIST_ADD(arena, &defined, define->key);
            LIST_ADD(arena, command,
                     define->value ? arena_format(arena, "-D%s=%s", define->key, define->value)
                                   : arena_format(arena, "-D%s", define->key));
        }
    }
}

static StringList compile_command(Arena *arena, const char *path, const OptionList *option_list,
                                  const char *output) {
    StringList command = compiler_command(arena, option_last(option_list, OPTION_COMPILER));
    const char *target = option_text(option_list, OPTION_TARGET_ENV);
    target = target ? target : "vulkan1.1"; // the oldest with subgroup operations
    if (strstr(path_file_name(command.items[0]), "glslc")) {
        LIST_ADD(arena, &command, "-fshader-stage=compute");
        LIST_ADD(arena, &command, arena_format(arena, "--target-env=%s", target));
    } else {
        const char *const flags[] = {"-V", "--quiet", "-S", "comp", "--target-env", target};
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            LIST_ADD(arena, &command, flags[i]);
        }
    }
    add_defines(arena, option_list, &command);
    StringList folders = include_folders(arena, option_list);
    LIST_EACH (const char *, folder, &folders) {
        LIST_ADD(arena, &command, arena_format(arena, "-I%s", *folder));
    }
    LIST_ADD(arena, &command, "-o");
    LIST_ADD(arena, &command, output);
    LIST_ADD(arena, &command, path[0] == '-' ? arena_format(arena, "./%s", path) : path);
    LIST_ADD(arena, &command, NULL);
    return command;
}

static const char *advice_for(const char *output) {
    if (strstr(output, "GL_GOOGLE_include_directive")) {
        return "\nAdd `#extension GL_GOOGLE_include_directive : require`, or use --compiler glslc.";
    }
    if (strstr(output, "#version: compute shaders require")) {
        return "\nGLSL starts with `#version 450`. Give a shader in another language as a .spv file, and a "
               "case as a .yaml file.";
    }
    return strstr(output, ":1: '\x80' : unexpected token") ? "\nSave that file without a byte-order mark."
                                                           : "";
}

// `input` is the file at `path`, or a copy of it. Messages name the original.
static bool run_compiler(Arena *arena, const char *path, const char *input, const StringList *command,
                         Error *error) {
    OsRun run;
    if (!os_run(arena, command->items, COMPILE_TIMEOUT_S, &run, error)) {
        return error->status != EXIT_INTERRUPTED &&
               FAIL(error, EXIT_BAD_INPUT,
                    "%s\nGLSL needs glslangValidator, or a compiler named by --compiler.", error->message);
    }
    Text output = {.arena = arena};
    const char *rest = text_trim(arena, run.output, strlen(run.output));
    for (const char *named = strstr(rest, input); named; named = strstr(rest, input)) {
        text_add(&output, "%.*s%s", (int)(named - rest), rest, path);
        rest = named + strlen(input);
    }
    return run.succeeded || FAIL(error, EXIT_BAD_INPUT, "%s could not compile %s:\n%s%s%s", command->items[0],
                                 path, text_string(&output), rest, advice_for(run.output));
}

// Replaces the source in `file` with the module.
static bool compile_in(Arena *arena, const char *folder, const char *path, OptionList option_list,
                       Bytes *file, Error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t mark_size = sizeof byte_order_mark - 1;
    const char *input = path;
    if (strncmp((const char *)file->data, byte_order_mark, mark_size) == 0) {
        // Editors on Windows write one, and glslang 12 takes it for a token.
        input = arena_format(arena, "%s/source.comp", folder);
        const char *home = arena_format(arena, "%.*s.", (int)(path_file_name(path) - path), path);
        option_list = option_list_join(
            arena,
            &(OptionList){&(OptionValue){OPTION_INCLUDE, .value = home, .origin.layer = LAYER_VARIANT}, 1},
            &option_list);
        if (!os_write_file(input, file->data + mark_size, file->size - mark_size, error)) {
            return false;
        }
    }
    const char *output = arena_format(arena, "%s/shader.spv", folder);
    StringList command = compile_command(arena, input, &option_list, output);
    return run_compiler(arena, path, input, &command, error) &&
           (os_file_stamp(output) ||
            FAIL(error, EXIT_BAD_INPUT, "%s wrote no module for %s", command.items[0], path)) &&
           os_read_file(arena, output, SPIRV_MAX_BYTES, file, error);
}

static bool compile(Arena *arena, const char *path, const OptionList *option_list, Bytes *file,
                    Error *error) {
    const char *folder = os_make_temporary_folder(arena, error);
    if (!folder) {
        return false;
    }
    bool ok = compile_in(arena, folder, path, *option_list, file, error);
    os_remove_temporary_folder(folder);
    return ok;
}

static bool is_named_as_module(const char *path) {
    return path_has_ending(path, ".spv") || path_has_ending(path, ".spirv");
}

bool source_load(Arena *arena, const char *path, const OptionList *option_list, ShaderCode *code,
                 Error *error) {
    Bytes file;
    if (!os_read_file(arena, path, SPIRV_MAX_BYTES, &file, error)) {
        return false;
    }
    if (!is_named_as_module(path) && !spirv_is_module(file)) {
        if (memchr(file.data, 0, file.size)) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is neither SPIR-V nor GLSL in UTF-8", path);
        }
        if (!compile(arena, path, option_list, &file, error)) {
            return false;
        }
    }
    return spirv_read(arena, file, code, error) || FAIL_AT(error, "%s: ", path);
}

void source_watch(Watchlist *list, const char *path, const OptionList *option_list) {
    Arena arena = {0};
    StringList folders = include_folders(&arena, option_list);
    StringList command = compiler_command(&arena, option_last(option_list, OPTION_COMPILER));
    for (size_t i = 1; i < command.count; i++) { // --compiler may bring folders of its own
        const char *word = command.items[i];
        if (strncmp(word, "-I", 2) == 0 && (word[2] || i + 1 < command.count)) {
            LIST_ADD(&arena, &folders, word[2] ? word + 2 : command.items[i + 1]);
        }
    }
    includes_watch(list, path, &folders);
    arena_free(&arena);
}

const char *source_identity(Arena *arena, const char *path, const OptionList *option_list) {
    StringList command = compile_command(arena, path, option_list, "");
    command.count--; // the null at its end
    return is_named_as_module(path) ? path : text_join(arena, &command, "\n");
}

bool source_check_flags(const StringList *paths, const OptionList *option_list, Error *error) {
    LIST_EACH (const char *, path, paths) {
        if (!is_named_as_module(*path)) {
            return true;
        }
    }
    const OptionValue *define = option_last(option_list, OPTION_DEFINE);
    return !define || !paths->count ||
           REFUSE(error, define, "%s is compiled already, so a macro cannot change it", paths->items[0]);
}
