// Whether a device can run a dispatch. Drivers do not check their limits: past one, they crash or compute
// nonsense.
#include <inttypes.h>

#include "gpu/internal.h"
#include "gpu/pipeline_matrices.h"
#include "gpu/pipeline_subgroups.h"

bool within(uint64_t value, uint64_t limit, const char *what, Error *why_not) {
    return value <= limit ||
           FAIL(why_not, EXIT_BAD_INPUT, "it needs %" PRIu64 " %s, and the device's limit is %" PRIu64, value,
                what, limit);
}

static bool resources_fit(const DeviceLimits *limits, const ShaderRequirements *needs, Error *why_not) {
    uint64_t sets = 0;
    uint64_t uniform_buffers = 0;
    uint64_t storage_buffers = 0;
    uint64_t storage_images = 0; // texel buffers count as images
    uint64_t sampled_images = 0;
    uint64_t samplers = 0;
    LIST_EACH (const Binding, buffer, &needs->bindings) {
        sets = MAX_OF(sets, (uint64_t)buffer->slot.set + 1);
        uniform_buffers += buffer->kind == BINDING_UNIFORM_BUFFER ? buffer->count : 0;
        storage_buffers += buffer->kind == BINDING_STORAGE_BUFFER ? buffer->count : 0;
        storage_images += buffer->image.is_storage ? buffer->count : 0;
        sampled_images += binding_takes_image(buffer) && !buffer->image.is_storage ? buffer->count : 0;
        samplers += binding_takes_sampler(buffer) ? buffer->count : 0;
        if (buffer->count > MAX_ARRAY_DESCRIPTORS) {
            return FAIL(why_not, EXIT_BAD_INPUT,
                        "it has an array of %u descriptors, and unswitch's limit is %u", buffer->count,
                        MAX_ARRAY_DESCRIPTORS);
        }
        // No limit says so, but drivers size their tables by the highest binding.
        if (buffer->slot.binding > UINT16_MAX) {
            return FAIL(why_not, EXIT_BAD_INPUT, "it uses binding %u, and unswitch's limit is %u",
                        buffer->slot.binding, UINT16_MAX);
        }
    }
    return within(needs->push_bytes, limits->push_bytes, "bytes of push constants", why_not) &&
           within(sets, limits->sets, "descriptor sets", why_not) &&
           within(uniform_buffers, limits->uniform_buffers, "uniform buffers", why_not) &&
           within(storage_buffers, limits->storage_buffers, "storage buffers", why_not) &&
           within(storage_images, limits->storage_images, "storage images", why_not) &&
           within(sampled_images, limits->sampled_images, "sampled images", why_not) &&
           within(samplers, limits->samplers, "samplers", why_not) &&
           within(uniform_buffers + storage_buffers + storage_images + sampled_images, limits->resources,
                  "buffers and images", why_not);
}

// Compilers leave out the capabilities that would ask for these. A constant that is passed to a function
// is one again once that is inlined, so FFmpeg's shaders run also where the feature is missing.
static bool arrays_fit(FeatureSet *features, const Physical *physical, const ShaderRequirements *needs,
                       Error *why_not) {
    LIST_EACH (const Binding, binding, &needs->bindings) {
        if (binding->indexing != INDEXING_CONSTANT &&
            !features_add_by_name(features, physical, descriptor_indexing_feature(binding), why_not) &&
            binding->indexing == INDEXING_DYNAMIC) {
            return false;
        }
    }
    return true;
}

static bool workgroups_fit(const DeviceLimits *limits, const ShaderRequirements *needs,
                           const Dispatch *dispatch, Error *why_not) {
    static const char *const threads[] = {"threads in a workgroup's x", "threads in a workgroup's y",
                                          "threads in a workgroup's z"};
    static const char *const groups[] = {"workgroups in the grid's x", "workgroups in the grid's y",
                                         "workgroups in the grid's z"};
    for (size_t axis = 0; axis < 3; axis++) {
        if (!within(needs->workgroup_size[axis], limits->workgroup_size[axis], threads[axis], why_not) ||
            !within(dispatch->groups[axis], limits->groups[axis], groups[axis], why_not)) {
            return false;
        }
    }
    if (workgroup_threads(needs) == 0) {
        return FAIL(why_not, EXIT_BAD_INPUT,
                    "its workgroup has no threads; give each axis a size of 1 or more");
    }
    return within(workgroup_threads(needs), limits->workgroup_threads, "threads in a workgroup", why_not) &&
           within(needs->shared_bytes, limits->shared_bytes, "bytes of shared memory", why_not);
}

