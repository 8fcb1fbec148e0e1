"""Modules as they are specialized: their blocks, features, subgroups, keys and data files."""

import bz2
import gzip
import io
import json
import lzma
import struct
import subprocess
import zipfile

import numpy as np
import pytest
from user_shaders import build, dumped, shader, variants

OUT = "layout(binding = 0) writeonly buffer Out { uint data[]; };"
N = "layout(constant_id = 0) const int N = 2;"
GRID = ["--buffer", "0=u32:8", "--groups", 1, "--check"]


def run(tool, source, *flags, **keywords):
    tool.write("s.comp", source)
    return tool("run", "s.comp", *GRID, *flags, **keywords)


def outcome(tool, source, *flags, **keywords):
    """Each variant's result, with its output in dump/."""
    return variants(
        json.loads(run(tool, source, *flags, "--dump", "dump", "--format", "json", **keywords).stdout)
    )


def statuses(found):
    return {name: variant["status"] for name, variant in found.items()}


def output(tool, variant="original"):
    return dumped(tool, variant, "0.0")


def assemble(tool, headings="", globals_="", body="", size=8):
    """A module that writes 7 to the first word of binding 0. Raw words are written as !123."""
    tool.write(
        "m.spvasm",
        f"""OpCapability Shader {headings} OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize {size} 1 1
        OpDecorate %Out Block OpMemberDecorate %Out 0 Offset 0
        OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 {globals_}
        %void = OpTypeVoid %fn = OpTypeFunction %void %word = OpTypeInt 32 1 %Out = OpTypeStruct %word
        %OutPointer = OpTypePointer StorageBuffer %Out %out = OpVariable %OutPointer StorageBuffer
        %WordPointer = OpTypePointer StorageBuffer %word
        %zero = OpConstant %word 0 %seven = OpConstant %word 7
        %main = OpFunction %void None %fn %start = OpLabel {body}
        %place = OpAccessChain %WordPointer %out %zero OpStore %place %seven OpReturn OpFunctionEnd""",
    )
    subprocess.run(
        ["spirv-as", "--target-env", "spv1.3", "m.spvasm", "-o", "m.spv"], cwd=tool.folder, check=True
    )
    return "m.spv"


# ---- The module as it is specialized


@pytest.mark.parametrize(
    ("block", "read", "inputs", "message"),
    [
        (
            "layout(binding = 1) buffer B { uint bin[N]; uint total; };",
            "bin[1] + total",
            "--buffer 1=u32:99:zero",
            "member bin takes 16 bytes and overlaps the member total",
        ),
        (
            "layout(binding = 1) buffer B { uint bin[N]; uint rest[]; };",
            "bin[1] + rest[0]",
            "--buffer 1=u32:99:zero",
            "overlaps the member rest",
        ),
        (
            "layout(binding = 1) uniform B { uint bin[N]; uint total; };",
            "bin[1] + total",
            "--buffer 1=u32:99:zero",
            "overlaps the member total",
        ),
        (
            "layout(push_constant) uniform B { uint bin[N]; uint total; };",
            "total",
            "--push total=1",
            "overlaps the member total",
        ),
        (
            "struct S { uint bin[N]; }; layout(binding = 1) buffer B { S rows[]; };",
            "rows[1].bin[1]",
            "--buffer 1=u32:99:zero",
            "an element of the member rows takes 16 bytes",
        ),
    ],
)
def test_an_array_that_a_constant_grows_into_its_neighbour_is_refused(unswitch, block, read, inputs, message):
    source = shader(f"data[i] = {read};", N + OUT + block)
    run(unswitch, source, *inputs.split())
    assert message in run(unswitch, source, *inputs.split(), "--spec", "N=4", status=2).stderr


def test_an_array_may_shrink_or_grow_into_free_room(unswitch):
    block = "layout(binding = 1) buffer B { uint bin[N]; layout(offset = 16) uint total; };"
    source = shader("data[i] = bin[0] + total;", N + OUT + block)
    found = outcome(unswitch, source, "--buffer", "1=u32:5:index", "--tune", "N=1,4,5")
    assert statuses(found) == {"N=2": "ok", "N=1": "ok", "N=4": "ok", "N=5": "skipped"}
    assert output(unswitch, "N=4") == [4] * 8


