// SPIRV-Tools' validator, and telling a module that is too new for it from a broken one.
#include "spirv/validate.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

#include "base/text.h"
#include "spirv/module.h"
#include "spirv/read.h"

#define NEWEST_KNOWN_VERSION 0x10600
#define MAX_DROPPED 64 // keeps time linear

typedef struct {
    bool valid;
    bool misses_extension;
    const char *message; // null, or an error or a warning
    size_t instruction;  // its index; 0 when the message is about the whole module
} Validation;

static Validation run_validator(Arena *arena, spv_target_env environment, ShaderCode code) {
    spv_context context = spvContextCreate(environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniformBufferStandardLayout(options, true);
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);

    spv_const_binary_t binary = {code.words, code.count};
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvValidateWithOptions(context, options, &binary, &diagnostic);
    Validation validation = {result == SPV_SUCCESS, result == SPV_ERROR_MISSING_EXTENSION};
    if (diagnostic) {
        size_t length = strlen(diagnostic->error);
        while (length && diagnostic->error[length - 1] == '\n') {
            length--;
        }
        validation.message = arena_copy(arena, diagnostic->error, length);
        validation.instruction = diagnostic->position.index;
    }
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return validation;
}

static bool validator_parses(ShaderCode code) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvBinaryParse(context, NULL, code.words, code.count, NULL, NULL, &diagnostic);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

// The library has no query for what it knows, so show it an empty module with that one declaration. It
// cannot parse an unknown capability, and it warns of an unknown extension.
static bool validator_knows(Arena *arena, const Instruction *declaration) {
    static const uint32_t head[] = {SpvMagicNumber,
                                    NEWEST_KNOWN_VERSION,
                                    0,
                                    1,
                                    0,
                                    OPENING(SpvOpCapability, 2),
                                    SpvCapabilityShader,
                                    OPENING(SpvOpCapability, 2),
                                    SpvCapabilityLinkage};
    static const uint32_t tail[] = {OPENING(SpvOpMemoryModel, 3), SpvAddressingModelLogical,
                                    SpvMemoryModelGLSL450};
    size_t count = COUNT_OF(head) + declaration->count + COUNT_OF(tail);
    uint32_t *words = ARENA_NEW(arena, uint32_t, count);
    memcpy(words, head, sizeof head);
    memcpy(words + COUNT_OF(head), declaration->words, declaration->count * sizeof *words);
    memcpy(words + count - COUNT_OF(tail), tail, sizeof tail);
    if (declaration->opcode == SpvOpCapability) {
        return validator_parses((ShaderCode){words, count});
    }
    Validation validation = run_validator(arena, SPV_ENV_UNIVERSAL_1_6, (ShaderCode){words, count});
    return !validation.valid || !validation.message;
}

static bool declares_something_newer(Arena *arena, const Module *module) {
    EACH_HEADING (heading, module) {
        if ((heading->opcode == SpvOpCapability || heading->opcode == SpvOpExtension) &&
            !validator_knows(arena, heading)) {
            return true;
        }
    }
    return false;
}

// A copy without what drivers ignore and old validators stumble on: the source language, and the rules of
// non-semantic instruction sets, which change from release to release.
static ShaderCode without_debug_claims(Arena *arena, const Module *module) {
    static const char prefix[] = "NonSemantic.";
    uint32_t *words = arena_copy(arena, module->code.words, module->code.count * sizeof *words);
    EACH_HEADING (heading, module) {
        uint32_t *copy = words + (heading->words - module->code.words);
        if (heading->opcode == SpvOpSource) {
            copy[1] = SpvSourceLanguageUnknown;
        } else if (heading->opcode == SpvOpExtInstImport && text_starts_with(string_at(heading, 2), prefix)) {
            char *set = (char *)&copy[2] + strlen(prefix);
            memset(set, '_', strlen(set));
        }
    }
    return (ShaderCode){words, module->code.count};
}

ShaderCode spirv_without_debug_claims(Arena *arena, ShaderCode code) {
    Module module;
    return module_parse(arena, code, &module, &(Error){0}) ? without_debug_claims(arena, &module) : code;
}

// Maximal reconvergence relaxes no rule, and is often all that an old validator cannot parse. Returns how
// many instructions were taken out.
static size_t drop_reconvergence(Arena *arena, const Module *module, ShaderCode *code) {
    enum { MAXIMALLY_RECONVERGES = 6023 };
    uint32_t *words = arena_copy(arena, code->words, code->count * sizeof *words);
    size_t dropped = 0;
    for (uint32_t index = module->starts[SECTION_NAMES]; index-- > 1;) {
        const Instruction *heading = &module->instructions[index];
        if (heading->opcode == SpvOpExecutionMode && heading->words[2] == MAXIMALLY_RECONVERGES &&
            dropped < MAX_DROPPED) {
            size_t at = (size_t)(heading->words - module->code.words);
            code->count -= heading->count;
            memmove(words + at, words + at + heading->count, (code->count - at) * sizeof *words);
            dropped++;
        }
    }
    code->words = words;
    return dropped;
}

static bool validate(Arena *arena, const Module *module, Error *error) {
    if (module->version > NEWEST_KNOWN_VERSION) {
        return true;
    }
    ShaderCode code = without_debug_claims(arena, module);
    Validation validation = run_validator(arena, SPV_ENV_VULKAN_1_3, code);
    if (!validation.valid && !validator_parses(code)) {
        size_t dropped = drop_reconvergence(arena, module, &code);
        validation = dropped ? run_validator(arena, SPV_ENV_VULKAN_1_3, code) : validation;
        validation.instruction +=
            validation.instruction >= module->starts[SECTION_NAMES] - dropped ? dropped : 0;
    }
    // A new extension may take over the capabilities of an older one, which the validator then misses.
    if (validation.valid || ((validation.misses_extension || !validator_parses(code)) &&
                             declares_something_newer(arena, module))) {
        return true;
    }
    const char *place = "";
    if (validation.instruction && validation.instruction < module->count) {
        place = arena_format(arena, " at byte %zu",
                             byte_offset_of(module, &module->instructions[validation.instruction]));
    }
    return FAIL(error, EXIT_BAD_INPUT, "invalid module%s: %s", place,
                validation.message ? validation.message : "the validator gives no reason");
}

bool spirv_validate(ShaderCode code, Error *error) {
    Arena scratch = {0};
    Module module;
    bool valid = module_parse(&scratch, code, &module, error) && validate(&scratch, &module, error);
    arena_free(&scratch);
    return valid;
}
