"""Values, buffers and grids reach the shader as given, and nothing is guessed."""

import numpy as np
import pytest
from user_shaders import BUFFERS, INPUTS, SCALE, build, dumped, link, scaled, shader, variants

NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}
DUMP = ["--check", "--dump", "dump"]


@pytest.fixture
def scale(unswitch):
    return build(unswitch, "scale", SCALE)


def test_everything_missing_is_listed_at_once(unswitch):
    unswitch.write(
        "s.comp", SCALE.replace("void main", "layout(constant_id = 1) const uint W = 8;\nvoid main")
    )
    message = unswitch("run", "s.comp", "--buffer", "0=u32:8", status=2, env=NO_DRIVER).stderr
    for flag in ["--spec W=", "--push n=<u32>,bias=<u32>\n", "0=u32:8:FILL", "1=u32:COUNT ", "--threads"]:
        assert flag in message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--spec SCAEL=2", "SCALE"),
        ("--spec 9=2", "9"),
        ("--spec SCALE=-1", "--spec SCALE: -1 does not fit in u32"),
        ("--spec SCALE=1,0=2", "has a value already"),
        ("--push bias=0.5", "--push bias: '0.5' is not a whole number"),
        ("--push bias=1,5", "expected 1 value"),
        ("--push 1,2,3,4", "at most 3 values"),
        ("--buffer 2=u32:4", "there is no binding 2"),
        ("--buffer reslut=u32:4", "did you mean result?"),
        ("--buffer 1=float:4", "unknown type 'float'"),
        ("--buffer 1=u32:0", "0 is not from 1"),
        ("--buffer 0=u32:4:random:9:1", "no range"),
        ("--buffer 0=u8:4:const:256", "does not fit in u8"),
        ("--buffer 0=u32:@odd.bin", "no whole number of u32"),
        ("--buffer 0=u32:@floats.npy", "floats.npy holds f64, but the buffer is u32"),
        ("--buffer 0=u32:@numbers.dat", "numbers.dat would be read as raw bytes"),
        ("--buffer 0=u32:floats.npy", "for a file, write u32:@floats.npy"),
        ("--buffer 0=u32:4:zero,1=u32:4", "give each its own --buffer"),
        ("--expect 1=numbers.dat", "numbers.dat would be read as raw bytes"),
        ("--expect 1=short.npy", "holds 3 elements of u32, but the buffer has 100"),
        ("--expect 0=short.npy", "no shader writes"),
        ("--ignore 1.1", "there is no binding 1.1"),
        ("--unordered 7", "there is no binding 7"),
        ("--rtol -1", "at least 0"),
        ("--groups 4", "not both"),
        ("--per-thread SCAEL", "SCALE"),
        ("--subgroup-size 24", "not a power of two"),
        ("--local 16 --spec 1=8", "is the workgroup size too"),
        ("--vary SCALE bias", "values go between commas"),
        ("--spec SCALE=1 UNUSED=0.5", "values go between commas"),
        ("--forms push", "add --vary"),
        ("--vary 1", "--tune"),
        ("--vary SCALE --forms hoisted", "--values"),
        ("--values SCALE=1,2", "not varied"),
        ("--tune SCALE=1..40 --tune bias=1..40", "limit of 1024"),
        ("--sweep SCALE=1..40,bias=1..40", "limit of 1024"),
        ("--sweep SCALE=1,2 --tune SCALE=3", "has a value already, from --tune"),
        ("--tune SCALE=1,0=2", "has values already"),
        ("--spec 1=0 --tune 1=0,8", "scale.spv: the workgroup size is 0,1,1"),
        ("--vary SCALE --forms hoisted --values SCALE=1..200 --tune bias=1..6", "limit of 1024"),
    ],
)
def test_bad_input_is_refused_before_a_device_is_needed(unswitch, scale, flags, message):
    unswitch.write("odd.bin", b"12345")
    np.savetxt(unswitch.folder / "numbers.dat", np.arange(100), fmt="%3d")
    np.save(unswitch.folder / "floats.npy", np.zeros(100))
    np.save(unswitch.folder / "short.npy", np.zeros(3, "u4"))
    assert message in unswitch("run", scale, *INPUTS, *flags.split(), status=2, env=NO_DRIVER).stderr


