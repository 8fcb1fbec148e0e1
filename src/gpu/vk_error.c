#include "gpu/internal.h"

#define RESULT(name, meaning) \
    { name, #name, meaning }

static const struct {
    VkResult result;
    const char *name;
    const char *meaning;
} results[] = {
    RESULT(VK_ERROR_OUT_OF_HOST_MEMORY,
           "the host is out of memory; use smaller buffers or close other programs"),
    RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY,
           "the device is out of memory; use smaller buffers or close other programs that use it"),
    RESULT(VK_ERROR_DEVICE_LOST,
           "the device was lost; the usual causes are an access outside a buffer (try --robust "
           "or larger buffers) and a dispatch so long that the system reset the GPU"),
    RESULT(VK_ERROR_INITIALIZATION_FAILED, "the driver could not set something up"),
    RESULT(VK_ERROR_MEMORY_MAP_FAILED, "the driver could not map memory"),
    RESULT(VK_ERROR_LAYER_NOT_PRESENT,
           "a layer could not be loaded; check VK_INSTANCE_LAYERS and VK_LAYER_PATH"),
    RESULT(VK_ERROR_EXTENSION_NOT_PRESENT, "the driver lacks an extension that it listed"),
    RESULT(VK_ERROR_FEATURE_NOT_PRESENT, "the driver lacks a feature that the work needs"),
    RESULT(VK_ERROR_INCOMPATIBLE_DRIVER, "no Vulkan driver was found. " INSTALL_A_DRIVER),
    RESULT(VK_ERROR_TOO_MANY_OBJECTS, "the driver can make no more objects; use fewer variants or buffers"),
    RESULT(VK_ERROR_OUT_OF_POOL_MEMORY, "a descriptor pool ran out"),
    RESULT(VK_ERROR_INVALID_SHADER_NV, "the driver's compiler refused the shader; --validate may say why"),
    RESULT(VK_ERROR_UNKNOWN, "the driver failed and gave no cause; --validate may say why"),
    RESULT(VK_INCOMPLETE, "a list changed while it was read; try again"),
    RESULT(VK_NOT_READY, "the device finished without writing its timestamps"),
};

bool vulkan_succeeded(VkResult result, const char *function, Error *error) {
    if (result == VK_SUCCESS) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (results[i].result == result) {
            return FAIL(error, EXIT_DEVICE_FAILED, "%s (%s gave %s)", results[i].meaning, function,
                        results[i].name);
        }
    }
    return FAIL(error, EXIT_DEVICE_FAILED, "the driver failed (%s gave the result %d)", function,
                (int)result);
}
