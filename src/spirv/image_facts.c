#include "spirv/image_facts.h"

static ImageDimension dimension_of(uint32_t dim) {
    static const ImageDimension dimensions[] = {[SpvDim1D] = IMAGE_1D,
                                                [SpvDim2D] = IMAGE_2D,
                                                [SpvDim3D] = IMAGE_3D,
                                                [SpvDimCube] = IMAGE_CUBE,
                                                [SpvDimBuffer] = IMAGE_BUFFER};
    return dim < COUNT_OF(dimensions) ? dimensions[dim] : IMAGE_UNSETTLED;
}

ImageFacts image_facts(const Module *module, const Instruction *type) {
    const Instruction *image =
        type->opcode == SpvOpTypeSampledImage ? definition_of(module, word_at(type, 2)) : type;
    ImageFacts facts = {
        .dimension = dimension_of(word_at(image, 3)),
        .arrayed = word_at(image, 5) != 0,
        .multisampled = word_at(image, 6) != 0,
        .is_storage = word_at(image, 7) == 2,
        .format = word_at(image, 8) <= TEXEL_LAST_DECLARED ? word_at(image, 8) : TEXEL_UNKNOWN,
    };
    if (!scalar_type_of(module, word_at(image, 2), &facts.sampled) || scalar_is_float(facts.sampled) ||
        facts.sampled == SCALAR_BOOL || scalar_size(facts.sampled) < 4) {
        facts.sampled = SCALAR_F32;
    }
    return facts;
}

bool is_shadow_sampler(const Module *module, const Instruction *type) {
    return type->opcode == SpvOpTypeSampledImage && word_at(definition_of(module, word_at(type, 2)), 4) == 1;
}

void image_facts_merge(ImageFacts *facts, const ImageFacts *alias) {
    if (facts->dimension != alias->dimension || facts->arrayed != alias->arrayed ||
        facts->multisampled != alias->multisampled || facts->is_storage != alias->is_storage ||
        facts->sampled != alias->sampled ||
        (facts->format && alias->format && facts->format != alias->format)) {
        facts->dimension = IMAGE_UNSETTLED;
    }
    facts->format = facts->format ? facts->format : alias->format;
}

static bool compares_depth(uint32_t opcode) {
    return opcode == SpvOpImageSampleDrefImplicitLod || opcode == SpvOpImageSampleDrefExplicitLod ||
           opcode == SpvOpImageSampleProjDrefImplicitLod || opcode == SpvOpImageSampleProjDrefExplicitLod ||
           opcode == SpvOpImageDrefGather;
}

static bool samples(uint32_t opcode) {
    return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefExplicitLod) ||
           opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather;
}

static void add_sampler(Arena *arena, ImageFacts *image, Slot sampler) {
    LIST_EACH (const Slot, known, &image->samplers) {
        if (slot_equal(*known, sampler)) {
            return;
        }
    }
    LIST_ADD(arena, &image->samplers, sampler);
}

// By instruction: whether it is a parameter to which some call passes no constant.
static bool *find_varying_parameters(Arena *arena, const Module *module) {
    bool *varies = ARENA_NEW(arena, bool, module->count);
    EACH_IN_FUNCTIONS (call, module) {
        const Instruction *callee = definition_of(module, word_at(call, 3));
        if (call->opcode != SpvOpFunctionCall || callee->opcode != SpvOpFunction) {
            continue;
        }
        uint32_t word = 4;
        EACH_IN_FUNCTION (part, callee) {
            if (word >= call->count || part->opcode == SpvOpLabel) {
                break;
            }
            if (part->opcode == SpvOpFunctionParameter) {
                varies[part->index] |= !global_index(module, call->words[word++]);
            }
        }
    }
    return varies;
}

static ArrayIndexing indexing_by(const Module *module, const bool *parameter_varies, uint32_t id) {
    const Instruction *index = definition_of(module, id);
    return global_index(module, id) ? INDEXING_CONSTANT
           : index->opcode == SpvOpFunctionParameter && !parameter_varies[index->index]
               ? INDEXING_PASSED_CONSTANT
               : INDEXING_DYNAMIC;
}

void binding_uses_find(Arena *arena, const SpirvEntry *entry, Bindings *bindings) {
    const Module *module = &entry->module;
    Binding **by_variable = ARENA_NEW(arena, Binding *, module_global_count(module));
    LIST_EACH (Binding, binding, bindings) {
        LIST_EACH (const uint32_t, variable, &binding->variables) {
            by_variable[global_index(module, *variable)] = binding;
        }
    }
    by_variable[0] = NULL;
    const bool *parameter_varies = find_varying_parameters(arena, module);
    EACH_IN_FUNCTIONS (user, module) {
        const Instruction *handle = definition_of(module, word_at(user, 3));
        Binding *used = by_variable[entry->origins[handle->index]];
        if (!used || !entry_runs(entry, user)) {
            continue;
        }
        if (used->is_array && is_access_chain(user) && handle->opcode == SpvOpVariable) {
            used->indexing = MAX_OF(used->indexing, indexing_by(module, parameter_varies, word_at(user, 4)));
        }
        used->image.has_atomics |= user->opcode == SpvOpImageTexelPointer;
        Binding *sampler = handle->opcode == SpvOpSampledImage
                               ? by_variable[entry->origins[definition_of(module, word_at(handle, 4))->index]]
                               : used;
        if (samples(user->opcode) && sampler && binding_takes_sampler(sampler)) {
            add_sampler(arena, &used->image, sampler->slot);
            used->is_shadow |= compares_depth(user->opcode);
            sampler->is_shadow |= compares_depth(user->opcode);
        }
    }
}
