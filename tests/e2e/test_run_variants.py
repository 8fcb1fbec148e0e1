"""Which variants a run makes, what they are called, and that each computes what its name says."""

import numpy as np
import pytest
from stand_in import KERNEL, RUN
from user_shaders import BUFFERS, INPUTS, SCALE, build, dumped, scaled, shader, variants

DUMP = ["--check", "--dump", "dump"]


@pytest.fixture
def scale(unswitch):
    return build(unswitch, "scale", SCALE)


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("", "original"),
        ("--vary SCALE", "spec push"),
        ("--vary bias", "push spec"),
        ("--vary SCALE,bias", "original spec push"),
        ("--vary SCALE --forms ubo,baked,hoisted --values SCALE=2..4", "spec ubo baked hoisted"),
        ("--vary SCALE,bias --forms ubo,hoisted --values bias=0,1", "original ubo hoisted"),
        ("--tune 1=16..64:x2", "1=32 1=16 1=64"),
        ("--tune 1=8 --vary SCALE", "spec,1=32 spec,1=8 push,1=8"),
        ("--tune 1=8,16 --spec 1=16 --vary SCALE --forms push", "spec,1=16 push,1=16 push,1=8"),
        ("--tune 1=8 --tune 1=16", "1=32 1=16"),
        ("scale.spv --tune 1=32", "scale scale#2"),
        ("scale.spv --tune 1=8", "scale,1=32 scale,1=8 scale#2,1=8"),
        ("scale.spv scale.comp", "scale scale#2 scale#3"),
    ],
)
def test_names_and_outputs(unswitch, scale, flags, names):
    result = unswitch.json("run", scale, *INPUTS, *flags.split(), *DUMP)
    assert list(variants(result)) == names.split()
    assert result["experiments"][0]["baseline"] == names.split()[0]
    for name in names.split():
        assert dumped(unswitch, name) == scaled(3, 1)


def test_a_timed_run_answers_its_question(unswitch, scale):
    result = unswitch.json("run", scale, *INPUTS, "--vary", "SCALE", "--max-time", "0.05")
    assert result["experiments"][0]["id"] == "scale"
    assert variants(result)["push"]["ratio"]["value"] > 0
    (key,) = result["studies"]
    assert key["name"] is None and key["question"] == result["findings"][0]["question"]
    assert "is a specialization constant?" in key["question"]
    assert [term["name"] for term in key["variants"]] == ["spec", "push"]


def test_a_tuned_value_that_skips_work_gets_no_time(unswitch, scale):
    flags = [*BUFFERS, "--threads=100", "--push", "bias=1", "--tune", "n=100,25", "--max-time=0.05"]
    found = variants(unswitch.json("run", scale, *flags, status=1))
    assert [(v["status"], v["median_ns"] is None) for v in found.values()] == [("ok", False), ("wrong", True)]


def test_an_unwritten_output_shows_no_error_of_zero(unswitch, scale):
    flags = [*BUFFERS, "--threads=100", "--push", "bias=1", "--tune", "n=100,0", "--check"]
    assert "0 of 100\n" in unswitch("run", scale, *flags, status=1).stdout


def test_a_sweep_is_an_experiment_for_each_value(unswitch, scale):
    result = unswitch.json("run", scale, *INPUTS, "--sweep", "SCALE=1,2", "--vary=SCALE", "--max-time=0.05")
    assert [(e["id"], e["params"]) for e in result["experiments"]] == [
        ("scale/SCALE=1", {"SCALE": 1}),
        ("scale/SCALE=2", {"SCALE": 2}),
    ]
    assert [plot["x"] for plot in result["plots"]] == ["SCALE", "SCALE"]
    assert result["findings"][0]["answer"].startswith("Against spec, push is")


def test_timing_the_fallback_is_labelled(unswitch, scale):
    np.save(unswitch.folder / "right.npy", np.array(scaled(3, 1), "u4"))
    flags = [scale, *INPUTS, "--vary=SCALE", "--forms=hoisted", "--check", "--expect", "1=right.npy"]
    assert "fallback" in variants(unswitch.json("run", *flags, "--values", "SCALE=1,2"))["hoisted"]["note"]
    assert not variants(unswitch.json("run", *flags, "--values", "SCALE=1,3"))["hoisted"].get("note")


