// Valid uses of Vulkan that a layer easily breaks.
#include "host.h"

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER

enum { WORD = sizeof(uint32_t), EXTRAS = 3 };

// Binding 1 is only partly bound, and never read. Of buffers it holds one that stays, nothing, and one that
// is destroyed between recording and submission.
static void leave_unbound(Host *host, const char *module, VkDescriptorType type, uint32_t count) {
    Kernel kernel =
        kernel_new(host, (KernelDesc){.module = module,
                                      .bindings = {{0, 0, STORAGE, 1}, {0, 1, type, count}},
                                      .binding_flags = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT});
    VkDescriptorPoolSize sizes[] = {{STORAGE, 1}, {type, count}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes};
    vkDestroyDescriptorPool(host->device, host->descriptor_pool, NULL);
    CHECK(vkCreateDescriptorPool(host->device, &pool, NULL, &host->descriptor_pool));
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    Range words = storage_new(host, WORDS), doomed = storage_new(host, WORDS);
    VkDescriptorBufferInfo infos[] = {range_info(words), range_info(storage_new(host, WORDS)),
                                      range_info(doomed)};
    set_update(host, set_write(set, 0, STORAGE, 1, infos));
    for (uint32_t i = 0; type == STORAGE && i < 2; i++) {
        VkWriteDescriptorSet write = set_write(set, 1, STORAGE, 1, &infos[1 + i]);
        write.dstArrayElement = 2 * i;
        set_update(host, write);
    }
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    stir_record(commands, &(Stir){kernel, .push = {.count = WORDS, .mode = 1}});
    vkDestroyBuffer(host->device, doomed.buffer->handle, NULL);
    doomed.buffer->handle = VK_NULL_HANDLE;
    commands_finish(host, commands);
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(words)[i] *= kernel.factor;
    }
}

static void partly_bound_buffers(Host *host) {
    leave_unbound(host, "optional_buffers", STORAGE, EXTRAS);
}

static void partly_bound_images(Host *host) {
    leave_unbound(host, "optional_images", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, EXTRAS);
}

static void rays(Host *host) {
    leave_unbound(host, "optional_rays", VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1);
}

static void null_descriptor(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir.source = (Range){&(Buffer){0}};
    stir_run(host, &stir, 1);
}

// The target is sparse, and nothing reads it.
static void sparse(Host *host) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, NULL,
                               VK_BUFFER_CREATE_SPARSE_BINDING_BIT, (VkDeviceSize)WORDS * WORD,
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    uint32_t expected[WORDS];
    Buffer target = {.count = WORDS, .expected = expected};
    CHECK(vkCreateBuffer(host->device, &info, NULL, &target.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, target.handle, &needs);
    VkSparseMemoryBind all = {.size = needs.size, .memory = memory_new(host, needs, 0, NULL)};
    VkSparseBufferMemoryBindInfo part = {target.handle, 1, &all};
    VkBindSparseInfo bind = {VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &part};
    CHECK(vkQueueBindSparse(host->queue->handle, 1, &bind, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(host->queue->handle));
    Stir stir = stir_in_place(host, (KernelDesc){0});
    stir.target = (Range){&target, 0, WORDS};
    stir_run(host, &stir, 1);
    vkDestroyBuffer(host->device, target.handle, NULL);
}

// Every other dispatch is skipped, the first among them.
static void conditional(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    Range conditions = buffer_new(host, 2, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT);
    range_write(conditions, (uint32_t[]){0, 1});
    for (uint32_t i = 0; i < 4; i++) {
        VkConditionalRenderingBeginInfoEXT condition = {
            VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL, conditions.buffer->handle,
            (VkDeviceSize)(i % 2) * WORD};
        VkCommandBuffer commands = commands_start(host);
        stir_bind(host, commands, &stir);
        vkCmdBeginConditionalRenderingEXT(commands, &condition);
        stir_record(commands, &stir);
        vkCmdEndConditionalRenderingEXT(commands);
        commands_finish(host, commands);
        stir_expect(&stir, i % 2);
    }
}

// One recording is submitted with zeros as a warm-up, and then with data.
static void warm_up(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    Range data = storage_new(host, WORDS);
    VkCommandBuffer commands = commands_new(host, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    commands_begin(commands, 0);
    stir_bind(host, commands, &stir);
    stir_record(commands, &stir);
    CHECK(vkEndCommandBuffer(commands));
    for (uint32_t i = 0; i < 4; i++) {
        range_write(stir.source, i < 3 ? (uint32_t[WORDS]){0} : range_expected(data));
        commands_submit(host, 1, &commands);
    }
    stir_expect(&stir, 1);
}

// A render pass follows each dispatch, and the program's own query counts the threads of them all.
static void between_passes(Host *host) {
    enum { DISPATCHES = 400 }; // enough for the layer to time a stretch of them
    VkQueryPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
        .queryCount = 1, .pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT};
    VkQueryPool queries;
    CHECK(vkCreateQueryPool(host->device, &info, NULL, &queries));
    VkRenderingInfo pass = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {1, 1}, .layerCount = 1};
    Stir stir = stir_in_place(host, (KernelDesc){0});
    VkCommandBuffer commands = commands_start(host);
    vkCmdResetQueryPool(commands, queries, 0, 1);
    vkCmdBeginQuery(commands, queries, 0, 0);
    stir_bind(host, commands, &stir);
    for (uint32_t i = 0; i < DISPATCHES; i++) {
        stir_dispatch(commands, &stir);
        vkCmdBeginRendering(commands, &pass);
        vkCmdEndRendering(commands);
    }
    vkCmdEndQuery(commands, queries, 0);
    commands_finish(host, commands);
    CHECK(vkGetQueryPoolResults(host->device, queries, 0, 1, WORD, &host->checksum, WORD,
                                VK_QUERY_RESULT_WAIT_BIT));
    vkDestroyQueryPool(host->device, queries, NULL);
}

const Scene unusual_scenes[] = {
    {"partly-bound-buffers", partly_bound_buffers, NEED_PARTLY_BOUND},
    {"partly-bound-images", partly_bound_images, NEED_PARTLY_BOUND},
    {"rays", rays, NEED_PARTLY_BOUND | NEED_ADDRESSES | NEED_RAYS},
    {"null-descriptor", null_descriptor, NEED_NULL_DESCRIPTORS},
    {"conditional", conditional, NEED_CONDITIONS},
    {"warm-up", warm_up},
    {"sparse", sparse, NEED_SPARSE, " needs a first queue that binds sparse memory"},
    {"between-passes", between_passes, NEED_PASSES, " needs a first queue that draws"},
    {0},
};
