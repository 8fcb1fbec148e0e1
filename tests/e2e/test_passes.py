"""Expressions, named resources, passes, and several cases in one run."""

import json
import re

import jsonschema
import numpy as np
import pytest
import yaml

HEAD = "#version 450\n#define I gl_GlobalInvocationID.x\n"
BLOCKED = HEAD + "layout(constant_id = 0) const uint BLOCK = 4; layout(local_size_x_id = 0) in;\n"
SINGLE = HEAD + "layout(local_size_x = 1) in;\n"
SCALE = "layout(constant_id = 1) const uint SCALE = 1;\n"
SHADERS = {
    "scan": BLOCKED
    + SCALE
    + """layout(binding = 0) readonly buffer A { uint a[]; };
    layout(binding = 1) writeonly buffer B { uint b[]; };
    layout(binding = 2) writeonly buffer C { uint c[]; };
    void main() {
        uint sum = 0;
        for (uint i = I - gl_LocalInvocationID.x; i <= I; i++) sum += a[i] * SCALE;
        b[I] = sum;
        if (gl_LocalInvocationID.x == BLOCK - 1) c[gl_WorkGroupID.x] = sum;
    }""",
    "add": BLOCKED
    + """layout(binding = 0) readonly buffer C { uint c[]; };
    layout(binding = 1) buffer B { uint b[]; };
    void main() { for (uint i = 0; i < gl_WorkGroupID.x; i++) b[I] += c[i]; }""",
    "fused": SINGLE
    + """layout(binding = 0) readonly buffer A { uint values[]; };
    layout(binding = 1) writeonly buffer B { uint scanned[]; };
    void main() { uint sum = 0; for (uint i = 0; i <= I; i++) sum += values[i]; scanned[I] = sum; }""",
    "step": SINGLE
    + SCALE
    + """#ifndef EXTRA
    #define EXTRA 0
    #endif
    layout(push_constant) uniform P { uint n; uint unused; };
    layout(binding = 0) buffer D { uint data[]; };
    layout(binding = 1) uniform U { uint bias; };
    void main() { if (I < n) data[I] = data[I] * SCALE + bias + EXTRA; }""",
    "gather": SINGLE
    + """layout(binding = 0) readonly buffer A { uint v[]; } parts[2];
    layout(binding = 1) writeonly buffer B { uint total[]; };
    void main() { total[I] = parts[0].v[I] * 100 + parts[1].v[I] + parts[0].v.length(); }""",
    "follow": SINGLE.replace("#define", "#extension GL_EXT_buffer_reference_uvec2 : require\n#define")
    + """layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };
    layout(push_constant) uniform P { Words from; uint n; };
    layout(binding = 0) uniform U { uvec2 to; };
    void main() { Words(to).v[I] = from.v[I] + n; }""",
    "paint": SINGLE
    + """layout(binding = 0, r32f) uniform writeonly image2D canvas;
    void main() { imageStore(canvas, ivec2(I, 0), vec4(I)); }""",
    "look": SINGLE
    + """layout(binding = 0) uniform sampler2D picture;
    layout(binding = 1) writeonly buffer B { float seen[]; };
    void main() { seen[I] = textureLod(picture, vec2((I + 1) / 4.0, 0.5), 0).x; }""",
}
SCAN = """
let: {N: 64}
spec: {BLOCK: 8}
buffers:
  values: u32:N:index
  sums: u32:ceil(N/BLOCK)
  scanned: u32:N
ignore: [sums]
expect: {scanned: scanned.npy}
passes:
  - {shader: scan.comp, bind: {0: values, 1: scanned, 2: sums}, threads: N}
  - {shader: add.comp, bind: {0: sums, 1: scanned}, groups: ceil(N/BLOCK)}
tune: {BLOCK: 4..16:4}
where: [N % BLOCK == 0]
"""
STEPS = """
shader: step.comp
buffers: {data: u32:8:const:9, grid: u32:3:const:1}
push: {n: 8}
spec: {SCALE: 2}
threads: n
passes:
  - {clear: data}
  - {uniform: {bias: 1}, repeat: max(n/4,3)}
  - {uniform: {bias: 5}, groups: {indirect: grid}}
"""
STEP = ["step.comp", "--buffer", "0=u32:n:const:1", "--uniform", "bias=0", "--threads", "n"]


@pytest.fixture
def tool(unswitch):
    for name, source in SHADERS.items():
        unswitch.write(f"{name}.comp", source)
    np.save(unswitch.folder / "scanned.npy", np.arange(64).cumsum().astype(np.uint32))
    unswitch.write("scan.yaml", SCAN)
    unswitch.write("steps.yaml", STEPS)
    return unswitch


