"""What vk.xml does not say about the features that a module takes. Run scripts/tables after a change.

A need is a capability, a SPIR-V extension or a NEED_ of src/gpu/feature_table.h. A feature is an
extension, a flag of VkPhysicalDeviceFeatures, EXTENSION.flag, or STRUCTURE.flag if no extension has it.
"""

from typing import NamedTuple


def flags(home: str, *names: str) -> list[str]:
    return [f"{home}.{name}" for name in names]


REQUIRED: dict[str, list[str]] = {
    # An execution mode or an instruction that takes a feature, and has no capability.
    "SPV_KHR_maximal_reconvergence": ["VK_KHR_shader_maximal_reconvergence.shaderMaximalReconvergence"],
    "SPV_KHR_relaxed_extended_instruction": [
        "VK_KHR_shader_relaxed_extended_instruction.shaderRelaxedExtendedInstruction"
    ],
    "SPV_KHR_subgroup_uniform_control_flow": [
        "VK_KHR_shader_subgroup_uniform_control_flow.shaderSubgroupUniformControlFlow"
    ],
    # Part of SPIR-V 1.4, which older modules may still declare.
    "SPV_KHR_no_integer_wrap_decoration": [],
    # The shader table is passed by address.
    "RayTracingKHR": ["VK_KHR_buffer_device_address.bufferDeviceAddress"],
    "NEED_STATISTICS": ["VK_KHR_pipeline_executable_properties.pipelineExecutableInfo"],
    "NEED_SUBGROUP_SIZE": flags(
        "VK_EXT_subgroup_size_control", "subgroupSizeControl", "computeFullSubgroups"
    ),
    "NEED_ROBUSTNESS": ["robustBufferAccess"],
    "NEED_LOCAL_SIZE_ID": ["VK_KHR_maintenance4.maintenance4"],
    "NEED_INITIALIZED_SHARED": [
        "VK_KHR_zero_initialize_workgroup_memory.shaderZeroInitializeWorkgroupMemory"
    ],
    "NEED_FLEXIBLE_MATRICES": ["VK_NV_cooperative_matrix2.cooperativeMatrixFlexibleDimensions"],
    "NEED_WORKGROUP_MATRICES": ["VK_NV_cooperative_matrix2.cooperativeMatrixWorkgroupScope"],
    "NEED_BY_NAME": [
        *flags("VK_EXT_shader_atomic_float", "shaderBufferFloat32Atomics", "shaderSharedFloat32Atomics"),
        *flags("VK_EXT_shader_atomic_float", "shaderBufferFloat64Atomics", "shaderSharedFloat64Atomics"),
        *flags("VK_EXT_shader_atomic_float", "shaderImageFloat32Atomics"),
        *flags("VK_EXT_shader_atomic_float2", "shaderBufferFloat16Atomics", "shaderSharedFloat16Atomics"),
        "VkPhysicalDeviceVulkan12Features.samplerFilterMinmax",
    ],
}

# Only some modules with the need use these, so they are enabled where they are offered.
OPTIONAL = {
    "VulkanMemoryModel": flags(
        "VK_KHR_vulkan_memory_model",
        "vulkanMemoryModelDeviceScope",
        "vulkanMemoryModelAvailabilityVisibilityChains",
    ),
    "GroupNonUniform": [
        "VK_KHR_shader_subgroup_extended_types.shaderSubgroupExtendedTypes",
        "VkPhysicalDeviceVulkan12Features.subgroupBroadcastDynamicId",
    ],
    "GroupNonUniformRotateKHR": ["VK_KHR_shader_subgroup_rotate.shaderSubgroupRotateClustered"],
    "WorkgroupMemoryExplicitLayoutKHR": [
        "VK_KHR_workgroup_memory_explicit_layout.workgroupMemoryExplicitLayoutScalarBlockLayout"
    ],
    "ShaderClockKHR": flags("VK_KHR_shader_clock", "shaderSubgroupClock", "shaderDeviceClock"),
    "NEED_ANY_BLOCK_LAYOUT": [
        "VK_EXT_scalar_block_layout.scalarBlockLayout",
        "VK_KHR_uniform_buffer_standard_layout.uniformBufferStandardLayout",
    ],
    "NEED_ROBUST_MATRICES": ["VK_KHR_cooperative_matrix.cooperativeMatrixRobustBufferAccess"],
}

# Compilers declare these where nothing needs them, and drivers that lack them pass over them.
TOLERATED = {
    *("SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"),
    *("SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_int16"),
}

# It may not stand beside the KHR extension (VUID-VkDeviceCreateInfo-ppEnabledExtensionNames-03328).
NEVER_ENABLED = {"VK_EXT_buffer_device_address"}

# These take their inputs in a way that a dispatch of unswitch does not offer, so they are refused by name.
BEYOND_REACH = {
    *("DescriptorHeapEXT", "SPV_EXT_descriptor_heap", "PushConstantBanksNV", "SPV_NV_push_constant_bank"),
    *("GraphARM", "SPV_ARM_graph", "TileShadingQCOM", "SPV_QCOM_tile_shading", "ShaderEnqueueAMDX"),
}


class Later(NamedTuple):
    """An extension that compilers emit and the pinned vk.xml lacks."""

    extension: str
    number: int
    depends: str
    spirv_extension: str
    flags: dict[str, list[str]]  # in the structure's order, each with its capabilities


LATER = [
    Later(
        "VK_NV_cooperative_matrix_decode_vector",
        690,
        "VK_NV_cooperative_matrix2",
        "SPV_NV_cooperative_matrix_decode_vector",
        {"cooperativeMatrixDecodeVector": ["CooperativeMatrixDecodeVectorNV"]},
    ),
    Later(
        "VK_VALVE_shader_mixed_float_dot_product",
        674,
        "VK_KHR_shader_float16_int8",
        "SPV_VALVE_mixed_float_dot_product",
        {
            "shaderMixedFloatDotProductFloat16AccFloat32": ["DotProductFloat16AccFloat32VALVE"],
            "shaderMixedFloatDotProductFloat16AccFloat16": ["DotProductFloat16AccFloat16VALVE"],
            "shaderMixedFloatDotProductBFloat16Acc": ["DotProductBFloat16AccVALVE"],
            "shaderMixedFloatDotProductFloat8AccFloat32": ["DotProductFloat8AccFloat32VALVE"],
        },
    ),
    Later(
        "VK_EXT_shader_ocp_microscaling_types",
        673,
        "",
        "SPV_EXT_ocp_microscaling_types",
        {
            "shaderFloat4": ["Float4EXT", "BitcastExtractEXT"],
            "shaderFloat6": ["Float6EXT", "BitcastExtractEXT"],
            "shaderFloat8UnsignedE8M0": ["Float8UnsignedE8M0EXT"],
            "shaderMXInt8": ["MXInt8EXT"],
        },
    ),
]

# Those of LATER that the pinned grammar lacks.
LATER_CAPABILITIES = {
    "Float6EXT": 4228,
    "Float4EXT": 4229,
    "Float8UnsignedE8M0EXT": 4230,
    "MXInt8EXT": 4231,
    "BitcastExtractEXT": 4232,
    "CooperativeMatrixDecodeVectorNV": 5447,
}
