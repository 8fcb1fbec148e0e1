#include "spirv/entry_point.h"

#include <string.h>

#include "base/text.h"
#include "spirv/names.h"

static bool is_compute(const Instruction *entry) {
    return entry->words[1] == SpvExecutionModelGLCompute;
}

static const char *list_entries(Arena *arena, const Module *module) {
    StringList names = {0};
    EACH_HEADING (entry, module) {
        if (entry->opcode == SpvOpEntryPoint) {
            LIST_ADD(arena, &names,
                     arena_format(arena, "%s (%s)", string_at(entry, 3), stage_name(entry->words[1])));
        }
    }
    return text_join(arena, &names, ", ");
}

// Among those with the name, or all: the only compute one, else the only one.
static bool choose_entry(Arena *arena, Program *program, const char *name, Error *error) {
    const Module *module = &program->module;
    size_t counts[2] = {0};
    const Instruction *found[2] = {0};
    EACH_HEADING (entry, module) {
        if (entry->opcode == SpvOpEntryPoint && (!name || strcmp(name, string_at(entry, 3)) == 0)) {
            counts[is_compute(entry)]++;
            found[is_compute(entry)] = entry;
        }
    }
    bool has_compute = counts[true] > 0;
    if (counts[has_compute] == 1) {
        program->entry = found[has_compute];
        program->entry_function = definition_of(module, program->entry->words[2]);
        return true;
    }
    if (counts[has_compute] == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "there is no entry point %s; give --entry one of: %s", name,
                    list_entries(arena, module));
    }
    return FAIL(error, EXIT_BAD_INPUT, "the module has several entry points; give --entry one of: %s",
                list_entries(arena, module));
}

typedef struct {
    const Module *module;
    uint8_t *reach;
    uint32_t *pending;
    size_t pending_count;
} CallWalk;

// The function that an operand calls or may call, else the blank instruction.
static const Instruction *callee_at(const Module *module, const Instruction *user, uint32_t position) {
    bool may_call =
        user->roles[position] == ROLE_UNKNOWN || (user->opcode == SpvOpFunctionCall && position == 3);
    const Instruction *callee = definition_of(module, may_call ? user->words[position] : 0);
    return callee->opcode == SpvOpFunction ? callee : module->instructions;
}

static void mark_function(CallWalk *walk, const Instruction *function, uint8_t mark) {
    if (function->index && !(walk->reach[function->index] & mark)) {
        walk->reach[function->index] |= mark;
        walk->pending[walk->pending_count++] = function->index;
    }
}

static void mark_call_tree(CallWalk *walk, const Instruction *root, uint8_t mark) {
    mark_function(walk, root, mark);
    while (walk->pending_count > 0) {
        const Instruction *function = &walk->module->instructions[walk->pending[--walk->pending_count]];
        EACH_IN_FUNCTION (user, function) {
            for (uint32_t i = 1; i < user->count; i++) {
                mark_function(walk, callee_at(walk->module, user, i), mark);
            }
        }
    }
}

// Returns whether the entry point is the module's only one.
static bool find_reach(Arena *arena, Program *program) {
    const Module *module = &program->module;
    CallWalk walk = {module, ARENA_NEW(arena, uint8_t, module->count),
                     ARENA_NEW(arena, uint32_t, module->count)};
    // Nothing may call an entry point, so a word that seems to is a literal: marking it first hides it.
    walk.reach[program->entry_function->index] = REACHED_BY_OTHERS | REACHED_AS_CALLBACK;
    bool alone = true;
    EACH_HEADING (entry, module) {
        if (entry->opcode == SpvOpEntryPoint) {
            const Instruction *function = definition_of(module, entry->words[2]);
            bool is_other = function != program->entry_function;
            mark_call_tree(&walk, function, is_other ? REACHED_BY_OTHERS : REACHED_BY_ENTRY);
            alone &= !is_other;
        }
    }
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count && user->opcode != SpvOpFunctionCall; i++) {
            mark_call_tree(&walk, callee_at(module, user, i), REACHED_AS_CALLBACK);
        }
    }
    walk.reach[program->entry_function->index] = REACHED_BY_ENTRY;
    program->reach = walk.reach;
    return alone;
}

static bool is_push_block(const Program *program, const Instruction *variable) {
    return is_variable_in(variable, SpvStorageClassPushConstant) &&
           variable_layout(program, variable)->fields;
}

// An unused block is the entry point's too where it lists it, since it may list only one (VUID 06673), and
// where there is no other entry point.
static const Instruction *find_push_block(const Program *program, bool alone) {
    const Instruction *found = NULL;
    for (uint32_t i = 3; i < program->entry->count; i++) {
        const Instruction *listed =
            &program->module.instructions[global_index(&program->module, program->entry->words[i])];
        found = program->entry->roles[i] == ROLE_NAMED && is_push_block(program, listed) ? listed : found;
    }
    EACH_GLOBAL (variable, &program->module) {
        if (is_push_block(program, variable) &&
            (program->accesses[variable->index].used || (alone && !found))) {
            found = variable;
        }
    }
    return found;
}

const Program *program_open(Arena *arena, const Shader *shader, Error *error) {
    Program *program = ARENA_NEW(arena, Program, 1);
    const Module *module = &program->module;
    if (!module_parse(arena, shader->code, &program->module, error) ||
        !choose_entry(arena, program, shader->entry, error)) {
        return NULL;
    }
    program->values = evaluate_constants(arena, module, &shader->spec);
    if (!layouts_compute(arena, module, program->values, &program->layouts, error)) {
        return NULL;
    }
    bool alone = find_reach(arena, program);
    program_trace_accesses(arena, program);
    program->push = find_push_block(program, alone);
    return program;
}