def test_a_module_without_names_takes_ids_offsets_and_positions(unswitch):
    module = build(unswitch, "bare", SCALE, "-g0")
    flags = [*BUFFERS, "--groups", "4", "--spec", "0=0x10"]
    assert "--push @0=<u32>,@4=<u32>" in unswitch("run", module, *flags, status=2).stderr
    unswitch("run", module, *flags, "--push", "100,1", "--push", "@4=9", *DUMP)
    assert dumped(unswitch) == scaled(16, 9)


def test_nested_members_vectors_and_uniform_buffers_in_other_sets(unswitch):
    declarations = """struct Light { int count; float power; };
    layout(push_constant) uniform P { Light light; uvec2 size; } p;
    layout(set = 2, binding = 1) uniform U { vec3 tint; float weights[2]; } u;
    layout(set = 1, binding = 3) buffer B { float data[]; };"""
    body = """data[i] = float[](p.light.count, p.light.power, p.size.x, p.size.y,
                                u.tint.x, u.tint.z, u.weights[0], u.weights[1])[i];"""
    unswitch.write("s.comp", shader(body, declarations))
    flags = ["--buffer", "1.3=f32:8", "--groups=1", "--push", "light.count=-3,power=0.5,size=4,5"]
    assert "--uniform tint[0]=<f32>" in unswitch("run", "s.comp", *flags, status=2).stderr
    unswitch("run", "s.comp", *flags, "--uniform", "tint=6,0,7,u.weights=8,9", *DUMP)
    assert dumped(unswitch, slot="1.3", dtype="f4") == [-3, 0.5, 4, 5, 6, 7, 8, 9]


def test_narrow_and_wide_types_on_aliased_bindings(unswitch):
    declarations = """#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(push_constant) uniform P { int64_t big; };
    layout(binding = 0) readonly buffer Bytes { uint8_t bytes[]; };
    layout(binding = 0) readonly buffer Shorts { uint16_t shorts[]; };
    layout(binding = 1) readonly buffer Halves { float16_t halves[]; };
    layout(binding = 2) buffer Longs { int64_t longs[]; };"""
    body = "longs[i] = big + int(bytes[i]) + int(shorts[i]) + int(float(halves[i]));"
    unswitch.write("s.comp", shader(body, declarations))
    unswitch.write("raw, bytes", bytes(range(16)))
    np.save(unswitch.folder / "halves.npy", np.full((2, 4), -100, "f2"))
    buffers = ["--buffer=0=u8:@raw, bytes", "--buffer=halves=f16:@halves.npy", "--buffer=2=i64:8"]
    unswitch("run", "s.comp", *buffers, "--push", f"big={-(2**60)}", "--groups=1", *DUMP)
    assert dumped(unswitch, slot="0.2", dtype="i8") == [-(2**60) + i + 514 * i + 256 - 100 for i in range(8)]


def test_random_fills_keep_their_range_and_follow_the_seed(unswitch, scale):
    def drawn(seed):
        unswitch("run", scale, *INPUTS, "--buffer", "0=u32:100:random:5:7", "--seed", seed, *DUMP)
        return dumped(unswitch, slot="0.0")

    assert set(drawn(1)) == {5, 6, 7}
    assert drawn(1) == drawn(1) != drawn(2)


def test_threads_follow_the_workgroup_size_and_the_items_of_a_thread(unswitch):
    declarations = (
        "layout(constant_id = 0) const uint ITEMS = 1; layout(binding = 0) buffer B { uvec4 data; };"
    )
    body = "if (gl_GlobalInvocationID == uvec3(0)) data = uvec4(gl_NumWorkGroups, ITEMS);"
    unswitch.write("s.comp", shader(body, declarations, size=1))
    flags = ["--threads", "100,9,2", "--local", "8,4", "--per-thread", "ITEMS", "--spec", "ITEMS=3"]
    assert "too small" in unswitch("run", "s.comp", "--buffer=0=u32:3", *flags, status=2).stderr
    unswitch("run", "s.comp", "--buffer=0=u32:4", *flags, *DUMP)
    assert dumped(unswitch, slot="0.0") == [5, 3, 2, 3]


def test_one_of_several_entry_points_must_be_chosen(unswitch):
    first = build(unswitch, "a", shader("data[i] = 1;"), "-e", "first", "--sep", "main")
    second = build(unswitch, "b", shader("data[i] = 2;"), "-e", "second", "--sep", "main")
    flags = [link(unswitch, "both.spv", first, second), "--buffer=0=u32:8", "--groups=1"]
    assert "second" in unswitch("run", *flags, status=2).stderr
    unswitch("run", *flags, "--entry", "second", *DUMP)
    assert dumped(unswitch, slot="0.0") == [2] * 8