@pytest.mark.parametrize(
    ("declarations", "use", "size"),
    [
        ("shared vec3 s[100];", "s[i].x", 1600),
        ("shared mat3 s[10];", "s[i][0].x", 480),
        ("struct S { float a; vec2 b; bool c; }; shared S s[10];", "s[i].a", 240),
        ("shared float a; shared vec4 s[2];", "a + s[i].x", 48),
    ],
)
def test_shared_memory_counts_its_padding(unswitch, declarations, use, size):
    unswitch.write("s.comp", shader(f"data[i] = uint({use});", OUT + declarations))
    assert unswitch.json("inspect", "s.comp")["shared_bytes"] == size


def test_shared_memory_that_fits_only_without_padding_is_refused(unswitch):
    source = shader("s[i] = vec3(i); barrier(); data[i] = uint(s[7 - i].z);", OUT + "shared vec3 s[2700];")
    assert "43200 bytes of shared memory" in run(unswitch, source, status=2).stderr


# ---- Tuned points that cannot be built

TILED = shader(
    "t[0] = 5; barrier(); data[i] = t[0] * GAIN + i;",
    OUT + "layout(constant_id = 0) const uint TILE = 16; layout(constant_id = 1) const uint GAIN = 2;"
    "shared uint t[TILE / 8];",
)


def test_a_tuned_point_with_an_empty_array_is_skipped_and_the_others_are_timed(unswitch):
    found = outcome(unswitch, TILED, "--tune", "TILE=4,8,16", "--check=false", "--max-time", 0.01)
    assert statuses(found) == {"TILE=16": "ok", "TILE=4": "skipped", "TILE=8": "ok"}
    assert "the array t has 0 elements" in found["TILE=4"]["reason"]


def test_a_skipped_point_is_skipped_in_every_form(unswitch):
    flags = ["--tune", "TILE=4,16", "--vary", "GAIN", "--forms", "push,baked,hoisted", "--values", "GAIN=2,3"]
    expected = {"spec,TILE=16": "ok"}
    for form in ("push", "baked", "hoisted"):
        expected |= {f"{form},TILE=4": "skipped", f"{form},TILE=16": "ok"}
    assert statuses(outcome(unswitch, TILED, *flags)) == expected


def test_the_baseline_and_mistakes_that_all_points_share_stay_errors(unswitch):
    assert (
        "t has 0 elements" in run(unswitch, TILED, "--spec", "TILE=4", "--tune", "TILE=4,8", status=2).stderr
    )
    assert "TILE is pinned" in run(unswitch, TILED, "--tune", "TILE=4,8", "--vary", "TILE", status=2).stderr
    unswitch.write("long.comp", shader("data[i] = N;", N + "layout(binding = 0) buffer B { uint data[9]; };"))
    assert "too small" in run(unswitch, TILED, "long.comp", "--tune", "N=1,2", status=2).stderr


def test_a_point_with_no_threads_or_too_small_a_buffer_is_skipped(unswitch):
    source = shader(
        "data[0] = 1;", N + "layout(local_size_x_id = 1) in; layout(binding = 0) buffer B { uint data[N]; };"
    )
    found = outcome(unswitch, source, "--tune", "N=2,9", "--tune", "1=0,8")
    assert found["N=2,1=8"]["status"] == "ok"
    assert "each axis needs at least 1" in found["N=2,1=0"]["reason"]
    assert "too small" in found["N=9,1=8"]["reason"]


def test_a_point_that_the_validator_refuses_once_baked_is_skipped(unswitch):
    idle = "layout(binding = 1) buffer Idle { uint bin[N]; uint total; };"
    flags = ["--tune", "N=2,4", "--vary", "N", "--forms", "baked"]
    found = outcome(unswitch, shader("data[i] = 1;", N + OUT + idle), *flags)
    assert statuses(found) == {"spec,N=2": "ok", "baked,N=2": "ok", "baked,N=4": "skipped"}
    assert "invalid module" in found["baked,N=4"]["reason"]


# ---- Features


def test_a_float_exchange_gets_its_feature_though_no_capability_asks_for_it(unswitch):
    floats = (
        "#extension GL_EXT_shader_atomic_float : require\nlayout(binding = 0) buffer B { float data[]; };"
    )
    run(unswitch, shader("atomicExchange(data[i], 2.0);", floats), "--buffer", "0=f32:8", "--dump", "dump")
    assert dumped(unswitch, slot="0.0", dtype="f4") == [2] * 8


