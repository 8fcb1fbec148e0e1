"""`unswitch rewrite`, and shapes of modules that the generator does not write."""

import json
import struct
import subprocess

import pytest

FORMS = ["spec", "push", "ubo", "baked", "hoisted"]
SHADER = """#version 450
layout(local_size_x_id = 9) in;
layout(constant_id = 0) const uint TYPE = 1;
layout(constant_id = 1) const float SCALE = 0.5;
layout(push_constant) uniform Push { uint n; } push;
layout(binding = 0) writeonly buffer Outputs { float outputs[]; };
void main() { outputs[0] = float(TYPE * 100 + push.n) * SCALE; }
"""
RUN = ["--buffer", "0=f32:1", "--groups", 1, "--check"]


def rewrite(unswitch, *flags, source=SHADER, **keywords):
    return unswitch("rewrite", unswitch.write("in.comp", source), "-o", "out.spv", *flags, **keywords)


def rewrite_json(unswitch, *flags):
    return unswitch.json("rewrite", unswitch.write("in.comp", SHADER), "-o", "out.spv", *flags)


def expect(unswitch, layout, *values):
    unswitch.write("expected.bin", struct.pack(f"<{layout}", *values))
    return ["--expect", "0=expected.bin"]


def assemble(unswitch, text, version):
    source = unswitch.write("in.spvasm", text)
    subprocess.run(
        ["spirv-as", "--target-env", f"spv{version}", source, "-o", source.with_suffix(".spv")], check=True
    )
    return source.with_suffix(".spv")


def check_every_form(unswitch, *arguments):
    result = unswitch.json("run", *arguments, "--forms", ",".join(FORMS), "--groups", 1, "--check")
    statuses = {variant["name"]: variant["status"] for variant in result["experiments"][0]["variants"]}
    assert [statuses[form] for form in FORMS] == ["ok"] * len(FORMS)


def test_the_printed_offsets_are_those_that_the_module_reads(unswitch):
    answer = rewrite_json(unswitch, "--to", "push", "--vary", "SCALE,TYPE")
    scale, kind = answer["values"]
    assert (scale["key"], scale["type"], scale["value"], answer["push_bytes"]) == ("SCALE", "f32", 0.5, 12)
    values = f"n=3,@{scale['offset']}=2,@{kind['offset']}=4"
    unswitch("run", "out.spv", "--push", values, *RUN, *expect(unswitch, "f", 806))


def test_a_full_push_block_is_said_to_become_a_uniform_buffer(unswitch):
    printed = rewrite(unswitch, "--to", "push", "--vary", "TYPE,SCALE", "--push-limit", 8).stdout
    assert "at set 0, binding 1" in printed and "12 bytes and the limit is 8" in printed
    unswitch(
        "run", "out.spv", "--push", "n=3", "--uniform", "TYPE=4,SCALE=2", *RUN, *expect(unswitch, "f", 806)
    )


def test_a_member_becomes_a_constant_with_the_given_default(unswitch):
    answer = rewrite_json(unswitch, "--to", "spec", "--vary", "n", "--push", "n=6")
    assert (answer["values"][0]["id"], answer["push_bytes"]) == (10, 4)
    unswitch("run", "out.spv", *RUN, *expect(unswitch, "f", 53))
    unswitch("run", "out.spv", "--spec", "10=8", *RUN, *expect(unswitch, "f", 54))


def test_baking_takes_pinned_constants_and_guesses_no_value(unswitch):
    assert "--push n=VALUE" in rewrite(unswitch, "--to", "baked", "--vary", "n", status=2).stderr
    printed = rewrite(
        unswitch, "--to", "baked", "--vary", "9,n", "--spec", "9=2,TYPE=3", "--push", "n=4"
    ).stdout
    assert "must still set TYPE to 3" in printed
    interface = unswitch.json("inspect", "out.spv")
    assert [constant["id"] for constant in interface["constants"]] == [0, 1]
    unswitch("run", "out.spv", *RUN, *expect(unswitch, "f", 52))


