#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"

typedef struct {
    const PipelineRecipe *recipe;
    Kernel *kernel;
    Arena scratch;
} Reflection;

static void reflect(void *context) {
    Reflection *reflection = context;
    const PipelineRecipe *recipe = reflection->recipe;
    Kernel *kernel = reflection->kernel;
    Shader shader = {recipe->module->code, recipe->entry};
    LIST_EACH (const LayerConstant, constant, &recipe->constants) {
        LIST_ADD(&kernel->arena, &shader.spec, (SpecValue){constant->id, {.bits = constant->bits}});
    }
    ShaderInterface *interface = ARENA_NEW(&kernel->arena, ShaderInterface, 1);
    Error error;
    if (!spirv_interface_in(&kernel->arena, &reflection->scratch, &shader, interface, &error)) {
        return;
    }
    kernel->interface = interface;
    LIST_EACH (const BlockMember, member, &interface->push) {
        uint64_t end = (uint64_t)member->offset + scalar_size(member->type);
        if (member->used && end <= LAYER_MAX_PUSH_BYTES) {
            memset(kernel->push_mask + member->offset, 0xff, end - member->offset);
            kernel->push_bytes = MAX_OF(kernel->push_bytes, (uint32_t)end);
        }
    }
}

static void set_name(Kernel *kernel, const char *name) {
    if (name && name[0] && strncmp(kernel->name, name, sizeof kernel->name - 1) != 0) {
        snprintf(kernel->name, sizeof kernel->name, "%s", name);
        log_record(RECORD_NAME,
                   PARTS(BYTES_OF(kernel->id), {(const uint8_t *)kernel->name, strlen(kernel->name) + 1}));
    }
}

static void log_kernel(const Device *device, const PipelineRecipe *recipe, Kernel *kernel) {
    ModuleCode *module = recipe->module;
    if (module && !module->is_logged) {
        module->is_logged = true;
        log_record(RECORD_MODULE, PARTS(BYTES_OF(module->hash), shader_code_bytes(module->code)));
    }
    LayerKernel record = {.device = device->id,
                          .module = module ? module->hash : 0,
                          .hash = recipe_hash(recipe),
                          .flags = recipe->flags,
                          .subgroup_size = recipe->subgroup_size,
                          .constant_count = (uint32_t)recipe->constants.count};
    Bytes constants = {(const uint8_t *)recipe->constants.items,
                       recipe->constants.count * sizeof(LayerConstant)};
    Bytes entry = {(const uint8_t *)recipe->entry, strlen(recipe->entry) + 1};
    log_numbered(RECORD_KERNEL, &record.id, PARTS(BYTES_OF(record), constants, entry));
    kernel->id = record.id;
    set_name(kernel, module ? module->name : NULL);
}

static void kernel_free(void *kernel) {
    arena_free(&((Kernel *)kernel)->arena);
    free(kernel);
}

static Kernel *add_kernel(Device *device, const PipelineRecipe *recipe) {
    Kernel *kernel = LAYER_NEW(Kernel, 1);
    if (!kernel) {
        return NULL;
    }
    kernel->flags = recipe->flags;
    kernel->hash = recipe_hash(recipe);
    Reflection reflection = {recipe, kernel};
    if (recipe->module && !arena_try(reflect, &reflection)) {
        recording_stop(LAYER_NO_MEMORY);
    }
    arena_free(&reflection.scratch);
    if (!map_put(&device->kernels, recipe_hash(recipe), kernel)) {
        kernel_free(kernel);
        return NULL;
    }
    log_kernel(device, recipe, kernel);
    return kernel;
}

Kernel *kernel_built(Device *device, const PipelineRecipe *recipe, LayerBuild build) {
    uint64_t start_ns = os_now_ns();
    pthread_mutex_lock(&device->lock);
    Kernel *kernel = map_find(&device->kernels, recipe_hash(recipe));
    kernel = kernel ? kernel : add_kernel(device, recipe);
    if (kernel) {
        build.kernel = kernel->id;
        log_record(RECORD_BUILD, PARTS(BYTES_OF(build)));
        set_name(kernel, recipe->name);
    }
    pthread_mutex_unlock(&device->lock);
    log_host_cost(start_ns);
    return kernel;
}

void kernel_name(Device *device, const Kernel *kernel, char name[NAME_BYTES]) {
    pthread_mutex_lock(&device->lock);
    memcpy(name, kernel->name, NAME_BYTES);
    pthread_mutex_unlock(&device->lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info) {
    Device *device = device_of(handle);
    if (device->role == ROLE_CAPTURE && info->pObjectName) {
        uint64_t key = info->objectHandle;
        ModuleCode *module =
            info->objectType == VK_OBJECT_TYPE_SHADER_MODULE ? map_find(&device->modules, key) : NULL;
        Kernel *kernel = info->objectType == VK_OBJECT_TYPE_PIPELINE ? map_find(&device->pipelines, key)
                         : info->objectType == OBJECT_TYPE_SHADER    ? map_find(&device->shader_objects, key)
                                                                     : NULL;
        pthread_mutex_lock(&device->lock);
        if (module) {
            snprintf(module->name, sizeof module->name, "%s", info->pObjectName);
        } else if (kernel) {
            set_name(kernel, info->pObjectName);
        }
        pthread_mutex_unlock(&device->lock);
    }
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

void kernels_close(Device *device) {
    map_clear(&device->kernels, kernel_free);
    modules_close(device);
}

const Hook name_hooks[] = {HOOK(SetDebugUtilsObjectNameEXT, name_object), {0}};
