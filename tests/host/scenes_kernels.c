// How a kernel is built, and how its values are pushed.
#include "host.h"

#include <stddef.h>

static void plain(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir_run(host, &stir, 3);
}

// Four kernels of one module: one built twice, one with no name, and one that is never used.
static void pipelines(Host *host) {
    const KernelDesc descs[] = {
        {"built-twice"}, {"built-twice"}, {"a name/with: \"marks\""}, {.nameless = true}};
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        Stir stir = stir_new(host, descs[i]);
        stir_run(host, &stir, i + 1);
    }
    kernel_new(host, (KernelDesc){"never-used"});
}

static void inline_module(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){.build = BUILD_INLINE_MODULE});
    stir_run(host, &stir, 3);
}

// Binding either kind unbinds the other.
static void shader_objects(Host *host) {
    Stir stirs[] = {stir_in_place(host, (KernelDesc){.build = BUILD_SHADER_OBJECT}),
                    stir_in_place(host, (KernelDesc){"between-shader-objects"})};
    VkCommandBuffer commands = commands_start(host);
    for (uint32_t i = 0; i < 5; i++) {
        stir_bind(host, commands, &stirs[i % 2]);
        stir_dispatch(commands, &stirs[i % 2]);
    }
    commands_finish(host, commands);
}

static void push_part(VkCommandBuffer commands, const Stir *stir, uint32_t offset, uint32_t bytes) {
    vkCmdPushConstants(commands, stir->kernel.layout, VK_SHADER_STAGE_COMPUTE_BIT, offset, bytes,
                       (const char *)&stir->push + offset);
}

// All members before the pipeline is bound, in two parts; then one member, and a word that nothing reads.
static void push_in_parts(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    VkCommandBuffer commands = commands_start(host);
    push_part(commands, &stir, 8, 8);
    push_part(commands, &stir, 0, 8);
    stir_bind(host, commands, &stir);
    for (uint32_t i = 0; i < 6; i++) {
        commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
        stir_expect(&stir, 1);
        stir.push.mode = i % 3;
        push_part(commands, &stir, offsetof(StirPush, mode), sizeof stir.push.mode);
        vkCmdPushConstants(commands, stir.kernel.layout, VK_SHADER_STAGE_COMPUTE_BIT, 20, sizeof i, &i);
    }
    commands_finish(host, commands);
}

// Reads past the end of its range, where the buffer goes on, and must see zeros there.
static void read_too_far(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir.source.count = WORDS / 2;
    stir_run(host, &stir, 3);
}

static void robust_pipeline(Host *host) {
    VkPipelineRobustnessCreateInfoEXT robustness = {
        VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT,
        .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT};
    Stir stir = stir_new(host, (KernelDesc){.stage_next = &robustness});
    stir_run(host, &stir, 3);
}

static void subgroup_size(Host *host) {
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
    vkGetPhysicalDeviceProperties2(host->physical, &properties);
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
        sizes.minSubgroupSize};
    Stir stir = stir_new(host, (KernelDesc){
                                   .module = "subgroups",
                                   .stage_flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                                   .stage_next = &size,
                               });
    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, &stir);
    commands_dispatch(commands, WORDS / 128, 1);
    commands_finish(host, commands);
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(stir.target)[i] =
            range_expected(stir.source)[i] * stir.kernel.factor + sizes.minSubgroupSize;
    }
}

const Scene kernel_scenes[] = {
    {"plain", plain},
    {"vulkan-1-0", plain, NEED_VULKAN_1_0},
    {"pipelines", pipelines},
    {"inline-module", inline_module, NEED_MAINTENANCE_5},
    {"shader-objects", shader_objects, NEED_SHADER_OBJECTS},
    {"push-in-parts", push_in_parts},
    {"robust", plain, NEED_ROBUST},
    {"robust-2", read_too_far, NEED_ROBUST | NEED_ROBUST_2},
    {"robust-pipeline", robust_pipeline, NEED_PIPELINE_ROBUSTNESS},
    {"subgroup-size", subgroup_size, NEED_SUBGROUP_SIZE},
    {0},
};
