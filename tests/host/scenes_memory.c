// Where a dispatch's memory comes from, and ways of reaching it that a layer cannot follow.
#include "host.h"

#include <stdlib.h>
#include <string.h>

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
#define UNIFORM VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

enum { WORD = sizeof(uint32_t), PAGE_WORDS = 16 * 1024, MIB_WORDS = 256 * 1024 };

static VkBuffer unbound_new(Host *host, uint32_t count, const void *next, VkMemoryRequirements *needs) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, next, .size = (VkDeviceSize)count * WORD,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer buffer;
    CHECK(vkCreateBuffer(host->device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(host->device, buffer, needs);
    return buffer;
}

// Runs in place on two buffers that are the same words, the target being the source's second half.
static void run_on_aliases(Host *host, VkBuffer source, VkBuffer target, uint32_t *words) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    Range record = storage_new(host, 2 * WORDS);
    memcpy(words, range_expected(record), (size_t)record.count * WORD);
    Buffer aliases[] = {{source, 2 * WORDS, words, range_expected(record)},
                        {target, WORDS, words + WORDS, range_expected(record) + WORDS}};
    stir.source = (Range){&aliases[0], 0, 2 * WORDS};
    stir.target = (Range){&aliases[1], 0, WORDS};
    stir_run(host, &stir, 1);
    memcpy(record.buffer->words, words, (size_t)record.count * WORD);
    vkDestroyBuffer(host->device, source, NULL);
    vkDestroyBuffer(host->device, target, NULL);
}

static void aliased_memory(Host *host) {
    VkMemoryRequirements needs;
    VkBuffer target = unbound_new(host, WORDS, NULL, &needs),
             source = unbound_new(host, 2 * WORDS, NULL, &needs);
    VkDeviceMemory memory = memory_new(host, needs, MAPPABLE, NULL);
    VkBindBufferMemoryInfo binds[] = {
        {VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, NULL, source, memory, 0},
        {VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, NULL, target, memory, (VkDeviceSize)WORDS * WORD}};
    CHECK(vkBindBufferMemory2(host->device, COUNT_OF(binds), binds));
    void *words;
    CHECK(vkMapMemory(host->device, memory, 0, VK_WHOLE_SIZE, 0, &words));
    run_on_aliases(host, source, target, words);
}

static VkBuffer import_words(Host *host, uint32_t *page, uint32_t first, uint32_t count) {
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL,
                                                 type};
    VkMemoryRequirements needs;
    VkBuffer buffer = unbound_new(host, count, &external, &needs);
    VkMemoryHostPointerPropertiesEXT offered = {VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    CHECK(vkGetMemoryHostPointerPropertiesEXT(host->device, type, page, &offered));
    needs = (VkMemoryRequirements){(VkDeviceSize)PAGE_WORDS * WORD,
                                   .memoryTypeBits = needs.memoryTypeBits & offered.memoryTypeBits};
    VkImportMemoryHostPointerInfoEXT import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL,
                                               type, page};
    CHECK(vkBindBufferMemory(host->device, buffer, memory_new(host, needs, MAPPABLE, &import),
                             (VkDeviceSize)first * WORD));
    return buffer;
}

// The same page is imported twice. It must outlive the allocations, which end with the scene.
static void imported_memory(Host *host) {
    static uint32_t *page;
    page = page ? page : aligned_alloc((size_t)PAGE_WORDS * WORD, (size_t)PAGE_WORDS * WORD);
    if (!page) {
        fail(host->scene, "out of memory");
    }
    VkBuffer source = import_words(host, page, 0, 2 * WORDS);
    run_on_aliases(host, source, import_words(host, page, WORDS, WORDS), page);
}

// The same work, with the target bound from three offsets to the end of its buffer, and then in part.
static void open_ranges(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    Range whole = storage_new(host, 4 * WORDS);
    for (uint32_t i = 0; i < 4; i++) {
        stir.target = i < 3 ? range_part(whole, i * WORDS, (4 - i) * WORDS) : range_part(whole, 0, WORDS);
        stir_run(host, &stir, 1);
    }
}

static VkDeviceAddress address_of(const Host *host, Range range) {
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                      range.buffer->handle};
    return vkGetBufferDeviceAddress(host->device, &info) + (VkDeviceAddress)range.first * WORD;
}

// A block gets its addresses only after the dispatch is recorded, and they lead to the end of a large buffer.
// Another buffer with an address is destroyed before each submission.
static void late_addresses(Host *host, const char *module, VkDescriptorType type, uint32_t large_words) {
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    Kernel kernel = kernel_new(host, (KernelDesc){.module = module, .bindings = {{0, 0, type, 1}}});
    Range source = range_part(buffer_new(host, large_words, usage), large_words - WORDS - 1, WORDS);
    Range target = buffer_new(host, WORDS, usage);
    VkDeviceAddress addresses[] = {address_of(host, source), address_of(host, target)};
    Range block =
        buffer_new(host, 4, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkDescriptorBufferInfo info = range_info(block);
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    set_update(host, set_write(set, 0, type, 1, &info));
    for (uint32_t round = 0; round < 2; round++) {
        Range doomed = buffer_new(host, WORDS, usage);
        address_of(host, doomed);
        VkCommandBuffer commands = commands_start(host);
        kernel_bind(host, commands, &kernel);
        set_bind(commands, &kernel, set);
        commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
        vkDestroyBuffer(host->device, doomed.buffer->handle, NULL);
        doomed.buffer->handle = VK_NULL_HANDLE;
        range_write(block, addresses);
        commands_finish(host, commands);
        range_write(block, (VkDeviceAddress[2]){0});
    }
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(target)[i] = range_expected(source)[i] * kernel.factor;
    }
}