@pytest.mark.parametrize(
    ("headings", "name", "status"),
    [
        ('OpExtension "SPV_KHR_next_year"', "the extension SPV_KHR_next_year", 3),
        (
            "OpCapability !4473 OpCapability !5128 "
            'OpExtension "SPV_EXT_descriptor_heap" OpExtension "SPV_KHR_untyped_pointers"',
            "DescriptorHeapEXT",
            2,
        ),
        ('OpCapability !60000 OpExtension "SPV_KHR_next_year"', "SPV_KHR_next_year", 3),
    ],
)
def test_inspect_and_run_name_the_same_unsupported_capabilities(unswitch, headings, name, status):
    module = assemble(unswitch, headings)
    unsupported = unswitch.json("inspect", module)["unsupported"]
    refusal = unswitch("run", module, *GRID, status=status).stderr
    assert any(name in each for each in unsupported)
    assert all(each in refusal for each in unsupported)


def test_untyped_variables_are_refused_by_name(unswitch):
    module = assemble(
        unswitch,
        'OpCapability !4473 OpExtension "SPV_KHR_untyped_pointers"',
        "OpDecorate %n SpecId 0 OpDecorate %Other Block OpMemberDecorate %Other 0 Offset 0 "
        "OpDecorate %other DescriptorSet 0 OpDecorate %other Binding 1 "
        "%uint = OpTypeInt 32 0 %n = OpSpecConstant %uint 1 %Other = OpTypeStruct %uint "
        "%bool = OpTypeBool !0x31141 %untyped !12 !0x51142 %untyped %other !12 %Other",
    )
    (unsupported,) = unswitch.json("inspect", module)["unsupported"]
    assert "untyped variables" in unsupported
    assert unsupported in unswitch("run", module, *GRID, status=2).stderr
    assert (
        unsupported
        in unswitch("rewrite", module, "--vary", 0, "--to", "baked", "-o", "r.spv", status=2).stderr
    )


# ---- Subgroups

LANES = shader(
    "data[i % 8] = gl_SubgroupSize;", "#extension GL_KHR_shader_subgroup_basic : require\n" + OUT, "WIDTH"
)


@pytest.mark.parametrize(
    "flags", ["--full-subgroups", "--subgroup-size any", "--full-subgroups --subgroup-size any"]
)
def test_subgroup_flags_pass_validation(unswitch, flags):
    assert statuses(outcome(unswitch, LANES, "-DWIDTH=64", *flags.split())) == {"original": "ok"}


def test_full_subgroups_take_a_whole_number_of_them_and_belong_to_one_variant(unswitch):
    refusal = run(unswitch, LANES, "-DWIDTH=9", "--full-subgroups", status=2).stderr
    assert "a multiple of the subgroup size" in refusal and "it has 9" in refusal
    unswitch.write(
        "case.yaml",
        """shader: s.comp
variants:
  - {name: plain}
  - {name: full, full-subgroups: true}
  - {name: any, subgroup-size: any}
  - {name: both, subgroup-size: any, full-subgroups: true}
""",
    )
    found = variants(unswitch.json("run", "case.yaml", "-DWIDTH=9", *GRID))
    assert statuses(found) == {"plain": "ok", "full": "skipped", "any": "ok", "both": "skipped"}
    assert "the largest subgroup size" in found["both"]["reason"]


# ---- Keys

ROWS = "data[i] = uint(m[i % 2][i / 2 % 2]);"


def test_a_list_from_an_offset_goes_by_offset_and_a_named_one_by_column(unswitch):
    source = shader(ROWS, OUT + "layout(push_constant, row_major) uniform P { mat2 m; };")
    outcome(unswitch, source, "--push", "@0=1,2,3,4")
    assert output(unswitch)[:4] == [1, 2, 3, 4]
    outcome(unswitch, source, "--push", "m=1,2,3,4")
    assert output(unswitch)[:4] == [1, 3, 2, 4]
    assert "expected at most 3 values" in run(unswitch, source, "--push", "@4=1,2,3,4", status=2).stderr
    outcome(
        unswitch,
        shader(ROWS, OUT + "layout(binding = 1, row_major) uniform U { mat2 m; };"),
        "--uniform",
        "1@0=1,2,3,4",
    )
    assert output(unswitch)[:4] == [1, 2, 3, 4]


