#include "support/testing.h"

#include "base/text.h"
#include "gpu/features.h"

static VkDeviceCreateInfo enable_all_for(Arena *arena, uint32_t api_version, uint32_t need,
                                         uint32_t other_need) {
    FeatureSet set = {0};
    for (size_t row = 0; row < feature_count; row++) {
        const Feature *feature = &feature_table[row];
        set.has[row] = feature->type && (feature->need == need || feature->need == other_need);
    }
    VkDeviceCreateInfo info = {0};
    features_enable(arena, &set, &(Physical){.api_version = api_version}, &info);
    return info;
}

static void from_vulkan_1_2_its_features_share_one_structure(void **state) {
    VkDeviceCreateInfo info =
        enable_all_for(*state, VK_API_VERSION_1_3, SpvCapabilityInt8, SpvCapabilityGroupNonUniform);
    const VkPhysicalDeviceVulkan12Features *added = ((const VkPhysicalDeviceFeatures2 *)info.pNext)->pNext;
    assert_int_equal(added->sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    assert_true(added->shaderInt8 && added->subgroupBroadcastDynamicId && !added->shaderFloat16);
    assert_null(added->pNext);
    assert_int_equal(info.enabledExtensionCount, 0);
}

static void before_that_each_takes_its_extension_once(void **state) {
    VkDeviceCreateInfo info =
        enable_all_for(*state, VK_API_VERSION_1_1, SpvCapabilityInt8, SpvCapabilityFloat16);
    const VkPhysicalDeviceShaderFloat16Int8Features *own =
        ((const VkPhysicalDeviceFeatures2 *)info.pNext)->pNext;
    assert_int_equal(own->sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
    assert_true(own->shaderInt8 && own->shaderFloat16);
    assert_int_equal(info.enabledExtensionCount, 1);
    assert_string_equal(info.ppEnabledExtensionNames[0], "VK_KHR_shader_float16_int8");
}

static const char *extensions_for(Arena *arena, uint32_t api_version, uint32_t need) {
    VkDeviceCreateInfo info = enable_all_for(arena, api_version, need, need);
    StringList names = {0};
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++) {
        LIST_ADD(arena, &names, info.ppEnabledExtensionNames[i]);
    }
    return text_join(arena, &names, " ");
}

static void an_extension_brings_those_that_it_takes_in_that_version(void **state) {
    enum { QUAD_CONTROL = 5087, MATRIX_REDUCTIONS = 5430 };
    assert_string_equal(
        extensions_for(*state, VK_API_VERSION_1_1, QUAD_CONTROL),
        "VK_KHR_shader_maximal_reconvergence VK_KHR_vulkan_memory_model VK_KHR_shader_quad_control");
    assert_string_equal(extensions_for(*state, VK_API_VERSION_1_2, QUAD_CONTROL),
                        "VK_KHR_shader_maximal_reconvergence VK_KHR_shader_quad_control");
    assert_string_equal(extensions_for(*state, VK_API_VERSION_1_3, MATRIX_REDUCTIONS),
                        "VK_KHR_cooperative_matrix VK_NV_cooperative_matrix2");
}

static void assert_flag_is_at(const char *name, VkStructureType type, size_t offset) {
    size_t rows = 0;
    for (const Feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        if (text_equal(feature->name, name)) {
            assert_int_equal(feature->type, type);
            assert_int_equal(feature->offset, offset);
            rows++;
        }
    }
    assert_true(rows > 0);
}

#define ASSERT_FLAG(Struct, TYPE, flag)                                \
    assert_flag_is_at(#flag, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, \
                      offsetof(VkPhysicalDevice##Struct, flag))

static void the_numbers_are_those_of_the_headers(void **state) {
    (void)state;
    assert_flag_is_at("shaderInt16", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                      offsetof(VkPhysicalDeviceFeatures2, features.shaderInt16));
    ASSERT_FLAG(16BitStorageFeatures, 16BIT_STORAGE_FEATURES, storagePushConstant16);
    ASSERT_FLAG(DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES, runtimeDescriptorArray);
    ASSERT_FLAG(Vulkan12Features, VULKAN_1_2_FEATURES, subgroupBroadcastDynamicId);
    ASSERT_FLAG(Maintenance4Features, MAINTENANCE_4_FEATURES, maintenance4);
    ASSERT_FLAG(ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
                shaderSharedFloat64AtomicMinMax);
}

// VUID-VkDeviceCreateInfo-pNext-02830
static void no_structure_stands_beside_the_one_that_it_was_promoted_to(void **state) {
    static const VkStructureType promoted[] = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
        // The parts of these are used in their place.
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    FeatureSet all = {0};
    for (size_t row = 0; row < feature_count; row++) {
        all.has[row] = true;
        assert_true(feature_table[row].offset + sizeof(VkBool32) <= sizeof(VkPhysicalDeviceFeatures2));
    }
    VkDeviceCreateInfo info = {0};
    features_enable(*state, &all, &(Physical){.api_version = VK_API_VERSION_1_3}, &info);
    for (const VkBaseInStructure *link = info.pNext; link; link = link->pNext) {
        for (size_t i = 0; i < COUNT_OF(promoted); i++) {
            assert_int_not_equal(link->sType, promoted[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(from_vulkan_1_2_its_features_share_one_structure),
        TEST(before_that_each_takes_its_extension_once),
        TEST(an_extension_brings_those_that_it_takes_in_that_version),
        TEST(the_numbers_are_those_of_the_headers),
        TEST(no_structure_stands_beside_the_one_that_it_was_promoted_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
