// Work of a chosen amount, for `apply` and for benchmarks.
#include "host.h"

#include <time.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static VkCommandBuffer start_round(Host *host, const Stir *stir) {
    CHECK(vkResetDescriptorPool(host->device, host->descriptor_pool, 0));
    VkCommandBuffer commands = commands_start(host);
    stir_bind(host, commands, stir);
    return commands;
}

// A round is a submission of six dispatches. `count` and `steps` never change, `mode` takes its values in
// turn, and `add` is new each time.
static void play_modes(Host *host, Kernel kernel) {
    uint32_t rounds = host->numbers[0] ? host->numbers[0] : 10;
    double end = seconds_now() + host->numbers[1];
    uint32_t mode_count = host->numbers[2] ? host->numbers[2] : 3;
    Stir stir = {.kernel = kernel, .push = {.count = 16 * WORDS, .steps = 32}};
    stir.source = stir.target = storage_new(host, stir.push.count);
    for (uint32_t round = 0; round < rounds || seconds_now() < end; round++) {
        VkCommandBuffer commands = start_round(host, &stir);
        for (uint32_t i = 0; i < 6; i++) {
            stir.push.mode = stir.push.add++ % mode_count;
            stir_dispatch(commands, &stir);
        }
        commands_finish(host, commands);
    }
}

static void modes(Host *host) {
    play_modes(host, kernel_new(host, (KernelDesc){0}));
}

// A kernel's layouts are destroyed as soon as it is built, and it is used with equal ones.
static void play_without_layouts(Host *host, BuildKind build) {
    uint32_t first = host->owned_count;
    Kernel kernel = kernel_new(host, (KernelDesc){.build = build});
    vkDestroyPipelineLayout(host->device, kernel.layout, NULL);
    vkDestroyDescriptorSetLayout(host->device, kernel.sets[0], NULL);
    host->owned[first] = host->owned[host->owned_count - 1];
    host->owned_count = first + 1;
    Kernel lender = kernel_new(host, (KernelDesc){"lends-its-layouts"});
    kernel.layout = lender.layout;
    kernel.sets[0] = lender.sets[0];
    play_modes(host, kernel);
}

static void pipeline_modes(Host *host) {
    play_without_layouts(host, BUILD_PIPELINE);
}

static void object_modes(Host *host) {
    play_without_layouts(host, BUILD_SHADER_OBJECT);
}

// Dispatches of one thread each.
static void many(Host *host) {
    uint32_t total = host->numbers[0];
    uint32_t batch = host->numbers[1] ? host->numbers[1] : 1000;
    uint32_t values = host->numbers[2] ? host->numbers[2] : 1;
    Stir stir = stir_in_place(host, (KernelDesc){0});
    stir.push.count = 1;
    for (uint32_t done = 0; done < total;) {
        VkCommandBuffer commands = start_round(host, &stir);
        for (uint32_t i = 0; i < batch && done < total; i++) {
            stir.push.add = done++ % values;
            stir_dispatch(commands, &stir);
        }
        commands_finish(host, commands);
    }
}

// In one command buffer: dispatches of one thread, then each of a few other steps and grids once, and last a
// kernel that is built only then.
static void late(Host *host) {
    enum { RARE = 7 };
    uint32_t usual = host->numbers[0];
    uint32_t values = host->numbers[1] ? host->numbers[1] : UINT32_MAX;
    Stir stir = stir_in_place(host, (KernelDesc){"busy"});
    VkCommandBuffer commands = start_round(host, &stir);
    for (uint32_t i = 0; i < usual + 2 * RARE; i++) {
        stir.push = (StirPush){.count = 1, .steps = 1, .add = 100 + i % values};
        if (i >= usual + RARE) {
            stir.push.count += GROUP_SIZE * (1 + i - usual - RARE);
        } else if (i >= usual) {
            stir.push.steps += 1 + i - usual;
        }
        stir_dispatch(commands, &stir);
    }
    Stir last = stir_in_place(host, (KernelDesc){0});
    stir_bind(host, commands, &last);
    stir_dispatch(commands, &last);
    commands_finish(host, commands);
}

// One dispatch in place.
static void large(Host *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    stir.source = stir.target = storage_new(host, (host->numbers[0] ? host->numbers[0] : 1) << 18);
    stir_run(host, &stir, 1);
}

const Scene load_scenes[] = {
    {"modes", modes, 0, "[ROUNDS=10 [SECONDS=0 [MODES=3]]]  at least so many rounds and seconds"},
    {"pipeline-modes", pipeline_modes, NEED_MAINTENANCE_4,
     "[as for modes]  destroys the pipeline's layouts first"},
    {"object-modes", object_modes, NEED_SHADER_OBJECTS, "[as for modes]  the same with a shader object"},
    {"many", many, 0, "DISPATCHES [PER_SUBMISSION=1000 [PUSHED_VALUES=1]]"},
    {"late", late, 0, "DISPATCHES [PUSHED_VALUES=all new]  and then rare ones"},
    {"large", large, 0, "[MIB=1]  binds a buffer of that size"},
    {0},
};