def statuses(result):
    return {variant["name"]: variant["status"] for variant in result["experiments"][0]["variants"]}


def dumped(tool, name, dtype=np.uint32):
    return np.fromfile(tool.folder / "out" / f"{name}.bin", dtype).tolist()


def test_tuning_resizes_scratch_and_a_fused_kernel_is_compared_with_two_passes(tool):
    case = SCAN + "variants: [{name: two}, {name: fused, shader: fused.comp, threads: N}]"
    result = tool.json("run", tool.write("both.yaml", case), "--check", "--dump", "out")
    assert statuses(result) == dict.fromkeys(["two,BLOCK=8", "two,BLOCK=4", "two,BLOCK=16", "fused"], "ok")
    assert dumped(tool, "two,BLOCK=16.sums") == np.arange(64).reshape(4, 16).sum(1).tolist()
    schema = json.loads((tool.root / "docs/schema/case.schema.json").read_text())
    for text in case, STEPS.replace("max(n/4,3)", "3"):
        jsonschema.validate(yaml.safe_load(text), schema)


def test_clears_repeats_and_indirect_grids_run_in_every_form(tool):
    flags = ["--vary", "spec:*,push:*,bias", "--forms", "spec,push,ubo,baked,hoisted", "--values", "n=2,8"]
    result = tool.json("run", "steps.yaml", *flags, "--check", "--dump", "out")
    assert statuses(result) == dict.fromkeys(["original", "spec", "push", "ubo", "baked", "hoisted"], "ok")
    assert dumped(tool, "ubo.data") == [19, *[7] * 7]
    assert "SCALE, n and bias" in result["studies"][0]["question"]


@pytest.mark.parametrize(
    ("fill", "fault"),
    [("", "no earlier pass writes its y"), (":const:70000", "that has 70000 workgroups in y")],
)
def test_an_indirect_grid_that_would_hang_the_device_is_not_run(tool, fill, fault):
    tool.write("count.comp", SINGLE + "layout(binding = 0) buffer G { uint x; }; void main() { x = 2; }")
    case = f"""
    buffers: {{grid: "u32:3{fill}", data: "u32:8:zero"}}
    passes:
      - {{shader: count.comp, bind: {{0: grid}}, groups: 1}}
      - {{shader: step.comp, push: {{n: 8}}, uniform: {{bias: 1}}, groups: {{indirect: grid}}}}
    """
    done = tool("run", tool.write("case.yaml", case), "--check", "--timeout=5", status=1)
    assert f"pass 2 takes its grid from grid, but {fault}" in done.stderr


def test_a_let_and_a_macro_are_swept(tool):
    flags = ["--let", "N=1,TWICE=2*N", "--push", "n=min(TWICE,99)", "--sweep", "N=1,2,define:EXTRA=6..7"]
    result = tool.json("run", *STEP, *flags, "--check", "--dump", "out")
    assert result["experiments"][3]["id"] == "step/N=2,define:EXTRA=7"
    assert dumped(tool, "N=2,define:EXTRA=7/original.0.0") == [8] * 4
    assert dumped(tool, "N=1,define:EXTRA=6/original.0.0") == [7] * 2


def test_a_tuned_macro_is_checked_or_skipped(tool):
    result = tool.json("run", *STEP, "--push", "n=2", "--tune", "define:EXTRA=1,2,oops", "--check", status=1)
    assert list(statuses(result).values()) == ["ok", "wrong", "skipped"]


def test_a_baseline_that_fails_a_condition_gives_way(tool):
    done = tool("run", "scan.yaml", "--where", "BLOCK == 16", "--check", "--format", "json")
    assert "BLOCK=8 does not meet BLOCK == 16, so the baseline is BLOCK=16" in done.stdout


def test_an_array_takes_overlapping_ranges(tool):
    buffers = ["--buffer", "all=u32:256:index", "--buffer", "total=u32:2", "--let", "AT=256"]
    flags = ["--bind", "parts=all@AT+2*AT,all@(AT+AT)", "--threads", "2", "--check", "--dump", "out"]
    tool("run", "gather.comp", *buffers, *flags)
    assert dumped(tool, "original.total") == [6400 + 128 + 128, 6500 + 129 + 128]


