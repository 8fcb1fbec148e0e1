#include "spirv/module.h"

#include <string.h>

#include "base/text.h"
#include "spirv/names.h"
#include "spirv/read.h"

typedef struct {
    Arena *arena;
    Module *module;
    Error *error;
    SpirvSection section;
    uint32_t function;
} Parser;

bool module_declares(const Module *module, uint32_t capability) {
    EACH_BETWEEN (declared, module, 1, module->starts[SECTION_PREAMBLE]) {
        if (declared->opcode == SpvOpCapability && declared->words[1] == capability) {
            return true;
        }
    }
    return false;
}

size_t byte_offset_of(const Module *module, const Instruction *instruction) {
    return (size_t)(instruction->words - module->code.words) * sizeof(uint32_t);
}

static bool refuse(const Parser *parser, const Instruction *instruction, const char *fault) {
    return FAIL(parser->error, EXIT_BAD_INPUT, "broken module: %s at byte %zu %s; compile it again",
                opcode_name(parser->arena, instruction->opcode), byte_offset_of(parser->module, instruction),
                fault);
}

static bool cut_short(Error *error, ShaderCode code, const char *where) {
    return FAIL(error, EXIT_BAD_INPUT, "truncated module: it ends at byte %zu, %s; copy or compile it again",
                code.count * sizeof(uint32_t), where);
}

static bool read_header(ShaderCode code, Module *module, Error *error) {
    if (code.count < SPIRV_HEADER_WORDS) {
        return cut_short(error, code, "inside its header");
    }
    *module = (Module){.code = code, .version = code.words[1], .bound = code.words[3]};
    if (code.words[0] != SpvMagicNumber || (module->version & 0xffff00ffU) != 0x10000) {
        return FAIL(error, EXIT_BAD_INPUT, "broken module: the header at byte 0 is not that of SPIR-V 1.x");
    }
    if (module->bound > SPIRV_MAX_ID_BOUND) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the id bound at byte 12 is %u, past the limit of %u; try spirv-opt --compact-ids",
                    module->bound, SPIRV_MAX_ID_BOUND);
    }
    return true;
}

static bool count_instructions(Arena *arena, Module *module, Error *error) {
    ShaderCode code = module->code;
    module->count = 1;
    for (size_t at = SPIRV_HEADER_WORDS; at < code.count; module->count++) {
        uint32_t length = code.words[at] >> SpvWordCountShift;
        if (length == 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "broken module: the instruction at byte %zu has no length; compile it again", at * 4);
        }
        if (length > code.count - at) {
            const char *name = opcode_name(arena, code.words[at] & SpvOpCodeMask);
            return cut_short(error, code, arena_format(arena, "inside the %s at byte %zu", name, at * 4));
        }
        at += length;
    }
    return true;
}

static SpirvSection section_of(const Parser *parser, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    switch (opcode) {
    case SpvOpCapability:
        return SECTION_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_PREAMBLE;
    case SpvOpName:
    case SpvOpMemberName:
        return SECTION_NAMES;
    case SpvOpModuleProcessed:
        return SECTION_PROCESSES;
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return SECTION_DECORATIONS;
    case SpvOpFunction:
        return SECTION_FUNCTIONS;
    default:
        if (opcode >= SpvOpTypeVoid && opcode <= SpvOpSpecConstantOp) {
            return SECTION_GLOBALS;
        }
        return parser->section >= SECTION_GLOBALS || opcode == SpvOpNop || !opcode_is_known(opcode)
                   ? parser->section
                   : SECTION_GLOBALS;
    }
}

static bool place(Parser *parser, Instruction *instruction) {
    SpirvSection section = section_of(parser, instruction);
    uint32_t opcode = instruction->opcode;
    bool belongs_in_function = opcode == SpvOpLabel || opcode == SpvOpFunctionEnd;
    if (section < parser->section || (parser->function ? opcode == SpvOpFunction : belongs_in_function)) {
        return refuse(parser, instruction, "is out of place");
    }
    while (parser->section < section) {
        parser->module->starts[++parser->section] = instruction->index;
    }
    instruction->function = opcode == SpvOpFunction ? instruction->index : parser->function;
    parser->function = opcode == SpvOpFunctionEnd ? 0 : instruction->function;
    return true;
}

static bool define(Parser *parser, Instruction *instruction) {
    Module *module = parser->module;
    bool has_type = instruction->count > 2 && instruction->roles[1] == ROLE_RESULT_TYPE;
    uint32_t position = has_type ? 2 : 1;
    if (position >= instruction->count || instruction->roles[position] != ROLE_RESULT) {
        return true;
    }
    instruction->type = has_type ? instruction->words[1] : 0;
    uint32_t id = instruction->result = instruction->words[position];
    if (id == 0 || id >= module->bound) {
        return refuse(
            parser, instruction,
            arena_format(parser->arena, "defines id %u, outside the bound of %u", id, module->bound));
    }
    if (module->definitions[id]) {
        return refuse(parser, instruction, arena_format(parser->arena, "defines id %u again", id));
    }
    module->definitions[id] = instruction->index;
    return true;
}