def test_a_multisampled_image_is_refused_by_name(unswitch):
    body = "imageStore(picture, ivec2(i), 0, vec4(1));"
    unswitch.write("s.comp", shader(body, "layout(binding = 0, rgba8) uniform image2DMS picture;"))
    assert "image picture" in unswitch("run", "s.comp", "--groups=1", status=2).stderr


def test_a_run_that_wrote_nothing_gets_no_time(unswitch, scale):
    original = variants(unswitch.json("run", scale, *INPUTS, "--push", "n=0", status=1))["original"]
    assert (original["status"], original["median_ns"]) == ("wrong", None)
    assert "wrote nothing" in original["reason"]


def test_expected_outputs_and_tolerances(unswitch):
    unswitch.write(
        "s.comp", shader("data[i] = 7 - int(i);", "layout(binding = 0) buffer B { float data[]; };")
    )
    np.save(unswitch.folder / "near.npy", np.arange(8, dtype="f4") * np.float32(1.001))
    flags = ["s.comp", "--buffer=0=f32:8", "--groups=1", "--check", "--expect", "data=near.npy"]
    unswitch("run", *flags, "--rtol", "0.01", status=1)
    unswitch("run", *flags, "--unordered", "0", status=1)
    unswitch("run", *flags, "--unordered", "0", "--rtol", "0.01")
    unswitch("run", *flags, "--atol", "7.1")


def test_inputs_that_are_likely_mistakes_are_remarked_on(unswitch):
    declarations = (
        "layout(constant_id = 0) const uint IDLE = 1; layout(binding = 0) buffer B { uint data[]; };"
    )
    unswitch.write("s.comp", shader("data[i] = i;", declarations, size=1))
    result = unswitch.json("run", "s.comp", "--buffer=0=f32:8", "--groups=8", "--vary=IDLE", "--check")
    warnings = " ".join(result["experiments"][0]["warnings"])
    for part in ["--local", "compared as f32", "never uses IDLE"]:
        assert part in warnings


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("", None),
        ("--buffer=0=u32:8:zero", None),
        ("--buffer=0=u8:@doubles.bin", None),
        ("--buffer=0=u32:8:random", "holds f32, but is filled as u32"),
        ("--buffer=0=f64:@doubles.bin", "holds f32, but is filled as f64"),
        ("--buffer=1=f64:4", "holds f32, but is compared as f64"),
    ],
)
def test_a_buffer_of_another_type_is_remarked_on(unswitch, flags, warning):
    declarations = "layout(binding = 0) buffer A { float x[]; }; layout(binding = 1) buffer B { float y[]; };"
    unswitch.write("s.comp", shader("y[i] = x[i] + 1;", declarations))
    np.ones(8).tofile(unswitch.folder / "doubles.bin")
    inputs = ["--buffer=0=f32:8:random", "--buffer=1=f32:8", "--groups=1", "--check"]
    found = unswitch.json("run", "s.comp", *inputs, *flags.split())["experiments"][0]["warnings"]
    assert [warning in text for text in found] == [True] if warning else found == []


@pytest.mark.parametrize("flag", ["--spec=k=1", "--push=k=1"])
def test_a_uniform_member_under_another_flag_is_named_as_one(unswitch, flag):
    declarations = "layout(binding = 0) buffer B { uint data[]; }; layout(binding = 1) uniform U { uint k; };"
    unswitch.write("s.comp", shader("data[i] = k;", declarations))
    assert "k is a uniform member" in unswitch("run", "s.comp", flag, status=2).stderr


def test_a_large_uniform_buffer_is_asked_for_whole(unswitch):
    declarations = """layout(binding = 0) buffer B { uint data[]; };
    layout(binding = 1) uniform U { uvec4 table[64]; };"""
    unswitch.write("s.comp", shader("data[i] = table[i].y;", declarations))
    flags = ["s.comp", "--buffer=0=u32:8", "--groups=1"]
    assert "--buffer 1=u32:COUNT:FILL" in unswitch("run", *flags, status=2).stderr
    unswitch("run", *flags, "--buffer=1=u32:256:index", *DUMP)
    assert dumped(unswitch, slot="0.0") == [4 * i + 1 for i in range(8)]