def test_addresses_outlast_every_form(tool):
    flags = ["--buffer", "a=u32:8:index", "--buffer", "b=u32:4", "--threads", "4", "--vary", "push:*"]
    flags += ["--push", "from=address(a) + 4*n,n=2", "--uniform", "to=address(b)", "--forms", "spec,ubo"]
    overridden = ["--buffer", "c=u32:4", "--push", "from=address(c) + 99"]
    result = tool.json("run", "follow.comp", *overridden, *flags, "--check", "--dump", "out")
    assert statuses(result) == dict.fromkeys(["push", "spec", "ubo"], "ok")
    assert dumped(tool, "spec.b") == [4, 5, 6, 7]


def test_one_pass_samples_what_another_painted(tool):
    case = """
    let: {W: 4}
    images: {canvas: r32f:(W)x1}
    samplers: {smooth: linear:clamp}
    buffers: {seen: f32:W-1}
    passes: [{shader: paint.comp, threads: W}, {shader: look.comp, bind: {0: canvas:smooth}, threads: W-1}]
    """
    tool("run", tool.write("image.yaml", case), "--check", "--dump", "out")
    assert dumped(tool, "original.seen", np.float32) == [0.5, 1.5, 2.5]
    tool.write("out/original.canvas.png", SHADERS["look"])
    assert "would replace" in tool("run", "image.yaml", "--dump", "out", status=2).stderr


def test_images_samplers_and_addresses_are_listed_with_what_is_missing(tool):
    message = tool("run", "look.comp", "follow.comp", status=2).stderr
    for flag in "--image 0=", "--sampler 0=", "--buffer 1=f32", "--push 'from=address(NAME)'", "--threads":
        assert flag in message


def test_advice_weighs_a_key_in_every_pass(tool):
    result = tool.json("advise", "steps.yaml", "--vary", "SCALE,bias", "--max-time", "0.05")
    assert {worth["key"]: worth["value"] for worth in result["advice"]["worths"]} == {
        "SCALE": "2",
        "bias": "1, 5",
    }
    assert set(statuses(result).values()) == {"ok"}
    assert result["advice"]["uniform"] == ["bias"]
    result["advice"].update(specialize=[], undecided=[], faster_pushed=[], push=["SCALE", "bias"])
    table = tool("report", tool.write("advice.json", json.dumps(result))).stdout
    assert re.search(r"^SCALE +2 +push ", table, re.M) and re.search(
        r"^bias +1, 5 +leave in buffer ", table, re.M
    )


def test_advice_tells_a_constant_from_a_member_of_its_name_in_another_pass(tool):
    tool.write("pushed.comp", SHADERS["step"].replace(SCALE, "").replace("uint unused", "uint SCALE"))
    case = STEPS + "  - {shader: pushed.comp, uniform: {bias: 0}, push: {SCALE: 7}}"
    result = tool.json("advise", tool.write("two.yaml", case), "--vary", "SCALE", "--max-time", "0.02")
    weighed = {worth["key"]: worth["value"] for worth in result["advice"]["worths"]}
    assert weighed == {"spec:SCALE": "2", "push:SCALE": "7"}
    assert statuses(result)["original"] == "ok"


def test_a_pass_takes_its_own_macro_before_a_constant_of_another(tool):
    tool.write("macro.comp", SHADERS["step"].replace(SCALE, ""))
    case = STEPS + "  - {shader: macro.comp, defines: {SCALE: 5}, uniform: {bias: 0}, threads: SCALE}"
    tool("run", tool.write("macro.yaml", case), "--check", "--dump", "out")
    assert dumped(tool, "original.data") == [19 * 5] + [7 * 5] * 4 + [7] * 3


def test_rewrite_takes_the_module_of_the_passes_that_have_the_key(tool):
    said = tool("rewrite", "scan.yaml", "--vary", "SCALE", "--to", "push", "-o", "case.spv").stdout
    assert "takes the place of scan.comp" in said
    tool("rewrite", "scan.comp", "--spec", "BLOCK=8", "--vary", "SCALE", "--to", "push", "-o", "own.spv")
    assert (tool.folder / "case.spv").read_bytes() == (tool.folder / "own.spv").read_bytes()
    flags = ["--to", "baked", "-o", "case.spv"]
    assert "sets bias to 1 and 5" in tool("rewrite", "steps.yaml", "--vary=bias", *flags, status=2).stderr
    assert "the passes scan and add" in tool("rewrite", "scan.yaml", "--vary=BLOCK", *flags, status=2).stderr


