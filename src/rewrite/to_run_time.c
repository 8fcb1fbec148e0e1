// Makes the entry point's functions use run-time values in place of moved constants.
//
// A function usually reads a root from its block where it needs it. It gets the root as a parameter instead
// when callers differ: each case of a hoisted switch passes its own literal, and another entry point, which
// has no such block, passes the old constant.
#include "rewrite/derived_constants.h"
#include "rewrite/passes.h"
#include "rewrite/run_time_features.h"
#include "rewrite/to_hoisted.h"
#include "spirv/workgroup.h"

#define MAX_PARAMETERS 255 // the specification's universal limit

typedef struct {
    bool uses_moved; // itself or through its calls
    bool takes_roots;
    uint32_t first_call; // to it: an index, and so on through `next_call`
} Function;

// A phi's operand, which must be computed at the end of the block that it comes from.
typedef struct {
    uint32_t constant, result;
    uint32_t next;
} Incoming;

typedef enum { KEEP_NOTHING, KEEP_AS_LITERAL, KEEP_AS_IT_IS } Keep;

typedef struct {
    Moved moved;
    Edit *edit;
    const SpirvEntry *entry;
    bool hoist;
    Words passed;             // the roots that are parameters
    Function *functions;      // by index
    uint32_t *longer_types;   // by global_index: a function type with the passed roots added
    LIST(Incoming) incoming;  // in the order of the phis; [0] ends every chain
    uint32_t *first_incoming; // by the index of a label
    size_t next_phi_operand;
    Keep *keeps; // by global_index
} Lowering;

static bool is_moved_at(const Lowering *lowering, const Instruction *user, uint32_t position) {
    return user->roles[position] == ROLE_VALUE &&
           moved_constant(&lowering->moved, user->words[position])->cost;
}

static Function *callee_of(const Lowering *lowering, const Instruction *call) {
    uint32_t callee = call->opcode == SpvOpFunctionCall ? call->words[3] : 0;
    return &lowering->functions[definition_of(&lowering->entry->module, callee)->index];
}

static void mark_user(Lowering *lowering, uint32_t function, Words *pending) {
    if (!lowering->functions[function].uses_moved) {
        lowering->functions[function].uses_moved = true;
        LIST_ADD(lowering->edit->arena, pending, function);
    }
}

// Returns all the ways in which those are reached that another entry point shares.
static unsigned find_functions(Lowering *lowering) {
    const SpirvEntry *entry = lowering->entry;
    const Module *module = &entry->module;
    uint32_t *next_call = ARENA_NEW(lowering->edit->arena, uint32_t, module->count);
    Words users = {0};
    if (lowering->hoist) {
        mark_user(lowering, entry->function->index, &users);
    }
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count && entry_runs(entry, user); i++) {
            if (is_moved_at(lowering, user, i)) {
                mark_user(lowering, user->function, &users);
            }
        }
        if (user->opcode == SpvOpFunctionCall && entry_runs(entry, user)) {
            next_call[user->index] = callee_of(lowering, user)->first_call;
            callee_of(lowering, user)->first_call = user->index;
        }
    }
    unsigned shared_reach = 0;
    for (size_t i = 0; i < users.count; i++) {
        Function *function = &lowering->functions[users.items[i]];
        uint8_t reach = entry->reach[users.items[i]];
        bool shared = reach & REACHED_BY_OTHERS;
        function->takes_roots = (lowering->hoist || shared) && !(reach & REACHED_AS_CALLBACK);
        shared_reach |= shared ? reach : 0;
        for (uint32_t call = function->first_call; call; call = next_call[call]) {
            mark_user(lowering, module->instructions[call].function, &users);
        }
    }
    return shared_reach;
}

static bool is_same_signature(const Instruction *type, const Words *signature) {
    bool same = type->opcode == SpvOpTypeFunction && type->count - 2 == signature->count;
    for (size_t i = 0; same && i < signature->count; i++) {
        same = type->words[2 + i] == signature->items[i];
    }
    return same;
}

// Function types must be unique, so the longer one may be there already.
static uint32_t longer_type(Lowering *lowering, const Instruction *type) {
    Edit *edit = lowering->edit;
    uint32_t *longer = &lowering->longer_types[global_index(edit->module, type->result)];
    if (*longer) {
        return *longer;
    }
    Words signature = {0};
    for (uint32_t i = 2; i < type->count; i++) {
        LIST_ADD(edit->arena, &signature, type->words[i]);
    }
    LIST_EACH (const uint32_t, root, &lowering->passed) {
        LIST_ADD(edit->arena, &signature, definition_of(edit->module, *root)->type);
    }
    EACH_GLOBAL (other, edit->module) {
        if (is_same_signature(other, &signature)) {
            return *longer = other->result;
        }
    }
    *longer = edit_new_id(edit);
    EMIT(edit, TO_LAST_GLOBALS, SpvOpTypeFunction, *longer);
    edit_extend(edit, TO_LAST_GLOBALS, signature.items, signature.count);
    return *longer;
}

