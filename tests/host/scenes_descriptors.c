// How buffers are bound.
#include "host.h"

#include <stddef.h>

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER

static void run_with_set(Host *host, const Stir *stir, VkDescriptorSet set) {
    VkCommandBuffer commands = commands_start(host);
    set_bind(commands, &stir->kernel, set);
    kernel_bind(host, commands, &stir->kernel);
    stir_dispatch(commands, stir);
    commands_finish(host, commands);
}

// One write runs on through two bindings. The module does not use the third, whose buffer is then destroyed.
// That one is for another stage, since Mesa 22's lavapipe would write to the freed buffer.
static void stale_descriptor(Host *host) {
    Stir stir = stir_new(
        host, (KernelDesc){.bindings = {{0, 0, STORAGE, 1},
                                        {0, 1, STORAGE, 1},
                                        {0, 2, STORAGE, 1, .stages = VK_SHADER_STAGE_FRAGMENT_BIT}}});
    Range doomed = storage_new(host, WORDS);
    VkDescriptorBufferInfo infos[] = {range_info(stir.source), range_info(stir.target), range_info(doomed)};
    VkDescriptorSet set = set_new(host, stir.kernel.sets[0]);
    set_update(host, set_write(set, 0, STORAGE, 2, infos));
    set_update(host, set_write(set, 2, STORAGE, 1, &infos[2]));
    vkDestroyBuffer(host->device, doomed.buffer->handle, NULL);
    doomed.buffer->handle = VK_NULL_HANDLE;
    run_with_set(host, &stir, set);
}

// The copies swap the bindings, and outlive a change to the set that they came from.
static void copied_descriptors(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    VkDescriptorBufferInfo infos[] = {range_info(stir.target), range_info(stir.source)};
    VkDescriptorSet from = set_new(host, stir.kernel.sets[0]), to = set_new(host, stir.kernel.sets[0]);
    VkWriteDescriptorSet write = set_write(from, 0, STORAGE, 2, infos);
    VkCopyDescriptorSet copies[] = {{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 0, 0, to, 1, 0, 1},
                                    {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 1, 0, to, 0, 0, 1}};
    vkUpdateDescriptorSets(host->device, 1, &write, COUNT_OF(copies), copies);
    set_update(host, set_write(from, 1, STORAGE, 1, infos));
    run_with_set(host, &stir, to);
}

// A set of a pool that was reset may come back under its old handle.
static void reset_sets(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){"before-reset"});
    stir_run(host, &stir, 1);
    CHECK(vkResetDescriptorPool(host->device, host->descriptor_pool, 0));
    stir = stir_new(host, (KernelDesc){0});
    stir_run(host, &stir, 1);
}

// What a template reads: out of order, and with gaps.
typedef struct {
    uint64_t gap;
    VkDescriptorBufferInfo target;
    uint64_t second_gap;
    VkDescriptorBufferInfo source;
} TemplateData;

static VkDescriptorUpdateTemplate template_new(Host *host, const Kernel *kernel,
                                               VkDescriptorUpdateTemplateType type) {
    VkDescriptorUpdateTemplateEntry entries[] = {{1, 0, 1, STORAGE, offsetof(TemplateData, target)},
                                                 {0, 0, 1, STORAGE, offsetof(TemplateData, source)}};
    VkDescriptorUpdateTemplateCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                                                 .descriptorUpdateEntryCount = COUNT_OF(entries),
                                                 .pDescriptorUpdateEntries = entries,
                                                 .templateType = type,
                                                 .descriptorSetLayout = kernel->sets[0],
                                                 .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
                                                 .pipelineLayout = kernel->layout};
    VkDescriptorUpdateTemplate template;
    CHECK(vkCreateDescriptorUpdateTemplate(host->device, &info, NULL, &template));
    host_own(host, VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, template);
    return template;
}

static void set_template(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    TemplateData data = {.source = range_info(stir.source), .target = range_info(stir.target)};
    VkDescriptorSet set = set_new(host, stir.kernel.sets[0]);
    vkUpdateDescriptorSetWithTemplate(
        host->device, set,
        template_new(host, &stir.kernel, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET), &data);
    run_with_set(host, &stir, set);
}

static void push_descriptor(VkCommandBuffer commands, const Kernel *kernel, uint32_t binding, Range range) {
    VkDescriptorBufferInfo info = range_info(range);
    VkWriteDescriptorSet write = set_write(VK_NULL_HANDLE, binding, STORAGE, 1, &info);
    vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1, &write);
}

// The second dispatch keeps the first one's source.
static void push_descriptors(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){.push_descriptors = true});
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &stir.kernel);
    push_descriptor(commands, &stir.kernel, 0, stir.source);
    for (uint32_t i = 0; i < 2; i++) {
        stir.target = storage_new(host, WORDS);
        push_descriptor(commands, &stir.kernel, 1, stir.target);
        stir_dispatch(commands, &stir);
    }
    commands_finish(host, commands);
}