@pytest.mark.parametrize(("kind", "scale"), [(2, 0.0), (2, -0.0), (3, 2.0), (7, 2.0), (3, 4.0)])
def test_hoisting_is_right_for_listed_and_other_values(unswitch, kind, scale):
    values = ["--values", "TYPE=2..4", "--values", "SCALE=0,2"]
    assert rewrite_json(unswitch, "--to", "hoisted", "--vary", "TYPE,SCALE", *values)["bodies"] == 6
    unswitch("run", "out.spv", "--push", f"n=1,TYPE={kind},SCALE={scale}", *RUN, "--dump", "dump")
    (dumped,) = (unswitch.folder / "dump").glob("**/*.0.0.bin")
    assert struct.unpack("<f", dumped.read_bytes()) == ((kind * 100 + 1) * scale,)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "push", "--vary", "9"], "sets the workgroup size"),
        (["--to", "hoisted", "--vary", "9", "--values", "9=1,2"], "--tune 9="),
        (["--to", "hoisted", "--vary", "TYPE"], "--values TYPE="),
        (["--to", "hoisted", "--vary", "TYPE,n", "--values", "TYPE=0..16", "--values", "n=0..15"], "256"),
        (["--to", "push", "--vary", "TPYE"], "did you mean TYPE?"),
        (["--to", "push", "--vary", "TYPE", "--values", "TYPE=1,2"], "--to hoisted"),
        (["--to", "push"], "--vary"),
        (["--vary", "TYPE"], "--to"),
        (["--to", "push", "--vary", "TYPE", "--format", "csv"], "json"),
    ],
)
def test_a_refusal_leaves_the_output_alone(unswitch, flags, message):
    output = unswitch.write("out.spv", "earlier")
    assert message in rewrite(unswitch, *flags, status=2).stderr
    assert output.read_text() == "earlier"


@pytest.mark.parametrize("name", ["in.comp", "out.spv"])
def test_the_input_is_not_overwritten(unswitch, name):
    rewrite(unswitch, "--to", "push", "--vary", "SCALE")
    before = (unswitch.folder / name).read_bytes()
    refusal = unswitch("rewrite", name, "--to", "push", "--vary", "TYPE", "-o", f"./{name}", status=2)
    assert "would replace the input" in refusal.stderr
    assert (unswitch.folder / name).read_bytes() == before


CASE = """shader: in.comp
push: {n: 4}
buffers: {0: "f32:1"}
groups: 1
vary: [TYPE]
forms: [spec, hoisted]
values: {TYPE: 1..3}
output: result.json
format: csv
"""


def rewrite_case(unswitch, more, *flags, **keywords):
    unswitch.write("case/in.comp", SHADER.replace("* SCALE", "* SCALE\n#ifdef MORE\n+ 1\n#endif\n"))
    return unswitch(
        "rewrite", unswitch.write("case/it.yaml", CASE + more), "-o", "out.spv", *flags, **keywords
    )


def test_a_case_gives_the_shader_the_keys_and_their_values(unswitch):
    assert "3 specialized bodies" in rewrite_case(unswitch, "", "--to", "hoisted").stdout
    assert "TYPE is a push constant." in rewrite_case(unswitch, "", "--to", "push").stdout
    rewrite_case(unswitch, "spec: {TYPE: 2, SCALE: 9}", "--to=baked", "--vary=TYPE,n,SCALE", "--spec=SCALE=2")
    unswitch("run", "out.spv", *RUN, *expect(unswitch, "f", 408))
    assert not list(unswitch.folder.glob("**/result.json"))


