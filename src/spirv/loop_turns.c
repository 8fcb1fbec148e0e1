#include "spirv/loop_turns.h"

#include <math.h>

typedef struct {
    IntegerRange start;
    double step; // the least; not above 0 when it is unknown
} Counter;

static bool may_go_to(const Instruction *branch, const Instruction *label) {
    return branch->opcode == SpvOpBranchConditional &&
           (word_at(branch, 2) == label->result || word_at(branch, 3) == label->result);
}

// The branch that ends it; null when there is another way out, or a turn may get around it.
static const Instruction *only_exit(Loop loop) {
    const Instruction *exit = NULL;
    size_t exits = 0;
    bool has_forked = false;
    EACH_IN_LOOP (each, loop) {
        if (may_go_to(each, loop.end)) {
            exit = !has_forked || may_go_to(each, loop.header) ? each : NULL;
            exits++;
        }
        exits += each->opcode == SpvOpReturn || each->opcode == SpvOpReturnValue ||
                 (each->opcode == SpvOpBranch && word_at(each, 1) == loop.end->result);
        has_forked |= each->opcode == SpvOpBranchConditional || each->opcode == SpvOpSwitch;
    }
    return exits == 1 ? exit : NULL;
}

// Unless the module is optimized, a counter is a variable that each use loads anew.
static const Instruction *source_at(const Module *module, const Instruction *user, uint32_t position) {
    const Instruction *value = definition_of(module, word_at(user, position));
    return value->opcode == SpvOpLoad ? definition_of(module, word_at(value, 3)) : value;
}

// A counter cannot wrap past its limit if that and each step are so small.
static bool is_small(const Module *module, const Instruction *value, IntegerRange range) {
    return range.known && range.high <= largest_of_type(module, value) / 2;
}

static double step_to(const Module *module, const IntegerRange *ranges, const Instruction *counter,
                      const Instruction *next) {
    IntegerRange added = range_at(module, ranges, next, 4);
    return next->opcode == SpvOpIAdd && source_at(module, next, 3) == counter && is_small(module, next, added)
               ? (double)added.low
               : 0;
}

// What a header's phi takes from before the loop, or else from the turn before.
static const Instruction *phi_input(const Module *module, const Instruction *phi, bool from_before) {
    bool starts_with_first = definition_of(module, phi->words[4])->index < block_of(phi)->index;
    return definition_of(module, phi->words[starts_with_first == from_before ? 3 : 5]);
}

static bool is_phi_of_two(const Instruction *value) {
    return value->opcode == SpvOpPhi && value->count == 7;
}

// An inner loop may do the counting, as in a loop that was unrolled by hand.
static bool counts_on_from(const Module *module, const IntegerRange *ranges, const Instruction *counter,
                           const Instruction *inner) {
    return is_phi_of_two(inner) && phi_input(module, inner, true) == counter &&
           step_to(module, ranges, inner, phi_input(module, inner, false)) > 0;
}

static Counter phi_counter(Loop loop, const IntegerRange *ranges, const Instruction *phi) {
    const Module *module = loop.module;
    if (block_of(phi) != loop.header || !is_phi_of_two(phi)) {
        return (Counter){0};
    }
    const Instruction *next = phi_input(module, phi, false);
    return (Counter){ranges[phi_input(module, phi, true)->index],
                     counts_on_from(module, ranges, phi, next) ? 1 : step_to(module, ranges, phi, next)};
}

static Counter variable_counter(Loop loop, const IntegerRange *ranges, const Instruction *variable) {
    const Module *module = loop.module;
    const Instruction *header = loop.header;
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
    const Instruction *exit = only_exit(loop);
    const Instruction *test = exit ? definition_of(loop.module, word_at(exit, 1)) : NULL;
    if (!test || test->opcode < SpvOpUGreaterThan || test->opcode > SpvOpSLessThanEqual) {
        return HUGE_VAL;
    }
    bool ends_if_true = word_at(exit, 2) == loop.end->result;
    // The opcodes are >, >=, < and <=, each unsigned and then signed.
    uint32_t order = test->opcode - SpvOpUGreaterThan;
    bool is_signed = order & 1;
    bool includes_limit = (bool)(order & 2) != ends_if_true;
    bool counter_is_first = (bool)(order & 4) != ends_if_true;

    const Instruction *bound = definition_of(loop.module, word_at(test, counter_is_first ? 4 : 3));
    IntegerRange limit = ranges[bound->index];
    const Instruction *counted = source_at(loop.module, test, counter_is_first ? 3 : 4);
    Counter counter = counted->opcode == SpvOpPhi ? phi_counter(loop, ranges, counted)
                                                  : variable_counter(loop, ranges, counted);
    // Without a sign no start is below 0, and a limit that reads as negative is very large.
    if (!is_small(loop.module, bound, limit) || counter.step <= 0 ||
        (is_signed ? !counter.start.known : limit.low < 0)) {
        return HUGE_VAL;
    }
    double start = counter.start.known ? (double)counter.start.low : 0;
    bool tests_last = may_go_to(exit, loop.header);
    return ceil(((double)limit.high - start + includes_limit) / counter.step) + tests_last;
}
