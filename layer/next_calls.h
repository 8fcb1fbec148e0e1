// The functions of whatever is below the layer. One that it lacks is null.
#pragma once

#include "recent_vulkan.h"

#define INSTANCE_CALLS(CALL)                \
    CALL(DestroyInstance)                   \
    CALL(GetPhysicalDeviceMemoryProperties) \
    CALL(GetPhysicalDeviceProperties)       \
    CALL(GetPhysicalDeviceQueueFamilyProperties)

// One that is missing is also sought with KHR after its name. OTHER is for those that old headers lack.
#define DEVICE_CALLS(CALL, OTHER)                           \
    CALL(AllocateCommandBuffers)                            \
    CALL(AllocateMemory)                                    \
    CALL(BeginCommandBuffer)                                \
    CALL(BindBufferMemory)                                  \
    CALL(CmdBindPipeline)                                   \
    OTHER(CmdBindShadersEXT, BindShaders)                   \
    CALL(CmdCopyQueryPoolResults)                           \
    CALL(CmdDispatch)                                       \
    CALL(CmdDispatchBase)                                   \
    CALL(CmdDispatchIndirect)                               \
    CALL(CmdExecuteCommands)                                \
    OTHER(CmdExecuteGeneratedCommandsEXT, ExecuteGenerated) \
    OTHER(CmdExecuteGeneratedCommandsNV, ExecuteGenerated)  \
    CALL(CmdFillBuffer)                                     \
    CALL(CmdPipelineBarrier)                                \
    CALL(CmdPushConstants)                                  \
    OTHER(CmdPushConstants2, PushConstantsCall2)            \
    CALL(CmdResetQueryPool)                                 \
    CALL(CmdWriteTimestamp)                                 \
    CALL(CreateBuffer)                                      \
    CALL(CreateCommandPool)                                 \
    CALL(CreateComputePipelines)                            \
    CALL(CreateQueryPool)                                   \
    CALL(CreateShaderModule)                                \
    OTHER(CreateShadersEXT, CreateShaders)                  \
    CALL(DestroyBuffer)                                     \
    CALL(DestroyCommandPool)                                \
    CALL(DestroyDescriptorSetLayout)                        \
    CALL(DestroyDevice)                                     \
    CALL(DestroyPipeline)                                   \
    CALL(DestroyPipelineLayout)                             \
    CALL(DestroyQueryPool)                                  \
    OTHER(DestroyShaderEXT, PFN_vkDestroyPipeline)          \
    CALL(DestroyShaderModule)                               \
    CALL(DeviceWaitIdle)                                    \
    CALL(FreeCommandBuffers)                                \
    CALL(FreeMemory)                                        \
    CALL(GetBufferMemoryRequirements)                       \
    CALL(GetFenceStatus)                                    \
    CALL(MapMemory)                                         \
    CALL(QueueSubmit)                                       \
    CALL(QueueSubmit2)                                      \
    CALL(QueueWaitIdle)                                     \
    CALL(ResetCommandBuffer)                                \
    CALL(ResetCommandPool)                                  \
    CALL(SetDebugUtilsObjectNameEXT)                        \
    CALL(WaitForFences)                                     \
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
