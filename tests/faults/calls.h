// The calls that the stand-in loader watches. A fallible one goes to the `real` function, or to a `lying` one
// in lies.h.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// clang-format off
#define ALLOCATOR const VkAllocationCallbacks *allocator
#define CREATE(X, Name, Info, Handle) \
    X(vk##Name, real, (VkDevice device, const Info *info, ALLOCATOR, Handle *out), (device, info, allocator, out))

#define FALLIBLE_CALLS(X) \
    X(vkEnumerateInstanceVersion, real, (uint32_t *out), (out)) \
    X(vkEnumerateInstanceExtensionProperties, real, (const char *layer, uint32_t *count, VkExtensionProperties *out), (layer, count, out)) \
    X(vkCreateInstance, real, (const VkInstanceCreateInfo *info, ALLOCATOR, VkInstance *out), (info, allocator, out)) \
    X(vkCreateDebugUtilsMessengerEXT, real, (VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT *info, ALLOCATOR, VkDebugUtilsMessengerEXT *out), (instance, info, allocator, out)) \
    X(vkEnumeratePhysicalDevices, lying, (VkInstance instance, uint32_t *count, VkPhysicalDevice *out), (instance, count, out)) \
    X(vkEnumerateDeviceExtensionProperties, lying, (VkPhysicalDevice physical, const char *layer, uint32_t *count, VkExtensionProperties *out), (physical, layer, count, out)) \
    X(vkCreateDevice, lying, (VkPhysicalDevice physical, const VkDeviceCreateInfo *info, ALLOCATOR, VkDevice *out), (physical, info, allocator, out)) \
    CREATE(X, CreateBuffer, VkBufferCreateInfo, VkBuffer) \
    CREATE(X, CreateBufferView, VkBufferViewCreateInfo, VkBufferView) \
    CREATE(X, CreateImage, VkImageCreateInfo, VkImage) \
    CREATE(X, CreateImageView, VkImageViewCreateInfo, VkImageView) \
    CREATE(X, CreateSampler, VkSamplerCreateInfo, VkSampler) \
    CREATE(X, AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory) \
    CREATE(X, CreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool) \
    CREATE(X, CreateFence, VkFenceCreateInfo, VkFence) \
    CREATE(X, CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool) \
    CREATE(X, CreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout) \
    CREATE(X, CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool) \
    CREATE(X, CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout) \
    CREATE(X, CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule) \
    X(vkCreateComputePipelines, lying, (VkDevice device, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *info, ALLOCATOR, VkPipeline *out), (device, cache, count, info, allocator, out)) \
    X(vkCreateRayTracingPipelinesKHR, real, (VkDevice device, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t count, const VkRayTracingPipelineCreateInfoKHR *info, ALLOCATOR, VkPipeline *out), (device, deferred, cache, count, info, allocator, out)) \
    X(vkGetRayTracingShaderGroupHandlesKHR, real, (VkDevice device, VkPipeline pipeline, uint32_t first, uint32_t count, size_t size, void *out), (device, pipeline, first, count, size, out)) \
    X(vkGetPipelineExecutablePropertiesKHR, lying, (VkDevice device, const VkPipelineInfoKHR *info, uint32_t *count, VkPipelineExecutablePropertiesKHR *out), (device, info, count, out)) \
    X(vkGetPipelineExecutableInternalRepresentationsKHR, lying, (VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count, VkPipelineExecutableInternalRepresentationKHR *out), (device, info, count, out)) \
    X(vkGetPipelineExecutableStatisticsKHR, lying, (VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count, VkPipelineExecutableStatisticKHR *out), (device, info, count, out)) \
    X(vkBindBufferMemory, real, (VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset), (device, buffer, memory, offset)) \
    X(vkBindImageMemory, real, (VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset), (device, image, memory, offset)) \
    X(vkGetPhysicalDeviceImageFormatProperties, real, (VkPhysicalDevice physical, VkFormat format, VkImageType type, VkImageTiling tiling, VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties *out), (physical, format, type, tiling, usage, flags, out)) \
    X(vkMapMemory, real, (VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void **out), (device, memory, offset, size, flags, out)) \
    X(vkAllocateCommandBuffers, real, (VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out), (device, info, out)) \
    X(vkAllocateDescriptorSets, real, (VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out), (device, info, out)) \
    X(vkResetCommandPool, real, (VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags), (device, pool, flags)) \
    X(vkBeginCommandBuffer, real, (VkCommandBuffer commands, const VkCommandBufferBeginInfo *info), (commands, info)) \
    X(vkEndCommandBuffer, real, (VkCommandBuffer commands), (commands)) \
    X(vkResetFences, real, (VkDevice device, uint32_t count, const VkFence *fences), (device, count, fences)) \
    X(vkQueueSubmit, real, (VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence), (queue, count, info, fence)) \
    X(vkWaitForFences, real, (VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout), (device, count, fences, all, timeout)) \
    X(vkGetQueryPoolResults, lying, (VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size, void *out, VkDeviceSize stride, VkQueryResultFlags flags), (device, pool, first, count, size, out, stride, flags))

#define DESTROY(X, Name, Handle) X(vk##Name, (VkDevice device, Handle object, ALLOCATOR), (device, object, allocator))

#define LOGGED_CALLS(X) \
    COMMANDS(X) \
    X(vkDestroyInstance, (VkInstance object, ALLOCATOR), (object, allocator)) \
    X(vkDestroyDevice, (VkDevice object, ALLOCATOR), (object, allocator)) \
    X(vkDestroyDebugUtilsMessengerEXT, (VkInstance instance, VkDebugUtilsMessengerEXT object, ALLOCATOR), (instance, object, allocator)) \
    DESTROY(X, DestroyBuffer, VkBuffer) \
    DESTROY(X, DestroyBufferView, VkBufferView) \
    DESTROY(X, DestroyImage, VkImage) \
    DESTROY(X, DestroyImageView, VkImageView) \
    DESTROY(X, DestroySampler, VkSampler) \
    DESTROY(X, FreeMemory, VkDeviceMemory) \
    DESTROY(X, DestroyCommandPool, VkCommandPool) \
    DESTROY(X, DestroyFence, VkFence) \
    DESTROY(X, DestroyQueryPool, VkQueryPool) \
    DESTROY(X, DestroyDescriptorSetLayout, VkDescriptorSetLayout) \
    DESTROY(X, DestroyDescriptorPool, VkDescriptorPool) \
    DESTROY(X, DestroyPipelineLayout, VkPipelineLayout) \
    DESTROY(X, DestroyShaderModule, VkShaderModule) \
    DESTROY(X, DestroyPipeline, VkPipeline)

#define COMMANDS(X) \
    X(vkCmdCopyBuffer, (VkCommandBuffer object, VkBuffer from, VkBuffer to, uint32_t count, const VkBufferCopy *regions), (object, from, to, count, regions)) \
    X(vkCmdCopyBufferToImage, (VkCommandBuffer object, VkBuffer from, VkImage to, VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions), (object, from, to, layout, count, regions)) \
    X(vkCmdFillBuffer, (VkCommandBuffer object, VkBuffer to, VkDeviceSize offset, VkDeviceSize size, uint32_t word), (object, to, offset, size, word)) \
    X(vkCmdDispatch, (VkCommandBuffer object, uint32_t x, uint32_t y, uint32_t z), (object, x, y, z)) \
    X(vkCmdWriteTimestamp, (VkCommandBuffer object, VkPipelineStageFlagBits stage, VkQueryPool pool, uint32_t query), (object, stage, pool, query)) \
    X(vkCmdPipelineBarrier, (VkCommandBuffer object, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *memory, uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images), (object, from, to, flags, count, memory, buffer_count, buffers, image_count, images))

#define QUERIES(X) \
    X(vkGetPhysicalDeviceQueueFamilyProperties, ) \
    X(vkGetDeviceQueue, ) \
    X(vkGetPhysicalDeviceProperties, ) \
    X(vkGetPhysicalDeviceFeatures2, )
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