def test_a_value_that_differs_among_shapes_can_be_pushed_but_not_baked(unswitch):
    shapes = "shapes: [{name: a, spec: {TYPE: 2, SCALE: 3}}, {name: b, spec: {TYPE: 5}}]"
    answer = json.loads(rewrite_case(unswitch, shapes, "--to=push", "--format=json").stdout)
    assert (answer["values"][0]["offset"], answer["values"][0]["value"]) == (4, None)
    assert "set SCALE to 3 or 0.5" in answer["notes"][0]
    assert "sets TYPE to 2 and 5" in rewrite_case(unswitch, shapes, "--to=baked", status=2).stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("shapes: [{name: a}, {name: b, defines: [MORE]}]", "shape=a and shape=b have different modules"),
        ("variants: [{name: a}, {name: b}]", "takes one shader, but the case has 2 variants"),
    ],
)
def test_a_case_of_several_modules_is_refused(unswitch, more, message):
    assert message in rewrite_case(unswitch, more, "--to=push", status=2).stderr
    assert not (unswitch.folder / "out.spv").exists()


def test_the_module_of_a_case_is_not_overwritten(unswitch):
    rewrite(unswitch, "--to", "push", "--vary", "SCALE")
    case = unswitch.write("it.yaml", CASE.replace("in.comp", "out.spv"))
    assert (
        "would replace an input" in unswitch("rewrite", case, "--to=push", "-o", "out.spv", status=2).stderr
    )


@pytest.mark.parametrize("debug", ["-g", "-gV"])
def test_debug_information_survives(unswitch, debug):
    source = unswitch.write("in.comp", SHADER)
    subprocess.run(
        ["glslangValidator", "--quiet", "-V", debug, source, "-o", source.with_suffix(".spv")], check=True
    )
    values = ["--spec", "TYPE=4", "--push", "n=2", "--values", "TYPE=4", *expect(unswitch, "f", 201)]
    check_every_form(unswitch, "in.spv", "--vary", "TYPE,SCALE,n", "--buffer", "0=f32:1", *values)
    for form in FORMS:
        listed = ["--values", "TYPE=4"] if form == "hoisted" else []
        unswitch("rewrite", "in.spv", "--to", form, "--vary", "TYPE,SCALE", *listed, "-o", "out.spv")
        text = subprocess.check_output(["spirv-dis", "--no-color", unswitch.folder / "out.spv"], text=True)
        assert "in.comp" in text
        assert ("OpLine" if debug == "-g" else "DebugLine") in text


def module_text(entries, decorations, declarations, functions):
    """Assembly around a constant N and a function %store(index, value) that writes to binding 0."""
    return f"""OpCapability Shader
        OpMemoryModel Logical GLSL450 {entries}
        OpName %N "N" {decorations} OpDecorate %N SpecId 0
        OpDecorate %words ArrayStride 4 OpDecorate %Out Block OpMemberDecorate %Out 0 Offset 0
        OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0
        %0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %2 = OpConstant %uint 2
        %N = OpSpecConstant %uint 7 %twice = OpSpecConstantOp %uint IMul %N %2
        %words = OpTypeRuntimeArray %uint %Out = OpTypeStruct %words
        %pOut = OpTypePointer StorageBuffer %Out %out = OpVariable %pOut StorageBuffer
        %pWord = OpTypePointer StorageBuffer %uint %pPushed = OpTypePointer PushConstant %uint
        %fnStore = OpTypeFunction %void %uint %uint {declarations}
        %store = OpFunction %void None %fnStore
        %index = OpFunctionParameter %uint %value = OpFunctionParameter %uint %s = OpLabel
        %sum = OpIAdd %uint %value %twice
        %at = OpAccessChain %pWord %out %0 %index OpStore %at %sum OpReturn OpFunctionEnd
        {functions}"""


