#include "spirv/entry_point.h"

#include <string.h>

#include "base/text.h"
#include "spirv/access.h"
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
static bool choose_entry(Arena *arena, SpirvEntry *entry, const char *name, Error *error) {
    const Module *module = &entry->module;
    size_t counts[2] = {0};
    const Instruction *found[2] = {0};
    EACH_HEADING (heading, module) {
        if (heading->opcode == SpvOpEntryPoint && (!name || strcmp(name, string_at(heading, 3)) == 0)) {
            counts[is_compute(heading)]++;
            found[is_compute(heading)] = heading;
        }
    }
    bool has_compute = counts[true] > 0;
    if (counts[has_compute] == 1) {
        entry->declaration = found[has_compute];
        entry->function = definition_of(module, entry->declaration->words[2]);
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
    bool may_call = user->roles[position] == ROLE_UNKNOWN || user->roles[position] == ROLE_OTHER_ID;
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
static bool find_reach(Arena *arena, SpirvEntry *entry) {
    const Module *module = &entry->module;
    CallWalk walk = {module, ARENA_NEW(arena, uint8_t, module->count),
                     ARENA_NEW(arena, uint32_t, module->count)};
    // Nothing may call an entry point, so a word that seems to is a literal: marking it first hides it.
    walk.reach[entry->function->index] = REACHED_BY_OTHERS | REACHED_AS_CALLBACK;
    bool alone = true;
    EACH_HEADING (heading, module) {
        if (heading->opcode == SpvOpEntryPoint) {
            const Instruction *function = definition_of(module, heading->words[2]);
            bool is_other = function != entry->function;
            mark_call_tree(&walk, function, is_other ? REACHED_BY_OTHERS : REACHED_BY_ENTRY);
            alone &= !is_other;
        }
    }
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count && user->opcode != SpvOpFunctionCall; i++) {
            mark_call_tree(&walk, callee_at(module, user, i), REACHED_AS_CALLBACK);
        }
    }
    walk.reach[entry->function->index] = REACHED_BY_ENTRY;
    entry->reach = walk.reach;
    return alone;
}

static bool is_push_block(const SpirvEntry *entry, const Instruction *variable) {
    return is_variable_in(variable, SpvStorageClassPushConstant) && variable_layout(entry, variable)->fields;
}

// An unused block is the entry point's too where it lists it, since it may list only one (VUID 06673), and
// where there is no other entry point.
static const Instruction *find_push_block(const SpirvEntry *entry, bool alone) {
    const Instruction *found = NULL;
    for (uint32_t i = 3; i < entry->declaration->count; i++) {
        const Instruction *listed =
            &entry->module.instructions[global_index(&entry->module, entry->declaration->words[i])];
        found = entry->declaration->roles[i] == ROLE_NAMED && is_push_block(entry, listed) ? listed : found;
    }
    EACH_GLOBAL (variable, &entry->module) {
        if (is_push_block(entry, variable) && (entry->accesses[variable->index].used || (alone && !found))) {
            found = variable;
        }
    }
    return found;
}

const SpirvEntry *entry_open(Arena *arena, const Shader *shader, Error *error) {
    SpirvEntry *entry = ARENA_NEW(arena, SpirvEntry, 1);
    const Module *module = &entry->module;
    if (!module_parse(arena, shader->code, &entry->module, error) ||
        !choose_entry(arena, entry, shader->entry, error)) {
        return NULL;
    }
    entry->values = evaluate_constants(arena, module, &shader->spec);
    if (!layouts_compute(arena, module, entry->values, &entry->layouts, error)) {
        return NULL;
    }
    bool alone = find_reach(arena, entry);
    entry_trace_accesses(arena, entry);
    entry->push = find_push_block(entry, alone);
    return entry;
}
