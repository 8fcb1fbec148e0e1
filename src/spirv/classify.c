#include "spirv/classify.h"

#include <stdlib.h>

#include "base/text.h"
#include "spirv/constant_uses.h"
#include "spirv/names.h"

// A SpecId keeps this many of its names and defaults.
#define MAX_ALIASES 64

static void offer_name(const Module *module, const char **names, uint32_t type, const char *name) {
    uint32_t index = global_index(module, type);
    if (index && !names[index]) {
        names[index] = name;
    }
}

// By global_index: for a type, the name of a variable or member that has it, or has an array of it.
static const char *const *name_types(Arena *arena, const Module *module) {
    const char **names = ARENA_NEW(arena, const char *, module_global_count(module));
    EACH_INSTRUCTION (variable, module) {
        if (variable->opcode == SpvOpVariable) {
            offer_name(module, names, pointee_of(module, variable)->result, name_of(module, variable));
        }
    }
    for (uint32_t index = module_global_count(module); index-- > module->starts[SECTION_GLOBALS];) {
        const Instruction *type = &module->instructions[index];
        if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray) {
            offer_name(module, names, type->words[2], names[index]);
        }
        EACH_DECORATION (decoration, module, type) {
            if (type->opcode == SpvOpTypeStruct && decoration->kind == DECORATION_NAME &&
                decoration->member < type->count - 2) {
                offer_name(module, names, type->words[2 + decoration->member],
                           decoration_text(module, decoration));
            }
        }
    }
    return names;
}

bool check_array_length(Arena *arena, const SpirvEntry *entry, const Instruction *array, Error *error) {
    Value value = entry_value(entry, array->words[3]);
    Scalar length = {layout_of(&entry->layouts, definition_of(&entry->module, array->words[3])->type)->number,
                     value.bits};
    if (!value.known || (scalar_to_integer(length) >= 1 && scalar_to_integer(length) <= INT32_MAX)) {
        return true;
    }
    const char *name = name_types(arena, &entry->module)[array->index];
    return FAIL(error, EXIT_BAD_INPUT,
                "with these constants %s%s has %s elements; change the constants that size it",
                name ? "the array " : "an array", name ? name : "", scalar_format(arena, length));
}

static const char *operand_purpose(const Instruction *user, uint32_t position) {
    uint32_t opcode = user->opcode;
    if (user->roles[position] == ROLE_SCOPE) {
        return "the scope";
    }
    if (user->roles[position] == ROLE_SEMANTICS) {
        return "the memory semantics";
    }
    if ((opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor) ||
        opcode == SpvOpGroupNonUniformRotateKHR) {
        return "the cluster size";
    }
    if (opcode == SpvOpGroupNonUniformBroadcast || opcode == SpvOpGroupNonUniformQuadBroadcast) {
        return "the broadcast id, a constant before SPIR-V 1.5,";
    }
    if ((opcode == SpvOpImageGather || opcode == SpvOpImageSparseGather) && position == 5) {
        return "the gather component";
    }
    if ((opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) ||
        (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseRead)) {
        return "the constant image offset";
    }
    return "a constant operand";
}

static const char *pinned_reason(Arena *arena, const Module *module, const char *const *type_names, Use use) {
    const Instruction *user = use.user;
    if (use.weight == USE_WORKGROUP_SIZE) {
        return "sets the workgroup size";
    }
    if (use.weight == USE_UNKNOWN) {
        uint32_t opcode = user->opcode == SpvOpSpecConstantOp ? user->words[3] : user->opcode;
        return arena_format(arena, "reaches an unknown instruction (%s at byte %zu)",
                            opcode_name(arena, opcode), byte_offset_of(module, user));
    }
    const char *name = user->opcode == SpvOpTypeArray ? type_names[user->index] : name_of(module, user);
    switch (user->opcode) {
    case SpvOpTypeArray:
        return name ? arena_format(arena, "sets the length of the array %.200s", name)
                    : "sets an array's length";
    case SpvOpVariable:
        return name ? arena_format(arena, "is the initialiser of the variable %.200s", name)
                    : "is a variable's initialiser";
    case OP_TYPE_COOPERATIVE_MATRIX:
    case SpvOpTypeCooperativeMatrixNV:
        return "sets a cooperative matrix's shape";
    case OP_COOPERATIVE_MATRIX_LOAD:
    case OP_COOPERATIVE_MATRIX_STORE:
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixStoreNV:
        return "sets a cooperative matrix's layout in memory";
    case OP_TYPE_TENSOR_LAYOUT:
    case OP_TYPE_TENSOR_VIEW:
        return "sets the type of a tensor layout or view";
    case OP_TYPE_VECTOR_ID:
        return "sets a vector's length";
    case OP_CONSTANT_REPLICATE:
    case OP_SPEC_CONSTANT_REPLICATE:
        return "fills a replicated constant";
    default:
        return arena_format(arena, "sets %s of %s", operand_purpose(user, use.position),
                            opcode_name(arena, user->opcode));
    }
}

