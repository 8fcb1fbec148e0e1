"""What `rewrite` prints to paste is pasted, compiled and run, beside the module that it wrote."""

import html
import re
import subprocess

import pytest
from pasting import follow, host_flags, steps_of
from user_shaders import build

# A GLSL type, a default, another value, and that one in C.
CONSTANTS = {
    "A": ("uint", "1u", "4000000000", "4000000000u"),
    "D": ("double", "1.0lf", "-0.1", "-0.1"),
    "FLAG": ("bool", "false", "true", "VK_TRUE"),
    "L": ("int64_t", "1l", "-5000000000", "-5000000000"),
    "B": ("int8_t", "int8_t(1)", "-3", "-3"),
    "S": ("uint16_t", "uint16_t(1)", "65535", "65535"),
    "H": ("float16_t", "1.0hf", "-1.5", "0xbe00"),
    "U": ("uint64_t", "1ul", "18000000000000000000", "18000000000000000000u"),
    "w": ("int", "1", "-2147483648", "INT32_MIN"),
    "F": ("float", "1.0", "1e+10", "1e10f"),
}
EVERY_TYPE = (
    "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    + "".join(
        f"layout(constant_id = {number}) const {kind} {name} = {default};\n"
        for number, (name, (kind, default, *_)) in enumerate(CONSTANTS.items())
    )
    + """%s
const uint TWICE = A * 2u; // derived
layout(binding = 0) writeonly buffer Outputs { double outputs[]; };
double helper() { return double(TWICE) + double(ivec4(w).w); }
void main() {
    %s
    outputs[10] = helper() + double(%s);
}
"""
)
STORES = " ".join(f"outputs[{i}] = double({name});" for i, name in enumerate(CONSTANTS))

# A declaration, what the shader reads of it, and its values.
BLOCKS = {
    "none": ("// here", "0", []),
    "anonymous": ("layout(push_constant) uniform P { uint n; };", "n", ["--push=n=7"]),
    "with a namesake": ("layout(push_constant) uniform P { vec2 v; int w; } p;", "p.w", ["--push=@8=7"]),
    "padded": (
        "struct T { vec4 a; float b; };\nlayout(push_constant) uniform P { T t; } p;",
        "p.t.b",
        ["--push=t.b=7"],
    ),
}

MEMBERS = """#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x_id = 4) in;
struct Light { uint count; float gain; };
layout(push_constant) uniform P { Light light; uvec2 size; int n; float16_t h; } p;
layout(binding = 0) writeonly buffer Outputs { double outputs[]; };
void main() {
    int n = 5;
    outputs[0] = p.light.count;
    outputs[1] = floatBitsToUint(p.light.gain);
    outputs[2] = p.size[1];
    outputs[3] = p.n * n;
    outputs[4] = float(p.h);
    outputs[5] = gl_WorkGroupSize.x;
}
"""
MEMBER_VALUES = {"light.count": "3", "light.gain": "-0", "size[1]": "9", "n": "-4", "h": "1.5"}
MEMBERS_IN_C = {"light_count": "3", "light_gain": "-0.0f", "size_1": "9", "n": "-4", "h": "0x3e00"}

RUN = ["--buffer=0=f64:11", "--groups=1", "--check", "--rtol=0", "--atol=0"]


def pairs(flag, values):
    return f"--{flag}=" + ",".join(f"{key}={value}" for key, value in values.items())


def places(interface):
    blocks = [interface["push"], *(binding["members"] for binding in interface["bindings"])]
    return (
        [(constant["id"], constant["type"]) for constant in interface["constants"]],
        [[(member["offset"], member["type"]) for member in block] for block in blocks],
        [(binding["set"], binding["binding"], binding["kind"]) for binding in interface["bindings"]],
    )


def check_pasted(unswitch, source, given, rewriting, in_c, kept):
    """`given` are the flags with all values, and `kept` those that the host goes on giving."""
    unswitch.write("in.comp", source)
    unswitch("run", "in.comp", *given, *RUN, "--dump=was")
    printed = unswitch("rewrite", "in.comp", *rewriting, "-o", "out.spv", "--format=markdown").stdout
    steps = steps_of(printed)
    unswitch.write("pasted.comp", follow(steps, source))
    interface = unswitch.json("inspect", "pasted.comp")
    assert places(interface) == places(unswitch.json("inspect", "out.spv"))
    flags = host_flags(unswitch, steps, interface, in_c)
    for shader in ("pasted.comp", "out.spv"):
        unswitch("run", shader, *kept, *flags, *RUN, f"--dump={shader}.dump")
        assert outputs(unswitch, f"{shader}.dump") == outputs(unswitch, "was")
    return printed


