// Modules against devices that lavapipe is not. The device has the features that a test names, and no others.
#include "support/spirv_modules.h"

#include <string.h>

#include "base/text.h"
#include "gpu/pipeline_subgroups.h"
#include "spirv/names.h"

static StringList offered;

static void VKAPI_CALL answer_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *head) {
    (void)physical;
    VkPhysicalDeviceFeatures2 *asked = head->pNext ? head->pNext : head;
    for (const Feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        if (feature->type && feature->type == asked->sType && text_list_has(&offered, feature->name)) {
            *(VkBool32 *)((char *)asked + feature->offset) = VK_TRUE;
        }
    }
}

static Gpu *device_with(Arena *arena, const char *features) {
    offered = text_split(arena, features, ' ');
    vkGetPhysicalDeviceFeatures2 = answer_features;
    Gpu *gpu = ARENA_NEW(arena, Gpu, 1);
    gpu->physical = (Physical){.api_version = VK_API_VERSION_1_3,
                               .info = {.subgroup_size = 32,
                                        .min_subgroup_size = 8,
                                        .max_subgroup_size = 64,
                                        .has_subgroup_size_control = true,
                                        .limits = {.workgroup_size = {1024, 1024, 64},
                                                   .workgroup_threads = 1024,
                                                   .shared_bytes = 32768,
                                                   .push_bytes = 128,
                                                   .sets = 4,
                                                   .storage_buffers = 4,
                                                   .resources = 8,
                                                   .uniform_buffers = 4}},
                               .max_subgroups = 64};
    for (const Feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        VkExtensionProperties extension = {{0}};
        strncpy(extension.extensionName, feature->extension ? feature->extension : "",
                VK_MAX_EXTENSION_NAME_SIZE - 1);
        LIST_ADD(arena, &gpu->physical.extensions, extension);
    }
    return gpu;
}

// "ok", or why the device cannot run it.
static const char *verdict_of(Arena *arena, Gpu *gpu, Dispatch dispatch) {
    Error error;
    const GpuPipeline *pipeline = gpu_pipeline(gpu, &dispatch, false, &error);
    bool admitted = pipeline && gpu_admit(gpu, pipeline, &dispatch, &error);
    arena_free(&gpu->arena);
    return admitted ? "ok" : arena_string(arena, error.message);
}

static const char *verdict(Arena *arena, Shader shader, const char *features) {
    return verdict_of(arena, device_with(arena, features), (Dispatch){shader});
}

static Shader with_block(Arena *arena, const char *qualifiers, const char *members) {
    return compile(arena, "vulkan1.1",
                   arena_format(arena,
                                "#extension GL_EXT_scalar_block_layout : require\n"
                                "struct Pair { vec2 a; float b; }; struct Three { float a; vec2 b; };"
                                "layout(binding = 1) buffer Out { float o; }; %s B { float first; %s };"
                                "void main() { o = first; }",
                                qualifiers, members));
}

static void standard_layouts_need_no_feature(void **state) {
    static const char *const blocks[] = {"layout(binding = 0) buffer", "layout(binding = 0, std140) buffer",
                                         "layout(binding = 0, row_major) uniform",
                                         "layout(binding = 0) uniform"};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        Shader shader = with_block(*state, blocks[i],
                                   "vec3 v; float f; mat2x3 m[2]; mat3x2 n; float g; Pair p[3]; float h; "
                                   "vec2 a[2][3]; Three t; vec3 w[2];");
        assert_string_equal(verdict(*state, shader, ""), "ok");
    }
    assert_string_equal(
        verdict(*state, with_block(*state, "layout(binding = 0, scalar) buffer", "vec3 v; float a[];"), ""),
        "ok");
}

static void a_scalar_layout_needs_its_feature(void **state) {
    static const char *const members[] = {
        "vec4 odd;", "vec3 pad; vec3 odd[2];",           "vec3 pad; mat3 odd;",
        "Pair odd;", "float pad; Pair pair; float odd;", "vec3 pad; Three odd[];"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        Shader shader = with_block(*state, "layout(binding = 0, scalar) buffer", members[i]);
        assert_contains(verdict(*state, shader, "uniformBufferStandardLayout"),
                        "lacks scalarBlockLayout, which the place of the member odd");
        assert_string_equal(verdict(*state, shader, "scalarBlockLayout"), "ok");
    }
    assert_contains(
        verdict(*state, with_block(*state, "layout(push_constant, scalar) uniform", "vec4 odd;"), ""),
        "scalarBlockLayout");
}

static void a_std430_uniform_needs_either_feature(void **state) {
    Shader shader = with_block(*state, "layout(binding = 0, std430) uniform", "float odd[4];");
    assert_contains(verdict(*state, shader, ""), "lacks uniformBufferStandardLayout");
    assert_string_equal(verdict(*state, shader, "uniformBufferStandardLayout"), "ok");
    assert_string_equal(verdict(*state, shader, "scalarBlockLayout"), "ok");
}

