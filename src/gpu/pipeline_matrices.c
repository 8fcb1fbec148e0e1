#include "gpu/pipeline_matrices.h"

#include <inttypes.h>

#include "base/text.h"

typedef struct {
    const MatrixShapes *device;
    uint64_t threads; // of the workgroup
    bool may_be_flexible;
    bool is_flexible; // some matrix had to be
} Matcher;

static bool serves_scope(const Matcher *matcher, const MatrixShape *shape, const MatrixType *type) {
    return shape->is_nv == (type->use == MATRIX_ANY_USE) && shape->spans_workgroup == type->spans_workgroup &&
           (!shape->is_flexible ||
            (matcher->may_be_flexible && (!shape->spans_workgroup || shape->threads == matcher->threads)));
}

static bool size_fits(const Matcher *matcher, const MatrixShape *shape, uint64_t size, uint32_t offered) {
    return shape->is_flexible
               ? size && offered && size % offered == 0 && size <= matcher->device->max_dimension
               : size == offered;
}

static bool sizes_fit(const Matcher *matcher, const MatrixShape *shape, const MatrixType *type,
                      MatrixUse use) {
    return size_fits(matcher, shape, type->rows, use == MATRIX_B ? shape->k : shape->m) &&
           size_fits(matcher, shape, type->columns, use == MATRIX_A ? shape->k : shape->n);
}

// Only a product gives integers their signs.
static bool is_alike(const char *a, const char *b) {
    bool are_integers = (*a == 'i' || *a == 'u') && (*b == 'i' || *b == 'u');
    return text_equal(a + are_integers, b + are_integers);
}

static bool has_use(const MatrixShape *shape, const MatrixType *type, MatrixUse use) {
    const char *component = type->component;
    return (type->use == use || type->use == MATRIX_ANY_USE) &&
           (use == MATRIX_ACCUMULATOR ? is_alike(component, shape->c) || is_alike(component, shape->result)
                                      : is_alike(component, use == MATRIX_A ? shape->a : shape->b));
}

// VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10163 and cooperativeMatrixFlexibleDimensions-10165
static bool holds(const Matcher *matcher, const MatrixShape *shape, const MatrixType *type) {
    bool fits = false;
    for (MatrixUse use = MATRIX_A; use <= MATRIX_ACCUMULATOR; use++) {
        fits |= has_use(shape, type, use) && sizes_fit(matcher, shape, type, use);
    }
    return fits;
}

// VUID-RuntimeSpirv-OpCooperativeMatrixMulAddKHR-10060 and cooperativeMatrixFlexibleDimensions-10166
static bool multiplies(const Matcher *matcher, const MatrixShape *shape, const MatrixProduct *product) {
    return text_equal(product->a.component, shape->a) && text_equal(product->b.component, shape->b) &&
           text_equal(product->c.component, shape->c) &&
           text_equal(product->result.component, shape->result) &&
           (shape->saturates || !product->saturates) && sizes_fit(matcher, shape, &product->a, MATRIX_A) &&
           sizes_fit(matcher, shape, &product->b, MATRIX_B) &&
           sizes_fit(matcher, shape, &product->c, MATRIX_ACCUMULATOR);
}

// Without a product, whether some shape holds the type.
static bool is_offered(Matcher *matcher, const MatrixType *type, const MatrixProduct *product) {
    bool as_flexible = false;
    LIST_EACH (const MatrixShape, shape, &matcher->device->shapes) {
        if (serves_scope(matcher, shape, type) &&
            (product ? multiplies(matcher, shape, product) : holds(matcher, shape, type))) {
            if (!shape->is_flexible) {
                return true;
            }
            as_flexible = true;
        }
    }
    matcher->is_flexible |= as_flexible;
    return as_flexible;
}

static const char *describe_shape(Arena *arena, const MatrixShape *shape) {
    return arena_format(arena, "%s%u × %u × %u of %s × %s + %s = %s%s",
                        shape->is_flexible ? "multiples of " : "", shape->m, shape->n, shape->k, shape->a,
                        shape->b, shape->c, shape->result, shape->saturates ? ", saturating" : "");
}

// The shapes with that component where there are any, else all of that scope.
static const char *describe_offer(Arena *arena, const Matcher *matcher, const MatrixType *type) {
    StringList alike = {0};
    StringList all = {0};
    LIST_EACH (const MatrixShape, shape, &matcher->device->shapes) {
        const char *words = describe_shape(arena, shape);
        if (!serves_scope(matcher, shape, type) || text_list_has(&all, words)) {
            continue;
        }
        LIST_ADD(arena, &all, words);
        if (has_use(shape, type, type->use == MATRIX_ANY_USE ? MATRIX_A : type->use)) {
            LIST_ADD(arena, &alike, words);
        }
    }
    const char *scope = type->spans_workgroup
                            ? arena_format(arena, "a workgroup of %" PRIu64 " threads", matcher->threads)
                            : "a subgroup";
    return all.count ? arena_format(arena, "for %s it has (M × N × K) %s", scope,
                                    text_join(arena, alike.count ? &alike : &all, "; "))
                     : arena_format(arena, "it has none for %s", scope);
}

