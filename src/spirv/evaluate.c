#include "spirv/evaluate.h"

// Longer composites are not copied for an insertion, whose result is then unknown. This keeps time linear.
#define MAX_COPIED_PARTS 16
#define MAX_INSERTION_DEPTH 8

typedef struct {
    Arena *arena;
    const Module *module;
    Value *values;
} Evaluator;

static const Value unknown = {0};

static Value known(uint64_t bits) {
    return (Value){.known = true, .bits = bits};
}

static uint64_t low_bits(uint64_t bits, uint32_t width) {
    return width < 64 ? bits & (((uint64_t)1 << width) - 1) : bits;
}

static int64_t with_sign(uint64_t bits, uint32_t width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)((bits ^ sign) - sign);
}

// Of a scalar type or a vector's components; 1 for a boolean and for anything else.
static uint32_t width_of(const Module *module, uint32_t type_id) {
    const Instruction *type = definition_of(module, type_id);
    if (type->opcode == SpvOpTypeVector) {
        type = definition_of(module, type->words[2]);
    }
    bool is_number = type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat;
    return is_number && type->words[2] >= 1 && type->words[2] <= 64 ? type->words[2] : 1;
}

static uint32_t component_count(const Module *module, uint32_t type_id) {
    const Instruction *type = definition_of(module, type_id);
    return type->opcode == SpvOpTypeVector ? MIN_OF(type->words[3], MAX_COPIED_PARTS) : 0;
}

uint64_t literal_bits(const Module *module, const Instruction *constant) {
    if (constant->opcode == SpvOpConstantTrue || constant->opcode == SpvOpSpecConstantTrue) {
        return 1;
    }
    return low_bits(word_at(constant, 3) | (uint64_t)word_at(constant, 4) << 32,
                    width_of(module, constant->type));
}

static Value divide(uint32_t opcode, uint64_t a, uint64_t b, uint32_t width) {
    int64_t x = with_sign(a, width);
    int64_t y = with_sign(b, width);
    if (b == 0 || y == 0) {
        return unknown;
    }
    if (opcode == SpvOpUDiv || opcode == SpvOpUMod) {
        return known(opcode == SpvOpUDiv ? a / b : a % b);
    }
    if (y == -1 && a == (uint64_t)1 << (width - 1)) {
        return unknown;
    }
    int64_t remainder = x % y;
    if (opcode == SpvOpSMod && remainder != 0 && (remainder < 0) != (y < 0)) {
        remainder += y;
    }
    return known((uint64_t)(opcode == SpvOpSDiv ? x / y : remainder));
}

static Value shift(uint32_t opcode, uint64_t a, uint64_t by, uint32_t width) {
    if (by >= width) {
        return unknown;
    }
    if (opcode == SpvOpShiftLeftLogical) {
        return known(a << by);
    }
    return known(opcode == SpvOpShiftRightLogical ? a >> by
                                                  : (uint64_t)with_sign(a >> by, width - (uint32_t)by));
}

static Value compare(uint32_t opcode, uint64_t a, uint64_t b, uint32_t width) {
    bool is_signed = (opcode - SpvOpUGreaterThan) % 2 == 1; // the opcodes alternate
    bool less = is_signed ? with_sign(a, width) < with_sign(b, width) : a < b;
    switch (opcode - is_signed) {
    case SpvOpUGreaterThan:
        return known(!less && a != b);
    case SpvOpUGreaterThanEqual:
        return known(!less);
    case SpvOpULessThan:
        return known(less);
    default:
        return known(less || a == b);
    }
}

Value evaluate_operator(uint32_t opcode, uint64_t a, uint64_t b, uint32_t width) {
    if (opcode >= SpvOpUGreaterThan && opcode <= SpvOpSLessThanEqual) {
        return compare(opcode, a, b, width);
    }
    switch (opcode) {
    case SpvOpUConvert:
        return known(a);
    case SpvOpSConvert:
        return known((uint64_t)with_sign(a, width));
    case SpvOpSNegate:
        return known(0 - a);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return known(~a);
    case SpvOpIAdd:
        return known(a + b);
    case SpvOpISub:
        return known(a - b);
    case SpvOpIMul:
        return known(a * b);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide(opcode, a, b, width);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shift(opcode, a, b, width);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return known(a | b);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return known(a & b);
    case SpvOpBitwiseXor:
        return known(a ^ b);
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return known(a == b);
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:
        return known(a != b);
    default:
        return unknown;
    }
}

static Value value_at(const Evaluator *evaluator, const Instruction *user, uint32_t position) {
    return evaluator->values[global_index(evaluator->module, word_at(user, position))];
}

// A scalar, and the zero composite, are each of their own parts.
static Value part_of(Value whole, uint32_t index) {
    return whole.count == 0 ? whole : index < whole.count ? whole.parts[index] : unknown;
}