static void an_atomic_needs_the_feature_of_its_storage_class_and_width(void **state) {
    static const struct {
        const char *type, *call, *feature;
    } atomics[] = {
        {"float", "atomicAdd", "Float32AtomicAdd"},        {"float", "atomicExchange", "Float32Atomics"},
        {"float", "atomicMin", "Float32AtomicMinMax"},     {"double", "atomicAdd", "Float64AtomicAdd"},
        {"double", "atomicExchange", "Float64Atomics"},    {"double", "atomicMax", "Float64AtomicMinMax"},
        {"float16_t", "atomicAdd", "Float16AtomicAdd"},    {"float16_t", "atomicExchange", "Float16Atomics"},
        {"float16_t", "atomicMin", "Float16AtomicMinMax"}, {"uint64_t", "atomicOr", "Int64Atomics"},
    };
    static const char *const classes[] = {"Buffer", "Shared"};
    static const char types[] = "shaderFloat64 shaderInt64 shaderFloat16 storageBuffer16BitAccess";
    for (size_t i = 0; i < 2 * COUNT_OF(atomics); i++) {
        const char *type = atomics[i / 2].type;
        Shader shader = compile(*state, "vulkan1.1",
                                arena_format(*state,
                                             "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                             "#extension GL_EXT_shader_atomic_float : require\n#extension "
                                             "GL_EXT_shader_atomic_float2 : require\n"
                                             "#extension GL_EXT_shader_atomic_int64 : require\n"
                                             "layout(binding = 0) buffer B { %s inBuffer; }; shared %s "
                                             "inShared; void main() { %s(in%s, %s(1)); }",
                                             type, type, atomics[i / 2].call, classes[i % 2], type));
        const char *own = arena_format(*state, "shader%s%s", classes[i % 2], atomics[i / 2].feature);
        const char *other =
            arena_format(*state, "%s shader%s%s", types, classes[1 - i % 2], atomics[i / 2].feature);
        assert_string_equal(verdict(*state, shader, arena_format(*state, "%s %s", types, own)), "ok");
        assert_contains(verdict(*state, shader, other), own);
    }
}

static void a_clock_needs_the_feature_of_its_scope(void **state) {
    Shader shader = compile(
        *state, "vulkan1.1",
        "#extension GL_EXT_shader_realtime_clock : require\n"
        "layout(binding = 0) buffer B { uvec2 time; }; void main() { time = clockRealtime2x32EXT(); }");
    assert_contains(verdict(*state, shader, "shaderSubgroupClock shaderInt64"), "lacks shaderDeviceClock");
    assert_string_equal(verdict(*state, shader, "shaderDeviceClock shaderInt64"), "ok");
}

static void relaxed_extended_instructions_are_enabled(void **state) {
    Shader shader = assemble(
        *state, 3,
        "OpCapability Shader OpExtension \"SPV_KHR_relaxed_extended_instruction\" " HEADING_AFTER_CAPABILITY
            TYPES MAIN(""));
    assert_contains(verdict(*state, shader, ""), "lacks shaderRelaxedExtendedInstruction");
    Gpu *gpu = device_with(*state, "shaderRelaxedExtendedInstruction");
    assert_string_equal(verdict_of(*state, gpu, (Dispatch){shader}), "ok");
    VkDeviceCreateInfo info = {0};
    features_enable(*state, &gpu->wanted, &gpu->physical, &info);
    assert_int_equal(info.enabledExtensionCount, 1);
    assert_string_equal(info.ppEnabledExtensionNames[0], "VK_KHR_shader_relaxed_extended_instruction");
}

#define SIZE_CONTROL "subgroupSizeControl computeFullSubgroups"

static void each_choice_of_subgroups_is_a_pipeline_of_its_own(void **state) {
    Shader shader = assemble(*state, 6, HEADING TYPES MAIN(""));
    Gpu *gpu = device_with(*state, SIZE_CONTROL);
    for (uint32_t flags = 0; flags < 4; flags++) {
        bool any = flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
        bool full = flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
        const GpuPipeline *pipeline = gpu_pipeline(
            gpu, &(Dispatch){shader, .any_subgroup_size = any, .full_subgroups = full}, false, &(Error){0});
        assert_int_equal(subgroups_stage_flags(pipeline), flags);
        assert_int_equal(pipeline->subgroup_size, any ? 0 : 32);
    }
    arena_free(&gpu->arena);
}