def test_every_hoisted_value_is_checked(unswitch):
    # The tuned variant is right at the timed MODE, and wrong only at MODE=2.
    declarations = """layout(constant_id = 0) const uint MODE = 0; layout(constant_id = 1) const uint T = 0;
    layout(binding = 0) buffer B { uint data[]; };"""
    unswitch.write("s.comp", shader("data[i] = MODE == 2 ? T : i;", declarations))
    flags = ["s.comp", "--buffer=0=u32:8", "--groups=1", "--vary=MODE", "--forms=hoisted", "--tune=T=0,1"]
    unswitch("run", *flags, "--values=MODE=0,1", "--check")
    found = variants(unswitch.json("run", *flags, "--values=MODE=0..2", "--check", status=1))
    assert [variant["status"] for variant in found.values()] == ["ok", "ok", "wrong"]
    assert "MODE=2" in found["hoisted,T=1"]["reason"]


def test_a_full_push_block_sends_the_value_to_a_uniform_buffer(unswitch):
    # 64 more constants pass lavapipe's limit, whether that is 128 or 256 bytes.
    more = [f"C{i}" for i in range(64)]
    declarations = "".join(f"layout(constant_id = {10 + i}) const uint C{i} = {i};" for i in range(64))
    source = SCALE.replace("void main", declarations + "void main").replace(
        "+ bias", "+ bias + " + "+".join(more)
    )
    unswitch.write("s.comp", source)
    found = variants(unswitch.json("run", "s.comp", *INPUTS, "--vary", ",".join(more), *DUMP))
    assert "uniform buffer" in found["push"]["note"]
    assert dumped(unswitch, "push") == scaled(3, 1 + sum(range(64)))


def test_each_shader_gets_the_names_that_it_has_in_its_own_layout(unswitch, scale):
    by_hand = SCALE.replace("layout(constant_id = 0) const uint SCALE = 3;", "")
    unswitch.write(
        "hand.comp", by_hand.replace("uint n; uint bias;", "uint bias; uint n;").replace("SCALE", "5")
    )
    flags = [scale, "hand.comp", *INPUTS, "--spec=SCALE=5", "--vary=SCALE"]
    assert list(variants(unswitch.json("run", *flags, *DUMP))) == ["scale,spec", "scale,push", "hand"]
    assert dumped(unswitch, "hand") == scaled(5, 1)
    assert "by name" in unswitch("run", *flags, "--push", "100,1", status=2).stderr
    assert "by name" in unswitch("run", *flags, "--push", "@4=1", status=2).stderr


def test_a_name_is_not_silently_lost_on_a_stripped_shader(unswitch, scale):
    bare = build(unswitch, "bare", SCALE, "-g0")
    flags = [scale, bare, *BUFFERS, "--push", "100,1", "--threads=100", "--check"]
    assert "write the SpecId 0" in unswitch("run", *flags, "--spec=SCALE=5", status=2).stderr
    unswitch("run", *flags, "--spec=0=5")


def test_a_key_that_is_a_number_is_called_a_constant(unswitch):
    unswitch.write("kernel.comp", KERNEL)
    text = unswitch(*RUN, "--vary", 0, "--sweep", "0=1,2").stdout
    assert "constant 0 is a" in text and "constant 0  variant" in text


def test_the_key_counts_values_that_are_too_many_to_name(unswitch):
    block = "layout(binding = 0) buffer B { uint data[]; }; layout(push_constant) uniform P { uint v[8]; };"
    unswitch.write("s.comp", shader("data[i] = v[i];", block))
    flags = ["--buffer=0=u32:8", "--groups=1", "--push=v=1,2,3,4,5,6,7,8", "--vary=push:*", "--check"]
    assert "the 8 varied values are push constants" in unswitch("run", "s.comp", *flags).stdout
