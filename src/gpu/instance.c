// The loader, the instance and the validation layer.
#include <stdio.h>

#include "base/text.h"
#include "gpu/internal.h"

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

// The layer calls back on the thread that made the call.
static _Thread_local ValidationLog *own_log;

void validation_divert(ValidationLog *log) {
    own_log = log;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *context) {
    (void)severity;
    (void)type;
    ValidationLog *log = own_log ? own_log : context;
    if (atomic_fetch_add(&log->count, 1) == 0) {
        snprintf(log->first, sizeof log->first, "%s", data->pMessage);
        log->is_outdated = text_equal(data->pMessageIdName, "VUID-VkDeviceCreateInfo-pNext-pNext");
    }
    return VK_FALSE;
}

bool validation_is_clean(ValidationLog *log, Error *error) {
    unsigned count = atomic_exchange(&log->count, 0);
    if (count && log->is_outdated) {
        return FAIL(
            error, EXIT_CHECK_FAILED,
            "the validation layer is older than a feature that the shader takes, and cannot check it; "
            "install a current layer, or leave out --validate");
    }
    return count == 0 ||
           FAIL(error, EXIT_CHECK_FAILED, "the validation layer gave %u message%s. The first:\n%s", count,
                count == 1 ? "" : "s", log->first);
}

static bool has_portability(Arena *arena, bool *found, Error *error) {
    uint32_t count = 0;
    if (!VULKAN(error, vkEnumerateInstanceExtensionProperties, NULL, &count, NULL)) {
        return false;
    }
    VkExtensionProperties *extensions = ARENA_NEW(arena, VkExtensionProperties, count);
    if (!VULKAN(error, vkEnumerateInstanceExtensionProperties, NULL, &count, extensions)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        *found |= text_equal(extensions[i].extensionName, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    }
    return true;
}

static bool create(Arena *arena, Instance *instance, bool validate, Error *error) {
    bool portable = false;
    if (!has_portability(arena, &portable, error)) {
        return false;
    }
    StringList extensions = {0};
    if (portable) {
        LIST_ADD(arena, &extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    }
    if (validate) {
        LIST_ADD(arena, &extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        LIST_ADD(arena, &extensions, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    }
    VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    // The layer would otherwise remember modules between runs, in a file, and not look at them again.
    VkValidationFeatureDisableEXT cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    VkValidationFeaturesEXT checks = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
        .disabledValidationFeatureCount = 1,
        .pDisabledValidationFeatures = &cache,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &checks : NULL,
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "unswitch",
                                                 .apiVersion = instance->api_version},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = &validation_layer,
        .enabledExtensionCount = (uint32_t)extensions.count,
        .ppEnabledExtensionNames = extensions.items,
    };
    VkInstance handle = VK_NULL_HANDLE;
    VkResult result = vkCreateInstance(&info, NULL, &handle);
    if (validate && result == VK_ERROR_LAYER_NOT_PRESENT) {
        return FAIL(error, EXIT_DEVICE_FAILED,
                    "--validate needs the layer %s, which is not installed (Debian: vulkan-validationlayers)",
                    validation_layer);
    }
    if (!vulkan_succeeded(result, "vkCreateInstance", error)) {
        return false;
    }
    instance->handle = handle;
    volkLoadInstance(handle);
    return true;
}

static bool listen_to_validation(Instance *instance, Error *error) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = &instance->log,
    };
    return VULKAN_CREATE(error, &instance->messenger, vkCreateDebugUtilsMessengerEXT, instance->handle,
                         &info);
}

bool instance_open(Instance *instance, bool validate, Error *error) {
    if (volkInitialize() != VK_SUCCESS) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the Vulkan loader is not installed (Debian: libvulkan1)");
    }
    uint32_t version = VK_API_VERSION_1_0;
    if (vkEnumerateInstanceVersion && !VULKAN(error, vkEnumerateInstanceVersion, &version)) {
        return false;
    }
    if (version < VK_API_VERSION_1_1) {
        return FAIL(error, EXIT_DEVICE_FAILED,
                    "the Vulkan loader has only version 1.0; install one with 1.1 or later");
    }
    instance->api_version = MIN_OF(version, VK_API_VERSION_1_3);
    Arena scratch = {0};
    bool ok =
        create(&scratch, instance, validate, error) && (!validate || listen_to_validation(instance, error));
    arena_free(&scratch);
    return ok;
}

void instance_close(Instance *instance) {
    if (instance->messenger) {
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    }
    if (instance->handle) {
        vkDestroyInstance(instance->handle, NULL);
    }
}