static void push_template(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){.push_descriptors = true});
    TemplateData data = {.source = range_info(stir.source), .target = range_info(stir.target)};
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &stir.kernel);
    vkCmdPushDescriptorSetWithTemplateKHR(
        commands, template_new(host, &stir.kernel, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR),
        stir.kernel.layout, 0, &data);
    stir_dispatch(commands, &stir);
    commands_finish(host, commands);
}

#ifdef VK_KHR_maintenance6 // only with Vulkan's own declarations, which then check those of a layer
static void second_forms(Host *host) {
    const VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
    const char *names[] = {"bind-2", "push-2", "template-2"};
    VkCommandBuffer commands = commands_start(host);
    for (uint32_t form = 0; form < COUNT_OF(names); form++) {
        Stir stir = stir_new(host, (KernelDesc){names[form], .push_descriptors = form > 0});
        VkPipelineLayout layout = stir.kernel.layout;
        VkDescriptorBufferInfo infos[] = {range_info(stir.source), range_info(stir.target)};
        VkDescriptorSet set = form ? VK_NULL_HANDLE : set_new(host, stir.kernel.sets[0]);
        VkWriteDescriptorSet write = set_write(set, 0, STORAGE, 2, infos);
        if (form == 0) {
            set_update(host, write);
            VkBindDescriptorSetsInfoKHR info = {
                VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR, NULL, compute, layout, 0, 1, &set};
            DEVICE_FUNCTION(host, vkCmdBindDescriptorSets2KHR)(commands, &info);
        } else if (form == 1) {
            VkPushDescriptorSetInfoKHR info = {
                VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR, NULL, compute, layout, 0, 1, &write};
            DEVICE_FUNCTION(host, vkCmdPushDescriptorSet2KHR)(commands, &info);
        } else {
            TemplateData data = {.source = infos[0], .target = infos[1]};
            VkPushDescriptorSetWithTemplateInfoKHR info = {
                VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO_KHR,
                NULL,
                template_new(host, &stir.kernel, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR),
                layout,
                0,
                &data};
            DEVICE_FUNCTION(host, vkCmdPushDescriptorSetWithTemplate2KHR)(commands, &info);
        }
        VkPushConstantsInfoKHR push = {VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR,
                                       NULL,
                                       layout,
                                       compute,
                                       0,
                                       sizeof stir.push,
                                       &stir.push};
        DEVICE_FUNCTION(host, vkCmdPushConstants2KHR)(commands, &push);
        kernel_bind(host, commands, &stir.kernel);
        commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
        stir_expect(&stir, 1);
    }
    commands_finish(host, commands);
}
#endif

// Offsets go by set, binding and element, which is not the order in which the layout lists them.
static void dynamic_offsets(Host *host) {
    const VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    Kernel kernel = kernel_new(
        host, (KernelDesc){.module = "sum",
                           .bindings = {{0, 3, storage, 2}, {0, 0, uniform, 1}, {1, 0, storage, 1}}});
    Range settings = buffer_new(host, 2 * WORDS, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    Range words = storage_new(host, 6 * WORDS);
    VkDescriptorBufferInfo infos[] = {range_info(range_part(settings, 0, 4)),
                                      range_info(range_part(words, 0, WORDS)),
                                      range_info(range_part(words, WORDS, WORDS))};
    VkDescriptorSet sets[] = {set_new(host, kernel.sets[0]), set_new(host, kernel.sets[1])};
    set_update(host, set_write(sets[0], 0, uniform, 1, &infos[0]));
    set_update(host, set_write(sets[0], 3, storage, 2, &infos[1]));
    set_update(host, set_write(sets[1], 0, storage, 1, &infos[1]));

    const uint32_t bytes = WORDS * sizeof(uint32_t);
    const uint32_t offsets[] = {bytes, 2 * bytes, 3 * bytes, 5 * bytes};
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.layout, 0, COUNT_OF(sets), sets,
                            COUNT_OF(offsets), offsets);
    commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
    commands_finish(host, commands);
    uint32_t *expected = range_expected(words);
    for (uint32_t i = 0; i < WORDS; i++) {
        expected[5 * WORDS + i] = expected[2 * WORDS + i] * kernel.factor + expected[4 * WORDS + i] +
                                  range_expected(settings)[WORDS];
    }
}

const Scene descriptor_scenes[] = {
    {"stale-descriptor", stale_descriptor},
    {"copied-descriptors", copied_descriptors},
    {"reset-sets", reset_sets},
    {"set-template", set_template},
    {"push-descriptors", push_descriptors, NEED_PUSH_DESCRIPTORS},
    {"push-template", push_template, NEED_PUSH_DESCRIPTORS},
    {"dynamic-offsets", dynamic_offsets},
#ifdef VK_KHR_maintenance6
    {"second-forms", second_forms, NEED_PUSH_DESCRIPTORS | NEED_MAINTENANCE_6},
#endif
    {0},
};
