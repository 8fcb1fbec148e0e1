#include "gpu/features.h"

#include "base/text.h"
#include "gpu/unknown_needs.h"

// Every feature structure is this head and then flags, and none has more than the basic one.
typedef VkPhysicalDeviceFeatures2 AnyFeatures;

static VkBool32 *flag_in(AnyFeatures *structure, const Feature *feature) {
    return (VkBool32 *)((char *)structure + feature->offset);
}

static bool predates(const Physical *physical, uint32_t core) {
    return !core || physical->api_version < core;
}

static bool takes_extension(const Physical *physical, const Feature *feature) {
    return feature->extension && predates(physical, feature->core);
}

// Some flags are only in the structure of all that Vulkan 1.2 added, and that may not be chained together
// with the structures that it replaces (VUID-VkDeviceCreateInfo-pNext-02830).
static Feature as_enabled(const Physical *physical, Feature feature) {
    if (feature.offset_in_1_2 && physical->api_version >= VK_API_VERSION_1_2) {
        feature.type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
        feature.offset = feature.offset_in_1_2;
    }
    return feature;
}

static bool is_offered(const Physical *physical, const Feature *feature) {
    if ((!feature->extension && physical->api_version < feature->core) ||
        (takes_extension(physical, feature) && !physical_has_extension(physical, feature->extension)) ||
        (feature->subgroup_operation & ~physical->subgroup_operations)) {
        return false;
    }
    if (!feature->type) {
        return true;
    }
    AnyFeatures own = {feature->type};
    AnyFeatures head = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &own};
    vkGetPhysicalDeviceFeatures2(physical->handle, feature->type == head.sType ? &own : &head);
    return *flag_in(&own, feature);
}

static void enable(FeatureSet *set, const Physical *physical, const Feature *feature) {
    set->has[feature - feature_table] = feature->type || takes_extension(physical, feature);
}

static bool refuse_lack(const Feature *feature, Error *why_not) {
    if (feature->name && feature->extension && !feature->core) { // two vendors may give flags one name
        return FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %s (of %s)", feature->name,
                    feature->extension);
    }
    return FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %s",
                feature->name ? feature->name : feature->extension);
}

static bool add(FeatureSet *set, const Physical *physical, uint32_t need, const char *spirv_extension,
                Error *why_not) {
    const Feature *first_way = NULL;
    bool has_way = false;
    for (const Feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        bool is_way = feature->choice == FEATURE_ONE_OF;
        // Each flag may serve some instruction, but a second extension for the same need serves none.
        if (feature->need != need || !text_equal(feature->spirv_extension, spirv_extension) ||
            (is_way && has_way && !feature->type)) {
            continue;
        }
        first_way = !first_way && is_way ? feature : first_way;
        if (is_offered(physical, feature)) {
            enable(set, physical, feature);
            has_way |= is_way;
        } else if (feature->choice == FEATURE_REQUIRED) {
            return refuse_lack(has_way || !first_way ? feature : first_way, why_not);
        }
    }
    return !first_way || has_way || refuse_lack(first_way, why_not);
}

static bool add_capability(FeatureSet *set, const Physical *physical, uint32_t capability, Error *why_not) {
    bool ok = add(set, physical, capability, NULL, why_not);
    for (size_t i = 0; ok && i < implied_capability_count; i++) {
        ok = implied_capabilities[i].capability != capability ||
             add_capability(set, physical, implied_capabilities[i].other, why_not);
    }
    return ok;
}

// Null unless the table has it and the device offers it.
static const Feature *find_offered(const Physical *physical, const char *name) {
    for (const Feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        if (text_equal(feature->name, name)) {
            return is_offered(physical, feature) ? feature : NULL;
        }
    }
    return NULL;
}

bool features_offered_by_name(const Physical *physical, const char *name) {
    return find_offered(physical, name) != NULL;
}

bool features_add_by_name(FeatureSet *set, const Physical *physical, const char *name, Error *why_not) {
    const Feature *feature = find_offered(physical, name);
    if (feature) {
        enable(set, physical, feature);
    }
    return feature || FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %s", name);
}

bool features_add(FeatureSet *set, const Physical *physical, uint32_t need, Error *why_not) {
    return add(set, physical, need, NULL, why_not);
}

bool features_offered(const Physical *physical, uint32_t need) {
    Error ignored;
    return features_add(&(FeatureSet){0}, physical, need, &ignored);
}

