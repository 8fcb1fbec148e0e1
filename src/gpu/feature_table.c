#include "gpu/feature_table.h"

// A feature structure is a type, a pointer and a row of flags.
#define FLAG_OFFSET(index) (sizeof(VkBaseOutStructure) + (index) * sizeof(VkBool32))

#define CAP(number, name) .need = (number)
#define SPV(name) .need = NEED_SPIRV_EXTENSION, .spirv_extension = (name)
#define VULKAN_1(minor) VK_MAKE_API_VERSION(0, 1, minor, 0)
#define FLAG(structure, index) .type = (VkStructureType)(structure), .offset = FLAG_OFFSET(index)
#define IN_1_2(index) .offset_in_1_2 = FLAG_OFFSET(index)

#include "gpu/feature_table.inc"

const size_t feature_count = COUNT_OF(feature_table);
const size_t extension_dependency_count = COUNT_OF(extension_dependencies);
const size_t implied_capability_count = COUNT_OF(implied_capabilities);
_Static_assert(COUNT_OF(feature_table) <= MAX_FEATURES, "raise MAX_FEATURES");
