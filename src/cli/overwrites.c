#include "cli/overwrites.h"

#include "base/path.h"
#include "base/text.h"
#include "capture/profile.h"
#include "source/file_kind.h"
#include "source/glsl.h"

static void add_input(Arena *arena, InputFiles *inputs, const char *path) {
    InputFile input = {path, os_file_id(path)};
    if (input.id.exists && !(inputs->count && os_same_file(inputs->items[0].id, input.id))) {
        LIST_ADD(arena, inputs, input);
    }
}

InputFiles overwrite_inputs(Arena *arena, const Options *options, const Watchlist *read) {
    InputFiles inputs = {0};
    LIST_EACH (const char *, operand, &options->operands) {
        bool reads_capture = os_is_folder(*operand) && options->command != COMMAND_CAPTURE;
        add_input(arena, &inputs, reads_capture ? path_in(arena, *operand, PROFILE_FILE) : *operand);
    }
    for (size_t i = 0; read && i < read->files.count; i++) {
        add_input(arena, &inputs, read->files.items[i].path);
    }
    return inputs;
}

InputFiles overwrite_inputs_of_shader(Arena *arena, const Options *options) {
    Watchlist read = {.arena = arena};
    source_watch(&read, options->operands.items[0], &options->option_list);
    return overwrite_inputs(arena, options, &read);
}

// What writing to `path` would lose, in words; null when it is harmless.
static const char *loss_at(Arena *arena, const InputFiles *inputs, const char *path) {
    const char *real = os_real_path(arena, path);
    OsFileId id = os_file_id(real);
    if (!id.exists) {
        return NULL;
    }
    LIST_EACH (const InputFile, input, inputs) {
        if (os_same_file(input->id, id)) {
            return arena_format(arena, "%s %s", inputs->count > 1 ? "an input," : "the input", input->path);
        }
    }
    return file_kind(real) == FILE_SHADER_SOURCE ? "a shader's source" : NULL;
}

bool overwrite_check_outputs(const InputFiles *inputs, const Options *options, Error *error) {
    Arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        const char *loss = loss_at(&arena, inputs, path);
        ok = !loss || FAIL(error, EXIT_BAD_INPUT, "-o %s would replace %s; choose another name", path, loss);
    }
    arena_free(&arena);
    return ok;
}

bool overwrite_check_in_folder(const InputFiles *inputs, const char *flag, const char *folder,
                               const char *name, Error *error) {
    Arena arena = {0};
    const char *path = arena_format(&arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
    const char *loss = loss_at(&arena, inputs, path);
    bool ok =
        !loss || FAIL(error, EXIT_BAD_INPUT, "%s writes %s, which would replace %s; give %s another folder",
                      flag, path, loss, flag);
    arena_free(&arena);
    return ok;
}
