#include "spirv/access.h"

// How much is known of where a pointer leads. After an index that is not a literal, it stays at the whole
// composite.
typedef struct {
    Place place;
    bool exact;
} PointerTarget;

static bool derives_pointer(const Instruction *instruction) {
    return is_access_chain(instruction) || instruction->opcode == SpvOpPtrAccessChain ||
           instruction->opcode == SpvOpCopyObject;
}

// An image or sampler is loaded from its variable and used later, so it is followed as a pointer is.
static bool derives_handle(const Module *module, const Instruction *instruction) {
    uint32_t type = definition_of(module, instruction->type)->opcode;
    return instruction->opcode == SpvOpImage || instruction->opcode == SpvOpSampledImage ||
           (instruction->opcode == SpvOpLoad && type >= SpvOpTypeImage && type <= SpvOpTypeSampledImage);
}

static PointerTarget follow_chain(const SpirvEntry *entry, const Instruction *chain, PointerTarget target) {
    for (uint32_t i = 4; i < chain->count && target.exact; i++) {
        const Instruction *index = definition_of(&entry->module, chain->words[i]);
        uint64_t part = entry_value(entry, chain->words[i]).bits;
        target.exact = is_access_chain(chain) && index->opcode == SpvOpConstant &&
                       part < layout_of(&entry->layouts, target.place.type)->length;
        if (target.exact) {
            target.place = place_of_part(&entry->layouts, target.place, part);
        }
    }
    return target;
}

static void note_use(const Module *module, const Instruction *user, uint32_t position, Access *access) {
    bool reads = true;
    bool writes = true;
    switch (derives_handle(module, user) ? SpvOpNop : user->opcode) {
    case SpvOpNop:
    case SpvOpArrayLength:
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
        reads = writes = false;
        break;
    case SpvOpImageWrite:
        reads = false;
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpLoad:
    case SpvOpAtomicLoad:
    case OP_COOPERATIVE_MATRIX_LOAD:
    case SpvOpCooperativeMatrixLoadNV:
    case OP_COOPERATIVE_MATRIX_LOAD_TENSOR:
    case OP_COOPERATIVE_VECTOR_LOAD:
    case OP_COOPERATIVE_VECTOR_MATRIX_MUL:
    case OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD:
        writes = false;
        break;
    case SpvOpStore:
    case SpvOpAtomicStore:
    case OP_COOPERATIVE_MATRIX_STORE:
    case SpvOpCooperativeMatrixStoreNV:
    case OP_COOPERATIVE_MATRIX_STORE_TENSOR:
    case OP_COOPERATIVE_VECTOR_STORE:
        reads = position != 1; // else the pointer itself is stored, and may be used for anything
        break;
    case SpvOpCopyMemory:
        writes = position == 1;
        reads = !writes;
        break;
    default:
        reads = writes = !derives_pointer(user);
    }
    access->used = true;
    access->read |= reads;
    access->written |= writes;
}

static void note_read_range(Arena *arena, const SpirvEntry *entry, Place place, Access *access) {
    ByteRange range = {place.offset, place.offset + place_size(&entry->layouts, place)};
    LIST_ADD(arena, &access->reads, range);
}

void entry_trace_accesses(Arena *arena, SpirvEntry *entry) {
    const Module *module = &entry->module;
    Access *accesses = ARENA_NEW(arena, Access, module_global_count(module));
    uint32_t *origins = ARENA_NEW(arena, uint32_t, module->count);
    PointerTarget *targets = ARENA_NEW(arena, PointerTarget, module->count);
    EACH_INSTRUCTION (pointer, module) {
        bool is_global = pointer->index < module_global_count(module);
        if (is_global &&
            (pointer->opcode == SpvOpVariable || decoration_find(module, pointer, SpvDecorationBinding))) {
            origins[pointer->index] = pointer->index;
            targets[pointer->index] = (PointerTarget){{pointee_of(module, pointer)->result}, true};
        } else if (derives_pointer(pointer) || derives_handle(module, pointer)) {
            uint32_t base = definition_of(module, word_at(pointer, 3))->index;
            origins[pointer->index] = origins[base];
            targets[pointer->index] = follow_chain(entry, pointer, targets[base]);
        }
    }
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count && entry_runs(entry, user); i++) {
            uint32_t pointer = role_is_use(user->roles[i]) ? definition_of(module, user->words[i])->index : 0;
            const Instruction *variable = &module->instructions[origins[pointer]];
            if (!variable->index) {
                continue;
            }
            note_use(module, user, i, &accesses[variable->index]);
            if (!derives_pointer(user) && (is_variable_in(variable, SpvStorageClassPushConstant) ||
                                           is_variable_in(variable, SpvStorageClassUniform))) {
                note_read_range(arena, entry, targets[pointer].place, &accesses[variable->index]);
            }
        }
    }
    entry->accesses = accesses;
    entry->origins = origins;
}
