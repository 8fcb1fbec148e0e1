// What each word of an instruction is for.
//
// The table behind this is our own, not the grammar of SPIRV-Headers: that grammar does not say which
// operands must be constants, and a module's classes must not depend on the headers that the tool was built
// with.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

// Opcodes that the oldest supported SPIRV-Headers lack.
enum {
    OP_TYPE_TENSOR = 4163,
    OP_TYPE_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_FMA = 4427,
    OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    OP_TYPE_COOPERATIVE_MATRIX = 4456,
    OP_COOPERATIVE_MATRIX_LOAD = 4457,
    OP_COOPERATIVE_MATRIX_STORE = 4458,
    OP_COOPERATIVE_MATRIX_MUL_ADD = 4459,
    OP_COOPERATIVE_MATRIX_LENGTH = 4460,
    OP_CONSTANT_REPLICATE = 4461,
    OP_SPEC_CONSTANT_REPLICATE = 4462,
    OP_TYPE_VECTOR_ID = 5288,
    OP_COOPERATIVE_VECTOR_MATRIX_MUL = 5289,
    OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD = 5292,
    OP_COOPERATIVE_VECTOR_LOAD = 5302,
    OP_COOPERATIVE_VECTOR_STORE = 5303,
    OP_COOPERATIVE_MATRIX_LOAD_TENSOR = 5367,
    OP_COOPERATIVE_MATRIX_STORE_TENSOR = 5368,
    OP_TYPE_TENSOR_LAYOUT = 5370,
    OP_TYPE_TENSOR_VIEW = 5371,
};

typedef enum {
    ROLE_LITERAL = 'l',
    ROLE_RESULT_TYPE = 'T',
    ROLE_RESULT = 'r',
    ROLE_OTHER_ID = 'o',  // a type, a label, a function; the last is a callback outside a call
    ROLE_NAMED = 'n',     // what a name, a decoration or an interface list speaks of
    ROLE_VALUE = 'v',     // may be computed at run time
    ROLE_CONSTANT = 'c',  // must be a constant
    ROLE_SCOPE = 'S',     // likewise
    ROLE_SEMANTICS = 'M', // likewise
    ROLE_DEBUG = 'd',     // may be an id, on which no result depends
    ROLE_UNKNOWN = '?',   // may be an id, with any meaning
} Role;

// Fills a Role for each of the instruction's words, whose count is in words[0] and is not 0. Returns false
// when an operand is missing or a string has no end.
bool operand_roles(const uint32_t *words, uint32_t spirv_version, char *roles);

bool opcode_is_known(uint32_t opcode);

// Whether the program's results may depend on the id in such a word.
static inline bool role_is_use(char role) {
    return role == ROLE_VALUE || role == ROLE_CONSTANT || role == ROLE_SCOPE || role == ROLE_SEMANTICS ||
           role == ROLE_UNKNOWN;
}
