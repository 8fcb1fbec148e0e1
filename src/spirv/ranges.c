#include "spirv/ranges.h"

#include "spirv/evaluate.h"

static const IntegerRange unknown = {RANGE_UNKNOWN};

static IntegerRange exactly(Value value) {
    return value.known ? (IntegerRange){RANGE_KNOWN, (int64_t)value.bits, (int64_t)value.bits} : unknown;
}

static IntegerRange either(IntegerRange a, IntegerRange b) {
    if (a.state == RANGE_UNSEEN || b.state == RANGE_UNSEEN) {
        return a.state == RANGE_UNSEEN ? b : a;
    }
    return a.state == RANGE_KNOWN && b.state == RANGE_KNOWN
               ? (IntegerRange){RANGE_KNOWN, MIN_OF(a.low, b.low), MAX_OF(a.high, b.high)}
               : unknown;
}

// From the operands' ends alone.
static IntegerRange operate_on(uint32_t opcode, IntegerRange a, IntegerRange b) {
    if (a.state != RANGE_KNOWN || b.state != RANGE_KNOWN) {
        return unknown;
    }
    IntegerRange result = {RANGE_UNSEEN};
    for (int ends = 0; ends < 4; ends++) {
        result = either(result, exactly(evaluate_operator(opcode, (uint64_t)(ends & 1 ? a.high : a.low),
                                                          (uint64_t)(ends & 2 ? b.high : b.low), 64)));
    }
    return result;
}

static IntegerRange range_at(const Module *module, const IntegerRange *ranges, const Instruction *user,
                             uint32_t position) {
    return ranges[definition_of(module, word_at(user, position))->index];
}

static IntegerRange range_of(const Module *module, const IntegerRange *ranges, const Instruction *value) {
    IntegerRange first = range_at(module, ranges, value, 3);
    IntegerRange second = value->count > 4 ? range_at(module, ranges, value, 4) : first;
    switch (value->opcode) {
    case SpvOpVariable:
        return (IntegerRange){RANGE_UNSEEN};
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpBitcast:
        return first.state == RANGE_KNOWN ? first : unknown;
    case SpvOpSelect:
        return either(second, range_at(module, ranges, value, 5));
    case SpvOpPhi:
        for (uint32_t i = 5; i < value->count; i += 2) {
            first = either(first, range_at(module, ranges, value, i));
        }
        return first;
    default:
        return operate_on(value->opcode, first, second);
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
        } else if (global->opcode != SpvOpVariable) {
            ranges[global->index] = unknown;
        }
    }
    EACH_IN_FUNCTIONS (each, module) {
        if (each->opcode == SpvOpStore) {
            IntegerRange *target = &ranges[definition_of(module, word_at(each, 1))->index];
            *target = either(*target, range_at(module, ranges, each, 2));
        } else {
            ranges[each->index] = range_of(module, ranges, each);
        }
    }
    return ranges;
}
