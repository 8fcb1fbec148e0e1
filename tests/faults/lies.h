// What the stand-in loader says about a device that lavapipe is not: one with other timestamps, or with
// statistics.
#pragma once

#include <stdbool.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include "faults/calls.h"

void log_call(const char *name);
void crash(void);
bool is_set(const char *variable, const char *value);
bool is_dropped(const char *command);
void note_call(const char *name);

#define DECLARE_REAL(name, ...) extern PFN_##name real_##name;
FALLIBLE_CALLS(DECLARE_REAL)
LOGGED_CALLS(DECLARE_REAL)
QUERIES(DECLARE_REAL)

#define LIE_real(name, parameters)
#define LIE_lying(name, parameters) VkResult lying_##name parameters; // NOLINT(bugprone-macro-parentheses)
#define DECLARE_LIE(name, call, parameters, arguments) LIE_##call(name, parameters)
FALLIBLE_CALLS(DECLARE_LIE)

void VKAPI_CALL spoiled_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                                 VkQueueFamilyProperties *out);
void VKAPI_CALL spoiled_vkGetPhysicalDeviceProperties(VkPhysicalDevice physical,
                                                      VkPhysicalDeviceProperties *out);
void VKAPI_CALL spoiled_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical,
                                                     VkPhysicalDeviceFeatures2 *out);
void VKAPI_CALL spoiled_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out);