// Writes the function's opening and its parameters. Returns the instruction after them.
static const Instruction *open_function(Lowering *lowering, const Instruction *function) {
    Edit *edit = lowering->edit;
    bool takes_roots = lowering->functions[function->index].takes_roots;
    uint32_t control = function->words[3];
    if (control & SpvFunctionControlConstMask) { // that promises to read no memory, not even a push block
        control = (control & ~(uint32_t)SpvFunctionControlConstMask) | SpvFunctionControlPureMask;
    }
    if (lowering->hoist) { // a call with literals is specialized by being inlined
        control = (control & ~(uint32_t)SpvFunctionControlDontInlineMask) | SpvFunctionControlInlineMask;
    }
    uint32_t type = function->words[4];
    edit_replace(edit, function);
    EMIT(edit, TO_PLACE, SpvOpFunction, function->type, function->result, control,
         takes_roots ? longer_type(lowering, definition_of(edit->module, type)) : type);
    const Instruction *next = function + 1;
    for (; next->opcode != SpvOpLabel && next->opcode != SpvOpFunctionEnd; next++) {
        edit_replace(edit, next);
        edit_copy(edit, TO_PLACE, next);
    }
    LIST_EACH (const uint32_t, root, &lowering->passed) {
        uint32_t root_type = definition_of(edit->module, *root)->type;
        moved_constant(&lowering->moved, *root)->parameter =
            takes_roots ? edit_compute(edit, TO_PLACE, SpvOpFunctionParameter, root_type, NULL, 0) : 0;
    }
    return next;
}

static void plan_phi(Lowering *lowering, const Instruction *phi) {
    for (uint32_t i = 3; i < phi->count; i += 2) {
        if (is_moved_at(lowering, phi, i)) {
            uint32_t *first =
                &lowering->first_incoming[definition_of(lowering->edit->module, word_at(phi, i + 1))->index];
            LIST_ADD(lowering->edit->arena, &lowering->incoming,
                     (Incoming){phi->words[i], edit_new_id(lowering->edit), *first});
            *first = (uint32_t)lowering->incoming.count - 1;
        }
    }
}

static void lower_phi(Lowering *lowering, const Instruction *phi) {
    uint32_t *words = edit_copy(lowering->edit, TO_PLACE, phi);
    for (uint32_t i = 3; i < phi->count; i += 2) {
        if (is_moved_at(lowering, phi, i)) {
            words[i] = lowering->incoming.items[lowering->next_phi_operand++].result;
        }
    }
}

static void compute_operands(Lowering *lowering, const Instruction *user) {
    for (uint32_t i = 1; i < user->count; i++) {
        if (is_moved_at(lowering, user, i)) {
            moved_value(&lowering->moved, user->words[i]);
        }
    }
}

// Nothing may stand between a merge instruction and its branch, so this runs before whichever comes first.
static void end_block(Lowering *lowering, const Instruction *ending) {
    uint32_t *first = &lowering->first_incoming[lowering->moved.block];
    for (; *first; *first = lowering->incoming.items[*first].next) {
        Incoming incoming = lowering->incoming.items[*first];
        EMIT(lowering->edit, TO_PLACE, SpvOpCopyObject,
             definition_of(lowering->edit->module, incoming.constant)->type, incoming.result,
             moved_value(&lowering->moved, incoming.constant));
    }
    if (ending->opcode == SpvOpLoopMerge || ending->opcode == SpvOpSelectionMerge) {
        do {
            ending++;
        } while (ending->opcode == SpvOpLine || ending->opcode == SpvOpNoLine);
        compute_operands(lowering, ending);
    }
}

static void lower_instruction(Lowering *lowering, const Instruction *user) {
    Moved *moved = &lowering->moved;
    size_t argument_count = callee_of(lowering, user)->takes_roots ? lowering->passed.count : 0;
    compute_operands(lowering, user);
    for (size_t i = 0; i < argument_count; i++) {
        moved_value(moved, lowering->passed.items[i]);
    }
    uint32_t *words = edit_copy(lowering->edit, TO_PLACE, user);
    for (uint32_t i = 1; i < user->count; i++) {
        words[i] = is_moved_at(lowering, user, i) ? moved_value(moved, words[i]) : words[i];
    }
    for (size_t i = 0; i < argument_count; i++) {
        edit_extend(lowering->edit, TO_PLACE, OPERANDS(moved_value(moved, lowering->passed.items[i])));
    }
}

static void lower_function(Lowering *lowering, const Instruction *function) {
    const Instruction *first_label = open_function(lowering, function);
    const Instruction *last_declaration = first_label;
    for (const Instruction *each = first_label; each->opcode != SpvOpFunctionEnd; each++) {
        last_declaration = each->opcode == SpvOpVariable ? each : last_declaration;
        if (each->opcode == SpvOpPhi) {
            plan_phi(lowering, each);
        }
    }
    lowering->moved.function = function->index;
    for (const Instruction *each = first_label; each->opcode != SpvOpFunctionEnd; each++) {
        edit_replace(lowering->edit, each);
        if (each->opcode == SpvOpLabel) {
            lowering->moved.block = each->index;
        } else if (each->opcode >= SpvOpLoopMerge && each->opcode <= SpvOpSwitch) {
            end_block(lowering, each);
        }
        (each->opcode == SpvOpPhi ? lower_phi : lower_instruction)(lowering, each);
        if (each == last_declaration) {
            moved_compute_long_chains(&lowering->moved, function);
        }
    }
}