@pytest.mark.parametrize("version", ["1.3", "1.5"])
def test_a_push_block_that_is_loaded_whole_through_an_alias(unswitch, version):
    interface = "%out %push" if version == "1.5" else ""
    text = module_text(
        f'OpEntryPoint GLCompute %main "main" {interface} OpExecutionMode %main LocalSize 1 1 1',
        "OpDecorate %P Block OpMemberDecorate %P 0 Offset 0 OpMemberDecorate %P 1 Offset 4",
        """%P = OpTypeStruct %uint %uint %pP = OpTypePointer PushConstant %P
        %push = OpVariable %pP PushConstant""",
        """%main = OpFunction %void None %fn %m = OpLabel
        %alias = OpCopyObject %pP %push
        %whole = OpLoad %P %alias %a = OpCompositeExtract %uint %whole 1
        %c0 = OpFunctionCall %void %store %0 %a
        %from = OpInBoundsAccessChain %pPushed %alias %1 %to = OpAccessChain %pWord %out %0 %1
        OpCopyMemory %to %from Aligned 4
        OpReturn OpFunctionEnd""",
    )
    module = assemble(unswitch, text, version)
    flags = ["--buffer", "0=u32:2", *expect(unswitch, "2I", 16, 10)]
    values = ["--spec", "N=3", "--push", "0,10", "--values", "N=3", "--values", "@4=10"]
    check_every_form(unswitch, module, "--vary", "N,@4", *values, *flags)

    unswitch("rewrite", module, "--to", "spec", "--vary", "@4", "--push", "@4=10", "-o", "out.spv")
    unswitch("run", "out.spv", "--spec", "N=3", "--push", "0,99", "--groups", 1, "--check", *flags)


def test_a_push_block_that_is_copied_to_a_local(unswitch):
    text = module_text(
        'OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1',
        "OpDecorate %P Block OpMemberDecorate %P 0 Offset 0 OpMemberDecorate %P 1 Offset 4",
        """%P = OpTypeStruct %uint %uint %pP = OpTypePointer PushConstant %P
        %push = OpVariable %pP PushConstant %pLocal = OpTypePointer Function %P""",
        """%main = OpFunction %void None %fn %m = OpLabel
        %local = OpVariable %pLocal Function OpCopyMemory %local %push
        %whole = OpLoad %P %local %a = OpCompositeExtract %uint %whole 1
        %c0 = OpFunctionCall %void %store %0 %a OpReturn OpFunctionEnd""",
    )
    flags = ["--spec", "N=3", "--push", "0,10", "--values", "N=3", *expect(unswitch, "I", 16)]
    check_every_form(
        unswitch, assemble(unswitch, text, "1.3"), "--vary", "N,@4", "--buffer", "0=u32:1", *flags
    )


def two_entry_points(*lists):
    """Both use N, only the second uses the push block, and neither uses constant 1."""
    return module_text(
        f"""OpEntryPoint GLCompute %first "first" {lists[0]}
        OpEntryPoint GLCompute %second "second" {lists[1]}
        OpExecutionMode %first LocalSize 1 1 1 OpExecutionMode %second LocalSize 1 1 1""",
        "OpDecorate %P Block OpMemberDecorate %P 0 Offset 0 OpDecorate %idle SpecId 1",
        """%P = OpTypeStruct %uint %pP = OpTypePointer PushConstant %P %push = OpVariable %pP PushConstant
        %idle = OpSpecConstant %uint 0""",
        """%first = OpFunction %void None %fn %f = OpLabel
        %c0 = OpFunctionCall %void %store %0 %N OpReturn OpFunctionEnd
        %second = OpFunction %void None %fn %g = OpLabel
        %from = OpAccessChain %pPushed %push %0 %pushed = OpLoad %uint %from
        %c1 = OpFunctionCall %void %store %0 %pushed OpReturn OpFunctionEnd""",
    )


@pytest.mark.parametrize("version", ["1.3", "1.5"])
@pytest.mark.parametrize("form", ["push", "ubo", "hoisted"])
def test_another_entry_point_keeps_its_constant_and_its_push_block(unswitch, form, version):
    lists = ("%out", "%out %push") if version == "1.5" else ("", "")
    values = ["--values", "N=4,5"] if form == "hoisted" else []
    module = assemble(unswitch, two_entry_points(*lists), version)
    unswitch("rewrite", module, "--entry", "first", "--to", form, "--vary", "N", *values, "-o", "out.spv")
    run = ["run", "out.spv", "--buffer", "0=u32:1", "--groups", 1, "--check", "--entry"]
    unswitch(*run, "first", "--uniform" if form == "ubo" else "--push", "N=5", *expect(unswitch, "I", 15))
    unswitch(*run, "second", "--spec", "N=4", "--push", "100", *expect(unswitch, "I", 108))