def outputs(unswitch, folder):
    return (unswitch.folder / folder / "original.0.0.bin").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("block", "form"),
    [
        *((block, ["--to=push"]) for block in BLOCKS),
        ("with a namesake", ["--to=push", "--push-limit=16"]),
        ("with a namesake", ["--to=ubo"]),
        ("anonymous", ["--to=baked"]),
        ("anonymous", ["--to=hoisted", "--values=A=1,4000000000"]),
        ("padded", ["--to=hoisted", "--values=A=1,2"]),
        ("none", ["--to=hoisted", "--values=FLAG=false,true", "--values=D=0,-0.1", "--values=B=-3"]),
    ],
    ids=str,
)
def test_constants_of_every_type(unswitch, block, form):
    declaration, read, pushed = BLOCKS[block]
    spec = pairs("spec", {name: about[2] for name, about in CONSTANTS.items()})
    vary = "--vary=" + ",".join(str(number) for number in range(len(CONSTANTS)))
    in_c = {name: about[3] for name, about in CONSTANTS.items()}
    source = EVERY_TYPE % (declaration, STORES, read)
    check_pasted(unswitch, source, [spec, *pushed], [*form, vary, spec], in_c, pushed)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["spec", "ubo", "baked"])
def test_push_members_at_any_depth(unswitch, form):
    push = pairs("push", MEMBER_VALUES)
    defaults = [push] if form == "baked" else []
    in_c = {f"{name}_{form}": value for name, value in MEMBERS_IN_C.items()}
    rewriting = [f"--to={form}", "--vary=" + ",".join(MEMBER_VALUES), *defaults]
    check_pasted(unswitch, MEMBERS, [push], rewriting, in_c, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "form", [["--to=spec"], ["--to=push"], ["--to=baked"], ["--to=hoisted", "--values=n=-4,1"]], ids=str
)
def test_uniform_members_at_any_depth(unswitch, form):
    source = MEMBERS.replace("push_constant", "binding = 1").replace("} p;", "} p;\n// here")
    uniform = pairs("uniform", MEMBER_VALUES)
    name = form[0].removeprefix("--to=")
    in_c = {f"{key}_{name}": value for key, value in MEMBERS_IN_C.items()}
    rewriting = [*form, "--vary=" + ",".join(MEMBER_VALUES), *[uniform] * (name == "baked")]
    check_pasted(unswitch, source, [uniform], rewriting, in_c, [uniform] * (name == "hoisted"))


@pytest.mark.slow
@pytest.mark.parametrize("values", ["light.gain=0,2", "light.gain=-0", "n=-4,1", "h=1.5"])
def test_a_hoisted_push_member(unswitch, values):
    push = pairs("push", MEMBER_VALUES)
    rewriting = ["--to=hoisted", f"--vary={values.split('=')[0]}", f"--values={values}"]
    check_pasted(unswitch, MEMBERS, [push], rewriting, {}, [push])


@pytest.mark.slow
@pytest.mark.parametrize("gain", ["inf", "-inf", "1e-30"])
def test_a_baked_workgroup_size_and_floats_without_a_plain_literal(unswitch, gain):
    push = pairs("push", {**MEMBER_VALUES, "light.gain": gain})
    given = [push, "--spec=4=2"]
    printed = check_pasted(
        unswitch, MEMBERS, given, ["--to=baked", "--vary=4,light.gain", *given], {}, [push]
    )
    assert "push member" not in printed and "constant 4 and light.gain are literals" in printed
    assert "glslc" not in printed


def test_every_format_has_the_same_code(unswitch):
    command = ["rewrite", unswitch.root / "examples" / "blur.yaml", "--to=hoisted", "-o", "out.spv"]
    blocks = [step.code for step in steps_of(unswitch(*command, "--format=markdown").stdout) if step.code]
    narrow = unswitch(*command, env={"COLUMNS": "40"}).stdout
    page = html.unescape(re.sub("<[^>]*>", "", unswitch(*command, "--format=html").stdout))
    assert len(blocks) == 4
    for block in blocks:
        assert block.rstrip() in page
        assert "".join(f"    {line}\n" for line in block.splitlines()) in narrow


def test_glslc_keeps_names_as_the_hint_says(unswitch):
    for name, flags in {"stripped.spv": ["-O"], "named.spv": ["-O", "-g"]}.items():
        source = unswitch.root / "examples" / "blur.comp"
        subprocess.run(["glslc", *flags, source, "-o", unswitch.folder / name], check=True)
    hint, push = "glslc -O -g", ["--to=push", "-o", "out.spv"]
    assert hint in " ".join(unswitch("inspect", "stripped.spv").stdout.split())
    assert hint in unswitch("rewrite", "stripped.spv", *push, "--vary=RADIUS", status=2).stderr
    printed = " ".join(unswitch("rewrite", "stripped.spv", *push, "--vary=0").stdout.split())
    assert "constant 0 is a push constant" in printed and "int constant_0;" in printed and hint in printed
    assert unswitch.json("rewrite", "stripped.spv", *push, "--vary=0")["values"][0]["key"] == "0"
    assert "glslc" not in unswitch("inspect", "named.spv").stdout
    assert "glslc" not in unswitch("rewrite", "named.spv", *push, "--vary=RADIUS").stdout


def test_a_name_that_is_no_identifier_stays_out_of_the_code(unswitch):
    module = unswitch.folder / build(unswitch, "in", (unswitch.root / "examples" / "blur.comp").read_text())
    unswitch.write("odd.spv", module.read_bytes().replace(b"RADIUS", b"a;\n#b/"))
    printed = unswitch(
        "rewrite", "odd.spv", "--to=push", "--vary=0", "-o", "out.spv", "--format=markdown"
    ).stdout
    code = "".join(step.code for step in steps_of(printed))
    assert "int constant_0;" in code and "#b" not in code