static void keep(Lowering *lowering, uint32_t id, Keep how) {
    Keep *kept = &lowering->keeps[global_index(&lowering->entry->module, id)];
    *kept = MAX_OF(*kept, how);
}

// Where no run-time value replaces them the constants stay: as they are for another entry point, and as
// literals for debug information, code that nothing calls, and composites whose other parts are pinned.
static void serve_other_user(Lowering *lowering, const Instruction *user) {
    const SpirvEntry *entry = lowering->entry;
    bool runs = entry_runs(entry, user);
    bool matters = entry->reach[user->function] & REACHED_BY_OTHERS || user->opcode == SpvOpExecutionModeId;
    for (uint32_t i = 1; i < user->count; i++) {
        if (user->roles[i] == ROLE_DEBUG) {
            keep(lowering, user->words[i], KEEP_AS_LITERAL);
        } else if (role_is_use(user->roles[i]) && (!runs || user->roles[i] != ROLE_VALUE)) {
            keep(lowering, user->words[i], matters ? KEEP_AS_IT_IS : KEEP_AS_LITERAL);
        }
    }
    if (!runs && callee_of(lowering, user)->takes_roots) {
        edit_replace(lowering->edit, user);
        edit_copy(lowering->edit, TO_PLACE, user);
        edit_extend(lowering->edit, TO_PLACE, lowering->passed.items, lowering->passed.count);
        LIST_EACH (const uint32_t, root, &lowering->passed) {
            keep(lowering, *root, matters ? KEEP_AS_IT_IS : KEEP_AS_LITERAL);
        }
    }
}

// A SpecId that comes through a decoration group cannot be taken from just one of its constants.
static bool has_own_spec_id(const Module *module, const Instruction *root) {
    const Decoration *decoration = decoration_find(module, root, SpvDecorationSpecId);
    return module->instructions[decoration->source].words[1] == root->result;
}

static void retire_constants(Lowering *lowering) {
    const Module *module = &lowering->entry->module;
    EACH_INSTRUCTION (user, module) {
        if (!moved_constant(&lowering->moved, user->result)->cost) {
            serve_other_user(lowering, user);
        } else if (is_workgroup_size(module, user)) {
            keep(lowering, user->result, KEEP_AS_LITERAL);
        }
    }
    for (uint32_t index = module_global_count(module); index-- > module->starts[SECTION_GLOBALS];) {
        const Instruction *constant = &module->instructions[index];
        const MovedConstant *moved = &lowering->moved.constants[index];
        for (uint32_t i = 3; moved->cost && i < constant->count; i++) {
            if (constant->roles[i] == ROLE_VALUE) {
                keep(lowering, constant->words[i], lowering->keeps[index]);
            }
        }
        if (moved->cost && lowering->keeps[index] == KEEP_NOTHING) {
            edit_remove(lowering->edit, constant);
        } else if (moved->mover && lowering->keeps[index] == KEEP_AS_LITERAL &&
                   has_own_spec_id(module, constant)) {
            edit_make_literal(lowering->edit, constant, moved->mover->move->value.bits);
        }
    }
}

bool to_run_time(Edit *edit, const SpirvEntry *entry, const Movers *movers, bool hoist, Error *error) {
    const Module *module = &entry->module;
    Arena *arena = edit->arena;
    Lowering lowering = {moved_find(edit, entry, movers),
                         edit,
                         entry,
                         hoist,
                         .functions = ARENA_NEW(arena, Function, module->count),
                         .longer_types = ARENA_NEW(arena, uint32_t, module_global_count(module)),
                         .first_incoming = ARENA_NEW(arena, uint32_t, module->count),
                         .next_phi_operand = 1,
                         .keeps = ARENA_NEW(arena, Keep, module_global_count(module))};
    LIST_ADD(arena, &lowering.incoming, (Incoming){0});
    unsigned shared_reach = find_functions(&lowering);
    if (shared_reach & REACHED_AS_CALLBACK) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "two entry points share a callback that uses the values; compile each to its own module");
    }
    EACH_GLOBAL (root, module) {
        const Mover *mover = lowering.moved.constants[root->index].mover;
        if (mover && (shared_reach || (hoist && mover->move->hoisted.count))) {
            LIST_ADD(arena, &lowering.passed, root->result);
        }
    }
    if (lowering.passed.count > MAX_PARAMETERS) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "a function would take %zu values, past the limit of %d; move fewer",
                    lowering.passed.count, MAX_PARAMETERS);
    }
    EACH_IN_FUNCTIONS (function, module) {
        if (lowering.functions[function->index].uses_moved && !edit_is_too_large(edit)) {
            lower_function(&lowering, function);
        }
    }
    retire_constants(&lowering);
    require_run_time_features(&lowering.moved);
    if (hoist) {
        to_hoisted(&lowering.moved, &lowering.passed);
    }
    return true;
}
