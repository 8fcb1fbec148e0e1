#include "rewrite/unroll_loops.h"

#include <math.h>

#include "spirv/entry_point.h"
#include "spirv/loop_turns.h"

enum { LOOP_CONTROL_WORD = 3 };

// What becomes of an instruction through the loops around it that have been seen so far.
typedef struct {
    double copies;
    double new_copies; // by the marks that are added here
} Growth;

typedef struct {
    LIST(const IntegerRange *) pipelines;
    Growth *growth; // by index
    double added;   // instructions, by those marks
} Unroller;

// Inner loops must come first.
static bool is_to_be_marked(Unroller *unroller, Loop loop) {
    double turns = 1;
    LIST_EACH (const IntegerRange *const, ranges, &unroller->pipelines) {
        turns = fmax(turns, loop_most_turns(loop, *ranges));
    }
    double size = 0;
    double inner_turns = 1;
    bool calls = false;
    EACH_IN_LOOP(each, loop) {
        size += unroller->growth[each->index].copies;
        inner_turns = fmax(inner_turns, unroller->growth[each->index].new_copies);
        calls |= each->opcode == SpvOpFunctionCall;
    }
    uint32_t control = word_at(loop.start, LOOP_CONTROL_WORD);
    bool marks = control == SpvLoopControlMaskNone && !calls && turns > 1 &&
                 turns * inner_turns <= MOST_UNROLLED_TURNS &&
                 unroller->added + size * (turns - 1) <= MOST_ADDED_INSTRUCTIONS;
    if (marks || (control & SpvLoopControlUnrollMask && isfinite(turns))) {
        unroller->added += marks ? size * (turns - 1) : 0;
        EACH_IN_LOOP(each, loop) {
            unroller->growth[each->index].copies *= turns;
            unroller->growth[each->index].new_copies *= marks ? turns : 1;
        }
    }
    return marks;
}

static ShaderCode mark_loops(Arena *arena, Arena *scratch, const SpirvEntry *entry,
                             const PipelineSpecs *pipelines) {
    const Module *module = &entry->module;
    Unroller unroller = {.growth = ARENA_NEW(scratch, Growth, module->count)};
    LIST_EACH (const SpecValues, spec, pipelines) {
        LIST_ADD(scratch, &unroller.pipelines, integer_ranges(scratch, module, spec));
    }
    EACH_INSTRUCTION (each, module) {
        unroller.growth[each->index] = (Growth){1, 1};
    }
    uint32_t *words = NULL;
    for (const Instruction *each = &module->instructions[module->count - 1]; each->index; each--) {
        if (each->opcode == SpvOpLoopMerge && entry_runs(entry, each) &&
            is_to_be_marked(&unroller, loop_at(module, each))) {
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