def test_an_offset_fills_members_that_are_declared_out_of_order_or_twice(unswitch):
    block = "layout(push_constant) uniform P { layout(offset = 4) uint b; layout(offset = 0) uint a; };"
    outcome(unswitch, shader("data[i] = 10 * a + b;", OUT + block), "--push", "@0=1,2")
    assert output(unswitch) == [12] * 8
    blocks = "layout(binding = 1) uniform A { uvec2 a; }; layout(binding = 1) uniform B { ivec2 b; };"
    outcome(unswitch, shader("data[i] = 10 * a.x + b.y;", OUT + blocks), "--uniform", "1@0=3,4")
    assert output(unswitch) == [34] * 8


def taps(block):
    body = "uint sum = 0; for (int k = 0; k < N; k++) sum = 10 * sum + w[k]; data[i] = sum;"
    return shader(body, N + OUT + f"layout({block}) uniform P {{ uint w[N]; }};")


@pytest.mark.parametrize(
    ("flags", "variant"),
    [
        ("--push w[0]=5,w[1]=6,w[2]=7,w[3]=8", "original"),
        ("--push w=5,6,7,8", "original"),
        ("--push @0=5,6,@8=7,8", "original"),
        ("--push @0=5,6,7 --tune w[3]=8", "original"),
        ("--push w=5,6,7,8 --vary w[3] --forms spec", "spec"),
        ("--push w=5,6,7,8 --vary w[3] --forms ubo", "ubo"),
        ("--push w=5,6,7,8 --vary w[3] --forms baked", "baked"),
        ("--push w=5,6,7,8 --vary w[3] --forms hoisted --values w[3]=1,8", "hoisted"),
        ("--uniform w[0]=5,w[1]=6,w[2]=7,w[3]=8", "original"),
    ],
)
def test_members_that_a_constant_adds_have_keys(unswitch, flags, variant):
    outcome(
        unswitch,
        taps("binding = 1" if "--uniform" in flags else "push_constant"),
        "--spec",
        "N=4",
        *flags.split(),
    )
    assert output(unswitch, variant) == [5678] * 8


def test_such_a_member_is_varied_at_the_tuned_points_that_have_it(unswitch):
    source = shader("data[i] = w[0];", N + OUT + "layout(push_constant) uniform P { uint w[N]; };")
    found = outcome(unswitch, source, "--push", "w[0]=5", "--tune", "N=2..4", "--vary", "w[3]")
    assert list(found) == ["N=2", "N=3", "spec,N=4", "push,N=4"]


def test_such_members_can_be_swept_size_the_grid_and_follow_a_swept_length(unswitch):
    source = taps("push_constant")
    flags = ["--dump", "dump", "--push", "w[0]=5,w[1]=6,w[2]=7"]
    run(unswitch, source, *flags, "--sweep", "N=2..3")
    run(unswitch, source, *flags, "--spec", "N=4", "--sweep", "w[3]=1,2")
    sums = sorted(np.fromfile(path, "u4")[0] for path in unswitch.folder.glob("dump/*/original.0.0.bin"))
    assert sums == [56, 567, 5671, 5672]
    unswitch(
        "run",
        "s.comp",
        *flags,
        "--spec",
        "N=3",
        "--buffer",
        "0=u32:16",
        "--threads",
        56,
        "--per-thread",
        "w[2]",
        "--check",
    )
    assert output(unswitch).count(567) == 8
    assert (
        "no push member w[3]" in run(unswitch, source, "--spec", "N=3", "--push", "w[3]=1", status=2).stderr
    )


@pytest.mark.parametrize(("block", "flag"), [("push_constant", "--push"), ("binding = 1", "--uniform")])
def test_a_bool_in_a_block_takes_true_and_false(unswitch, block, flag):
    source = shader(
        "data[i] = (on ? 10 : 20) + (pair.y ? 1 : 2);",
        OUT + f"layout({block}) uniform P {{ bool on; bvec2 pair; }};",
    )
    outcome(unswitch, source, flag, "on=true,pair=true,false")
    assert output(unswitch) == [12] * 8
    run(unswitch, source, flag, "pair=false,true", "--sweep", "on=false,true", "--dump", "dump")
    assert sorted(np.fromfile(path, "u4")[0] for path in unswitch.folder.glob("dump/*/*.bin")) == [11, 21]


VECTOR = """layout(constant_id = 0) const uint A = 1; layout(constant_id = 1) const uint B = 2;
layout(constant_id = 2) const uint C = 3; const uvec3 V = uvec3(A, B, C); const uvec2 S = V.zy;"""


