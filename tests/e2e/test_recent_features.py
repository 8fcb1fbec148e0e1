"""Extensions that are newer than Debian 12, on the current stack, which alone can assemble and run them."""

import os
import subprocess

import numpy as np
import pytest
from user_shaders import variants

pytestmark = pytest.mark.skipif(
    not os.environ.get("UNSWITCH_CURRENT_STACK"), reason="`scripts/test current` runs it"
)

# out = a × b + START, where a is 8 × DEPTH and b is DEPTH × 8.
PRODUCT = """
OpCapability Shader OpCapability Float16 OpCapability StorageBuffer16BitAccess
OpCapability VulkanMemoryModel OpCapability CooperativeMatrixKHR
OpExtension "SPV_KHR_cooperative_matrix" OpExtension "SPV_KHR_maximal_reconvergence"
OpMemoryModel Logical Vulkan OpEntryPoint GLCompute %main "main" %in %out
OpExecutionMode %main LocalSize 16 1 1 OpExecutionMode %main MaximallyReconvergesKHR
OpName %depth "DEPTH" OpName %start "START" OpDecorate %depth SpecId 0 OpDecorate %start SpecId 1
OpDecorate %halves ArrayStride 2 OpDecorate %In Block OpMemberDecorate %In 0 Offset 0
OpDecorate %floats ArrayStride 4 OpDecorate %Out Block OpMemberDecorate %Out 0 Offset 0
OpDecorate %in DescriptorSet 0 OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 1
%void = OpTypeVoid %fn = OpTypeFunction %void
%uint = OpTypeInt 32 0 %half = OpTypeFloat 16 %float = OpTypeFloat 32
%zero = OpConstant %uint 0 %one = OpConstant %uint 1 %two = OpConstant %uint 2 %subgroup = OpConstant %uint 3
%eight = OpConstant %uint 8 %depth = OpSpecConstant %uint 8 %start = OpSpecConstant %float 3
%halves = OpTypeRuntimeArray %half %In = OpTypeStruct %halves %InPointer = OpTypePointer StorageBuffer %In
%floats = OpTypeRuntimeArray %float %Out = OpTypeStruct %floats %OutPointer = OpTypePointer StorageBuffer %Out
%HalfPointer = OpTypePointer StorageBuffer %half %FloatPointer = OpTypePointer StorageBuffer %float
%in = OpVariable %InPointer StorageBuffer %out = OpVariable %OutPointer StorageBuffer
%A = OpTypeCooperativeMatrixKHR %half %subgroup %eight %depth %zero
%B = OpTypeCooperativeMatrixKHR %half %subgroup %depth %eight %one
%C = OpTypeCooperativeMatrixKHR %float %subgroup %eight %eight %two
%c = OpSpecConstantComposite %C %start
%main = OpFunction %void None %fn %label = OpLabel
%from = OpAccessChain %HalfPointer %in %zero %zero %to = OpAccessChain %FloatPointer %out %zero %zero
%a = OpCooperativeMatrixLoadKHR %A %from %zero %eight %b = OpCooperativeMatrixLoadKHR %B %from %one %eight
%d = OpCooperativeMatrixMulAddKHR %C %a %b %c OpCooperativeMatrixStoreKHR %to %d %zero %eight
OpReturn OpFunctionEnd
"""


@pytest.fixture
def product(unswitch):
    unswitch.write("m.spvasm", PRODUCT)
    subprocess.run(
        ["spirv-as", "--target-env", "spv1.5", "m.spvasm", "-o", "m.spv"], cwd=unswitch.folder, check=True
    )
    a = np.arange(64).reshape(8, 8) % 7
    np.save(unswitch.folder / "a.npy", a.astype("f2"))
    np.save(unswitch.folder / "want.npy", (a @ a.T + 3).astype("f4"))
    return ["m.spv", "--buffer", "0=f16:@a.npy", "--buffer", "1=f32:64", "--groups", 1, "--check"]


def test_a_cooperative_product_is_right_in_every_form(unswitch, product):
    forms = ["spec", "push", "ubo", "baked", "hoisted"]
    flags = ["--expect", "1=want.npy", "--vary", "START", "--forms", ",".join(forms), "--values", "START=2,3"]
    found = variants(unswitch.json("run", *product, *flags))
    assert {name: variant["status"] for name, variant in found.items()} == dict.fromkeys(forms, "ok")


def test_a_shape_that_the_device_lacks_is_named_beside_those_that_it_has(unswitch, product):
    refusal = unswitch("run", *product, "--spec", "DEPTH=3", status=3).stderr
    assert "lacks the cooperative product 8 × 8 × 3 of f16 × f16 + f32 = f32" in refusal
    assert "8 × 8 × 8 of f16 × f16 + f32 = f32" in refusal
