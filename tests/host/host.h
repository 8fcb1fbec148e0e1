// A Vulkan compute program for `capture` and `apply` to run, with a scene for each way in which programs use
// the API. It shares no code with the tool, so the two cannot agree on a mistake.
//
// Every buffer has a copy on the CPU, to which a scene does what its dispatches should do. The two are
// compared when the scene ends. Any failure ends the process.
#pragma once

#include "recent.h"

#include <pthread.h>
#include <stdbool.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define CHECK(call) check_result(call, #call)

_Noreturn void fail(const char *what, const char *detail);
void check_result(VkResult result, const char *call);

enum {
    WORDS = 256, // in most ranges; their bytes are a multiple of any device's alignment
    GROUP_SIZE = 32,
    MOST_QUEUES = 4,
    MOST_SETS = 2,
    MOST_BINDINGS = 4,
};

// ---- device.c

typedef enum {
    NEED_VULKAN_1_0 = 1 << 0, // in place of 1.3
    NEED_PUSH_DESCRIPTORS = 1 << 1,
    NEED_ADDRESSES = 1 << 2,
    NEED_SUBMIT_2 = 1 << 3, // and timeline semaphores
    NEED_SUBGROUP_SIZE = 1 << 4,
    NEED_ROBUST = 1 << 5,
    NEED_ROBUST_2 = 1 << 6,
    NEED_PIPELINE_ROBUSTNESS = 1 << 7,
    NEED_SHADER_OBJECTS = 1 << 8,
    NEED_MAINTENANCE_5 = 1 << 9,
    NEED_MAINTENANCE_6 = 1 << 10,
    NEED_HOST_MEMORY = 1 << 11,
    NEED_UPDATE_AFTER_BIND = 1 << 12,
    NEED_PLANES = 1 << 13,
    NEED_DESCRIPTOR_BUFFERS = 1 << 14,
    NEED_PARTLY_BOUND = 1 << 15,
    NEED_RAYS = 1 << 16,
    NEED_NULL_DESCRIPTORS = 1 << 17,
    NEED_SPARSE = 1 << 18,
    NEED_CONDITIONS = 1 << 19,
    NEED_PASSES = 1 << 20, // and pipeline statistics
    NEED_MAINTENANCE_4 = 1 << 21,
} Need;

typedef struct {
    VkQueue handle;
    uint32_t family;
    pthread_mutex_t lock;
} Queue;

typedef struct {
    VkBuffer handle;
    uint32_t count;
    uint32_t *words;    // mapped
    uint32_t *expected; // the CPU's copy
} Buffer;

typedef struct {
    VkObjectType type;
    void *handle;
} Owned;

// A device as one thread uses it, with what that thread has made.
typedef struct {
    const char *scene;
    uint32_t numbers[3]; // the scene's arguments
    uint32_t checksum;

    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    Queue *queues, *queue;
    uint32_t queue_count;

    VkCommandPool command_pool;
    VkDescriptorPool descriptor_pool;
    VkFence fence;
    Buffer buffers[16];
    Owned owned[96];
    uint32_t buffer_count, owned_count;
} Host;

// Takes the first device; the loader's variables choose it. False when it lacks one of `needs`.
bool host_open(Host *host, const char *scene, uint32_t needs);
// For another thread, on the same device. Queues are numbered round and round.
Host host_share(const Host *host, uint32_t queue);
// Compares each buffer with its copy, and adds it to the checksum.
void host_check(Host *host);
// Checks, and destroys what was made through this Host. Closing also destroys the device.
void host_release(Host *host);
void host_close(Host *host);
// Has an object destroyed at that time.
void host_own(Host *host, VkObjectType type, void *handle);

// ---- buffers.c

// Counted in words.
typedef struct {
    Buffer *buffer;
    uint32_t first, count;
} Range;

VkDeviceMemory memory_new(Host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                          const void *next);
// Full of words that depend on the scene alone. It has no usage but the given one.
Range buffer_new(Host *host, uint32_t count, VkBufferUsageFlags usage);
Range storage_new(Host *host, uint32_t count);
Range range_part(Range range, uint32_t first, uint32_t count);
uint32_t *range_expected(Range range);
// Writes both the buffer and its copy.
void range_write(Range range, const void *words);
VkDescriptorBufferInfo range_info(Range range);

