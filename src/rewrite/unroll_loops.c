#include "rewrite/unroll_loops.h"

#include <math.h>

#include "spirv/entry_point.h"
#include "spirv/loop_turns.h"

enum { LOOP_CONTROL_WORD = 3 };

// What becomes of an instruction through the loops around it.
typedef struct {
    double copies;
    double new_copies; // by the marks that are added here
} Growth;

typedef struct {
    const SpirvEntry *entry;
    LIST(const IntegerRange *) pipelines;
    Growth *growth;  // by index
    double *inlined; // by the index of an OpFunction; 0 until it is asked for
    double added;    // instructions, by those marks
} Unroller;

static double most_turns(const Unroller *unroller, Loop loop) {
    double turns = 1;
    LIST_EACH (const IntegerRange *const, ranges, &unroller->pipelines) {
        turns = fmax(turns, loop_most_turns(loop, *ranges));
    }
    return turns;
}

// For a loop that has the hint already. If its length cannot be told, nothing in or around it is marked.
static void count_copies(Unroller *unroller, Loop loop) {
    double turns = most_turns(unroller, loop);
    EACH_IN_LOOP (each, loop) {
        unroller->growth[each->index].copies *= turns;
    }
}

// How often a driver copies the function, as it inlines every call.
static double times_inlined(Unroller *unroller, uint32_t function) {
    const Module *module = &unroller->entry->module;
    if (unroller->inlined[function] == 0) {
        unroller->inlined[function] = HUGE_VAL; // should it call itself
        double calls = 0;
        EACH_IN_FUNCTIONS (each, module) {
            if (each->opcode == SpvOpFunctionCall && entry_runs(unroller->entry, each) &&
                word_at(each, 3) == module->instructions[function].result) {
                calls += unroller->growth[each->index].copies * times_inlined(unroller, each->function);
            }
        }
        unroller->inlined[function] = fmax(calls, 1);
    }
    return unroller->inlined[function];
}

// Inner loops must come first.
static bool try_marking(Unroller *unroller, Loop loop) {
    double turns = most_turns(unroller, loop);
    double added = unroller->added;
    double inlined = times_inlined(unroller, loop.merge->function);
    EACH_IN_LOOP (each, loop) {
        Growth growth = unroller->growth[each->index];
        added += inlined * growth.copies * (turns - 1);
        if (each->opcode == SpvOpFunctionCall || growth.new_copies * turns > MOST_UNROLLED_TURNS) {
            return false;
        }
    }
    if (turns <= 1 || turns > MOST_UNROLLED_TURNS || added > MOST_ADDED_INSTRUCTIONS) {
        return false;
    }
    unroller->added = added;
    EACH_IN_LOOP (each, loop) {
        unroller->growth[each->index].copies *= turns;
        unroller->growth[each->index].new_copies *= turns;
    }
    return true;
}

static ShaderCode mark_loops(Arena *arena, Arena *scratch, const SpirvEntry *entry,
                             const PipelineSpecs *pipelines) {
    const Module *module = &entry->module;
    Unroller unroller = {entry, .growth = ARENA_NEW(scratch, Growth, module->count),
                         .inlined = ARENA_NEW(scratch, double, module->count)};
    LIST_EACH (const SpecValues, spec, pipelines) {
        LIST_ADD(scratch, &unroller.pipelines, integer_ranges(scratch, module, spec));
    }
    EACH_INSTRUCTION (each, module) {
        unroller.growth[each->index] = (Growth){1, 1};
    }
    Loop *ending_at = ARENA_NEW(scratch, Loop, module->count); // those with no hint, by their end's index
    EACH_IN_FUNCTIONS (each, module) {
        if (each->opcode != SpvOpLoopMerge || !entry_runs(entry, each)) {
            continue;
        }
        Loop loop = loop_at(module, each);
        uint32_t control = word_at(each, LOOP_CONTROL_WORD);
        if (control & SpvLoopControlUnrollMask) {
            count_copies(&unroller, loop);
        } else if (control == SpvLoopControlMaskNone) {
            ending_at[loop.end->index] = loop;
        }
    }
    uint32_t *words = NULL;
    EACH_IN_FUNCTIONS (each, module) {
        Loop loop = ending_at[each->index];
        if (loop.merge && try_marking(&unroller, loop)) {
            words = words ? words : arena_copy(arena, module->code.words, module->code.count * sizeof *words);
            words[loop.merge->words - module->code.words + LOOP_CONTROL_WORD] = SpvLoopControlUnrollMask;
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
