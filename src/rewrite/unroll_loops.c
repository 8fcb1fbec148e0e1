#include "rewrite/unroll_loops.h"

#include <math.h>

#include "spirv/entry_point.h"
#include "spirv/ranges.h"

enum { LOOP_CONTROL_WORD = 3 };

typedef struct {
    const Module *module;
    const Instruction *start; // its OpLoopMerge
    const Instruction *end;   // the label of its merge block
} Loop;

// It goes on while `lower` is below `upper`. Both are instructions' indices; 0 when it has no such test.
typedef struct {
    uint32_t lower, upper;
    bool is_inclusive;
} LoopTest;

static LoopTest first_test(Loop loop) {
    EACH_BETWEEN (branch, loop.module, loop.start->index, loop.end->index) {
        const Instruction *test = definition_of(loop.module, word_at(branch, 1));
        bool ends_if_true = word_at(branch, 2) == loop.end->result;
        if (branch->opcode == SpvOpBranchConditional && test->opcode >= SpvOpUGreaterThan &&
            test->opcode <= SpvOpSLessThanEqual && (ends_if_true || word_at(branch, 3) == loop.end->result)) {
            bool first_is_lower = (test->opcode >= SpvOpULessThan) != ends_if_true;
            bool has_equal = (test->opcode - SpvOpUGreaterThan) % 4 >= 2;
            return (LoopTest){definition_of(loop.module, word_at(test, first_is_lower ? 3 : 4))->index,
                              definition_of(loop.module, word_at(test, first_is_lower ? 4 : 3))->index,
                              has_equal != ends_if_true};
        }
    }
    return (LoopTest){0};
}

// Unless the module is optimized, a counter is a variable that each use loads anew.
static const Instruction *source_of(const Module *module, const Instruction *value) {
    return value->opcode == SpvOpLoad ? definition_of(module, word_at(value, 3)) : value;
}

// The least that the loop adds to its counter, as far as can be seen.
static double step_of(Loop loop, LoopTest test, const IntegerRange *ranges) {
    const Module *module = loop.module;
    const Instruction *counter = source_of(module, &module->instructions[test.lower]);
    double step = HUGE_VAL;
    EACH_BETWEEN (sum, module, loop.start->index, loop.end->index) {
        if (sum->opcode == SpvOpIAdd &&
            source_of(module, definition_of(module, word_at(sum, 3))) == counter) {
            IntegerRange added = ranges[definition_of(module, word_at(sum, 4))->index];
            step = added.state == RANGE_KNOWN ? fmin(step, (double)added.low) : step;
        }
    }
    return isinf(step) ? 1 : fmax(step, 1);
}

// Infinite when it is not known. A start that is not known, such as a thread's index, is taken as 0.
static double count_turns(Loop loop, LoopTest test, const IntegerRange *ranges) {
    IntegerRange upper = ranges[test.upper];
    double span = (double)upper.high - (double)ranges[test.lower].low + test.is_inclusive;
    // A limit below 0 may be a very large one without a sign.
    return test.upper && upper.state == RANGE_KNOWN && upper.low >= 0
               ? ceil(span / step_of(loop, test, ranges))
               : HUGE_VAL;
}

typedef LIST(const IntegerRange *) PipelineRanges;

// `growth` has what unrolling adds to the loops inside it, by their index, and gets its own.
static bool is_to_be_marked(Loop loop, const PipelineRanges *pipelines, double *growth) {
    LoopTest test = first_test(loop);
    double turns = 1;
    LIST_EACH (const IntegerRange *const, ranges, pipelines) {
        turns = fmax(turns, count_turns(loop, test, *ranges));
    }
    double size = 0;
    bool calls = false;
    EACH_BETWEEN (each, loop.module, loop.start->index, loop.end->index) {
        size += 1 + growth[each->index];
        calls |= each->opcode == SpvOpFunctionCall;
    }
    uint32_t control = word_at(loop.start, LOOP_CONTROL_WORD);
    bool marks = control == SpvLoopControlMaskNone && !calls && turns > 1 && turns <= MOST_UNROLLED_TURNS &&
                 size * turns <= MOST_UNROLLED_INSTRUCTIONS;
    if (marks || (control & SpvLoopControlUnrollMask && isfinite(turns))) {
        growth[loop.start->index] = size * (turns - 1);
    }
    return marks;
}

static ShaderCode mark_loops(Arena *arena, Arena *scratch, const SpirvEntry *entry,
                             const PipelineSpecs *pipelines) {
    const Module *module = &entry->module;
    PipelineRanges ranges = {0};
    LIST_EACH (const SpecValues, spec, pipelines) {
        LIST_ADD(scratch, &ranges, integer_ranges(scratch, module, spec));
    }
    double *growth = ARENA_NEW(scratch, double, module->count);
    uint32_t *words = NULL;
    // From the end, so that inner loops come first.
    for (const Instruction *each = &module->instructions[module->count - 1]; each->index; each--) {
        if (each->opcode == SpvOpLoopMerge && entry_runs(entry, each) &&
            is_to_be_marked((Loop){module, each, definition_of(module, word_at(each, 1))}, &ranges, growth)) {
            words = words ? words : arena_copy(arena, module->code.words, module->code.count * sizeof *words);
            words[each->words - module->code.words + LOOP_CONTROL_WORD] = SpvLoopControlUnrollMask;
        }
    }
    return (ShaderCode){words ? words : module->code.words, module->code.count};
}

bool unroll_loops(Arena *arena, const Shader *shader, const PipelineSpecs *pipelines, ShaderCode *unrolled,
                  Error *error) {
    Arena scratch = {0};
    const SpirvEntry *entry = entry_open(&scratch, shader, error);
    if (entry) {
        *unrolled = mark_loops(arena, &scratch, entry, pipelines);
    }
    arena_free(&scratch);
    return entry != NULL;
}