static bool refuse(const Matcher *matcher, const MatrixType *type, const MatrixProduct *product,
                   Error *why_not) {
    static const char *const uses[] = {"matrix A", "matrix B", "accumulator", "matrix"};
    Arena scratch = {0};
    const char *wanted =
        product ? arena_format(
                      &scratch, "product %s",
                      describe_shape(&scratch,
                                     &(MatrixShape){(uint32_t)product->a.rows, (uint32_t)product->b.columns,
                                                    (uint32_t)product->a.columns, product->a.component,
                                                    product->b.component, product->c.component,
                                                    product->result.component, product->saturates}))
                : arena_format(&scratch, "%s of %" PRIu64 " × %" PRIu64 " %s", uses[type->use], type->rows,
                               type->columns, type->component);
    error_set(why_not, EXIT_DEVICE_FAILED, "the device lacks the cooperative %s; %s", wanted,
              describe_offer(&scratch, matcher, type));
    arena_free(&scratch);
    return false;
}

static bool shapes_fit(Matcher *matcher, const Matrices *matrices, Error *why_not) {
    LIST_EACH (const MatrixProduct, product, &matrices->products) { // first, since they say more
        if (!is_offered(matcher, &product->a, product)) {
            return refuse(matcher, &product->a, product, why_not);
        }
    }
    LIST_EACH (const MatrixType, type, &matrices->types) {
        if (!is_offered(matcher, type, NULL)) {
            return refuse(matcher, type, NULL, why_not);
        }
    }
    return true;
}

// VUID-VkPipelineShaderStageCreateInfo-module-10169 and RuntimeSpirv-maxComputeSharedMemorySize-10168
static bool workgroup_fits(const Gpu *gpu, const ShaderRequirements *needs, uint64_t threads,
                           Error *why_not) {
    const MatrixShapes *device = &gpu->matrix_shapes;
    uint64_t limit = gpu_info(gpu)->limits.shared_bytes;
    if (threads > device->max_threads || threads & (threads - 1)) {
        return FAIL(
            why_not, EXIT_BAD_INPUT,
            "cooperative matrices that span a workgroup take a power of two up to %u threads, and it has "
            "%" PRIu64,
            device->max_threads, threads);
    }
    return needs->shared_bytes + device->reserved_shared_bytes <= limit ||
           FAIL(why_not, EXIT_BAD_INPUT,
                "it needs %" PRIu64
                " bytes of shared memory and %u more for its cooperative matrices, and the "
                "device's limit is %" PRIu64,
                needs->shared_bytes, device->reserved_shared_bytes, limit);
}

bool matrices_admit(Gpu *gpu, FeatureSet *features, const GpuPipeline *pipeline, Error *why_not) {
    const Physical *physical = &gpu->physical;
    const ShaderRequirements *needs = &pipeline->needs;
    if (!needs->matrices.types.count) {
        return true;
    }
    bool spans_workgroup = false;
    LIST_EACH (const MatrixType, type, &needs->matrices.types) {
        spans_workgroup |= type->spans_workgroup;
    }
    if ((spans_workgroup && !features_add(features, physical, NEED_WORKGROUP_MATRICES, why_not)) ||
        (pipeline->robust && !features_add(features, physical, NEED_ROBUST_MATRICES, why_not)) ||
        (!gpu->matrix_shapes.is_known &&
         !matrix_shapes_read(&gpu->arena, gpu->instance.handle, physical, &gpu->matrix_shapes, why_not))) {
        return false;
    }
    Matcher matcher = {&gpu->matrix_shapes, workgroup_threads(needs),
                       features_offered(physical, NEED_FLEXIBLE_MATRICES)};
    if (!gpu->matrix_shapes.is_known) { // any may be flexible
        return !matcher.may_be_flexible || features_add(features, physical, NEED_FLEXIBLE_MATRICES, why_not);
    }
    return (!spans_workgroup || workgroup_fits(gpu, needs, matcher.threads, why_not)) &&
           shapes_fit(&matcher, &needs->matrices, why_not) &&
           (!matcher.is_flexible || features_add(features, physical, NEED_FLEXIBLE_MATRICES, why_not));
}
