#include "rewrite/run_time_features.h"

typedef struct {
    SpvCapability capability;
    const char *feature;
} Indexing;

#define INDEXING(kind) \
    ((Indexing){SpvCapability##kind##ArrayDynamicIndexing, "shader" #kind "ArrayDynamicIndexing"})

#define IMAGE_DIM 3
#define IMAGE_SAMPLED 7
#define WITHOUT_SAMPLER 2

static Indexing indexing_of_images(const Module *module, const Instruction *type) {
    const Instruction *image =
        type->opcode == SpvOpTypeSampledImage ? definition_of(module, type->words[2]) : type;
    bool is_storage = word_at(image, IMAGE_SAMPLED) == WITHOUT_SAMPLER;
    switch (word_at(image, IMAGE_DIM)) {
    case SpvDimBuffer:
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    case SpvDimSubpassData:
        return INDEXING(InputAttachment);
    default:
        return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
    }
}

// It has no feature unless the variable is an array of descriptors that needs one.
static Indexing indexing_of(const SpirvEntry *entry, const Instruction *variable) {
    const Module *module = &entry->module;
    const Instruction *array = pointee_of(module, variable);
    if ((array->opcode != SpvOpTypeArray && array->opcode != SpvOpTypeRuntimeArray) ||
        !decoration_find(module, variable, SpvDecorationBinding)) {
        return (Indexing){0};
    }
    const Instruction *element = definition_of(module, array->words[2]);
    if (element->opcode == SpvOpTypeStruct) {
        bool is_uniform = is_variable_in(variable, SpvStorageClassUniform) &&
                          !layout_of(&entry->layouts, element->result)->is_buffer_block;
        return is_uniform ? INDEXING(UniformBuffer) : INDEXING(StorageBuffer);
    }
    bool is_image = element->opcode >= SpvOpTypeImage && element->opcode <= SpvOpTypeSampledImage;
    return is_image ? indexing_of_images(module, element) : (Indexing){0};
}

static void require_indexing(Edit *edit, Indexing indexing) {
    bool is_of_extension = indexing.capability >= SpvCapabilityShaderNonUniform;
    if (indexing.feature && edit_require(edit, indexing.capability, indexing.feature) && is_of_extension) {
        edit_add_extension(edit, "SPV_EXT_descriptor_indexing");
    }
}

static bool is_broadcast(const Instruction *user) {
    return user->opcode == SpvOpGroupNonUniformBroadcast || user->opcode == SpvOpGroupNonUniformQuadBroadcast;
}

void require_run_time_features(const Moved *moved) {
    const SpirvEntry *entry = moved->entry;
    const Module *module = &entry->module;
    EACH_IN_FUNCTIONS (user, module) {
        if (!entry_runs(entry, user)) {
            continue;
        }
        if (is_access_chain(user) && moved_constant(moved, word_at(user, 4))->cost) {
            const Instruction *base = definition_of(module, user->words[3]);
            const Instruction *variable = &module->instructions[entry->origins[base->index]];
            if (pointee_of(module, base) == pointee_of(module, variable)) {
                require_indexing(moved->edit, indexing_of(entry, variable));
            }
        } else if (is_broadcast(user) && user->roles[5] == ROLE_VALUE &&
                   moved_constant(moved, user->words[5])->cost) {
            edit_note_feature(moved->edit, "subgroupBroadcastDynamicId");
        }
    }
}