@pytest.mark.parametrize("length", ["V.x", "V.yx.y", "(V * 2u - V).x"])
def test_only_the_component_that_must_be_constant_is_pinned(unswitch, length):
    body = "data[i] = 1000 * t.length() + 100 * S.x + 10 * S.y + V[i % 3];"
    source = shader(body, f"{VECTOR} shared uint t[{length}]; {OUT}")
    flags = [
        "--spec",
        "A=4,B=5,C=6",
        "--vary",
        "B,C",
        "--forms",
        "spec,push,ubo,baked,hoisted",
        "--values",
        "B=5,7",
    ]
    # Debian 12's validation layer cannot fold arithmetic on vectors, and rejects even the unmodified shader.
    found = outcome(unswitch, source, *flags, validate="*" not in length)
    assert len(found) == 5
    for form in found:
        assert output(unswitch, form) == [4654 + i % 3 for i in range(8)]
    classes = [constant["class"] for constant in unswitch.json("inspect", "s.comp")["constants"]]
    assert classes == ["pinned", "movable", "movable"]


# ---- Data files

NUMBERS = np.arange(64, dtype="f4") / 4


def saved_as_text(numbers, **keywords):
    file = io.BytesIO()
    np.savetxt(file, numbers, **keywords)
    return file.getvalue()


def zipped(contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data", contents)
    return file.getvalue()


COPY = shader("data[i] = first;", OUT + "layout(binding = 1) readonly buffer In { uint first; };")
NOT_RAW = {
    "header": (saved_as_text(NUMBERS[:2], header="times in µs, one for each of the runs"), "text"),
    "columns": (saved_as_text(NUMBERS.reshape(-1, 2), header="x,y", comments="", delimiter=","), "text"),
    "nan": (saved_as_text([1, np.nan, -np.inf]), "text"),
    "list": (b"[1, 2, 3, 4]", "text"),
    "object": (json.dumps({"data": [[1.5, None], [np.nan, 2]]}, indent=1).encode(), "text"),
    "utf16": ("1.5\r\n2.5\r\n".encode("utf-16"), "text"),
    "gzip": (gzip.compress(NUMBERS.tobytes()), "compressed (gzip)"),
    "stored": (gzip.compress(NUMBERS.tobytes(), 0), "compressed (gzip)"),
    "bzip2": (bz2.compress(NUMBERS.tobytes()), "compressed (bzip2)"),
    "xz": (lzma.compress(NUMBERS.tobytes()), "compressed (xz)"),
    "zip": (zipped(NUMBERS.tobytes()), "compressed (zip)"),
    "zstd": (b"\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00data", "compressed (zstd)"),
}
RAW = {
    "printable": np.full(16, 12.078431, "f4").tobytes(),
    "digits": np.full(16, 0x31313131, "u4").tobytes(),
    "prose": b"It was 1 of the best of times,\nit was 1 of the worst of times...",
    "gzip-magic": np.array([0x00088B1F, 0, 0, 0, 0, 0], "u4").tobytes(),
    "zip-magic": b"PK\3\4" + NUMBERS.tobytes(),
    "text-then-raw": b"1 2 3 4 5 6 7 8 " + NUMBERS.tobytes(),
}


@pytest.mark.parametrize("kind", NOT_RAW)
def test_text_and_compressed_files_are_refused_with_the_fix(unswitch, kind):
    contents, what = NOT_RAW[kind]
    unswitch.write("data.bin", contents)
    refusal = run(unswitch, COPY, "--buffer", "1=f32:@data.bin", status=2).stderr
    assert f"it is {what}" in refusal and "numpy.save" in refusal


@pytest.mark.parametrize("kind", RAW)
def test_raw_data_that_resembles_them_is_read(unswitch, kind):
    unswitch.write("data.bin", RAW[kind])
    outcome(unswitch, COPY, "--buffer", "1=u32:@data.bin")
    assert output(unswitch) == [int.from_bytes(RAW[kind][:4], "little")] * 8


def test_a_module_from_slang_passes_a_layer_that_is_older_than_slang(unswitch):
    declarations = "layout(constant_id = 0) const uint N = 1; layout(binding = 0) buffer B { uint data[]; };"
    source = shader("data[i] = N;", declarations)
    module = (unswitch.folder / build(unswitch, "s", source)).read_bytes()
    glsl, slang = (struct.pack("<3I", 0x30003, language, 450) for language in (2, 11))
    assert glsl in module
    unswitch.write("slang.spv", module.replace(glsl, slang))
    unswitch("run", "slang.spv", "--spec=N=2", "--buffer=0=u32:8", "--groups=1", "--check")
