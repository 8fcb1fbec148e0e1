"""--strict, and outputs that change between two runs."""

import json
import struct

import pytest

SHADER = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint TERMS = 8;
layout(constant_id = 1) const uint ROOM = 1;
layout(constant_id = 2) const float GAIN = 1;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
shared float unused[ROOM];
void main() {
    unused[0] = 0;
    float sum = 0;
    for (uint i = 0; i < TERMS; i++) sum += a[gl_GlobalInvocationID.x * 8 + i];
    b[gl_GlobalInvocationID.x] = sum * GAIN;
}
"""
RUN = ["run", "sum.comp", "--buffer", "0=f32:512:random", "--buffer", "1=f32:64", "--groups", 1, "--check"]


@pytest.fixture
def old(unswitch):
    unswitch.write("sum.comp", SHADER)
    return unswitch.json(*RUN, "--vary", "TERMS", "-o", "old.json")


@pytest.mark.slow
def test_a_run_needs_a_reference_and_every_variant(unswitch, old):
    unswitch(*RUN)
    assert "has an output with no reference" in unswitch(*RUN, "--strict", status=1).stderr
    unswitch(*RUN, "--strict", "--vary", "TERMS")
    unswitch.write("eights.bin", struct.pack("<64f", *[8] * 64))
    unswitch(*RUN, "--strict", "--buffer", "0=f32:512:const:1", "--expect", "1=eights.bin")
    too_large = ["--tune", "ROOM=1,2,1M"]
    unswitch(*RUN, *too_large)
    assert "ROOM=1048576 of sum was skipped" in unswitch(*RUN, *too_large, "--strict", status=1).stderr


@pytest.mark.parametrize(
    "flags, outputs, status",
    [
        ([], "same", 0),
        (["--spec", "GAIN=1.0000002"], "rounded", 0),
        (["--spec", "TERMS=7"], "changed", 1),
        (["--seed", 2], None, 1),
    ],
)
def test_diff_tells_changed_outputs_from_rounding(unswitch, old, flags, outputs, status):
    unswitch(*RUN, "--vary", "TERMS", *flags, "-o", "new.json")
    diff = unswitch.json("diff", "old.json", "new.json")
    assert {change["outputs"] for change in diff["changes"]} == {outputs}
    assert ("changed by more than rounding" in diff["conclusion"]) == (outputs == "changed")
    assert unswitch.json("diff", "old.json", "new.json", "--strict", status=status)["failed"] == bool(status)


def test_a_mask_hides_no_change_of_the_other_values(unswitch):
    unswitch.write(
        "sum.comp", SHADER.replace("sum * GAIN", "gl_LocalInvocationIndex < 4 ? -1e9 : sum * GAIN")
    )
    unswitch(*RUN, "-o", "old.json")
    for gain in (0.1, 1.5, 100):
        unswitch(*RUN, "--spec", f"GAIN={gain}", "-o", "new.json")
        assert unswitch.json("diff", "old.json", "new.json")["changes"][0]["outputs"] == "changed"


def test_a_shader_is_no_reference_for_itself(unswitch):
    unswitch.write("sum.comp", SHADER)
    assert "no reference" in unswitch(*RUN, unswitch.write("twin.comp", SHADER), "--strict", status=1).stderr


def variants_of(result):
    return result["experiments"][0]["variants"]


@pytest.mark.parametrize(
    "edit, blind_spot",
    [
        (lambda new: new.update(incomplete="interrupted"), "the new run is incomplete"),
        (lambda new: variants_of(new).pop(), "1 variant removed"),
        (lambda new: new["experiments"][0].update(id="renamed"), "nothing was compared"),
        (lambda new: new["settings"].update(check=False), "no times were compared"),
        (lambda new: variants_of(new)[1].update(status="skipped"), "1 variant now skipped"),
        (
            lambda new: variants_of(new).append({"name": "added", "status": "wrong", "median_ns": None}),
            "1 variant new and wrong",
        ),
    ],
)
def test_only_a_strict_diff_fails_on_a_blind_spot(unswitch, old, edit, blind_spot):
    edit(old)
    unswitch.write("new.json", json.dumps(old))
    assert blind_spot in unswitch.json("diff", "old.json", "new.json")["blind_spots"]
    done = unswitch("diff", "old.json", "new.json", "--strict", status=1)
    assert blind_spot in done.stderr and blind_spot in done.stdout