static void far_addresses(Host *host) {
    late_addresses(host, "uniform_addresses", UNIFORM, 65 * MIB_WORDS);
}

static void integer_addresses(Host *host) {
    late_addresses(host, "integer_addresses", STORAGE, 2 * WORDS);
}

// The set is written only after the dispatch is recorded.
static void updated_after_bind(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){.binding_flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT});
    VkDescriptorPoolSize size = {STORAGE, 2};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       NULL,
                                       VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                       1,
                                       1,
                                       &size};
    vkDestroyDescriptorPool(host->device, host->descriptor_pool, NULL);
    CHECK(vkCreateDescriptorPool(host->device, &pool, NULL, &host->descriptor_pool));
    VkDescriptorSet set = set_new(host, stir.kernel.sets[0]);
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &stir.kernel);
    set_bind(commands, &stir.kernel, set);
    stir_dispatch(commands, &stir);
    VkDescriptorBufferInfo infos[] = {range_info(stir.source), range_info(stir.target)};
    set_update(host, set_write(set, 0, STORAGE, 2, infos));
    commands_finish(host, commands);
}

static void descriptor_buffer(Host *host) {
    const VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                             holding = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | addressed;
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    vkGetPhysicalDeviceProperties2(
        host->physical,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes});
    Stir stir = stir_in_place(host, (KernelDesc){.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT});
    stir.source = stir.target = buffer_new(host, WORDS, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | addressed);
    Range descriptors = buffer_new(host, 4 * WORDS, holding);
    VkDescriptorAddressInfoEXT range = {VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, NULL,
                                        address_of(host, stir.source), (VkDeviceSize)WORDS * WORD};
    VkDescriptorGetInfoEXT wanted = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, NULL, STORAGE, {.pStorageBuffer = &range}};
    for (uint32_t binding = 0; binding < 2; binding++) {
        VkDeviceSize offset;
        vkGetDescriptorSetLayoutBindingOffsetEXT(host->device, stir.kernel.sets[0], binding, &offset);
        vkGetDescriptorEXT(host->device, &wanted, sizes.storageBufferDescriptorSize,
                           (uint8_t *)descriptors.buffer->words + offset);
    }
    VkDescriptorBufferBindingInfoEXT bound = {VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT, NULL,
                                              address_of(host, descriptors), holding};
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &stir.kernel);
    vkCmdBindDescriptorBuffersEXT(commands, 1, &bound);
    vkCmdSetDescriptorBufferOffsetsEXT(commands, VK_PIPELINE_BIND_POINT_COMPUTE, stir.kernel.layout, 0, 1,
                                       &(uint32_t){0}, &(VkDeviceSize){0});
    stir_dispatch(commands, &stir);
    commands_finish(host, commands);
    range_write(descriptors, range_expected(descriptors)); // they would change the checksum from run to run
}

// Three kernels with data of their own, in this order. The last takes nearly all of the time.
static void rivals(Host *host) {
    const struct {
        const char *name;
        uint32_t words, count, times;
    } kernels[] = {{"small-rival", WORDS, WORDS, 1},
                   {"idle-rival", MIB_WORDS, WORDS, 4},
                   {"busy-rival", MIB_WORDS, MIB_WORDS, 16}};
    for (uint32_t i = 0; i < COUNT_OF(kernels); i++) {
        Stir stir = stir_in_place(host, (KernelDesc){kernels[i].name});
        stir.source = stir.target = storage_new(host, kernels[i].words);
        stir.push.count = kernels[i].count;
        stir.push.steps = 32;
        for (uint32_t round = 0; round < kernels[i].times; round++) {
            stir_run(host, &stir, 1);
        }
    }
}

const Scene memory_scenes[] = {
    {"aliased-memory", aliased_memory},
    {"imported-memory", imported_memory, NEED_HOST_MEMORY},
    {"open-ranges", open_ranges},
    {"integer-addresses", integer_addresses, NEED_ADDRESSES},
    {"updated-after-bind", updated_after_bind, NEED_UPDATE_AFTER_BIND},
    {"descriptor-buffer", descriptor_buffer, NEED_ADDRESSES | NEED_DESCRIPTOR_BUFFERS},
    {"far-addresses", far_addresses, NEED_ADDRESSES, " reaches the end of 65 MiB by an address"},
    {"rivals", rivals, 0, " a small kernel, then two with 1 MiB each, of which the last takes the time"},
    {0},
};