def test_a_let_and_the_key_of_its_name_can_be_set_apart(tool):
    tool.write("let.yaml", "shader: step.comp\nlet: {n: 4}\npush: {n: n}")
    assert (
        "write --let n=2, or push:n" in tool("run", "let.yaml", *STEP[1:], "--push", "n=2", status=2).stderr
    )
    tool("run", "let.yaml", *STEP[1:], "--push", "push:n=2", "--spec", "SCALE=3", "--check", "--dump", "out")
    assert dumped(tool, "original.0.0") == [3, 3, 1, 1]
    tool.write("idle.yaml", STEPS + "let: {SCALE: 2}\nsweep: {SCALE: 1..2}")
    assert "no expression uses that let" in tool("run", "idle.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("bind: {0: x, 1: y}\ngroups: {indirect: y}", "y is an input, so it needs a fill"),
        ("bind: {0: [x, y], 1: y}\ngroups: 1", "y is an input, so it needs a fill"),
        ("repeat: 2", "repeat is a key of a pass"),
    ],
)
def test_a_mistake_in_a_case_of_one_pass_is_named(tool, rest, message):
    case = tool.write("case.yaml", "shader: gather.comp\nbuffers: {x: u32:4:zero, y: u32:4}\n" + rest)
    assert message in tool("run", case, status=2).stderr


def test_several_cases_share_a_report_whatever_their_order(tool):
    first = tool.json("run", "scan.yaml", "steps.yaml", "--max-time", "0.02")
    second = tool.json("run", "steps.yaml", "scan.yaml", "--check")
    ids = ["scan/case=scan", "step/case=steps"]
    assert [experiment["id"] for experiment in first["experiments"]] == ids
    assert [experiment["id"] for experiment in second["experiments"]] == ids[::-1]
    assert first["findings"][0]["text"].startswith("scan: ")
    saved = tool.write("first.json", json.dumps(first))
    assert "size" not in tool("diff", saved, saved, "--strict").stdout
    report = tool("report", saved).stdout
    assert "(scanned)" not in report
    assert report.index("\nscan: ") < report.index("\nsteps: ") < report.index("\ncase ")
    tool.write("seeded.yaml", STEPS + "seed: 2")
    message = tool("run", "scan.yaml", "seeded.yaml", status=2).stderr
    assert "`seed` is left out in scan.yaml and 2 in seeded.yaml" in message and "--seed" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "scan.yaml --let N=64/3 --where 1",
            "N is 21.333333333333332, which is not a whole number; write ceil(N)",
        ),
        ("scan.yaml --let N=A,A=2*N", "N is defined by itself: N -> A -> N"),
        (
            "scan.yaml --let N=BLOK",
            "'BLOK' is not a number, a let, a constant or a push member; did you mean",
        ),
        ("scan.yaml --let min=1", "--let min: a name is"),
        ("scan.yaml --let SCALE=3 --where SCALE>1", "--spec SCALE=SCALE"),
        (
            "scan.yaml --let n=128",
            "--let n: it would have no effect, since no expression uses that let; did you mean N?",
        ),
        ("scan.yaml -DHALF=7/2 --let N=HALF*2", "the macro HALF is 7/2, which the compiler may round"),
        ("scan.yaml --where BLOCK>4,BLOCK<8", "no tuned values meet BLOCK<8 and the conditions before it"),
        ("scan.yaml --ignore values", "If it is scratch space, add --ignore sums"),
        ("scan.yaml --ignore sum", "there is no buffer or image sum; did you mean sums?"),
        ("scan.yaml --buffer value=u32:4", "no pass takes it"),
        ("scan.yaml --buffer values=u32:N", "values is an input, so it needs a fill"),
        ("scan.yaml --threads 4", "every pass sets its own"),
        ("scan.yaml --vary push:*", "push:* stands for nothing"),
        ("scan.yaml scan.yaml", "scan.yaml is given twice"),
        ("scan.yaml steps.yaml add.comp", "add.comp is no case file"),
        ("steps.yaml --buffer grid=u32:2:zero", "grid has 8 bytes, but the pass step#2 takes 12"),
        ("steps.yaml --bind 0=data@16+32", "data has 32 bytes"),
        ("steps.yaml --bind 0=data,data", "2 resources are listed"),
        ("steps.yaml --bind 7=data", "there is no binding 7"),
        ("steps.yaml --push unused=address(data)", "it cannot hold an address"),
        ("follow.comp --push from=8", "write address(NAME), or 0"),
        ("follow.comp --buffer a=u32:1 --uniform to=address(a) --vary to.x", "holds an address"),
        ("step.comp --buffer 1=u32:4:zero --vary bias", "give the members with --uniform"),
    ],
)
def test_a_mistake_is_named(tool, arguments, message):
    assert message in tool("run", *arguments.split(), status=2).stderr
