#include "spirv/ranges.h"

#include "spirv/evaluate.h"
#include "spirv/loops.h"

static const IntegerRange unknown = {0};
static const IntegerRange empty = {true, INT64_MAX, INT64_MIN};

static IntegerRange exactly(Value value) {
    return (IntegerRange){value.known, (int64_t)value.bits, (int64_t)value.bits};
}

static IntegerRange either(IntegerRange a, IntegerRange b) {
    return (IntegerRange){a.known && b.known, MIN_OF(a.low, b.low), MAX_OF(a.high, b.high)};
}

static bool is_within(IntegerRange range, int64_t largest) {
    return range.low >= -largest - 1 && range.high <= largest;
}

// Whether the result, worked out in 64 bits, lies between those at the operands' ends.
static bool follows_ends(uint32_t opcode, IntegerRange a, IntegerRange b) {
    bool is_exact = a.low == a.high && b.low == b.high;
    bool is_unsigned = a.low >= 0 && b.low >= 0; // most operators read a negative number by its own width
    uint64_t cleared = ~(uint64_t)b.low;
    switch (opcode) {
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
        return is_within(a, INT32_MAX) && is_within(b, INT32_MAX);
    case SpvOpUDiv:
    case SpvOpShiftRightLogical:
        return is_unsigned;
    case SpvOpSDiv:
        return is_unsigned || is_exact;
    case SpvOpBitwiseAnd: // by a mask that rounds down
        return is_exact || (b.low == b.high && !(cleared & (cleared + 1)));
    default:
        return is_unsigned && is_exact;
    }
}

int64_t largest_of_type(const Module *module, const Instruction *value) {
    ScalarType type;
    return scalar_type_of(module, value->type, &type) ? INT64_MAX >> (64 - 8 * scalar_size(type)) : 0;
}

static IntegerRange operate_on(uint32_t opcode, IntegerRange a, IntegerRange b) {
    IntegerRange result = a.known && b.known && follows_ends(opcode, a, b) ? empty : unknown;
    for (int ends = 0; result.known && ends < 4; ends++) {
        result = either(result, exactly(evaluate_operator(opcode, (uint64_t)(ends & 1 ? a.high : a.low),
                                                          (uint64_t)(ends & 2 ? b.high : b.low), 64)));
    }
    return result;
}

// A phi's value from a later turn of its loop has no range yet, and so is unknown.
static IntegerRange range_of(const Module *module, const IntegerRange *ranges, const Instruction *value) {
    IntegerRange first = range_at(module, ranges, value, 3);
    IntegerRange second = value->count > 4 ? range_at(module, ranges, value, 4) : first;
    switch (value->opcode) {
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpBitcast:
        return first.low <= first.high ? first : unknown;
    case SpvOpSelect:
        return either(second, range_at(module, ranges, value, 5));
    case SpvOpPhi:
        for (uint32_t i = 5; i < value->count; i += 2) {
            first = either(first, range_at(module, ranges, value, i));
        }
        return first;
    default: {
        IntegerRange result = operate_on(value->opcode, first, second);
        return is_within(result, largest_of_type(module, value)) ? result : unknown;
    }
    }
}

static void forget_stored(Loop loop, IntegerRange *ranges) {
    EACH_IN_LOOP (each, loop) {
        if (each->opcode == SpvOpStore) {
            ranges[definition_of(loop.module, word_at(each, 1))->index] = unknown;
        }
    }
}

// Those of a function that are only loaded, and stored outside loops.
static void start_steady_variables(const Module *module, IntegerRange *ranges) {
    EACH_IN_FUNCTIONS (each, module) {
        if (each->opcode == SpvOpLoopMerge) {
            forget_stored(loop_at(module, each), ranges);
        } else if (each->opcode == SpvOpVariable && each->count == 4) {
            ranges[each->index] = empty;
        }
        bool is_steady = each->opcode == SpvOpLoad || each->opcode == SpvOpStore;
        for (uint32_t i = 1; !is_steady && i < each->count; i++) {
            const Instruction *used = definition_of(module, each->words[i]);
            if (role_is_use(each->roles[i]) && used->opcode == SpvOpVariable) {
                ranges[used->index] = unknown;
            }
        }
    }
}

const IntegerRange *integer_ranges(Arena *arena, const Module *module, const SpecValues *spec) {
    const Value *constants = evaluate_constants(arena, module, spec);
    IntegerRange *ranges = ARENA_NEW(arena, IntegerRange, module->count);
    EACH_GLOBAL (global, module) {
        Value value = constants[global->index];
        ScalarType type;
        if (value.known && scalar_type_of(module, global->type, &type) && !scalar_is_float(type)) {
            ranges[global->index] =
                exactly(evaluate_operator(SpvOpSConvert, value.bits, 0, 8 * (uint32_t)scalar_size(type)));
        }
    }
    start_steady_variables(module, ranges);
    EACH_IN_FUNCTIONS (each, module) {
        if (each->opcode == SpvOpStore) {
            IntegerRange *target = &ranges[definition_of(module, word_at(each, 1))->index];
            *target = either(*target, range_at(module, ranges, each, 2));
        } else if (each->opcode != SpvOpVariable) {
            ranges[each->index] = range_of(module, ranges, each);
        }
    }
    return ranges;
}