static void full_subgroups_must_divide_the_width(void **state) {
    Shader shader =
        compile(*state, "vulkan1.1", "layout(local_size_x = 32, local_size_y = 2) in; void main() {}");
    Dispatch full = {shader, .full_subgroups = true};
    assert_string_equal(verdict_of(*state, device_with(*state, SIZE_CONTROL), full), "ok");
    assert_contains(verdict_of(*state, device_with(*state, ""), full),
                    "asks for full subgroups, and the device lacks");
    full.subgroup_size = 64;
    assert_contains(verdict_of(*state, device_with(*state, SIZE_CONTROL), full),
                    "the subgroup size, 64, and it has 32");
    full = (Dispatch){shader, .any_subgroup_size = true, .full_subgroups = true};
    assert_contains(verdict_of(*state, device_with(*state, SIZE_CONTROL), full), "largest subgroup size, 64");
}

static void cooperative_matrices_take_full_subgroups(void **state) {
    Gpu *gpu = device_with(*state, SIZE_CONTROL);
    GpuPipeline pipeline = {.needs = {.is_compute = true, .workgroup_size = {48, 1, 1}}};
    LIST_ADD(*state, &pipeline.needs.capabilities, CAPABILITY_COOPERATIVE_MATRIX);
    Error error;
    subgroups_settle(gpu_info(gpu), &pipeline);
    assert_false(subgroups_admit(&gpu->wanted, &gpu->physical, &pipeline, &error));
    assert_contains(error.message, "cooperative matrices take a workgroup size in x that is a multiple");
    pipeline.asked_subgroup_size = 16;
    subgroups_settle(gpu_info(gpu), &pipeline);
    assert_succeeds(subgroups_admit(&gpu->wanted, &gpu->physical, &pipeline, &error), &error);
    assert_true(pipeline.full_subgroups);
}

static void a_capability_brings_those_that_it_implies(void **state) {
    Shader shader = assemble(
        *state, 3, "OpCapability Shader OpCapability !5118 " HEADING_AFTER_CAPABILITY TYPES MAIN(""));
    assert_string_equal(verdict(*state, shader, "shaderBFloat16CooperativeMatrix shaderBFloat16Type"),
                        "the device lacks cooperativeMatrix (of VK_KHR_cooperative_matrix)");
    assert_string_equal(
        verdict(*state, shader, "shaderBFloat16CooperativeMatrix shaderBFloat16Type cooperativeMatrix"),
        "ok");
}

static void maximal_reconvergence_takes_its_feature(void **state) {
    Shader shader = assemble(
        *state, 3,
        "OpCapability Shader OpExtension \"SPV_KHR_maximal_reconvergence\" " HEADING_AFTER_CAPABILITY TYPES
            MAIN(""));
    assert_contains(verdict(*state, shader, ""), "lacks shaderMaximalReconvergence");
    assert_string_equal(verdict(*state, shader, "shaderMaximalReconvergence"), "ok");
}

static void derivatives_take_groups_of_four(void **state) {
    Shader shader = assemble(*state, 3,
                             "OpCapability Shader OpCapability !5288 " HEADING_AFTER_CAPABILITY
                             "OpExecutionMode %main !5289 " TYPES MAIN(""));
    assert_contains(verdict(*state, shader, "computeDerivativeGroupQuads"),
                    "an even workgroup size in x and y, and it is 1 × 1");
}

// ---- Cooperative matrices. Old assemblers lack their instructions, which are therefore raw words.

typedef struct {
    uint32_t m, n, k, threads, shared_words;
    SpvScope scope;
} Product;

static Shader product_of(Arena *arena, Product product) {
    return assemble(
        arena, 6,
        arena_format(arena,
                     "OpCapability Shader OpCapability !6022 OpMemoryModel Logical GLSL450 "
                     "OpEntryPoint GLCompute %%main \"main\" OpExecutionMode %%main LocalSize %u 1 1 %s"
                     "%%half = OpTypeFloat 16 %%float = OpTypeFloat 32 %%0 = OpConstant %%uint 0 "
                     "%%1 = OpConstant %%uint 1 %%2 = OpConstant %%uint 2 %%scope = OpConstant %%uint %u "
                     "%%m = OpSpecConstant %%uint %u %%n = OpConstant %%uint %u %%k = OpConstant %%uint %u "
                     "%%words = OpConstant %%uint %u %%array = OpTypeArray %%uint %%words "
                     "!0x71168 %%A %%half %%scope %%m %%k %%0 !0x71168 %%B %%half %%scope %%k %%n %%1 "
                     "!0x71168 %%C %%float %%scope %%m %%n %%2 "
                     "%%pointer = OpTypePointer Workgroup %%array %%shared = OpVariable %%pointer Workgroup "
                     "%%a = OpUndef %%A %%b = OpUndef %%B %%c = OpUndef %%C %s",
                     product.threads, TYPES, product.scope, product.m, product.n, product.k,
                     MAX_OF(product.shared_words, 1),
                     MAIN("%all = OpLoad %array %shared OpNop !0x6116b %C %d %a %b %c")));
}