def test_a_push_block_that_is_listed_but_unused_is_extended(unswitch):
    module = assemble(unswitch, two_entry_points("%out %push", "%out %push"), "1.5")
    answer = unswitch.json(
        "rewrite", module, "--entry", "first", "--to", "push", "--vary", "N", "-o", "out.spv"
    )
    assert (answer["values"][0]["offset"], answer["push_bytes"]) == (4, 8)
    assert "another entry point shares the push block" in answer["notes"][0]
    flags = ["--entry", "first", "--push", "@4=5", "--buffer", "0=u32:1", *expect(unswitch, "I", 15)]
    unswitch("run", "out.spv", *flags, "--groups", 1, "--check")


def test_the_push_range_covers_a_value_that_is_never_read(unswitch):
    module = assemble(unswitch, two_entry_points("", ""), "1.3")
    answer = unswitch.json(
        "rewrite", module, "--entry", "first", "--to", "push", "--vary", 1, "-o", "out.spv"
    )
    assert (answer["values"][0]["offset"], answer["push_bytes"]) == (0, 4)


def test_an_id_with_two_defaults_has_no_value_until_it_is_given(unswitch):
    text = module_text(
        'OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1',
        "OpDecorate %twin SpecId 0 OpDecorate %other SpecId 1",
        "%twin = OpSpecConstant %uint 3 %other = OpSpecConstant %uint 0",
        """%main = OpFunction %void None %fn %m = OpLabel
        %c0 = OpFunctionCall %void %store %other %twin OpReturn OpFunctionEnd""",
    )
    command = ["rewrite", assemble(unswitch, text, "1.3"), "-o", "out.spv", "--to"]
    assert unswitch.json(*command, "spec", "--vary", "N")["values"][0]["value"] is None
    assert unswitch.json(*command, "push", "--vary", 1)["notes"] == []
    assert "set N to 7" in unswitch.json(*command, "push", "--vary", 1, "--spec", "N=7")["notes"][0]


