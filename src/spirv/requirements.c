#include "spirv/requirements.h"

#include "base/text.h"
#include "spirv/block_layout.h"
#include "spirv/entry_memory.h"
#include "spirv/implied_features.h"
#include "spirv/specialized.h"
#include "spirv/workgroup.h"

static void read_headings(Arena *arena, const SpirvEntry *entry, ShaderRequirements *needs) {
    EACH_HEADING (heading, &entry->module) {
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

static bool read_bindings(Arena *arena, Arena *scratch, const SpirvEntry *entry, ShaderRequirements *needs,
                          Error *error) {
    Bindings declared = entry_bindings(arena, entry);
    StringList unsupported = bindings_unsupported(scratch, &declared);
    if (unsupported.count) {
        return FAIL(error, EXIT_BAD_INPUT, "the shader uses %s, which unswitch cannot supply",
                    text_join(scratch, &unsupported, ", "));
    }
    const Binding *previous = NULL;
    LIST_EACH (const Binding, binding, &declared) {
        if (!binding->used) {
            continue;
        }
        if (previous && slot_equal(previous->slot, binding->slot)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "binding %u.%u is both a %s and a %s; give each its own binding", binding->slot.set,
                        binding->slot.binding, binding_kind_name(scratch, binding),
                        binding_kind_name(scratch, previous));
        }
        LIST_ADD(arena, &needs->bindings, *binding);
        previous = binding;
    }
    return true;
}

// Derivatives are taken within groups of four threads.
static bool fits_derivatives(const SpirvEntry *entry, const ShaderRequirements *needs, Error *error) {
    const uint32_t *size = needs->workgroup_size;
    EACH_HEADING (heading, &entry->module) {
        uint32_t mode = is_mode_of_entry(entry, heading) ? heading->words[2] : 0;
        if (mode == SpvExecutionModeDerivativeGroupQuadsNV && (size[0] % 2 || size[1] % 2)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "derivatives in quads take an even workgroup size in x and y, and it is %u × %u",
                        size[0], size[1]);
        }
        if (mode == SpvExecutionModeDerivativeGroupLinearNV && workgroup_threads(needs) % 4) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "linear derivatives take a multiple of 4 threads in a workgroup, and it is %u × %u × %u",
                size[0], size[1], size[2]);
        }
    }
    return true;
}

static bool read_workgroup(const SpirvEntry *entry, ShaderRequirements *needs, Error *error) {
    WorkgroupAxis axes[3];
    entry_workgroup(entry, axes);
    for (int i = 0; i < 3; i++) {
        needs->workgroup_size[i] = axes[i].size;
        if (axes[i].size == 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "with these constants the workgroup size in %c is 0 or undefined; set it with --spec "
                        "or --local",
                        "xyz"[i]);
        }
    }
    return fits_derivatives(entry, needs, error);
}

static bool read_needs(Arena *arena, Arena *scratch, const SpirvEntry *entry, ShaderRequirements *needs,
                       Error *error) {
    *needs = (ShaderRequirements){
        .entry = arena_string(arena, string_at(entry->declaration, 3)),
        .is_compute = entry->declaration->words[1] == SpvExecutionModelGLCompute,
        .spirv_version = entry->module.version,
        .push_bytes = entry->push && entry->accesses[entry->push->index].used ? entry_push_bytes(entry) : 0,
        .shared_bytes = entry_shared_bytes(entry),
        .features = implied_features(arena, &entry->module, entry->values),
        .matrices = entry_matrices(arena, entry),
        .loose_layouts = find_loose_layouts(arena, scratch, entry),
    };
    read_headings(arena, entry, needs);
    EACH_GLOBAL (global, &entry->module) {
        needs->initializes_shared |= is_variable_in(global, SpvStorageClassWorkgroup) && global->count > 4;
    }
    return check_specialized(scratch, entry, error) && read_bindings(arena, scratch, entry, needs, error) &&
           (!needs->is_compute || read_workgroup(entry, needs, error));
}

bool spirv_requirements(Arena *arena, const Shader *shader, ShaderRequirements *needs, Error *error) {
    Arena scratch = {0};
    const SpirvEntry *entry = entry_open(&scratch, shader, error);
    bool read = entry && read_needs(arena, &scratch, entry, needs, error);
    arena_free(&scratch);
    return read;
}