static bool subgroup_count_fits(const Physical *physical, const GpuPipeline *pipeline, Error *why_not) {
    uint32_t size = pipeline->subgroup_size;
    return size == 0 || within((workgroup_threads(&pipeline->needs) + size - 1) / size,
                               physical->max_subgroups, "subgroups in a workgroup", why_not);
}

static bool layout_fits(const Physical *physical, const char *member, const char *feature,
                        const char *plain_layout, Error *why_not) {
    return !member || features_offered_by_name(physical, feature) ||
           FAIL(why_not, EXIT_DEVICE_FAILED,
                "the device lacks %s, which the place of %s takes; lay its block out as %s", feature, member,
                plain_layout);
}

// These features are on wherever they are offered.
static bool layouts_fit(const Physical *physical, const LooseLayouts *loose, Error *why_not) {
    return layout_fits(physical, loose->scalar, "scalarBlockLayout", "std140 or std430", why_not) &&
           layout_fits(physical, loose->scalar_shared, "workgroupMemoryExplicitLayoutScalarBlockLayout",
                       "std430", why_not) &&
           (!loose->std430_uniform || features_offered_by_name(physical, "scalarBlockLayout") ||
            layout_fits(physical, loose->std430_uniform, "uniformBufferStandardLayout", "std140", why_not));
}

static bool rays_fit(const Physical *physical, const Dispatch *dispatch, Error *why_not) {
    uint64_t rays =
        (uint64_t)dispatch->groups[0] * MAX_OF(dispatch->groups[1], 1) * MAX_OF(dispatch->groups[2], 1);
    return within(rays, physical->ray_tracing.maxRayDispatchInvocationCount, "rays in a launch", why_not);
}

static bool floats_fit(const Physical *physical, const ShaderRequirements *needs, Error *why_not) {
    const VkPhysicalDeviceFloatControlsProperties *device = &physical->float_controls;
#define CONTROL(name)                                                           \
    {                                                                           \
#name, {                                                                \
            device->name##Float16, device->name##Float32, device->name##Float64 \
        }                                                                       \
    }
    const struct {
        const char *name;
        VkBool32 by_width[3];
    } controls[] = {CONTROL(shaderDenormPreserve), CONTROL(shaderDenormFlushToZero),
                    CONTROL(shaderSignedZeroInfNanPreserve), CONTROL(shaderRoundingModeRTE),
                    CONTROL(shaderRoundingModeRTZ)};
    LIST_EACH (const FloatControl, wanted, &needs->float_controls) {
        size_t row = wanted->mode - SpvExecutionModeDenormPreserve;
        if (!controls[row].by_width[MIN_OF(wanted->bits / 32, 2)]) {
            return FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %sFloat%u", controls[row].name,
                        wanted->bits);
        }
    }
    return true;
}

bool gpu_admit(Gpu *gpu, const GpuPipeline *pipeline, const Dispatch *dispatch, Error *why_not) {
    const Physical *physical = &gpu->physical;
    const ShaderRequirements *needs = &pipeline->needs;
    FeatureSet features = gpu->wanted;
    bool ok = features_add_for_shader(&features, physical, needs, why_not) &&
              layouts_fit(physical, &needs->loose_layouts, why_not) && floats_fit(physical, needs, why_not) &&
              resources_fit(&physical->info.limits, needs, why_not) &&
              arrays_fit(&features, physical, needs, why_not) &&
              (needs->is_compute ? workgroups_fit(&physical->info.limits, needs, dispatch, why_not) &&
                                       subgroups_admit(&features, physical, pipeline, why_not) &&
                                       subgroup_count_fits(physical, pipeline, why_not) &&
                                       matrices_admit(gpu, &features, pipeline, why_not)
                                 : rays_fit(physical, dispatch, why_not));
    if (ok) {
        gpu->wanted = features;
    }
    return ok;
}

bool gpu_admit_sampler(Gpu *gpu, Sampler sampler, Error *why_not) {
    return !sampler.reduction ||
           features_add_by_name(&gpu->wanted, &gpu->physical, "samplerFilterMinmax", why_not);
}

bool gpu_admit_addresses(Gpu *gpu, Error *why_not) {
    return features_add(&gpu->wanted, &gpu->physical, SpvCapabilityPhysicalStorageBufferAddresses, why_not);
}