#define MATRICES SIZE_CONTROL " cooperativeMatrix"
#define MATRICES_2 MATRICES " cooperativeMatrixWorkgroupScope cooperativeMatrixFlexibleDimensions"

static Gpu *device_with_shapes(Arena *arena, const char *features) {
    Gpu *gpu = device_with(arena, features);
    MatrixShapes *shapes = &gpu->matrix_shapes;
    *shapes = (MatrixShapes){true, .max_threads = 256, .max_dimension = 512, .reserved_shared_bytes = 8192};
    LIST_ADD(arena, &shapes->shapes, (MatrixShape){16, 8, 16, "f16", "f16", "f32", "f32"});
    LIST_ADD(arena, &shapes->shapes, (MatrixShape){16, 16, 8, "f16", "f16", "f32", "f32"});
    LIST_ADD(arena, &shapes->shapes, (MatrixShape){16, 16, 16, "f16", "f16", "f16", "f16"});
    LIST_ADD(arena, &shapes->shapes, (MatrixShape){16, 16, 16, "i8", "i8", "i32", "i32"});
    LIST_ADD(arena, &shapes->shapes,
             (MatrixShape){32, 16, 16, "f16", "f16", "f32", "f32", .spans_workgroup = true,
                           .is_flexible = true, .threads = 128});
    return gpu;
}

static const char *product_verdict(Arena *arena, Product product, const char *features) {
    return verdict_of(arena, device_with_shapes(arena, features), (Dispatch){product_of(arena, product)});
}

static void a_product_must_have_one_of_the_devices_shapes(void **state) {
    assert_string_equal(
        product_verdict(*state, (Product){16, 8, 16, 32, .scope = SpvScopeSubgroup}, MATRICES), "ok");
    // Each of its three matrices is part of some shape.
    assert_string_equal(
        product_verdict(*state, (Product){16, 16, 16, 32, .scope = SpvScopeSubgroup}, MATRICES),
        "the device lacks the cooperative product 16 × 16 × 16 of f16 × f16 + f32 = f32; for a subgroup it "
        "has "
        "(M × N × K) 16 × 8 × 16 of f16 × f16 + f32 = f32; 16 × 16 × 8 of f16 × f16 + f32 = f32; "
        "16 × 16 × 16 of f16 × f16 + f16 = f16");
}

static void matrices_that_span_a_workgroup_take_features_and_limits(void **state) {
    Product product = {128, 64, 32, 128, .scope = SpvScopeWorkgroup};
    assert_contains(product_verdict(*state, product, MATRICES), "lacks cooperativeMatrixWorkgroupScope");
    Gpu *gpu = device_with_shapes(*state, MATRICES_2);
    assert_string_equal(verdict_of(*state, gpu, (Dispatch){product_of(*state, product)}), "ok");
    FeatureSet both = {0};
    features_add(&both, &gpu->physical, NEED_FLEXIBLE_MATRICES, &(Error){0});
    features_add(&both, &gpu->physical, NEED_WORKGROUP_MATRICES, &(Error){0});
    assert_true(features_contain(&gpu->wanted, &both) && !features_contain(&(FeatureSet){0}, &both));

    static const struct {
        Product product;
        const char *words;
    } refused[] = {
        {{48, 64, 32, 128}, "for a workgroup of 128 threads it has (M × N × K) multiples of 32 × 16 × 16"},
        {{1024, 64, 32, 128}, "lacks the cooperative product 1024 × 64 × 32"},
        {{128, 64, 32, 64}, "it has none for a workgroup of 64 threads"},
        {{128, 64, 32, 96}, "a power of two up to 256 threads, and it has 96"},
        {{128, 64, 32, 128, 7000}, "28000 bytes of shared memory and 8192 more"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        product = refused[i].product;
        product.scope = SpvScopeWorkgroup;
        assert_contains(product_verdict(*state, product, MATRICES_2), refused[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(standard_layouts_need_no_feature),
        TEST(a_scalar_layout_needs_its_feature),
        TEST(a_std430_uniform_needs_either_feature),
        TEST(an_atomic_needs_the_feature_of_its_storage_class_and_width),
        TEST(a_clock_needs_the_feature_of_its_scope),
        TEST(relaxed_extended_instructions_are_enabled),
        TEST(each_choice_of_subgroups_is_a_pipeline_of_its_own),
        TEST(full_subgroups_must_divide_the_width),
        TEST(cooperative_matrices_take_full_subgroups),
        TEST(a_capability_brings_those_that_it_implies),
        TEST(maximal_reconvergence_takes_its_feature),
        TEST(derivatives_take_groups_of_four),
        TEST(a_product_must_have_one_of_the_devices_shapes),
        TEST(matrices_that_span_a_workgroup_take_features_and_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
