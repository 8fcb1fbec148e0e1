#include "gpu/matrix_shapes.h"

#include "gpu/internal.h"

// The oldest supported headers lack these structures, so they are spelt here.
typedef struct {
    VkBaseOutStructure head;
    uint32_t m, n, k;
    uint32_t components[4];
    uint32_t rest[3]; // up to the padding; what they hold depends on the structure
} ShapeProperties;

typedef struct {
    VkBaseOutStructure head;
    uint32_t max_threads, max_dimension, reserved_shared_bytes;
} Matrix2Properties;

enum { MATRIX_2_PROPERTIES = 1000593002, SCOPE_WORKGROUP = 2 };

typedef VkResult(VKAPI_PTR *ShapeQuery)(VkPhysicalDevice physical, uint32_t *count, void *shapes);

typedef struct {
    const char *extension, *function;
    uint32_t type;
    size_t rest_count;
    MatrixShape kind;
} ShapeList;

static const ShapeList lists[] = {
    // scope
    {"VK_NV_cooperative_matrix",
     "vkGetPhysicalDeviceCooperativeMatrixPropertiesNV",
     1000249001,
     1,
     {.is_nv = true}},
    // saturatingAccumulation, scope
    {"VK_KHR_cooperative_matrix", "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", 1000506001, 2},
    // saturatingAccumulation, scope, workgroupInvocations
    {"VK_NV_cooperative_matrix2",
     "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV",
     1000593001,
     3,
     {.is_flexible = true}},
};

// Of a VkComponentTypeKHR.
static const char *component_name(uint32_t type) {
    static const struct {
        uint32_t first;
        const char *names[11];
    } runs[] = {
        {0, {"f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}},
        {1000141000, {"bf16"}},
        {1000491002, {"e4m3", "e5m2"}},
        {1000672000, {"e2m3", "e3m2", "e2m1", "e8m0", "mxint8"}},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        uint32_t index = type - runs[i].first;
        if (index < COUNT_OF(runs[i].names) && runs[i].names[index]) {
            return runs[i].names[index];
        }
    }
    return "a newer type";
}

static MatrixShape shape_of(const ShapeList *list, const ShapeProperties *from) {
    MatrixShape shape = list->kind;
    shape.m = from->m;
    shape.n = from->n;
    shape.k = from->k;
    shape.a = component_name(from->components[0]);
    shape.b = component_name(from->components[1]);
    shape.c = component_name(from->components[2]);
    shape.result = component_name(from->components[3]);
    shape.saturates = !shape.is_nv && from->rest[0];
    shape.spans_workgroup = from->rest[shape.is_nv ? 0 : 1] == SCOPE_WORKGROUP;
    shape.threads = shape.is_flexible ? from->rest[2] : 0;
    return shape;
}

static bool read_list(Arena *arena, const Physical *physical, const ShapeList *list, ShapeQuery query,
                      MatrixShapes *shapes, Error *error) {
    uint32_t count = 0;
    if (!vulkan_succeeded(query(physical->handle, &count, NULL), list->function, error)) {
        return false;
    }
    size_t bytes = offsetof(ShapeProperties, rest) + list->rest_count * sizeof(uint32_t);
    size_t stride =
        (bytes + _Alignof(ShapeProperties) - 1) / _Alignof(ShapeProperties) * _Alignof(ShapeProperties);
    char *all = arena_alloc(arena, count, sizeof(ShapeProperties));
    for (uint32_t i = 0; i < count; i++) {
        ((VkBaseOutStructure *)(all + i * stride))->sType = (VkStructureType)list->type;
    }
    if (!vulkan_succeeded(query(physical->handle, &count, all), list->function, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        LIST_ADD(arena, &shapes->shapes, shape_of(list, (const ShapeProperties *)(all + i * stride)));
    }
    return true;
}

bool matrix_shapes_read(Arena *arena, VkInstance instance, const Physical *physical, MatrixShapes *shapes,
                        Error *error) {
    *shapes = (MatrixShapes){0};
    bool is_known = true;
    for (const ShapeList *list = lists; list < lists + COUNT_OF(lists); list++) {
        if (!physical_has_extension(physical, list->extension)) {
            continue;
        }
        ShapeQuery query = (ShapeQuery)vkGetInstanceProcAddr(instance, list->function);
        is_known &= query != NULL;
        if (query && !read_list(arena, physical, list, query, shapes, error)) {
            return false;
        }
        if (list->kind.is_flexible) {
            Matrix2Properties limits = {{(VkStructureType)MATRIX_2_PROPERTIES}};
            physical_query_properties(physical, &limits);
            shapes->max_threads = limits.max_threads;
            shapes->max_dimension = limits.max_dimension;
            shapes->reserved_shared_bytes = limits.reserved_shared_bytes;
        }
    }
    shapes->is_known = is_known;
    return true;
}
