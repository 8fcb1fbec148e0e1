// The functions of whatever is below the layer. One that it lacks is null.
#pragma once

#include "recent_vulkan.h"

#define INSTANCE_CALLS(CALL)                     \
    CALL(DestroyInstance)                        \
    CALL(GetPhysicalDeviceImageFormatProperties) \
    CALL(GetPhysicalDeviceMemoryProperties)      \
    CALL(GetPhysicalDeviceProperties)            \
    CALL(GetPhysicalDeviceQueueFamilyProperties)

// One that is missing is also sought with KHR after its name. OTHER is for those that old headers lack.
#define DEVICE_CALLS(CALL, OTHER)                                                      \
    CALL(AllocateCommandBuffers)                                                       \
    CALL(AllocateDescriptorSets)                                                       \
    CALL(AllocateMemory)                                                               \
    CALL(BeginCommandBuffer)                                                           \
    CALL(BindBufferMemory)                                                             \
    CALL(BindBufferMemory2)                                                            \
    CALL(CmdBindDescriptorSets)                                                        \
    OTHER(CmdBindDescriptorSets2, BindSetsCall2)                                       \
    CALL(CmdBindPipeline)                                                              \
    OTHER(CmdBindShadersEXT, BindShaders)                                              \
    CALL(CmdCopyBuffer)                                                                \
    CALL(CmdCopyImageToBuffer)                                                         \
    CALL(CmdCopyQueryPoolResults)                                                      \
    CALL(CmdDispatch)                                                                  \
    CALL(CmdDispatchBase)                                                              \
    CALL(CmdDispatchIndirect)                                                          \
    CALL(CmdExecuteCommands)                                                           \
    OTHER(CmdExecuteGeneratedCommandsEXT, ExecuteGenerated)                            \
    OTHER(CmdExecuteGeneratedCommandsNV, ExecuteGenerated)                             \
    CALL(CmdFillBuffer)                                                                \
    CALL(CmdPipelineBarrier)                                                           \
    OTHER(CmdPreprocessGeneratedCommandsEXT, PrepareGenerated)                         \
    CALL(CmdPushConstants)                                                             \
    OTHER(CmdPushConstants2, PushConstantsCall2)                                       \
    OTHER(CmdPushDescriptorSet, PFN_vkCmdPushDescriptorSetKHR)                         \
    OTHER(CmdPushDescriptorSet2, PushSetCall2)                                         \
    OTHER(CmdPushDescriptorSetWithTemplate, PFN_vkCmdPushDescriptorSetWithTemplateKHR) \
    OTHER(CmdPushDescriptorSetWithTemplate2, PushTemplateCall2)                        \
    CALL(CmdResetQueryPool)                                                            \
    OTHER(CmdSetDescriptorBufferOffsets2EXT, SetBufferOffsetsCall2)                    \
    CALL(CmdSetDescriptorBufferOffsetsEXT)                                             \
    CALL(CmdWriteTimestamp)                                                            \
    CALL(CreateBuffer)                                                                 \
    CALL(CreateBufferView)                                                             \
    CALL(CreateCommandPool)                                                            \
    CALL(CreateComputePipelines)                                                       \
    CALL(CreateDescriptorSetLayout)                                                    \
    CALL(CreateDescriptorUpdateTemplate)                                               \
    CALL(CreateImage)                                                                  \
    CALL(CreateImageView)                                                              \
    CALL(CreatePipelineLayout)                                                         \
    CALL(CreateQueryPool)                                                              \
    CALL(CreateSampler)                                                                \
    CALL(CreateShaderModule)                                                           \
    OTHER(CreateShadersEXT, CreateShaders)                                             \
    CALL(DestroyBuffer)                                                                \
    CALL(DestroyBufferView)                                                            \
    CALL(DestroyCommandPool)                                                           \
    CALL(DestroyDescriptorPool)                                                        \
    CALL(DestroyDescriptorSetLayout)                                                   \
    CALL(DestroyDescriptorUpdateTemplate)                                              \
    CALL(DestroyDevice)                                                                \
    CALL(DestroyImage)                                                                 \
    CALL(DestroyImageView)                                                             \
    CALL(DestroyPipeline)                                                              \
    CALL(DestroyPipelineLayout)                                                        \
    CALL(DestroyQueryPool)                                                             \
    CALL(DestroySampler)                                                               \
    OTHER(DestroyShaderEXT, PFN_vkDestroyPipeline)                                     \
    CALL(DestroyShaderModule)                                                          \
    CALL(DeviceWaitIdle)                                                               \
    CALL(FreeCommandBuffers)                                                           \
    CALL(FreeDescriptorSets)                                                           \
    CALL(FreeMemory)                                                                   \
    CALL(GetBufferDeviceAddress)                                                       \
    CALL(GetBufferDeviceAddressEXT)                                                    \
    CALL(GetBufferMemoryRequirements)                                                  \
    CALL(GetDeviceBufferMemoryRequirements)                                            \
    CALL(GetDeviceImageMemoryRequirements)                                             \
    CALL(GetFenceStatus)                                                               \
    CALL(MapMemory)                                                                    \
    CALL(QueueSubmit)                                                                  \
    CALL(QueueSubmit2)                                                                 \
    CALL(QueueWaitIdle)                                                                \
    CALL(ResetCommandBuffer)                                                           \
    CALL(ResetCommandPool)                                                             \
    CALL(ResetDescriptorPool)                                                          \
    CALL(SetDebugUtilsObjectNameEXT)                                                   \
    CALL(UpdateDescriptorSetWithTemplate)                                              \
    CALL(UpdateDescriptorSets)                                                         \
    CALL(WaitForFences)                                                                \
    CALL(WaitSemaphores)

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define DECLARE_CALL(name) PFN_vk##name name;
#define DECLARE_OTHER(name, Type) Type name;
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    INSTANCE_CALLS(DECLARE_CALL)
} InstanceCalls;

typedef struct {
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    DEVICE_CALLS(DECLARE_CALL, DECLARE_OTHER)
} DeviceCalls;
