"""What the engine makes of a shader's output, and what it refuses to time."""

import struct

import pytest

HEADER = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint MODE = 0;
#define I gl_GlobalInvocationID.x
"""
FLOATS = "layout(binding = 0) buffer B { float data[]; };"
WORDS = "layout(binding = 0) buffer B { uint data[]; };"


def run(unswitch, declarations, body, *flags, status=0):
    unswitch.write("kernel.comp", f"{HEADER}{declarations}\nvoid main() {{ {body} }}\n")
    grid = () if "--groups" in flags else ("--groups", 4)
    return unswitch.json("run", "kernel.comp", *grid, "--max-time", 0.02, *flags, status=status)[
        "experiments"
    ][0]


def test_a_run_that_writes_nothing_gets_no_time(unswitch):
    for buffer in ("0=f32:256", "0=f32:256:random"):
        (variant,) = run(unswitch, FLOATS, "if (MODE == 1) data[I] = 1;", "--buffer", buffer, status=1)[
            "variants"
        ]
        assert (variant["status"], variant["median_ns"]) == ("wrong", None)
        assert "wrote nothing" in variant["reason"]


def test_a_variant_that_skips_work_gets_no_time_and_shows_where(unswitch):
    body = "if (I < 256 >> MODE) data[I] = I;"
    whole, part = run(unswitch, FLOATS, body, "--buffer", "0=f32:256", "--tune", "MODE=0,2", status=1)[
        "variants"
    ]
    assert whole["median_ns"] > 0 and part["median_ns"] is None
    assert part["outputs"][0]["written"] == 64
    assert (
        "192 of 256 elements differ" in part["reason"] and "[64] is unwritten, expected 64" in part["reason"]
    )


def test_a_written_value_that_looks_like_poison_counts_as_written(unswitch):
    body = "if (I < 256 >> MODE) data[I] = I < 128 ? 1u : 0x7ffa7ffau;"
    whole, half = run(unswitch, WORDS, body, "--buffer", "0=u8:1024", "--tune", "MODE=0,1", status=1)[
        "variants"
    ]
    assert whole["outputs"][0]["written"] == 1024
    assert "it wrote 512 elements" in half["reason"]


def test_a_variant_may_not_change_what_the_baseline_leaves_alone(unswitch):
    declarations = FLOATS + "layout(binding = 1) buffer C { float other[]; };"
    flags = ("--buffer", "0=f32:256", "--buffer", "1=f32:256:index", "--tune", "MODE=0,1", "--check")
    _, meddler = run(unswitch, declarations, "data[I] = 1; if (MODE == 1) other[7] = 0;", *flags, status=1)[
        "variants"
    ]
    assert "[7] is 0, expected 7" in meddler["reason"]


@pytest.mark.parametrize("declarations, kind", [(FLOATS, "f32"), (WORDS, "u32")])
def test_adding_to_an_output_that_has_no_fill_is_refused(unswitch, declarations, kind):
    (variant,) = run(unswitch, declarations, "data[I] += 1;", "--buffer", f"0={kind}:256", status=1)[
        "variants"
    ]
    assert variant["median_ns"] is None and "a fill, such as zero" in variant["reason"]


def test_an_output_of_nothing_but_nan_is_flagged(unswitch):
    experiment = run(unswitch, WORDS, "data[I] = 0x7fc00000u;", "--buffer", "0=f32:256", "--check")
    assert any("is NaN" in warning for warning in experiment["warnings"])


@pytest.mark.parametrize(
    "declarations, flags, complaint",
    [
        ("", ("--groups", 70000), "70000 workgroups in the grid's x"),
        ("", ("--local", "64,64"), "4096 threads in a workgroup"),
        ("shared float tile[1 << 20];", (), "bytes of shared memory"),
        ("", ("--subgroup-size", 128), "subgroups of 128 threads"),
    ],
)
def test_a_passed_limit_is_refused_before_dispatch(unswitch, declarations, flags, complaint):
    body = "tile[I] = 1; barrier(); data[0] = tile[3];" if declarations else "data[0] = 1;"
    unswitch.write("kernel.comp", f"{HEADER}{FLOATS}{declarations}\nvoid main() {{ {body} }}\n")
    grid = () if "--groups" in flags else ("--groups", 1)
    assert complaint in unswitch("run", "kernel.comp", "--buffer", "0=f32:4", *grid, *flags, status=2).stderr


def test_eviction_and_robustness_pass_validation(unswitch):
    (variant,) = run(unswitch, FLOATS, "data[I] = 1;", "--buffer", "0=f32:100", "--evict", "--robust")[
        "variants"
    ]
    assert variant["outputs"][0]["written"] == 100 and len(variant["samples_ns"]) >= 6


@pytest.mark.slow
def test_a_dispatch_that_runs_on_is_ended_by_the_timeout(unswitch):
    body = "float v = I; for (uint k = 0; k < 60000; k++) v = sin(v) + 1; data[I & 255] = v;"
    unswitch.write("kernel.comp", f"{HEADER}{FLOATS}\nvoid main() {{ {body} }}\n")
    done = unswitch(
        "run", "kernel.comp", "--buffer", "0=f32:256", "--groups", "65535,65535", "--timeout", 1, status=3
    )
    assert "checking variant original" in done.stderr and "--timeout" in done.stderr


TWO = FLOATS + "layout(binding = 1) writeonly buffer C { float other[]; };"


def test_a_mask_of_huge_values_does_not_loosen_the_tolerance(unswitch):
    body = "data[I] = I % 64 < 24 ? I + MODE : -1e9;"
    _, off = run(unswitch, FLOATS, body, "--buffer", "0=f32:256", "--tune", "MODE=0,1", status=1)["variants"]
    assert "96 of 256 elements differ" in off["reason"]


def test_skipping_updates_that_are_smaller_than_the_tolerance_is_caught(unswitch):
    body = "if (I % (1 + MODE) == 0) data[I] += 1e-6;"
    flags = ("--buffer", "0=f32:256:random:1:2", "--tune", "MODE=0,15")
    _, lazy = run(unswitch, FLOATS, body, *flags, status=1)["variants"]
    assert "it changed 16 elements" in lazy["reason"]


def test_writing_only_ignored_buffers_is_writing_nothing_unless_all_are(unswitch):
    flags = ("--buffer", "0=f32:256", "--buffer", "1=f32:256", "--ignore", 0, "--tune", "MODE=0,1", "--check")
    body = "data[I] = 1; if (MODE == 9) other[I] = 1;"
    assert "wrote nothing" in run(unswitch, TWO, body, *flags, status=1)["variants"][0]["reason"]
    (warning,) = run(unswitch, TWO, body, *flags, "--ignore", 1)["warnings"]
    assert "nothing shows that the variants do the same work" in warning


def test_an_output_that_stays_unwritten_beside_another_is_flagged(unswitch):
    flags = ("--buffer", "0=f32:256", "--buffer", "1=f32:256", "--check")
    (warning,) = run(unswitch, TWO, "data[I] = 1; if (MODE == 9) other[I] = 1;", *flags)["warnings"]
    assert "wrote nothing to binding 1" in warning


def test_a_wrong_baseline_is_no_reference_for_what_it_changed_in_place(unswitch):
    unswitch.write("ones.bin", struct.pack("<f", 1) * 256)
    flags = (
        "--buffer",
        "0=f32:256:zero",
        "--buffer",
        "1=f32:256",
        "--expect",
        "1=ones.bin",
        "--tune",
        "MODE=0,1",
    )
    variants = run(unswitch, TWO, "data[I] += 1 + MODE; other[I] = MODE;", *flags, status=1)["variants"]
    assert [variant["status"] for variant in variants] == ["wrong", "skipped"]


def test_padding_within_an_element_is_no_fault(unswitch):
    declarations = """#extension GL_EXT_shader_16bit_storage : require
        struct R { float v; uint16_t t; }; layout(binding = 0) writeonly buffer B { R data[]; };"""
    experiment = run(
        unswitch, declarations, "data[I].v = I; data[I].t = uint16_t(I);", "--buffer", "0=u32:512", "--check"
    )
    assert experiment["warnings"] == []


def test_unordered_bytes_that_look_like_poison_may_move(unswitch):
    body = "data[MODE == 0 ? I : I ^ 1] = I % 2 == 0 ? 0x7ffa7ffau : 1;"
    flags = ("--buffer", "0=u8:1024", "--unordered", 0, "--tune", "MODE=0,1", "--check")
    assert [variant["status"] for variant in run(unswitch, WORDS, body, *flags)["variants"]] == ["ok", "ok"]


def test_a_float_control_that_the_device_lacks_is_named(unswitch):
    preserve = """#extension GL_EXT_spirv_intrinsics : require
        spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 32);"""
    unswitch.write("kernel.comp", f"{HEADER}{preserve}{FLOATS}\nvoid main() {{ data[I] = 1; }}\n")
    done = unswitch("run", "kernel.comp", "--buffer", "0=f32:64", "--groups", 1, status=3)
    assert "the device lacks shaderRoundingModeRTZFloat32" in done.stderr


def test_any_two_names_get_their_own_dumps_inside_the_folder(unswitch):
    unswitch.write("kernel.comp", f"{HEADER}{FLOATS}\nvoid main() {{ data[I] = 1; }}\n")
    unswitch.write("case.yaml", "shader: kernel.comp\nvariants: [{name: a/b}, {name: a%2Fb}, {name: ../c}]\n")
    unswitch("run", "case.yaml", "--buffer", "0=f32:64", "--groups", 1, "--check", "--dump", "out")
    names = sorted(path.name for path in (unswitch.folder / "out").iterdir())
    assert names == ["%2E.%2Fc.0.0.bin", "a%252Fb.0.0.bin", "a%2Fb.0.0.bin"]
