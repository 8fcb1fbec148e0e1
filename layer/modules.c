#include "modules.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "spirv/module.h"

static bool has_compute_entry(const uint32_t *words, size_t count) {
    for (size_t i = SPIRV_HEADER_WORDS; i + 1 < count; i += MAX_OF(words[i] >> SpvWordCountShift, 1)) {
        uint32_t opcode = words[i] & SpvOpCodeMask;
        if (opcode == SpvOpEntryPoint && words[i + 1] == SpvExecutionModelGLCompute) {
            return true;
        }
    }
    return false;
}

ModuleCode *module_code_of(Device *device, const void *words, size_t bytes) {
    if (!has_compute_entry(words, bytes / 4)) {
        return NULL;
    }
    uint64_t hash = XXH3_64bits(words, bytes);
    size_t kept = device->role == ROLE_CAPTURE ? bytes : 0;
    pthread_mutex_lock(&device->lock);
    ModuleCode *module = map_find(&device->codes, hash);
    if (!module && (module = layer_alloc(1, sizeof *module + kept))) {
        module->hash = hash;
        module->code = (ShaderCode){memcpy(module + 1, words, kept), kept / 4};
        if (!map_put(&device->codes, hash, module)) {
            free(module);
            module = NULL;
        }
    }
    pthread_mutex_unlock(&device->lock);
    return module;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, made);
    ModuleCode *module = result == VK_SUCCESS ? module_code_of(device, info->pCode, info->codeSize) : NULL;
    if (module) {
        map_put(&device->modules, KEY(*made), module);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_module(VkDevice handle, VkShaderModule module,
                                                 const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    map_take(&device->modules, KEY(module));
    device->next.DestroyShaderModule(handle, module, allocator);
}

void modules_close(Device *device) {
    map_clear(&device->modules, NULL);
    map_clear(&device->codes, free);
}

const Hook module_hooks[] = {
    HOOK(CreateShaderModule, create_module), HOOK(DestroyShaderModule, destroy_module), {0}};
