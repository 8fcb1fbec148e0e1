// What the scenes need of extensions that are newer than the oldest headers that we build with.
#pragma once

#include <volk.h>

#ifndef VK_KHR_maintenance5
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR ((VkStructureType)1000470000)
#endif

#ifndef VK_KHR_maintenance6
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_FEATURES_KHR ((VkStructureType)1000545000)
#endif

#ifndef VK_EXT_shader_object
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT ((VkStructureType)1000482000)
#define VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT ((VkStructureType)1000482002)
#define VK_OBJECT_TYPE_SHADER_EXT ((VkObjectType)1000482000)
#define VK_SHADER_CODE_TYPE_SPIRV_EXT 1

VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

typedef struct {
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
} VkShaderCreateInfoEXT;

typedef VkResult (*PFN_vkCreateShadersEXT)(VkDevice, uint32_t, const VkShaderCreateInfoEXT *,
                                           const VkAllocationCallbacks *, VkShaderEXT *);
typedef void (*PFN_vkDestroyShaderEXT)(VkDevice, VkShaderEXT, const VkAllocationCallbacks *);
typedef void (*PFN_vkCmdBindShadersEXT)(VkCommandBuffer, uint32_t, const VkShaderStageFlagBits *,
                                        const VkShaderEXT *);
#endif

#define DEVICE_FUNCTION(host, name) ((PFN_##name)vkGetDeviceProcAddr((host)->device, #name))
