// The dispatch that most scenes use, on the GPU and on the CPU.
#include "host.h"

Stir stir_in_place(Host *host, KernelDesc desc) {
    Range words = storage_new(host, WORDS);
    return (Stir){kernel_new(host, desc), words, words, {.count = WORDS, .mode = 1, .steps = 4, .add = 7}};
}

Stir stir_new(Host *host, KernelDesc desc) {
    Stir stir = stir_in_place(host, desc);
    stir.target = storage_new(host, WORDS);
    return stir;
}

void stir_bind(Host *host, VkCommandBuffer commands, const Stir *stir) {
    VkDescriptorSet set = set_new(host, stir->kernel.sets[0]);
    VkDescriptorBufferInfo infos[] = {range_info(stir->source), range_info(stir->target)};
    for (uint32_t i = 0; i < COUNT_OF(infos); i++) {
        set_update(host, set_write(set, i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, &infos[i]));
    }
    kernel_bind(host, commands, &stir->kernel);
    set_bind(commands, &stir->kernel, set);
}

void stir_record(VkCommandBuffer commands, const Stir *stir) {
    vkCmdPushConstants(commands, stir->kernel.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof stir->push,
                       &stir->push);
    commands_dispatch(commands, (stir->push.count + GROUP_SIZE - 1) / GROUP_SIZE, 1);
}

static uint32_t step(uint32_t x, uint32_t mode, uint32_t factor) {
    switch (mode) {
    case 0:
        return x * factor + 1;
    case 1:
        return (x ^ x >> 7) * factor;
    case 2:
        return (x << 5 | x >> 27) + factor;
    default:
        return x + factor / (x % 251 + 1);
    }
}

void stir_expect(const Stir *stir, uint32_t times) {
    while (times--) {
        for (uint32_t i = 0; i < stir->push.count; i++) {
            uint32_t x = i < stir->source.count ? range_expected(stir->source)[i] : 0; // robustBufferAccess2
            for (uint32_t n = 0; n < stir->push.steps; n++) {
                x = step(x, stir->push.mode, stir->kernel.factor);
            }
            range_expected(stir->target)[i] = x + stir->push.add;
        }
    }
}

void stir_dispatch(VkCommandBuffer commands, const Stir *stir) {
    stir_record(commands, stir);
    stir_expect(stir, 1);
}

void stir_run(Host *host, const Stir *stir, uint32_t times) {
    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, stir);
    while (times--) {
        stir_dispatch(commands, stir);
    }
    commands_finish(host, commands);
}
