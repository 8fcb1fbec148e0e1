#include "gpu/feature_table.h"

#include "base/text.h"

// clang-format off
#define V1_2 VK_API_VERSION_1_2
#define V1_3 VK_API_VERSION_1_3
#define CAP(name) .need = SpvCapability##name
#define SPV(name) .need = NEED_SPIRV_EXTENSION, .spirv_extension = "SPV_" #name
#define EXTENSION(called, version) .extension = "VK_" #called, .core = (version)
#define FLAG(Struct, TYPE, flag) \
    .name = #flag, .type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, .offset = offsetof(VkPhysicalDevice##Struct, flag)
#define FLAG_1_2(Struct, TYPE, flag) FLAG(Struct, TYPE, flag), .offset_in_1_2 = offsetof(VkPhysicalDeviceVulkan12Features, flag)
#define BASIC(flag) \
    .name = #flag, .type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .offset = offsetof(VkPhysicalDeviceFeatures2, features.flag)
#define SUBGROUP(KIND) .name = "VK_SUBGROUP_FEATURE_" #KIND, .subgroup_operation = VK_SUBGROUP_FEATURE_##KIND

#define STORAGE_16(flag) FLAG(16BitStorageFeatures, 16BIT_STORAGE_FEATURES, flag)
#define STORAGE_8(flag) FLAG_1_2(8BitStorageFeatures, 8BIT_STORAGE_FEATURES, flag), EXTENSION(KHR_8bit_storage, V1_2)
#define SMALL_TYPE(flag) FLAG_1_2(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES, flag), EXTENSION(KHR_shader_float16_int8, V1_2)
#define POINTERS(flag) FLAG(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES, flag)
#define MEMORY_MODEL(flag) FLAG_1_2(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES, flag), EXTENSION(KHR_vulkan_memory_model, V1_2)
#define ATOMIC_64(flag) FLAG_1_2(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES, flag), EXTENSION(KHR_shader_atomic_int64, V1_2)
#define ATOMIC_FLOAT(flag) FLAG(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, flag), EXTENSION(EXT_shader_atomic_float, 0)
#define ATOMIC_FLOAT_2(flag) FLAG(ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, flag), EXTENSION(EXT_shader_atomic_float2, 0), .depends_on = "VK_EXT_shader_atomic_float"
#define DOT_PRODUCT FLAG(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES, shaderIntegerDotProduct), EXTENSION(KHR_shader_integer_dot_product, V1_3)
#define SHARED_LAYOUT(flag) FLAG(WorkgroupMemoryExplicitLayoutFeaturesKHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, flag), EXTENSION(KHR_workgroup_memory_explicit_layout, 0)
#define CLOCK(flag) FLAG(ShaderClockFeaturesKHR, SHADER_CLOCK_FEATURES_KHR, flag), EXTENSION(KHR_shader_clock, 0)
#define SIZE_CONTROL(flag) FLAG(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES, flag), EXTENSION(EXT_subgroup_size_control, V1_3)
#define ADDRESSES FLAG_1_2(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES, bufferDeviceAddress), EXTENSION(KHR_buffer_device_address, V1_2)
#define BFLOAT(flag) FLAG(ShaderBfloat16FeaturesKHR, SHADER_BFLOAT16_FEATURES_KHR, flag), EXTENSION(KHR_shader_bfloat16, 0)
#define FLOAT_8(flag) FLAG(ShaderFloat8FeaturesEXT, SHADER_FLOAT8_FEATURES_EXT, flag), EXTENSION(EXT_shader_float8, 0)

// Capabilities that Debian 12's SPIRV-Headers lack.
enum {
    FLOAT8 = 4212, FLOAT8_MATRIX = 4213, BFLOAT16 = 5116, BFLOAT16_DOT = 5117, BFLOAT16_MATRIX = 5118,
    EXPECT_ASSUME = 5629, REPLICATED_COMPOSITES = 6024, ROTATE = 6026, FLOAT_CONTROLS_2 = 6029,
};

