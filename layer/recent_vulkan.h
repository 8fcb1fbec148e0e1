// What Debian 12's headers lack, under names of our own so that any headers will do.
#pragma once

#include <vulkan/vulkan_core.h>

#define STRUCTURE_PIPELINE_FLAGS_2 ((VkStructureType)1000470005)
#define STRUCTURE_BUFFER_USAGE_2 ((VkStructureType)1000470006)
#define STRUCTURE_SHADER_OBJECT ((VkStructureType)1000482002)
#define OBJECT_TYPE_SHADER ((VkObjectType)1000482000)

#define SHADER_CODE_SPIRV 1
#define SHADER_ANY_SUBGROUP_SIZE 0x2
#define SHADER_FULL_SUBGROUPS 0x4

typedef struct { // VkPipelineCreateFlags2CreateInfo
    VkStructureType sType;
    const void *pNext;
    uint64_t flags;
} PipelineFlags2;

typedef struct { // VkShaderCreateInfoEXT
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    uint32_t codeType;
    size_t codeSize;
    const void *pCode;
    const char *pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
    const VkSpecializationInfo *pSpecializationInfo;
} ShaderObjectInfo;

typedef struct { // VkPushConstantsInfo
    VkStructureType sType;
    const void *pNext;
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    uint32_t offset, size;
    const void *pValues;
} PushConstants2;

typedef struct { // VkBufferUsageFlags2CreateInfo
    VkStructureType sType;
    const void *pNext;
    uint64_t usage;
} BufferUsage2;

typedef struct { // VkBindDescriptorSetsInfo
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet, setCount;
    const VkDescriptorSet *pSets;
    uint32_t dynamicOffsetCount;
    const uint32_t *pDynamicOffsets;
} BindSets2;

typedef struct { // VkPushDescriptorSetInfo
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t set, writeCount;
    const VkWriteDescriptorSet *pWrites;
} PushSet2;

typedef struct { // VkPushDescriptorSetWithTemplateInfo
    VkStructureType sType;
    const void *pNext;
    VkDescriptorUpdateTemplate updateTemplate;
    VkPipelineLayout layout;
    uint32_t set;
    const void *pData;
} PushTemplate2;

typedef struct { // VkSetDescriptorBufferOffsetsInfoEXT
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet, setCount;
    const uint32_t *pBufferIndices;
    const VkDeviceSize *pOffsets;
} SetBufferOffsets2;

// A shader object's handle is held as a pipeline's: both are 64 bits, and the layer treats them alike.
typedef VkResult(VKAPI_PTR *CreateShaders)(VkDevice, uint32_t, const ShaderObjectInfo *,
                                           const VkAllocationCallbacks *, VkPipeline *);
typedef void(VKAPI_PTR *BindShaders)(VkCommandBuffer, uint32_t, const VkShaderStageFlagBits *,
                                     const VkPipeline *);
typedef void(VKAPI_PTR *PushConstantsCall2)(VkCommandBuffer, const PushConstants2 *);
typedef void(VKAPI_PTR *PrepareGenerated)(VkCommandBuffer, const void *, VkCommandBuffer);
typedef void(VKAPI_PTR *ExecuteGenerated)(VkCommandBuffer, VkBool32, const void *);
typedef void(VKAPI_PTR *BindSetsCall2)(VkCommandBuffer, const BindSets2 *);
typedef void(VKAPI_PTR *PushSetCall2)(VkCommandBuffer, const PushSet2 *);
typedef void(VKAPI_PTR *PushTemplateCall2)(VkCommandBuffer, const PushTemplate2 *);
typedef void(VKAPI_PTR *SetBufferOffsetsCall2)(VkCommandBuffer, const SetBufferOffsets2 *);
