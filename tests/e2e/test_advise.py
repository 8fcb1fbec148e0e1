"""`advise`, on a shader in which specializing visibly removes most of the work."""

import json

import pytest
from pasting import follow, host_flags, steps_of
from user_shaders import shader

# With both of the last constants known, a compiler folds the inner loop to nothing.
KERNEL = """#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BIAS = 3;
layout(constant_id = 2) const uint SPARE = 0;
layout(constant_id = 3) const uint KEEP = 0;
layout(push_constant) uniform Push { uint steps; uint mask; } push;
layout(binding = 0) writeonly buffer B { uint data[]; };
void main() {
    uint v = gl_GlobalInvocationID.x, heavy = v;
    for (uint k = 0; k < push.steps; k++) {
        v = v * 3 + k;
        %s
    }
    data[gl_GlobalInvocationID.x] = v + BIAS + (heavy & %s);
}
"""
HEAVY = "heavy = heavy * heavy + k; heavy ^= heavy >> 7;" * 60
FLAGS = ("--spec", "0=64", "--buffer", "0=u32:4K", "--threads", "4K", "--threshold", 200)


def settled(unswitch, *arguments):
    """On a busy machine the advice may be undecided, and then this does what it says to do."""
    for seconds in (1, 4, 16):
        result = unswitch.json("advise", *arguments, *FLAGS, "--max-time", seconds)
        if "longer --max-time" not in findings_of(result):
            break
    return result


def findings_of(result):
    return " ".join(finding["text"] for finding in result["findings"])


def advise(unswitch, masked_by, *flags):
    unswitch.write("kernel.comp", KERNEL % (HEAVY, masked_by))
    return settled(unswitch, "kernel.comp", *flags)


@pytest.mark.slow
def test_it_keeps_the_constant_that_pays_and_sorts_the_rest(unswitch):
    result = advise(
        unswitch, "KEEP", "--push", "steps=200,mask=0", "--values", "KEEP=0,1", "--values", "BIAS=1..4"
    )
    advice = result["advice"]
    assert [advice[name] for name in ("specialize", "push", "pinned", "unused")] == [
        ["KEEP"],
        ["BIAS"],
        ["0"],
        ["SPARE"],
    ]
    assert [(worth["key"], worth["value"]) for worth in advice["worths"]] == [("BIAS", "3"), ("KEEP", "0")]
    assert "spec again" in [variant["name"] for variant in result["experiments"][0]["variants"]]
    finding = findings_of(result)
    assert finding.startswith("Turn BIAS into a push constant: ") and "Keep KEEP as a" in finding
    assert "cannot read constant 0 at run time" in finding and "glslc" not in finding
    assert "2 pipelines instead of 8" in finding
    assert "one pipeline for all the listed values" in finding
    confirmed = result["experiments"][-2]
    assert [variant["name"] for variant in confirmed["variants"]] == ["spec", "only KEEP", "push"]


@pytest.mark.slow
def test_a_push_member_and_a_constant_that_only_pay_together_are_both_kept(unswitch):
    result = advise(unswitch, "(KEEP | push.mask)", "--push", "steps=200,mask=0", "--vary", "mask")
    assert (result["advice"]["specialize"], result["advice"]["push"]) == (["KEEP", "mask"], ["BIAS"])
    assert "original" in [variant["name"] for variant in result["experiments"][0]["variants"]]

    # The lines of the stored advice make a shader that takes its values where the advice says.
    unswitch.write("result.json", json.dumps(result))
    steps = steps_of(unswitch("report", "result.json", "--format", "markdown").stdout)
    pasted = unswitch.write("pasted.comp", follow(steps, (unswitch.folder / "kernel.comp").read_text()))
    (change,) = result["advice"]["changes"]
    assert [(value["key"], value["to"]) for value in change["values"]] == [
        ("mask", {"form": "spec", "at": 100}),
        ("BIAS", {"form": "push", "at": 8}),
    ]
    interface = unswitch.json("inspect", pasted)
    flags = host_flags(unswitch, steps, interface, {"mask_spec": "6", "BIAS": "9"})
    assert flags == ["--spec=100=6", "--push=@8=9"]
    common = ["--spec=0=64", "--buffer=0=u32:64", "--groups=1", "--check"]
    unswitch("run", "kernel.comp", *common, "--push=3,6", "--spec=BIAS=9", "--dump=was")
    unswitch("run", pasted, *common, "--push=steps=3", *flags, "--expect=0=was/original.0.0.bin")


@pytest.mark.slow
def test_shapes_that_lay_out_the_push_block_differently_each_get_their_offsets(unswitch):
    unswitch.write("kernel.comp", (KERNEL % ("", "1")).replace("uint mask;", "uint rest[REST];"))
    shapes = [{"name": name, "defines": [f"REST={rest}"]} for name, rest in [("a", 1), ("b", 3), ("c", 1)]]
    unswitch.write("case.yaml", json.dumps({"shader": "kernel.comp", "shapes": shapes}))
    changes = settled(unswitch, "case.yaml", "--push", "steps=200")["advice"]["changes"]
    assert [(change["shapes"], change["values"][0]["to"]["at"]) for change in changes] == [
        ("shape=a; shape=c", 8),
        ("shape=b", 16),
    ]


