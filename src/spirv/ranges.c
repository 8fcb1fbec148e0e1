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

// Whether the result lies between those at the operands' ends. Most operators read a negative number as
// one of its own width, which 64 bits would get wrong.
static bool follows_ends(uint32_t opcode, IntegerRange a, IntegerRange b) {
    uint64_t cleared = ~(uint64_t)b.low;
    bool rounds_down = opcode == SpvOpBitwiseAnd && b.low == b.high && !(cleared & (cleared + 1));
    bool is_arithmetic = opcode == SpvOpIAdd || opcode == SpvOpISub || opcode == SpvOpIMul;
    bool divides = opcode == SpvOpUDiv || opcode == SpvOpSDiv || opcode == SpvOpShiftRightLogical;
    bool is_exact = a.low == a.high && b.low == b.high;
    return rounds_down || is_arithmetic || ((is_exact || divides) && a.low >= 0 && b.low >= 0);
}

static IntegerRange unless_it_wraps(const Module *module, const Instruction *value, IntegerRange range) {
    ScalarType type;
    if (!scalar_type_of(module, value->type, &type)) {
        return unknown;
    }
    int64_t largest = INT64_MAX >> (64 - 8 * scalar_size(type));
    return range.low >= -largest - 1 && range.high <= largest ? range : unknown;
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
    default:
        return unless_it_wraps(module, value, operate_on(value->opcode, first, second));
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