# With N = 7 and %minus = -23. %b0 and %b1 are the first two booleans.
WORD_OPERATIONS = [
    ("SNegate %N", -7), ("Not %N", -8), ("IAdd %minus %N", -16), ("ISub %minus %N", -30),
    ("IMul %minus %N", -161), ("UDiv %minus %N", (2**32 - 23) // 7), ("SDiv %minus %N", -3),
    ("UMod %minus %N", (2**32 - 23) % 7), ("SRem %N %2", 1), ("SMod %N %2", 1),
    ("ShiftLeftLogical %minus %N", -2944), ("ShiftRightLogical %minus %N", 2**25 - 1),
    ("ShiftRightArithmetic %minus %N", -1), ("BitwiseOr %minus %N", -17), ("BitwiseXor %minus %N", -18),
    ("BitwiseAnd %minus %N", 1), ("CompositeExtract %shuffled 0", -23), ("CompositeExtract %both 0", 7),
    ("CompositeExtract %nested 1 0", -23), ("CompositeExtract %nested 1 1", 7),
    ("SConvert %short", -23), ("UConvert %short", 2**16 - 23),
]  # fmt: skip
BOOLEAN_OPERATIONS = [
    ("IEqual %minus %N", 0), ("INotEqual %minus %N", 1), ("ULessThan %minus %N", 0),
    ("SLessThan %minus %N", 1),
    ("UGreaterThan %minus %N", 1), ("SGreaterThan %minus %N", 0), ("ULessThanEqual %minus %N", 0),
    ("SLessThanEqual %N %N", 1), ("UGreaterThanEqual %N %N", 1), ("SGreaterThanEqual %minus %N", 0),
    ("LogicalOr %b0 %b1", 1), ("LogicalAnd %b0 %b1", 0), ("LogicalNot %b0", 1),
    ("LogicalEqual %b0 %b1", 0), ("LogicalNotEqual %b0 %b1", 1),
]  # fmt: skip


def test_every_operation_on_integer_constants(unswitch):
    operations = WORD_OPERATIONS + [
        (f"Select %b{i} %1 %0", truth) for i, (_, truth) in enumerate(BOOLEAN_OPERATIONS)
    ]
    declarations = """%bool = OpTypeBool %ushort = OpTypeInt 16 0 %pair = OpTypeVector %uint 2
        %S = OpTypeStruct %uint %pair %minus = OpSpecConstant %uint 4294967273
        %both = OpSpecConstantComposite %pair %N %minus
        %shuffled = OpSpecConstantOp %pair VectorShuffle %both %both 3 1
        %inserted = OpSpecConstantOp %pair CompositeInsert %N %shuffled 1
        %nested = OpSpecConstantComposite %S %N %inserted
        %short = OpSpecConstantOp %ushort SConvert %minus"""
    for i, (operation, _) in enumerate(BOOLEAN_OPERATIONS):
        declarations += f" %b{i} = OpSpecConstantOp %bool {operation}"
    stores = ""
    for i, (operation, _) in enumerate(operations):
        declarations += f" %r{i} = OpSpecConstantOp %uint {operation} %i{i} = OpConstant %uint {i}"
        stores += f" %c{i} = OpFunctionCall %void %store %i{i} %r{i}"
    text = "OpCapability Int16 " + module_text(
        'OpEntryPoint GLCompute %main "main" %out OpExecutionMode %main LocalSize 1 1 1',
        "OpDecorate %minus SpecId 1",
        declarations,
        f"%main = OpFunction %void None %fn %m = OpLabel {stores} OpReturn OpFunctionEnd",
    )
    sums = [(value + 14) % 2**32 for _, value in operations]
    flags = ["--values", "N=7", "--buffer", f"0=u32:{len(sums)}", *expect(unswitch, f"{len(sums)}I", *sums)]
    check_every_form(unswitch, assemble(unswitch, text, "1.4"), "--vary", "N,1", *flags)


def test_one_id_with_several_types(unswitch):
    text = module_text(
        'OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1',
        "OpDecorate %signed SpecId 0 OpDecorate %flag SpecId 0",
        """%int = OpTypeInt 32 1 %bool = OpTypeBool
        %signed = OpSpecConstant %int 7 %flag = OpSpecConstantTrue %bool""",
        """%main = OpFunction %void None %fn %m = OpLabel
        %bits = OpBitcast %uint %signed %chosen = OpSelect %uint %flag %bits %1
        %c0 = OpFunctionCall %void %store %0 %chosen OpReturn OpFunctionEnd""",
    )
    flags = ["--spec", "N=5", "--values", "N=0,5", "--buffer", "0=u32:1", *expect(unswitch, "I", 15)]
    check_every_form(unswitch, assemble(unswitch, text, "1.3"), "--vary", "N", *flags)


def test_a_narrow_member_with_only_a_storage_capability(unswitch):
    source = """#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(push_constant) uniform Push { float16_t half_value; int16_t small; };
layout(binding = 0) writeonly buffer Outputs { float outputs[]; };
void main() { outputs[0] = float(half_value) * float(int(small)); }
"""
    values = ["--push", "1.5,-3", "--values", "half_value=1.5", "--values", "small=-3"]
    flags = ["--vary", "half_value,small", "--buffer", "0=f32:1", *expect(unswitch, "f", -4.5)]
    check_every_form(unswitch, unswitch.write("in.comp", source), *values, *flags)
    printed = rewrite(unswitch, "--to", "ubo", "--vary", "half_value,small", source=source).stdout
    assert "feature shaderFloat16" in printed and "feature shaderInt16" in printed