@pytest.mark.parametrize("values, kept", [("1,2", []), ("1,0", ["KEEP"])])
@pytest.mark.slow
def test_the_advice_holds_for_every_shape(unswitch, values, kept):
    result = advise(
        unswitch, "KEEP", "--push", "steps=200,mask=0", "--vary", "KEEP", "--sweep", f"KEEP={values}"
    )
    assert result["advice"]["specialize"] == kept
    assert [worth["value"] for worth in result["advice"]["worths"]] == values.split(",")
    assert "the worst of 2 shapes" in result["findings"][0]["text"]


def test_with_nothing_movable_it_says_so(unswitch):
    result = advise(unswitch, "KEEP", "--push", "steps=1,mask=0", "--vary", "0")
    assert result["advice"]["specialize"] == [] and "no movable constant" in result["findings"][0]["text"]


def test_a_shader_that_writes_nothing_gets_no_advice(unswitch):
    unswitch.write("idle.comp", (KERNEL % ("", "KEEP")).replace("    data[", "    if (BIAS == 9) data["))
    result = unswitch.json("advise", "idle.comp", *FLAGS, "--push", "1,0", status=1)
    assert not result.get("advice") and result["findings"] == []


@pytest.mark.slow
def test_a_constant_that_only_a_later_shape_uses_is_weighed(unswitch):
    unswitch.write("kernel.comp", KERNEL % (HEAVY, "MASK"))
    shapes = "shapes:\n  - {name: plain, defines: [MASK=0]}\n  - {name: masked, defines: [MASK=KEEP]}\n"
    unswitch.write("case.yaml", f"shader: kernel.comp\n{shapes}")
    advice = settled(unswitch, "case.yaml", "--push", "steps=200,mask=0")["advice"]
    assert (advice["specialize"], advice["unused"]) == (["KEEP"], ["SPARE"])


@pytest.mark.slow
def test_values_that_do_not_fit_the_push_block_are_said_to_be_in_a_uniform_buffer(unswitch):
    devices = unswitch.json("devices")["devices"]
    limit = next(device["limits"]["push_bytes"] for device in devices if device["kind"] == "software")
    unswitch.write(
        "full.comp", (KERNEL % ("", "KEEP")).replace("uint mask;", f"uint rest[{limit // 4 - 1}];")
    )
    result = settled(unswitch, "full.comp", "--push", "steps=200")
    assert "the pushed values were in a uniform buffer" in findings_of(result)


@pytest.mark.slow
def test_a_placeholder_is_undecided_in_every_format_until_it_gets_a_value(unswitch):
    declarations = """layout(constant_id = 2) const uint w = 0;
layout(constant_id = 1) const uint offset = 0;
layout(push_constant) uniform Push { uint w; } p;
layout(binding = 0) writeonly buffer B { uint data[]; };"""
    unswitch.write(
        "s.comp",
        shader("data[i] = i * (w == 0 ? p.w : w) + offset;", declarations, "64, local_size_x_id = 0"),
    )
    result = settled(unswitch, "s.comp", "--push", "w=7")
    advice = result["advice"]
    assert (advice["specialize"], advice["push"], advice["undecided"]) == ([], ["offset"], ["spec:w"])
    assert "spec:w was weighed at 0 beside a push member of the same name" in findings_of(result)
    assert "Turn offset* into" in findings_of(result) and "at its default of 0" in findings_of(result)

    unswitch.write("result.json", json.dumps(result))
    table = unswitch("report", "result.json").stdout
    assert ["spec:w", "0", "undecided"] in [line.split()[:3] for line in table.splitlines()]
    assert "Undecided: spec:w" in table and "Keep " not in table
    assert ">undecided<" in unswitch("report", "result.json", "--format", "html").stdout

    result = settled(unswitch, "s.comp", "--push", "w=7", "--spec", "w=7,offset=0")
    assert result["advice"]["push"] == ["offset", "spec:w"] and "weighed at" not in findings_of(result)


def test_a_shader_that_differs_from_itself_is_undecided(unswitch):
    declarations = """#extension GL_ARB_shader_clock : require
layout(constant_id = 0) const uint BIAS = 1;
layout(binding = 0) writeonly buffer B { uint data[]; };"""
    unswitch.write("clock.comp", shader("data[i] = clock2x32ARB().x + BIAS;", declarations))
    result = unswitch.json("advise", "clock.comp", "--buffer=0=u32:8", "--groups=1", status=1)
    assert (result["advice"]["specialize"], result["advice"]["undecided"]) == ([], ["BIAS"])
    assert findings_of(result).startswith("Undecided: a second run")
