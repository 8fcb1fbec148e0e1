#include "dispatches.h"

#include <string.h>

#include "profile.h"
#include "twins.h"

// Null when the layer does not know the command buffer.
static BoundKernel *note_bound(Device *device, VkCommandBuffer handle, VkPipeline kernel,
                               bool is_shader_object) {
    CommandBuffer *commands = command_buffer_of(device, handle);
    if (!commands) {
        return NULL;
    }
    void *known = map_find(is_shader_object ? &device->shader_objects : &device->pipelines, KEY(kernel));
    commands->bound = (BoundKernel){known, kernel, kernel, is_shader_object};
    return &commands->bound;
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline) {
    Device *device = device_of(handle);
    BoundKernel *bound =
        point == VK_PIPELINE_BIND_POINT_COMPUTE ? note_bound(device, handle, pipeline, false) : NULL;
    if (bound && bound->known && device->role == ROLE_APPLY) {
        bound->actual = VK_NULL_HANDLE; // its dispatch binds it or a twin, so that the driver gets one bind
    } else {
        device->next.CmdBindPipeline(handle, point, pipeline);
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_shader_objects(VkCommandBuffer handle, uint32_t count,
                                                      const VkShaderStageFlagBits *stages,
                                                      const VkPipeline *shaders) {
    Device *device = device_of(handle);
    device->next.CmdBindShadersEXT(handle, count, stages, shaders);
    for (uint32_t i = 0; i < count; i++) {
        if (stages[i] == VK_SHADER_STAGE_COMPUTE_BIT) {
            note_bound(device, handle, shaders ? shaders[i] : VK_NULL_HANDLE, true);
        }
    }
}

static void note_pushed(Device *device, VkCommandBuffer handle, const PushConstants2 *pushed) {
    CommandBuffer *commands = command_buffer_of(device, handle);
    if (commands && pushed->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT &&
        pushed->offset < LAYER_MAX_PUSH_BYTES) {
        memcpy(commands->push + pushed->offset, pushed->pValues,
               MIN_OF(pushed->size, LAYER_MAX_PUSH_BYTES - pushed->offset));
    }
}

static VKAPI_ATTR void VKAPI_CALL push_constants(VkCommandBuffer handle, VkPipelineLayout layout,
                                                 VkShaderStageFlags stages, uint32_t offset, uint32_t size,
                                                 const void *values) {
    Device *device = device_of(handle);
    device->next.CmdPushConstants(handle, layout, stages, offset, size, values);
    note_pushed(device, handle,
                &(PushConstants2){.stageFlags = stages, .offset = offset, .size = size, .pValues = values});
}

static VKAPI_ATTR void VKAPI_CALL push_constants_2(VkCommandBuffer handle, const PushConstants2 *pushed) {
    Device *device = device_of(handle);
    device->next.CmdPushConstants2(handle, pushed);
    note_pushed(device, handle, pushed);
}

static void rebind(CommandBuffer *commands, VkPipeline kernel) {
    const DeviceCalls *next = &commands->device->next;
    if (kernel == commands->bound.actual) {
        return;
    }
    commands->bound.actual = kernel;
    if (commands->bound.is_shader_object) {
        next->CmdBindShadersEXT(commands->handle, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
                                &kernel);
    } else {
        next->CmdBindPipeline(commands->handle, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    }
}

static void bind_twin(CommandBuffer *commands) {
    commands->applied.all++;
    if (commands->bound.known) {
        VkPipeline twin = twin_for(commands->bound.known, commands->push_words);
        commands->applied.planned++;
        commands->applied.replaced += twin != VK_NULL_HANDLE;
        rebind(commands, twin ? twin : commands->bound.original);
    }
}

static void dispatch_call(VkCommandBuffer handle, const DispatchCall *call) {
    Device *device = device_of(handle);
    CommandBuffer *commands = command_buffer_of(device, handle);
    bool is_timed = commands && device->role == ROLE_CAPTURE && profile_before_dispatch(commands, call);
    if (commands && device->role == ROLE_APPLY) {
        bind_twin(commands);
    }
    const uint32_t *base = call->base;
    const uint32_t *groups = call->groups;
    if (call->indirect) {
        device->next.CmdDispatchIndirect(handle, call->indirect, call->indirect_offset);
    } else if (base[0] || base[1] || base[2]) {
        device->next.CmdDispatchBase(handle, base[0], base[1], base[2], groups[0], groups[1], groups[2]);
    } else {
        device->next.CmdDispatch(handle, groups[0], groups[1], groups[2]);
    }
    if (is_timed) {
        profile_after_dispatch(commands);
    }
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z) {
    dispatch_call(handle, &(DispatchCall){.groups = {x, y, z}});
}

static VKAPI_ATTR void VKAPI_CALL dispatch_base(VkCommandBuffer handle, uint32_t base_x, uint32_t base_y,
                                                uint32_t base_z, uint32_t x, uint32_t y, uint32_t z) {
    dispatch_call(handle, &(DispatchCall){.groups = {x, y, z}, .base = {base_x, base_y, base_z}});
}

static VKAPI_ATTR void VKAPI_CALL dispatch_indirect(VkCommandBuffer handle, VkBuffer buffer,
                                                    VkDeviceSize offset) {
    dispatch_call(handle, &(DispatchCall){.indirect = buffer, .indirect_offset = offset});
}

// A twin stays bound: the program must bind anew after this, and a subpass may allow no bind before it.
static VKAPI_ATTR void VKAPI_CALL execute_secondaries(VkCommandBuffer handle, uint32_t count,
                                                      const VkCommandBuffer *secondaries) {
    Device *device = device_of(handle);
    device->next.CmdExecuteCommands(handle, count, secondaries);
    CommandBuffer *commands = command_buffer_of(device, handle);
    for (uint32_t i = 0; commands && i < count && LAYER_ADD(&commands->secondaries, secondaries[i]);) {
        i++;
    }
    if (commands) {
        commands->bound = (BoundKernel){0};
    }
}

// The device makes up these commands, and may push values that the layer never sees: no twin may stay bound.
static const DeviceCalls *before_generated(VkCommandBuffer handle) {
    Device *device = device_of(handle);
    CommandBuffer *commands = command_buffer_of(device, handle);
    if (commands) {
        rebind(commands, commands->bound.original);
    }
    return &device->next;
}

static VKAPI_ATTR void VKAPI_CALL execute_generated(VkCommandBuffer handle, VkBool32 prepared,
                                                    const void *info) {
    before_generated(handle)->CmdExecuteGeneratedCommandsEXT(handle, prepared, info);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated_nv(VkCommandBuffer handle, VkBool32 prepared,
                                                       const void *info) {
    before_generated(handle)->CmdExecuteGeneratedCommandsNV(handle, prepared, info);
}

static VKAPI_ATTR void VKAPI_CALL prepare_generated(VkCommandBuffer handle, const void *info,
                                                    VkCommandBuffer state) {
    before_generated(state)->CmdPreprocessGeneratedCommandsEXT(handle, info, state);
}

const Hook dispatch_hooks[] = {HOOK(CmdBindPipeline, bind_pipeline),
                               HOOK(CmdBindShadersEXT, bind_shader_objects),
                               HOOK(CmdPushConstants, push_constants),
                               HOOK(CmdPushConstants2, push_constants_2),
                               HOOK(CmdDispatch, dispatch),
                               HOOK(CmdDispatchBase, dispatch_base),
                               HOOK(CmdDispatchIndirect, dispatch_indirect),
                               HOOK(CmdExecuteCommands, execute_secondaries),
                               HOOK(CmdPreprocessGeneratedCommandsEXT, prepare_generated),
                               HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
                               HOOK(CmdExecuteGeneratedCommandsNV, execute_generated_nv),
                               {0}};
