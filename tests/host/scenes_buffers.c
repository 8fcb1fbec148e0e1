// How a dispatch's buffers lie, and what they hold before it.
#include "host.h"

static void in_place(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    stir_run(host, &stir, 3);
}

// The target is the second half of the source, in the middle of a larger buffer.
static void overlap(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir.source = range_part(storage_new(host, 4 * WORDS), WORDS, 2 * WORDS);
    stir.target = range_part(stir.source, WORDS, WORDS);
    stir_run(host, &stir, 1);
}

static void written_in_part(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir.push.count = 100;
    stir_run(host, &stir, 1);
}

static void already_written(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir_expect(&stir, 1);
    range_write(stir.target, range_expected(stir.target));
    stir_run(host, &stir, 1);
}

// The source is filled between recording and submission, and the target is cleared right after the dispatch.
static void short_lived_data(Host *host) {
    Stir stir = stir_new(host, (KernelDesc){0});
    stir.target =
        buffer_new(host, WORDS, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, &stir);
    stir_record(commands, &stir);
    vkCmdFillBuffer(commands, stir.target.buffer->handle, 0, VK_WHOLE_SIZE, 0);
    commands_barrier(commands);
    range_write(stir.source, range_expected(stir.target));
    commands_finish(host, commands);
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(stir.target)[i] = 0;
    }
}

static Range addressed_new(Host *host, uint32_t first, VkDeviceAddress *address) {
    Range whole = buffer_new(host, first + WORDS,
                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                      whole.buffer->handle};
    *address = vkGetBufferDeviceAddress(host->device, &info) + first * sizeof(uint32_t);
    return range_part(whole, first, WORDS);
}

// The addresses are both pushed and bound; the module says which it reads. One points into its buffer's
// middle.
static void use_addresses(Host *host, const char *module, VkDescriptorType type) {
    Kernel kernel = kernel_new(host, (KernelDesc){.module = module, .bindings = {{0, 0, type, 1}}});
    VkDeviceAddress addresses[2];
    Range source = addressed_new(host, 12, &addresses[0]), target = addressed_new(host, 0, &addresses[1]);
    Range block = buffer_new(host, 2 * COUNT_OF(addresses),
                             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    range_write(block, addresses);
    VkDescriptorBufferInfo info = range_info(block);
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    set_update(host, set_write(set, 0, type, 1, &info));

    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    vkCmdPushConstants(commands, kernel.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof addresses, addresses);
    commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
    commands_finish(host, commands);
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(target)[i] = range_expected(source)[i] * kernel.factor;
    }
    range_write(block, (VkDeviceAddress[2]){0}); // addresses would change the checksum from run to run
}

static void pushed_addresses(Host *host) {
    use_addresses(host, "pushed_addresses", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
}

static void uniform_addresses(Host *host) {
    use_addresses(host, "uniform_addresses", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
}

static void stored_addresses(Host *host) {
    use_addresses(host, "stored_addresses", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
}

const Scene buffer_scenes[] = {
    {"in-place", in_place},
    {"overlap", overlap},
    {"written-in-part", written_in_part},
    {"already-written", already_written},
    {"short-lived-data", short_lived_data},
    {"pushed-addresses", pushed_addresses, NEED_ADDRESSES},
    {"uniform-addresses", uniform_addresses, NEED_ADDRESSES},
    {"stored-addresses", stored_addresses, NEED_ADDRESSES},
    {0},
};