// ---- kernels.c

typedef struct {
    uint32_t set, binding;
    VkDescriptorType type;
    uint32_t count;
    const VkSampler *immutable;
    VkShaderStageFlags stages; // by default compute
} Binding;

typedef enum { BUILD_PIPELINE, BUILD_INLINE_MODULE, BUILD_SHADER_OBJECT } BuildKind;

typedef struct {
    const char *name;                // its debug name; by default the scene's
    const char *module;              // by default "stir"
    Binding bindings[MOST_BINDINGS]; // by default two storage buffers
    const void *stage_next;
    VkPipelineShaderStageCreateFlags stage_flags;
    VkPipelineCreateFlags flags;
    VkDescriptorBindingFlags binding_flags; // of each
    BuildKind build;
    bool push_descriptors;
    bool nameless; // gives it no debug name
} KernelDesc;

typedef struct {
    uint32_t factor; // its constant, made from its name so that no two names are the same kernel
    VkDescriptorSetLayout sets[MOST_SETS];
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkShaderEXT shader;
} Kernel;

uint32_t hash_text(const char *text);
// The shader module is destroyed before this returns.
Kernel kernel_new(Host *host, KernelDesc desc);
void kernel_bind(Host *host, VkCommandBuffer commands, const Kernel *kernel);
VkDescriptorSet set_new(Host *host, VkDescriptorSetLayout layout);
// `infos` are buffer infos, image infos or buffer views, as the type has it.
VkWriteDescriptorSet set_write(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, uint32_t count,
                               const void *infos);
void set_update(Host *host, VkWriteDescriptorSet write);
void set_bind(VkCommandBuffer commands, const Kernel *kernel, VkDescriptorSet set);

// ---- commands.c

VkCommandBuffer commands_new(Host *host, VkCommandBufferLevel level);
void commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
// A primary one that is begun, to be submitted once.
VkCommandBuffer commands_start(Host *host);
// Makes all that came before visible to all that follows, and to the CPU.
void commands_barrier(VkCommandBuffer commands);
void change_layout(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange part, VkImageLayout from,
                   VkImageLayout to);
// With a barrier after it.
void commands_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y);
// Submits them together and waits.
void commands_submit(Host *host, uint32_t count, const VkCommandBuffer *commands);
// Ends, submits, waits and frees.
void commands_finish(Host *host, VkCommandBuffer commands);

// ---- stir.c

typedef struct {
    uint32_t count, mode, steps, add;
} StirPush;

// A dispatch of shaders/stir.comp.
typedef struct {
    Kernel kernel;
    Range source, target;
    StirPush push;
} Stir;

// From one new buffer to another, or within one, so that the output shows how often it ran.
Stir stir_new(Host *host, KernelDesc desc);
Stir stir_in_place(Host *host, KernelDesc desc);
// Binds the kernel and a new set.
void stir_bind(Host *host, VkCommandBuffer commands, const Stir *stir);
// Pushes and dispatches.
void stir_record(VkCommandBuffer commands, const Stir *stir);
// Does to the CPU's copies what so many dispatches do.
void stir_expect(const Stir *stir, uint32_t times);
// Both of those.
void stir_dispatch(VkCommandBuffer commands, const Stir *stir);
// Dispatches it so many times, in a submission of its own.
void stir_run(Host *host, const Stir *stir, uint32_t times);

// ---- scenes_*.c

typedef struct {
    const char *name;
    void (*play)(Host *host);
    uint32_t needs;
    const char *arguments; // null for the scenes of `all`, which take none and end normally
} Scene;

// Each ends with a row of zeros.
extern const Scene kernel_scenes[], descriptor_scenes[], buffer_scenes[], image_scenes[], command_scenes[],
    process_scenes[], memory_scenes[], texture_scenes[], unusual_scenes[], load_scenes[];
