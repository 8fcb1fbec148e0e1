#include "spirv/loop_turns.h"

#include <math.h>

typedef struct {
    IntegerRange start;
    double step; // the least; not above 0 when it is unknown
} Counter;

// The comparison that ends it; null when there is none, or another way out.
static const Instruction *only_test(Loop loop, bool *ends_if_true) {
    const Instruction *exit = NULL;
    size_t exits = 0;
    EACH_IN_LOOP (each, loop) {
        bool is_branch = each->opcode == SpvOpBranchConditional;
        if (is_branch && (word_at(each, 2) == loop.end->result || word_at(each, 3) == loop.end->result)) {
            exit = each;
            exits++;
        }
        exits += each->opcode == SpvOpReturn || each->opcode == SpvOpReturnValue ||
                 (each->opcode == SpvOpBranch && word_at(each, 1) == loop.end->result);
    }
    if (!exit || exits > 1) {
        return NULL;
    }
    const Instruction *test = definition_of(loop.module, word_at(exit, 1));
    *ends_if_true = word_at(exit, 2) == loop.end->result;
    return test->opcode >= SpvOpUGreaterThan && test->opcode <= SpvOpSLessThanEqual ? test : NULL;
}

// Unless the module is optimized, a counter is a variable that each use loads anew.
static const Instruction *source_at(const Module *module, const Instruction *user, uint32_t position) {
    const Instruction *value = definition_of(module, word_at(user, position));
    return value->opcode == SpvOpLoad ? definition_of(module, word_at(value, 3)) : value;
}

static double step_to(const Module *module, const IntegerRange *ranges, const Instruction *counter,
                      const Instruction *next) {
    IntegerRange added = range_at(module, ranges, next, 4);
    return next->opcode == SpvOpIAdd && source_at(module, next, 3) == counter && added.known
               ? (double)added.low
               : 0;
}

static const Instruction *block_of(const Instruction *instruction) {
    while (instruction->index && instruction->opcode != SpvOpLabel) {
        instruction--;
    }
    return instruction;
}

static bool is_phi_of_a_loop(const Instruction *value) {
    const Instruction *after = value;
    while (after->function && after->opcode != SpvOpLabel && after->opcode != SpvOpLoopMerge) {
        after++;
    }
    return value->opcode == SpvOpPhi && after->opcode == SpvOpLoopMerge;
}

static Counter phi_counter(Loop loop, const IntegerRange *ranges, const Instruction *phi) {
    const Instruction *header = block_of(loop.start);
    if (block_of(phi) != header || phi->count != 7) {
        return (Counter){0};
    }
    bool starts_with_first = definition_of(loop.module, phi->words[4])->index < header->index;
    const Instruction *next = definition_of(loop.module, phi->words[starts_with_first ? 5 : 3]);
    // An inner loop may do the counting, as in a loop that was unrolled by hand.
    return (Counter){range_at(loop.module, ranges, phi, starts_with_first ? 3 : 5),
                     is_phi_of_a_loop(next) ? 1 : step_to(loop.module, ranges, phi, next)};
}

static Counter variable_counter(Loop loop, const IntegerRange *ranges, const Instruction *variable) {
    const Module *module = loop.module;
    const Instruction *header = block_of(loop.start);
    Counter counter = {.step = HUGE_VAL};
    EACH_BETWEEN (each, module, header->index ? block_of(header - 1)->index : 0, loop.end->index) {
        counter.start.known &= each->opcode != SpvOpFunctionCall;
        if (each->opcode != SpvOpStore || word_at(each, 1) != variable->result) {
            continue;
        }
        if (each < header) {
            counter.start = range_at(module, ranges, each, 2);
        } else {
            counter.step = fmin(counter.step, step_to(module, ranges, variable, source_at(module, each, 2)));
        }
    }
    return isinf(counter.step) ? (Counter){0} : counter;
}

double loop_most_turns(Loop loop, const IntegerRange *ranges) {
    bool ends_if_true = false;
    const Instruction *test = only_test(loop, &ends_if_true);
    if (!test) {
        return HUGE_VAL;
    }
    // The opcodes are >, >=, < and <=, each unsigned and then signed.
    uint32_t order = test->opcode - SpvOpUGreaterThan;
    bool is_signed = order & 1;
    bool includes_limit = (bool)(order & 2) != ends_if_true;
    bool counter_is_first = (bool)(order & 4) != ends_if_true;

    IntegerRange limit = range_at(loop.module, ranges, test, counter_is_first ? 4 : 3);
    const Instruction *counted = source_at(loop.module, test, counter_is_first ? 3 : 4);
    Counter counter = counted->opcode == SpvOpPhi ? phi_counter(loop, ranges, counted)
                                                  : variable_counter(loop, ranges, counted);
    // Without a sign no start is below 0, and a limit that reads as negative is very large.
    if (!limit.known || counter.step <= 0 || (is_signed ? !counter.start.known : limit.low < 0)) {
        return HUGE_VAL;
    }
    double start = counter.start.known ? (double)counter.start.low : 0;
    return ceil(((double)limit.high - start + includes_limit) / counter.step);
}