static char role_in_extended_set(const Instruction *set) {
    const char *name = set->opcode == SpvOpExtInstImport ? string_at(set, 2) : "";
    if (strcmp(name, "GLSL.std.450") == 0 || strcmp(name, "NonSemantic.DebugPrintf") == 0 ||
        strcmp(name, "SPV_AMD_shader_trinary_minmax") == 0) {
        return ROLE_VALUE;
    }
    bool is_debug = text_starts_with(name, "NonSemantic.") || strcmp(name, "OpenCL.DebugInfo.100") == 0;
    return is_debug ? ROLE_DEBUG : ROLE_UNKNOWN;
}

static bool read_instructions(Parser *parser) {
    Module *module = parser->module;
    char *roles = arena_alloc(parser->arena, module->code.count, 1);
    size_t at = SPIRV_HEADER_WORDS;
    for (uint32_t index = 1; index < module->count; index++) {
        const uint32_t *words = module->code.words + at;
        Instruction *instruction = &module->instructions[index];
        *instruction = (Instruction){words, roles + at, words[0] & SpvOpCodeMask,
                                     words[0] >> SpvWordCountShift, .index = index};
        if (!operand_roles(words, module->version, roles + at)) {
            return refuse(parser, instruction, "lacks an operand");
        }
        if (instruction->opcode == SpvOpExtInst || instruction->opcode == OP_EXT_INST_WITH_FORWARD_REFS) {
            memset(roles + at + 5, role_in_extended_set(definition_of(module, words[3])),
                   instruction->count - 5);
        }
        if (!place(parser, instruction) || !define(parser, instruction)) {
            return false;
        }
        at += instruction->count;
    }
    if (parser->function || parser->section != SECTION_FUNCTIONS) {
        return cut_short(parser->error, module->code,
                         parser->function ? "inside a function" : "before its first function");
    }
    return true;
}

// A result is an instruction's first operand, or its second after a type. So in a valid module, an id there
// that nothing else defines is the unknown instruction's result.
static void guess_unknown_results(Module *module) {
    for (uint32_t index = 1; index < module->count; index++) {
        Instruction *instruction = &module->instructions[index];
        if (instruction->count < 2 || instruction->roles[1] != ROLE_UNKNOWN) {
            continue;
        }
        const Instruction *first = definition_of(module, instruction->words[1]);
        bool has_type = first->index && !first->type && !first->function;
        uint32_t id = word_at(instruction, has_type ? 2 : 1);
        if (id && id < module->bound && !module->definitions[id]) {
            module->definitions[id] = index;
            instruction->result = id;
            instruction->type = has_type ? first->result : 0;
        }
    }
}

static bool check_references(const Parser *parser) {
    const Module *module = parser->module;
    bool has_entry = false;
    EACH_INSTRUCTION (instruction, module) {
        for (uint32_t i = 1; i < instruction->count; i++) {
            char role = instruction->roles[i];
            uint32_t id = instruction->words[i];
            if (role != ROLE_LITERAL && role != ROLE_DEBUG && role != ROLE_UNKNOWN &&
                !definition_of(module, id)->index) {
                const char *fault = arena_format(
                    parser->arena, "uses id %u, which nothing defines (is the file truncated?)", id);
                return refuse(parser, instruction, fault);
            }
        }
        bool is_entry = instruction->opcode == SpvOpEntryPoint;
        if ((is_entry || instruction->opcode == SpvOpFunctionCall) &&
            definition_of(module, instruction->words[is_entry ? 2 : 3])->opcode != SpvOpFunction) {
            return refuse(parser, instruction, "names no function");
        }
        has_entry |= is_entry;
    }
    return has_entry ||
           FAIL(parser->error, EXIT_BAD_INPUT, "the module has no entry point; link it with one first");
}

bool module_parse(Arena *arena, ShaderCode code, Module *module, Error *error) {
    if (!read_header(code, module, error) || !count_instructions(arena, module, error)) {
        return false;
    }
    module->instructions = ARENA_NEW(arena, Instruction, module->count + 1);
    module->instructions[module->count].index = module->count; // ends every loop
    module->definitions = ARENA_NEW(arena, uint32_t, module->bound);
    module->starts[SECTION_CAPABILITIES] = 1;
    Parser parser = {arena, module, error};
    if (!read_instructions(&parser)) {
        return false;
    }
    guess_unknown_results(module);
    return check_references(&parser) && module_collect_decorations(arena, module, error);
}

bool module_has_untyped_variables(const Module *module) {
    EACH_INSTRUCTION (instruction, module) {
        if (instruction->opcode == OP_UNTYPED_VARIABLE) {
            return true;
        }
    }
    return false;
}

bool scalar_type_of(const Module *module, uint32_t type, ScalarType *scalar) {
    const Instruction *declared = definition_of(module, type);
    if (declared->opcode == SpvOpTypeBool) {
        *scalar = SCALAR_BOOL;
        return true;
    }
    bool is_float = declared->opcode == SpvOpTypeFloat && declared->count == 3; // else it has an encoding
    if (!is_float && declared->opcode != SpvOpTypeInt) {
        return false;
    }
    for (ScalarType each = 0; each < SCALAR_BOOL; each++) {
        if (8 * scalar_size(each) == declared->words[2] && scalar_is_float(each) == is_float &&
            scalar_is_signed(each) == (word_at(declared, 3) != 0)) {
            *scalar = each;
            return true;
        }
    }
    return false;
}
