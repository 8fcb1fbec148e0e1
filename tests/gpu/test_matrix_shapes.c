// The queries are spelt without headers, so they are held to the one structure that all headers have.
#include "support/testing.h"

#include <string.h>

#include "gpu/matrix_shapes.h"

static VkResult outcome;

static VkResult VKAPI_CALL list_shapes(VkPhysicalDevice physical, uint32_t *count,
                                       VkCooperativeMatrixPropertiesNV *shapes) {
    (void)physical;
    *count = 2;
    for (uint32_t i = 0; shapes && i < *count; i++) {
        assert_int_equal(shapes[i].sType, VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV);
        shapes[i] = (VkCooperativeMatrixPropertiesNV){shapes[i].sType,
                                                      NULL,
                                                      16,
                                                      8 + 8 * i,
                                                      32,
                                                      VK_COMPONENT_TYPE_SINT8_NV,
                                                      VK_COMPONENT_TYPE_UINT8_NV,
                                                      VK_COMPONENT_TYPE_FLOAT16_NV,
                                                      VK_COMPONENT_TYPE_FLOAT32_NV,
                                                      i ? VK_SCOPE_WORKGROUP_NV : VK_SCOPE_SUBGROUP_NV};
    }
    return outcome;
}

static PFN_vkVoidFunction VKAPI_CALL look_up(VkInstance instance, const char *name) {
    (void)instance;
    return strcmp(name, "vkGetPhysicalDeviceCooperativeMatrixPropertiesNV") == 0
               ? (PFN_vkVoidFunction)list_shapes
               : NULL;
}

static bool read_with(Arena *arena, VkExtensionProperties extension, VkResult result, MatrixShapes *shapes,
                      Error *error) {
    Physical physical = {0};
    LIST_ADD(arena, &physical.extensions, extension);
    vkGetInstanceProcAddr = look_up;
    outcome = result;
    return matrix_shapes_read(arena, VK_NULL_HANDLE, &physical, shapes, error);
}

static void each_shape_is_read_at_its_place(void **state) {
    MatrixShapes read;
    Error error;
    assert_succeeds(
        read_with(*state, (VkExtensionProperties){"VK_NV_cooperative_matrix"}, VK_SUCCESS, &read, &error),
        &error);
    assert_true(read.is_known && read.shapes.count == 2 && !read.shapes.items[0].spans_workgroup);
    const MatrixShape *last = &read.shapes.items[1];
    assert_string_equal(arena_format(*state, "%u %u %u %s %s %s %s", last->m, last->n, last->k, last->a,
                                     last->b, last->c, last->result),
                        "16 16 32 i8 u8 f16 f32");
    assert_true(last->spans_workgroup && last->is_nv && !last->saturates);
}

static void a_failed_query_is_named(void **state) {
    MatrixShapes read;
    Error error;
    assert_false(read_with(*state, (VkExtensionProperties){"VK_NV_cooperative_matrix"},
                           VK_ERROR_OUT_OF_HOST_MEMORY, &read, &error));
    assert_contains(error.message, "vkGetPhysicalDeviceCooperativeMatrixPropertiesNV");
}

static void shapes_stay_unknown_where_the_loader_lacks_the_query(void **state) {
    MatrixShapes read;
    Error error;
    assert_succeeds(
        read_with(*state, (VkExtensionProperties){"VK_KHR_cooperative_matrix"}, VK_SUCCESS, &read, &error),
        &error);
    assert_false(read.is_known);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_shape_is_read_at_its_place),
        TEST(a_failed_query_is_named),
        TEST(shapes_stay_unknown_where_the_loader_lacks_the_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
