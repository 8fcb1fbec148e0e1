#include "spirv/requirements.h"

#include "base/text.h"
#include "spirv/classify.h"

static void read_headings(Arena *arena, const Program *program, ShaderNeeds *needs) {
    EACH_HEADING (heading, &program->module) {
        if (heading->opcode == SpvOpCapability) {
            LIST_ADD(arena, &needs->capabilities, heading->words[1]);
        } else if (heading->opcode == SpvOpExtension) {
            LIST_ADD(arena, &needs->extensions, arena_string(arena, string_at(heading, 1)));
        } else if (heading->opcode == SpvOpExecutionModeId) {
            needs->uses_local_size_id |= heading->words[2] == SpvExecutionModeLocalSizeId;
        } else if (heading->opcode == SpvOpExecutionMode && heading->count > 3 &&
                   heading->words[2] >= SpvExecutionModeDenormPreserve &&
                   heading->words[2] <= SpvExecutionModeRoundingModeRTZ) {
            LIST_ADD(arena, &needs->float_controls, (FloatControl){heading->words[2], heading->words[3]});
        }
    }
}

static bool read_buffers(Arena *arena, Arena *scratch, const Program *program, ShaderNeeds *needs,
                         Error *error) {
    Resources resources = program_resources(scratch, program);
    StringList unsupported = program_unsupported(scratch, program, &resources);
    if (unsupported.count) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the shader uses %s; only storage and uniform buffers are supported",
                    text_join(scratch, &unsupported, ", "));
    }
    LIST_EACH (const Resource, resource, &resources) {
        if (!program->accesses[resource->variable->index].used) {
            continue;
        }
        if (!needs->buffers.count ||
            !slot_equal(needs->buffers.items[needs->buffers.count - 1].slot, resource->slot)) {
            LIST_ADD(arena, &needs->buffers, (NeededBuffer){resource->slot, resource->uniform});
        }
        NeededBuffer *buffer = &needs->buffers.items[needs->buffers.count - 1];
        if (buffer->uniform != resource->uniform) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "binding %u.%u is both a uniform and a storage buffer; give each its own binding",
                        resource->slot.set, resource->slot.binding);
        }
        buffer->read |= program->accesses[resource->variable->index].read;
        buffer->writable |= !resource->read_only;
    }
    return true;
}

static bool read_workgroup(const Program *program, ShaderNeeds *needs, Error *error) {
    Axis axes[3];
    program_workgroup(program, axes);
    for (int i = 0; i < 3; i++) {
        needs->workgroup_size[i] = axes[i].size;
        if (axes[i].size == 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "with these constants the workgroup size in %c is 0 or undefined; set it with --spec "
                        "or --local",
                        "xyz"[i]);
        }
    }
    return true;
}

static bool read_needs(Arena *arena, Arena *scratch, const Program *program, ShaderNeeds *needs,
                       Error *error) {
    *needs = (ShaderNeeds){
        .entry = arena_string(arena, string_at(program->entry, 3)),
        .is_compute = program->entry->words[1] == SpvExecutionModelGLCompute,
        .spirv_version = program->module.version,
        .push_bytes =
            program->push && program->accesses[program->push->index].used ? program_push_bytes(program) : 0,
        .shared_bytes = program_shared_bytes(program),
    };
    read_headings(arena, program, needs);
    EACH_GLOBAL (global, &program->module) {
        if (global->opcode == SpvOpTypeArray && !check_array_length(scratch, program, global, error)) {
            return false;
        }
        needs->initializes_shared |= is_variable_in(global, SpvStorageClassWorkgroup) && global->count > 4;
    }
    return read_buffers(arena, scratch, program, needs, error) &&
           (!needs->is_compute || read_workgroup(program, needs, error));
}

bool spirv_needs(Arena *arena, const Shader *shader, ShaderNeeds *needs, Error *error) {
    Arena scratch = {0};
    const Program *program = program_open(&scratch, shader, error);
    bool read = program && read_needs(arena, &scratch, program, needs, error);
    arena_free(&scratch);
    return read;
}