static Value composite(const Value *parts, uint32_t count) {
    return (Value){.known = true, .count = count, .parts = parts};
}

static Value insert(Evaluator *evaluator, const Instruction *insertion, Value whole, uint32_t type_id,
                    uint32_t position) {
    if (position == insertion->count) {
        return value_at(evaluator, insertion, 4);
    }
    uint32_t count = whole.count ? whole.count : component_count(evaluator->module, type_id);
    if (insertion->words[position] >= count || count > MAX_COPIED_PARTS ||
        position > 6 + MAX_INSERTION_DEPTH) {
        return unknown;
    }
    Value *parts = ARENA_NEW(evaluator->arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_of(whole, i);
    }
    Value *changed = &parts[insertion->words[position]];
    *changed = insert(evaluator, insertion, *changed, 0, position + 1);
    return composite(parts, count);
}

static Value component(const Evaluator *evaluator, const Instruction *operation, uint32_t index) {
    const Module *module = evaluator->module;
    uint32_t opcode = operation->words[3];
    uint32_t first_type = definition_of(module, word_at(operation, 4))->type;
    Value first = value_at(evaluator, operation, 4);
    Value second = operation->count > 5 ? value_at(evaluator, operation, 5) : known(0);
    if (opcode == SpvOpVectorShuffle) {
        uint32_t picked = word_at(operation, 6 + index);
        uint32_t in_first = component_count(module, first_type);
        return picked < in_first ? part_of(first, picked) : part_of(second, picked - in_first);
    }
    Value a = part_of(first, index);
    Value b = part_of(second, index);
    if (opcode == SpvOpSelect) {
        return !a.known ? unknown : a.bits ? b : part_of(value_at(evaluator, operation, 6), index);
    }
    Value result = a.known && b.known
                       ? evaluate_operator(opcode, a.bits, b.bits, width_of(module, first_type))
                       : unknown;
    result.bits = low_bits(result.bits, width_of(module, operation->type));
    return result;
}

static Value evaluate_operation(Evaluator *evaluator, const Instruction *operation) {
    uint32_t opcode = operation->words[3];
    Value first = value_at(evaluator, operation, 4);
    if (opcode == SpvOpCompositeExtract) {
        for (uint32_t i = 5; i < operation->count; i++) {
            first = part_of(first, operation->words[i]);
        }
        return first;
    }
    if (opcode == SpvOpCompositeInsert) {
        return insert(evaluator, operation, value_at(evaluator, operation, 5), operation->type, 6);
    }
    if (opcode == SpvOpSelect && first.known && first.count == 0) {
        return value_at(evaluator, operation, first.bits ? 5 : 6);
    }
    if (is_long_vector(evaluator->module, operation->type)) {
        return unknown;
    }
    uint32_t count = component_count(evaluator->module, operation->type);
    if (count == 0) {
        return component(evaluator, operation, 0);
    }
    Value *parts = ARENA_NEW(evaluator->arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = component(evaluator, operation, i);
    }
    return composite(parts, count);
}

static Value evaluate(Evaluator *evaluator, const Instruction *constant, const SpecValues *spec) {
    uint32_t spec_id;
    const SpecValue *given =
        spec_id_of(evaluator->module, constant, &spec_id) ? spec_value_find(spec, spec_id) : NULL;
    if (given) {
        bool is_bool = constant->opcode != SpvOpSpecConstant;
        return known(is_bool ? given->value.bits != 0
                             : low_bits(given->value.bits, width_of(evaluator->module, constant->type)));
    }
    if (constant->opcode == SpvOpSpecConstantOp) {
        return evaluate_operation(evaluator, constant);
    }
    if (constant->opcode == OP_CONSTANT_REPLICATE || constant->opcode == OP_SPEC_CONSTANT_REPLICATE) {
        Value part = value_at(evaluator, constant, 3);
        return part.count ? unknown : part; // a scalar is each of its own parts
    }
    if (is_derived_constant(constant)) {
        Value *parts = ARENA_NEW(evaluator->arena, Value, constant->count - 3);
        for (uint32_t i = 3; i < constant->count; i++) {
            parts[i - 3] = value_at(evaluator, constant, i);
        }
        return composite(parts, constant->count - 3);
    }
    bool has_literal = constant->opcode >= SpvOpConstantTrue && constant->opcode <= SpvOpSpecConstant;
    return has_literal ? known(literal_bits(evaluator->module, constant)) : unknown;
}

const Value *evaluate_constants(Arena *arena, const Module *module, const SpecValues *spec) {
    Evaluator evaluator = {arena, module, ARENA_NEW(arena, Value, module_global_count(module))};
    EACH_GLOBAL (global, module) {
        evaluator.values[global->index] = evaluate(&evaluator, global, spec);
    }
    return evaluator.values;
}