const Feature feature_table[] = {
    {CAP(Shader)}, {CAP(Matrix)}, {CAP(DeviceGroup)}, {CAP(ImageQuery)}, {CAP(DerivativeControl)},
    {CAP(Sampled1D)}, {CAP(Image1D)}, {CAP(SampledBuffer)}, {CAP(ImageBuffer)}, {CAP(StorageImageExtendedFormats)},
    {CAP(ShaderNonUniform), EXTENSION(EXT_descriptor_indexing, V1_2)},

    {CAP(Float64), BASIC(shaderFloat64)},
    {CAP(Int64), BASIC(shaderInt64)},
    {CAP(Int16), BASIC(shaderInt16)},
    {CAP(Float16), SMALL_TYPE(shaderFloat16)},
    {CAP(Int8), SMALL_TYPE(shaderInt8)},
    {CAP(StorageBuffer16BitAccess), STORAGE_16(storageBuffer16BitAccess)},
    {CAP(UniformAndStorageBuffer16BitAccess), STORAGE_16(storageBuffer16BitAccess)},
    {CAP(UniformAndStorageBuffer16BitAccess), STORAGE_16(uniformAndStorageBuffer16BitAccess)},
    {CAP(StoragePushConstant16), STORAGE_16(storagePushConstant16)},
    {CAP(StorageBuffer8BitAccess), STORAGE_8(storageBuffer8BitAccess)},
    {CAP(UniformAndStorageBuffer8BitAccess), STORAGE_8(storageBuffer8BitAccess)},
    {CAP(UniformAndStorageBuffer8BitAccess), STORAGE_8(uniformAndStorageBuffer8BitAccess)},
    {CAP(StoragePushConstant8), STORAGE_8(storagePushConstant8)},
    {CAP(VariablePointersStorageBuffer), POINTERS(variablePointersStorageBuffer)},
    {CAP(VariablePointers), POINTERS(variablePointersStorageBuffer)},
    {CAP(VariablePointers), POINTERS(variablePointers)},
    {CAP(PhysicalStorageBufferAddresses), ADDRESSES},
    {CAP(VulkanMemoryModel), MEMORY_MODEL(vulkanMemoryModel)},
    {CAP(VulkanMemoryModel), MEMORY_MODEL(vulkanMemoryModelDeviceScope), .optional = true},
    {CAP(VulkanMemoryModelDeviceScope), MEMORY_MODEL(vulkanMemoryModelDeviceScope)},

    {CAP(GroupNonUniform), SUBGROUP(BASIC_BIT)},
    {CAP(GroupNonUniform), FLAG_1_2(ShaderSubgroupExtendedTypesFeatures, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, shaderSubgroupExtendedTypes), EXTENSION(KHR_shader_subgroup_extended_types, V1_2), .optional = true},
    {CAP(GroupNonUniform), FLAG_1_2(Vulkan12Features, VULKAN_1_2_FEATURES, subgroupBroadcastDynamicId), .core = V1_2, .optional = true},
    {CAP(GroupNonUniformVote), SUBGROUP(VOTE_BIT)},
    {CAP(GroupNonUniformArithmetic), SUBGROUP(ARITHMETIC_BIT)},
    {CAP(GroupNonUniformBallot), SUBGROUP(BALLOT_BIT)},
    {CAP(GroupNonUniformShuffle), SUBGROUP(SHUFFLE_BIT)},
    {CAP(GroupNonUniformShuffleRelative), SUBGROUP(SHUFFLE_RELATIVE_BIT)},
    {CAP(GroupNonUniformClustered), SUBGROUP(CLUSTERED_BIT)},
    {CAP(GroupNonUniformQuad), SUBGROUP(QUAD_BIT)},
    {CAP(GroupNonUniformPartitionedNV), EXTENSION(NV_shader_subgroup_partitioned, 0)},
    {CAP(SubgroupBallotKHR), EXTENSION(EXT_shader_subgroup_ballot, 0)},
    {CAP(SubgroupVoteKHR), EXTENSION(EXT_shader_subgroup_vote, 0)},

    {CAP(Int64Atomics), ATOMIC_64(shaderBufferInt64Atomics), .alternative = true},
    {CAP(Int64Atomics), ATOMIC_64(shaderSharedInt64Atomics), .alternative = true},
    {CAP(AtomicFloat16AddEXT), ATOMIC_FLOAT_2(shaderBufferFloat16AtomicAdd), .alternative = true},
    {CAP(AtomicFloat16AddEXT), ATOMIC_FLOAT_2(shaderSharedFloat16AtomicAdd), .alternative = true},
    {CAP(AtomicFloat32AddEXT), ATOMIC_FLOAT(shaderBufferFloat32AtomicAdd), .alternative = true},
    {CAP(AtomicFloat32AddEXT), ATOMIC_FLOAT(shaderSharedFloat32AtomicAdd), .alternative = true},
    {CAP(AtomicFloat64AddEXT), ATOMIC_FLOAT(shaderBufferFloat64AtomicAdd), .alternative = true},
    {CAP(AtomicFloat64AddEXT), ATOMIC_FLOAT(shaderSharedFloat64AtomicAdd), .alternative = true},
    {CAP(AtomicFloat16MinMaxEXT), ATOMIC_FLOAT_2(shaderBufferFloat16AtomicMinMax), .alternative = true},
    {CAP(AtomicFloat16MinMaxEXT), ATOMIC_FLOAT_2(shaderSharedFloat16AtomicMinMax), .alternative = true},
    {CAP(AtomicFloat32MinMaxEXT), ATOMIC_FLOAT_2(shaderBufferFloat32AtomicMinMax), .alternative = true},
    {CAP(AtomicFloat32MinMaxEXT), ATOMIC_FLOAT_2(shaderSharedFloat32AtomicMinMax), .alternative = true},
    {CAP(AtomicFloat64MinMaxEXT), ATOMIC_FLOAT_2(shaderBufferFloat64AtomicMinMax), .alternative = true},
    {CAP(AtomicFloat64MinMaxEXT), ATOMIC_FLOAT_2(shaderSharedFloat64AtomicMinMax), .alternative = true},
    {NEED_BY_NAME, ATOMIC_FLOAT_2(shaderBufferFloat16Atomics)},
    {NEED_BY_NAME, ATOMIC_FLOAT_2(shaderSharedFloat16Atomics)},
    {NEED_BY_NAME, ATOMIC_FLOAT(shaderBufferFloat32Atomics)},
    {NEED_BY_NAME, ATOMIC_FLOAT(shaderSharedFloat32Atomics)},
    {NEED_BY_NAME, ATOMIC_FLOAT(shaderBufferFloat64Atomics)},
    {NEED_BY_NAME, ATOMIC_FLOAT(shaderSharedFloat64Atomics)},

    {CAP(DenormPreserve), EXTENSION(KHR_shader_float_controls, V1_2)},
    {CAP(DenormFlushToZero), EXTENSION(KHR_shader_float_controls, V1_2)},
    {CAP(SignedZeroInfNanPreserve), EXTENSION(KHR_shader_float_controls, V1_2)},
    {CAP(RoundingModeRTE), EXTENSION(KHR_shader_float_controls, V1_2)},
    {CAP(RoundingModeRTZ), EXTENSION(KHR_shader_float_controls, V1_2)},
    {CAP(DotProduct), DOT_PRODUCT},
    {CAP(DotProductInputAll), DOT_PRODUCT},
    {CAP(DotProductInput4x8Bit), DOT_PRODUCT},
    {CAP(DotProductInput4x8BitPacked), DOT_PRODUCT},
    {CAP(WorkgroupMemoryExplicitLayoutKHR), SHARED_LAYOUT(workgroupMemoryExplicitLayout)},
    {CAP(WorkgroupMemoryExplicitLayoutKHR), SHARED_LAYOUT(workgroupMemoryExplicitLayoutScalarBlockLayout), .optional = true},
    {CAP(WorkgroupMemoryExplicitLayout8BitAccessKHR), SHARED_LAYOUT(workgroupMemoryExplicitLayout8BitAccess)},
    {CAP(WorkgroupMemoryExplicitLayout16BitAccessKHR), SHARED_LAYOUT(workgroupMemoryExplicitLayout16BitAccess)},
    {CAP(ShaderClockKHR), CLOCK(shaderSubgroupClock), .alternative = true},
    {CAP(ShaderClockKHR), CLOCK(shaderDeviceClock), .alternative = true},
    {CAP(ShaderSMBuiltinsNV), FLAG(ShaderSMBuiltinsFeaturesNV, SHADER_SM_BUILTINS_FEATURES_NV, shaderSMBuiltins), EXTENSION(NV_shader_sm_builtins, 0)},
    {CAP(CooperativeMatrixNV), FLAG(CooperativeMatrixFeaturesNV, COOPERATIVE_MATRIX_FEATURES_NV, cooperativeMatrix), EXTENSION(NV_cooperative_matrix, 0)},

    {CAP(RayTracingKHR), FLAG(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR, rayTracingPipeline), EXTENSION(KHR_ray_tracing_pipeline, 0)},
    {CAP(RayTracingKHR), EXTENSION(KHR_acceleration_structure, 0)},
    {CAP(RayTracingKHR), EXTENSION(KHR_deferred_host_operations, 0)},
    {CAP(RayTracingKHR), ADDRESSES},

    {SPV(KHR_non_semantic_info), EXTENSION(KHR_shader_non_semantic_info, V1_3)},
    {SPV(KHR_subgroup_uniform_control_flow), FLAG(ShaderSubgroupUniformControlFlowFeaturesKHR, SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR, shaderSubgroupUniformControlFlow), EXTENSION(KHR_shader_subgroup_uniform_control_flow, 0)},
    // Compilers declare it for debug information, so it is spelt in numbers, which need no current headers.
    {SPV(KHR_relaxed_extended_instruction), .name = "shaderRelaxedExtendedInstruction", .type = (VkStructureType)1000558000, .offset = sizeof(VkBaseOutStructure), EXTENSION(KHR_shader_relaxed_extended_instruction, 0)},
    {SPV(AMD_gcn_shader), EXTENSION(AMD_gcn_shader, 0)},
    {SPV(AMD_shader_ballot), EXTENSION(AMD_shader_ballot, 0)},
    {SPV(AMD_shader_trinary_minmax), EXTENSION(AMD_shader_trinary_minmax, 0)},
    // These only annotate, and drivers that lack them pass over the annotations.
    {SPV(GOOGLE_decorate_string), EXTENSION(GOOGLE_decorate_string, 0), .optional = true},
    {SPV(GOOGLE_hlsl_functionality1), EXTENSION(GOOGLE_hlsl_functionality1, 0), .optional = true},
    {SPV(GOOGLE_user_type), EXTENSION(GOOGLE_user_type, 0), .optional = true},

    {NEED_STATISTICS, FLAG(PipelineExecutablePropertiesFeaturesKHR, PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, pipelineExecutableInfo), EXTENSION(KHR_pipeline_executable_properties, 0)},
    {NEED_SUBGROUP_SIZE, SIZE_CONTROL(subgroupSizeControl)},
    {NEED_SUBGROUP_SIZE, SIZE_CONTROL(computeFullSubgroups)},
    {NEED_ROBUSTNESS, BASIC(robustBufferAccess)},
    {NEED_ANY_BLOCK_LAYOUT, FLAG_1_2(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES, scalarBlockLayout), EXTENSION(EXT_scalar_block_layout, V1_2), .optional = true},
    {NEED_ANY_BLOCK_LAYOUT, FLAG_1_2(UniformBufferStandardLayoutFeatures, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES, uniformBufferStandardLayout), EXTENSION(KHR_uniform_buffer_standard_layout, V1_2), .optional = true},
    {NEED_LOCAL_SIZE_ID, FLAG(Maintenance4Features, MAINTENANCE_4_FEATURES, maintenance4), EXTENSION(KHR_maintenance4, V1_3)},
    {NEED_INITIALIZED_SHARED, FLAG(ZeroInitializeWorkgroupMemoryFeatures, ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES, shaderZeroInitializeWorkgroupMemory), EXTENSION(KHR_zero_initialize_workgroup_memory, V1_3)},

#ifdef VK_KHR_cooperative_matrix
    {NEED_COOPERATIVE_MATRIX, FLAG(CooperativeMatrixFeaturesKHR, COOPERATIVE_MATRIX_FEATURES_KHR, cooperativeMatrix), EXTENSION(KHR_cooperative_matrix, 0)},
#endif
#ifdef VK_KHR_shader_subgroup_rotate
    {ROTATE, FLAG(ShaderSubgroupRotateFeaturesKHR, SHADER_SUBGROUP_ROTATE_FEATURES_KHR, shaderSubgroupRotate), EXTENSION(KHR_shader_subgroup_rotate, 0)},
    {ROTATE, FLAG(ShaderSubgroupRotateFeaturesKHR, SHADER_SUBGROUP_ROTATE_FEATURES_KHR, shaderSubgroupRotateClustered), EXTENSION(KHR_shader_subgroup_rotate, 0), .optional = true},
#endif
#ifdef VK_KHR_shader_expect_assume
    {EXPECT_ASSUME, FLAG(ShaderExpectAssumeFeaturesKHR, SHADER_EXPECT_ASSUME_FEATURES_KHR, shaderExpectAssume), EXTENSION(KHR_shader_expect_assume, 0)},
#endif
#ifdef VK_KHR_shader_float_controls2
    {FLOAT_CONTROLS_2, FLAG(ShaderFloatControls2FeaturesKHR, SHADER_FLOAT_CONTROLS_2_FEATURES_KHR, shaderFloatControls2), EXTENSION(KHR_shader_float_controls2, 0)},
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
    {SPV(KHR_maximal_reconvergence), FLAG(ShaderMaximalReconvergenceFeaturesKHR, SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR, shaderMaximalReconvergence), EXTENSION(KHR_shader_maximal_reconvergence, 0)},
#endif
#ifdef VK_EXT_shader_replicated_composites
    {REPLICATED_COMPOSITES, FLAG(ShaderReplicatedCompositesFeaturesEXT, SHADER_REPLICATED_COMPOSITES_FEATURES_EXT, shaderReplicatedComposites), EXTENSION(EXT_shader_replicated_composites, 0)},
#endif
#ifdef VK_KHR_shader_bfloat16
    {BFLOAT16, BFLOAT(shaderBFloat16Type)},
    {BFLOAT16_DOT, BFLOAT(shaderBFloat16DotProduct)},
    {BFLOAT16_MATRIX, BFLOAT(shaderBFloat16CooperativeMatrix)},
#endif
#ifdef VK_EXT_shader_float8
    {FLOAT8, FLOAT_8(shaderFloat8)},
    {FLOAT8_MATRIX, FLOAT_8(shaderFloat8CooperativeMatrix)},
#endif
};
// clang-format on

const size_t feature_count = COUNT_OF(feature_table);
_Static_assert(COUNT_OF(feature_table) <= MAX_FEATURES, "raise MAX_FEATURES");

const char *feature_of_newer_headers(uint32_t need, const char *spirv_extension) {
    switch (need) {
    case NEED_COOPERATIVE_MATRIX:
        return "VK_KHR_cooperative_matrix";
    case ROTATE:
        return "VK_KHR_shader_subgroup_rotate";
    case EXPECT_ASSUME:
        return "VK_KHR_shader_expect_assume";
    case FLOAT_CONTROLS_2:
        return "VK_KHR_shader_float_controls2";
    case REPLICATED_COMPOSITES:
        return "VK_EXT_shader_replicated_composites";
    case BFLOAT16:
    case BFLOAT16_DOT:
    case BFLOAT16_MATRIX:
        return "VK_KHR_shader_bfloat16";
    case FLOAT8:
    case FLOAT8_MATRIX:
        return "VK_EXT_shader_float8";
    default:
        return text_equal(spirv_extension, "SPV_KHR_maximal_reconvergence")
                   ? "VK_KHR_shader_maximal_reconvergence"
                   : NULL;
    }
}
