#include "spirv/constant_uses.h"

#include "spirv/workgroup.h"

#define MAX_PARTS 16 // the use of a later part counts for the whole, which keeps time and memory linear

// Tables about globals.
typedef struct {
    Arena *arena;
    const Module *module;
    Use *of_whole;
    Use **of_parts; // null until one part is used alone
} Uses;

static bool counts_for_entry(const SpirvEntry *entry, const Instruction *user) {
    if (user->opcode == SpvOpExecutionModeId) {
        return is_mode_of_entry(entry, user);
    }
    return !user->function || entry_runs(entry, user);
}

static Use use_at(const Instruction *user, uint32_t position) {
    char role = user->roles[position];
    bool sizes_workgroup =
        user->opcode == SpvOpExecutionModeId && user->words[2] == SpvExecutionModeLocalSizeId;
    Use use = {USE_CONSTANT, user, position};
    if (sizes_workgroup) {
        use.weight = USE_WORKGROUP_SIZE;
    } else if (role == ROLE_UNKNOWN) {
        use.weight = USE_UNKNOWN;
    } else if (role == ROLE_VALUE && user->function) {
        use.weight = USE_VALUE;
    }
    return use;
}

static void use_whole(const Uses *uses, uint32_t id, Use use) {
    raise_use(&uses->of_whole[global_index(uses->module, id)], use);
}

static void use_part(const Uses *uses, uint32_t id, uint32_t part, Use use) {
    Use **parts = &uses->of_parts[global_index(uses->module, id)];
    if (part >= MAX_PARTS) {
        use_whole(uses, id, use);
    } else if (use.weight != USE_NONE) {
        *parts = *parts ? *parts : ARENA_NEW(uses->arena, Use, MAX_PARTS);
        raise_use(&(*parts)[part], use);
    }
}

static Use use_of_part(const Uses *uses, const Instruction *constant, uint32_t part) {
    Use use = uses->of_whole[constant->index];
    if (uses->of_parts[constant->index] && part < MAX_PARTS) {
        raise_use(&use, uses->of_parts[constant->index][part]);
    }
    return use;
}

static Use use_of_any_part(const Uses *uses, const Instruction *constant) {
    Use use = {USE_NONE};
    for (uint32_t part = 0; part < MAX_PARTS; part++) {
        raise_use(&use, use_of_part(uses, constant, part));
    }
    return use;
}

// 0 for all but a vector that is followed by component.
static uint32_t component_count(const Module *module, uint32_t id) {
    const Instruction *type = definition_of(module, definition_of(module, id)->type);
    return type->opcode == SpvOpTypeVector && type->words[3] <= MAX_PARTS ? type->words[3] : 0;
}

static void pass_on_component(const Uses *uses, const Instruction *operation, uint32_t component) {
    const Module *module = uses->module;
    Use use = use_of_part(uses, operation, component);
    uint32_t first = word_at(operation, 4);
    uint32_t second = word_at(operation, 5);
    if (operation->words[3] == SpvOpVectorShuffle) {
        uint32_t picked = word_at(operation, 6 + component);
        uint32_t in_first = component_count(module, first);
        if (in_first == 0) {
            use_whole(uses, first, use);
            use_whole(uses, second, use);
        } else if (picked != UINT32_MAX) { // that stands for no component
            use_part(uses, picked < in_first ? first : second, picked < in_first ? picked : picked - in_first,
                     use);
        }
    } else if (operation->words[3] != SpvOpCompositeInsert) {
        for (uint32_t i = 4; i < operation->count; i++) {
            uint32_t operand = operation->roles[i] == ROLE_VALUE ? operation->words[i] : 0;
            bool is_alike = component_count(module, operand) == component_count(module, operation->result);
            use_part(uses, operand, is_alike ? component : MAX_PARTS, use);
        }
    } else if (component == word_at(operation, 6)) {
        use_whole(uses, first, use);
    } else {
        use_part(uses, second, component, use);
    }
}

static void pass_on_to_operands(const Uses *uses, const Instruction *constant) {
    bool is_operation = constant->opcode == SpvOpSpecConstantOp;
    uint32_t components = component_count(uses->module, constant->result);
    Use of_any = use_of_any_part(uses, constant);
    if (is_operation && constant->words[3] == SpvOpCompositeExtract && constant->count > 5) {
        use_part(uses, constant->words[4], constant->words[5], of_any);
    } else if (is_operation && components && constant->count <= 6 + MAX_PARTS) {
        for (uint32_t component = 0; component < components; component++) {
            pass_on_component(uses, constant, component);
        }
    } else {
        // The one operand of a cooperative matrix is every part of it.
        bool has_own_parts = !is_operation && constant->count > 4;
        for (uint32_t i = 3; i < constant->count; i++) {
            if (constant->roles[i] == ROLE_VALUE) {
                use_whole(uses, constant->words[i],
                          has_own_parts ? use_of_part(uses, constant, i - 3) : of_any);
            }
        }
    }
}

const Use *find_uses(Arena *arena, const SpirvEntry *entry) {
    const Module *module = &entry->module;
    Uses uses = {arena, module, ARENA_NEW(arena, Use, module_global_count(module)),
                 ARENA_NEW(arena, Use *, module_global_count(module))};
    EACH_INSTRUCTION (user, module) {
        for (uint32_t i = 1; i < user->count && counts_for_entry(entry, user); i++) {
            if (role_is_use(user->roles[i]) && (!is_derived_constant(user) || user->roles[i] != ROLE_VALUE)) {
                use_whole(&uses, user->words[i], use_at(user, i));
            }
        }
    }
    // A constant follows its operands, so one pass backwards carries each use through the longest chain.
    for (uint32_t index = module_global_count(module); index-- > module->starts[SECTION_GLOBALS];) {
        const Instruction *constant = &module->instructions[index];
        if (is_workgroup_size(module, constant)) {
            use_whole(&uses, constant->result, (Use){USE_WORKGROUP_SIZE, constant});
        }
        if (constant->opcode == SpvOpSpecConstantOp && is_long_vector(module, constant->type)) {
            use_whole(&uses, constant->result, (Use){USE_UNKNOWN, constant}); // no pass computes with those
        }
        if (is_derived_constant(constant)) {
            pass_on_to_operands(&uses, constant);
        }
        uses.of_whole[index] = use_of_any_part(&uses, constant);
    }
    return uses.of_whole;
}