static bool takes_spirv_version(const Physical *physical, uint32_t version, Error *why_not) {
    uint32_t minor = version >> 8 & 0xff;
    uint32_t vulkan_minor = minor <= 3 ? 1 : minor <= 5 ? 2 : 3;
    uint32_t offered_minor = VK_API_VERSION_MINOR(physical->api_version);
    return vulkan_minor <= offered_minor || FAIL(why_not, EXIT_DEVICE_FAILED,
                                                 "it is SPIR-V 1.%u, which takes Vulkan 1.%u, and the device "
                                                 "has 1.%u; compile it for vulkan1.%u",
                                                 minor, vulkan_minor, offered_minor, offered_minor);
}

static bool knows_all(const ShaderRequirements *needs, Error *why_not) {
    Arena scratch = {0};
    StringList unknown =
        unknown_needs(&scratch, needs->capabilities.items, needs->capabilities.count, &needs->extensions);
    bool known = !unknown.count || FAIL(why_not, EXIT_DEVICE_FAILED, "unswitch cannot enable %s",
                                        text_list(&scratch, &unknown, "and"));
    arena_free(&scratch);
    return known;
}

bool features_add_for_shader(FeatureSet *set, const Physical *physical, const ShaderRequirements *needs,
                             Error *why_not) {
    bool ok = takes_spirv_version(physical, needs->spirv_version, why_not) && knows_all(needs, why_not);
    LIST_EACH (const char *, name, &needs->features) { // first, since they tell which alternative it takes
        ok = ok && features_add_by_name(set, physical, *name, why_not);
    }
    LIST_EACH (const uint32_t, capability, &needs->capabilities) {
        ok = ok && add_capability(set, physical, *capability, why_not);
    }
    for (size_t i = 0; ok && i < needs->extensions.count; i++) {
        ok = add(set, physical, NEED_SPIRV_EXTENSION, needs->extensions.items[i], why_not);
    }
    return ok && (!needs->uses_local_size_id || features_add(set, physical, NEED_LOCAL_SIZE_ID, why_not)) &&
           (!needs->initializes_shared || features_add(set, physical, NEED_INITIALIZED_SHARED, why_not));
}

bool features_contain(const FeatureSet *set, const FeatureSet *part) {
    for (size_t row = 0; row < feature_count; row++) {
        if (part->has[row] && !set->has[row]) {
            return false;
        }
    }
    return true;
}

static AnyFeatures *structure_in_chain(Arena *arena, AnyFeatures *chain, VkStructureType type) {
    while (chain->sType != type) {
        if (!chain->pNext) {
            chain->pNext = arena_copy(arena, &(AnyFeatures){type}, sizeof(AnyFeatures));
        }
        chain = chain->pNext;
    }
    return chain;
}

static void add_once(Arena *arena, StringList *extensions, const char *name) {
    if (!text_list_has(extensions, name)) {
        LIST_ADD(arena, extensions, name);
    }
}

static void add_extension(Arena *arena, const Physical *physical, StringList *extensions, const char *name) {
    for (size_t i = 0; i < extension_dependency_count; i++) {
        const ExtensionDependency *dependency = &extension_dependencies[i];
        if (text_equal(dependency->extension, name) && predates(physical, dependency->core)) {
            add_once(arena, extensions, dependency->other);
        }
    }
    add_once(arena, extensions, name);
}

void features_enable(Arena *arena, const FeatureSet *set, const Physical *physical,
                     VkDeviceCreateInfo *info) {
    AnyFeatures *chain = ARENA_NEW(arena, AnyFeatures, 1);
    chain->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    StringList extensions = {0};
    // VUID-VkDeviceCreateInfo-pProperties-04451: a device that offers it must have it enabled.
    if (physical_has_extension(physical, "VK_KHR_portability_subset")) {
        LIST_ADD(arena, &extensions, "VK_KHR_portability_subset");
    }
    for (size_t row = 0; row < feature_count; row++) {
        const Feature *feature = &feature_table[row];
        if (set->has[row] && feature->type) {
            Feature enabled = as_enabled(physical, *feature);
            *flag_in(structure_in_chain(arena, chain, enabled.type), &enabled) = VK_TRUE;
        }
        if (set->has[row] && takes_extension(physical, feature)) {
            add_extension(arena, physical, &extensions, feature->extension);
        }
    }
    info->pNext = chain;
    info->enabledExtensionCount = (uint32_t)extensions.count;
    info->ppEnabledExtensionNames = extensions.items;
}