typedef struct {
    uint32_t spec_id;
    const Instruction *constant;
} Declaration;

static int compare_declarations(const void *left, const void *right) {
    const Declaration *a = left;
    const Declaration *b = right;
    if (a->spec_id != b->spec_id) {
        return a->spec_id < b->spec_id ? -1 : 1;
    }
    return (a->constant > b->constant) - (a->constant < b->constant);
}

static void add_name(Arena *arena, SpecConstant *constant, const char *name) {
    if (name && constant->names.count < MAX_ALIASES && !text_list_has(&constant->names, name)) {
        LIST_ADD(arena, &constant->names, arena_string(arena, name));
        constant->name = constant->names.items[0];
    }
}

// `const uint B = A;` gives the declaration of A a second name.
static void add_declaration(Arena *arena, const Module *module, const Instruction *declared,
                            SpecConstant *constant) {
    add_name(arena, constant, name_of(module, declared));
    EACH_DECORATION (decoration, module, declared) {
        add_name(arena, constant,
                 decoration->kind == DECORATION_NAME ? decoration_text(module, decoration) : NULL);
    }
    Scalar value = {constant->type, literal_bits(module, declared)};
    bool is_new = constant->defaults.count < MAX_ALIASES;
    LIST_EACH (const Scalar, known, &constant->defaults) {
        is_new &= known->bits != value.bits;
    }
    if (is_new) {
        LIST_ADD(arena, &constant->defaults, value);
    }
}

typedef struct {
    Arena *arena;
    const SpirvEntry *entry;
    const Use *uses;
    const char *const *type_names;
} Classifier;

static SpecConstant classify(const Classifier *classifier, const Declaration *declarations, size_t count) {
    const Module *module = &classifier->entry->module;
    SpecConstant constant = {.id = declarations->spec_id};
    constant.type = layout_of(&classifier->entry->layouts, declarations->constant->type)->number;
    Use use = {USE_NONE};
    for (size_t i = 0; i < count; i++) {
        const Instruction *declared = declarations[i].constant;
        ScalarType type;
        if (!scalar_type_of(module, declared->type, &type)) {
            constant.reason = "has a type that is unknown to this tool";
        } else if (scalar_size(type) != scalar_size(constant.type)) {
            constant.reason = "is declared with types of different sizes";
        }
        add_declaration(classifier->arena, module, declared, &constant);
        raise_use(&use, classifier->uses[declared->index]);
    }
    if (use.weight > USE_VALUE) {
        constant.reason = pinned_reason(classifier->arena, module, classifier->type_names, use);
    }
    constant.class = constant.reason          ? CONSTANT_PINNED
                     : use.weight == USE_NONE ? CONSTANT_UNUSED
                                              : CONSTANT_MOVABLE;
    return constant;
}

void classify_constants(Arena *arena, Arena *scratch, const SpirvEntry *entry, ShaderInterface *interface) {
    const Module *module = &entry->module;
    Declaration *declarations = ARENA_NEW(scratch, Declaration, module_global_count(module));
    size_t count = 0;
    EACH_GLOBAL (global, module) {
        if (spec_id_of(module, global, &declarations[count].spec_id)) {
            declarations[count++].constant = global;
        }
    }
    qsort(declarations, count, sizeof *declarations, compare_declarations);

    Classifier classifier = {arena, entry, find_uses(scratch, entry), name_types(scratch, module)};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && declarations[end].spec_id == declarations[first].spec_id) {
            end++;
        }
        LIST_ADD(arena, &interface->constants, classify(&classifier, declarations + first, end - first));
    }
}

const char *constant_class_name(ConstantClass class) {
    static const char *const names[] = {
        [CONSTANT_MOVABLE] = "movable", [CONSTANT_PINNED] = "pinned", [CONSTANT_UNUSED] = "unused"};
    return names[class];
}
