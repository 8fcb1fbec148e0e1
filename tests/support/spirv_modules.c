#include "support/spirv_modules.h"

// In C this header defines a global, which validate.c has already.
#define kDefaultMaxIdBound test_default_max_id_bound
#include <spirv-tools/libspirv.h>
#include <string.h>

#include "base/os.h"
#include "spirv/read.h"

Shader compile(Arena *arena, const char *environment, const char *source) {
    Error error;
    const char *folder = os_make_temporary_folder(arena, &error);
    assert_succeeds(folder != NULL, &error);
    const char *input = arena_format(arena, "%s/test.comp", folder);
    const char *output = arena_format(arena, "%s/test.spv", folder);
    const char *text = arena_format(arena,
                                    "#version 460\n"
                                    "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                                    "#extension GL_EXT_scalar_block_layout : enable\n%s\n",
                                    source);
    const char *command[] = {"glslangValidator", "--target-env", environment, input, "-o", output, NULL};
    OsRun run = {0};
    Bytes file = {0};
    bool ok = os_write_file(input, text, strlen(text), &error) && os_run(arena, command, 60, &run, &error) &&
              (run.succeeded || FAIL(&error, EXIT_BAD_INPUT, "%s", run.output)) &&
              os_read_file(arena, output, SPIRV_MAX_BYTES, &file, &error);
    os_remove_temporary_folder(folder);
    Shader shader = {0};
    assert_succeeds(ok && spirv_read(arena, file, &shader.code, &error), &error);
    return shader;
}

Shader assemble(Arena *arena, unsigned minor, const char *text) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS) {
        fail_msg("column %zu: %s", diagnostic->position.column, diagnostic->error);
    }
    uint32_t *words = arena_copy(arena, binary->code, binary->wordCount * sizeof *words);
    words[1] = 0x10000 | minor << 8;
    Shader shader = {{words, binary->wordCount}};
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return shader;
}

const char *disassemble(Arena *arena, ShaderCode code) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    assert_int_equal(spvBinaryToText(context, code.words, code.count,
                                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text, NULL),
                     SPV_SUCCESS);
    const char *copy = arena_copy(arena, text->str, text->length);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return copy;
}

size_t count_parts(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

const ShaderInterface *interface_of(Arena *arena, Shader shader) {
    ShaderInterface *interface = ARENA_NEW(arena, ShaderInterface, 1);
    Error error;
    assert_succeeds(spirv_interface(arena, &shader, interface, &error), &error);
    return interface;
}

Key key_named(Arena *arena, const ShaderInterface *interface, const char *text) {
    Key key;
    Error error;
    assert_succeeds(key_find(arena, interface, text, KEYS_ALL, &key, &error) == KEY_FOUND, &error);
    return key;
}
