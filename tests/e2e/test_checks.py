"""What makes a variant ok or wrong: members, poisons, guard zones, references and the hints in a reason."""

import re

import numpy as np
import pytest

HEADER = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint MODE = 0;
#define I gl_GlobalInvocationID.x
#define NUDGE (MODE == 0 ? 1.0 : 1.0000002)
"""
TWO_MODES = ("--tune", "MODE=0,1")


def block(members, structures="", access=""):
    return f"{structures} layout(binding = 0) {access} buffer B {{ {members} }};"


FLOATS = block("float data[];")
WORDS = block("uint data[];")
HITS = block("Hit hits[];", "struct Hit { float t, far; uint material; };")
NESTED = block(
    "uint total; float mean; Outer items[];",
    "struct Inner { vec2 uv; int ids[2]; }; struct Outer { vec3 at; Inner inner[2]; };",
)
FILL_NESTED = """total = 256; mean = 0.5 * NUDGE; items[I].at = vec3(I, 1e9 + I * 1e3, I * 1e-9) * NUDGE;
    for (int k = 0; k < 2; k++) items[I].inner[k] = Inner(vec2(I, k), int[2](-k, int(I)));"""
NESTED_BUFFER = f"0=f32:{4 + 256 * 12}"


def arguments(unswitch, declarations, body, buffer, *flags):
    unswitch.write("kernel.comp", f"{HEADER}{declarations}\nvoid main() {{ {body} }}\n")
    return ("run", "kernel.comp", "--groups", 4, "--check", "--buffer", buffer, *flags)


def check(unswitch, *parts, status=0):
    return unswitch.json(*arguments(unswitch, *parts), status=status)["experiments"][0]


def reason_of_second(unswitch, *parts):
    first, second = check(unswitch, *parts, *TWO_MODES, status=1)["variants"]
    assert (first["status"], second["status"]) == ("ok", "wrong")
    return second["reason"]


def assert_both_pass(unswitch, *parts):
    experiment = check(unswitch, *parts, *TWO_MODES)
    assert [variant["status"] for variant in experiment["variants"]] == ["ok", "ok"]
    assert experiment["warnings"] == []
    return experiment["variants"][1]["outputs"][0]


# ---- Members


@pytest.mark.parametrize("given", ["f32:768", "u32:768", "u8:3072"])
def test_each_member_has_its_own_type_whatever_the_buffer_is_given_as(unswitch, given):
    body = "hits[I] = Hit(I * NUDGE, 1, I % 4 + (MODE == 1 && I == 9 ? 7 : 0));"
    reason = reason_of_second(unswitch, HITS, body, f"0={given}")
    assert "in hits[].material, 1 of 256 elements differ\nhits[9].material is 8, expected 1" in reason
    assert "hits[].t" not in reason and "would pass" not in reason


@pytest.mark.parametrize(
    "mistake, place",
    [
        ("if (I == 0) items[0].inner[1].ids[0] = -2;", "items[0].inner[1].ids[0] is -2, expected -1"),
        ("if (I == 255) items[I].inner[0].uv.y = 1;", "items[255].inner[0].uv.y is 1, expected 0"),
        ("items[I].at.z = 0;", "in items[].at.z, 255 of 256"),
    ],
)
def test_a_nested_member_is_named_with_its_indices(unswitch, mistake, place):
    body = f"{FILL_NESTED} if (MODE == 1) {{ {mistake} }}"
    assert place in reason_of_second(unswitch, NESTED, body, NESTED_BUFFER)


def test_a_header_is_compared_apart_from_its_array(unswitch):
    body = "total = 1000000 + MODE; data[I] = I;"
    reason = reason_of_second(unswitch, block("uint total; float data[];"), body, "0=f32:257")
    assert "total is 1000001, expected 1000000" in reason


def test_rounding_passes_in_every_member_and_padding_is_not_counted(unswitch):
    output = assert_both_pass(unswitch, NESTED, FILL_NESTED, NESTED_BUFFER)
    assert output["written"] == output["count"] == 2 + 256 * 11 and output["max_error"] > 0


def test_a_variant_may_write_the_baselines_padding(unswitch):
    unswitch.write("wide.comp", f"{HEADER}{block('vec4 data[];')}\nvoid main() {{ data[I] = vec4(I); }}")
    experiment = check(unswitch, block("vec3 data[];"), "data[I] = vec3(I);", "0=f32:1024", "wide.comp")
    assert [variant["status"] for variant in experiment["variants"]] == ["ok", "ok"]


def test_expected_values_are_compared_by_member_and_not_in_their_padding(unswitch):
    records = np.zeros(256, [("at", "f4", 2), ("id", "u4"), ("padding", "u4")])
    records["at"], records["id"] = 0.5, np.arange(256)
    unswitch.write("gold.bin", records.tobytes())
    declarations = block("Point points[];", "struct Point { vec2 at; uint id; };")
    body = "points[I] = Point(vec2(0.5 * NUDGE), I + MODE);"
    reason = reason_of_second(unswitch, declarations, body, "0=f32:1024", "--expect", "0=gold.bin")
    assert "the expected values: in points[].id, 256 of 256" in reason


def test_records_that_lie_across_the_pieces_of_a_readback(unswitch):
    body = (
        "for (uint k = I; k < 30000; k += 256) hits[k] = Hit(k * NUDGE, 1, k + MODE * uint(k % 10922 == 0));"
    )
    assert "3 of 30000 elements differ" in reason_of_second(unswitch, HITS, body, "0=f32:90000")


def test_unordered_records_may_move_and_round_but_not_come_apart(unswitch):
    flags = ("0=f32:768", "--unordered", 0)
    assert_both_pass(unswitch, HITS, "hits[I ^ MODE] = Hit(I * NUDGE, 2 * I, I);", *flags)
    assert "in hits[].material" in reason_of_second(unswitch, HITS, "hits[I] = Hit(I, I, I + MODE);", *flags)
    parted = reason_of_second(unswitch, HITS, "hits[I] = Hit(I, I, I ^ MODE);", *flags)
    assert "hits[].t and hits[].material each have the right values, but not in the same records" in parted


def test_a_header_does_not_mix_with_its_unordered_array(unswitch):
    body = "total = MODE; data[I] = I == 0 ? 1 - MODE : I;"
    declarations = block("uint total; uint data[];")
    assert "total is 1" in reason_of_second(unswitch, declarations, body, "0=u32:257", "--unordered", 0)


def test_floats_that_are_packed_in_integers_get_their_tolerance_and_a_header_none(unswitch):
    declarations = block("uint total; uvec2 data[];")
    fill = "data[I] = uvec2(packHalf2x16(vec2(I + 1, 3)) + MODE);"
    assert assert_both_pass(unswitch, declarations, f"total = 2000; {fill}", "0=f16:1028")["max_error"] > 0
    assert "total is 2001" in reason_of_second(
        unswitch, declarations, f"total = 2000 + MODE; {fill}", "0=f16:1028"
    )


@pytest.mark.parametrize(
    "value",
    [
        "I % 100 == 0 ? 3.4e38 : 1 + I % 8 + MODE",
        "I == 7 ? 1e30 : MODE",
        "I % 16 == 0 ? 1 + I + MODE : 1e9 + I * 1e6",
    ],
    ids=["rare sentinel", "sentinel among zeros", "large neighbours"],
)
def test_large_values_do_not_switch_the_check_off(unswitch, value):
    assert "elements differ" in reason_of_second(unswitch, FLOATS, f"data[I] = {value};", "0=f32:256")


# ---- Poisons


@pytest.mark.parametrize(
    "declarations, kind, start, update",
    [
        (FLOATS, "f32", "-1e30", "max(data[I], -1.0 - I)"),
        (FLOATS, "f32", "-1e30", "max(data[I], 1.0 + I)"),
        (FLOATS, "f32", "1e30", "min(data[I], -1.0 - I)"),
        (WORDS, "u32", "~0u", "min(data[I], I + 1)"),
    ],
)
def test_any_variant_whose_result_follows_the_poison_is_wrong(unswitch, declarations, kind, start, update):
    body = f"if (MODE == 0) data[I] = {start}; data[I] = {update};"
    assert "what an output held before" in reason_of_second(unswitch, declarations, body, f"0={kind}:256")


def test_expected_values_do_not_excuse_reading_the_poison(unswitch):
    unswitch.write("gold.bin", np.full(256, -1, "f4").tobytes())
    body = "data[I] = max(data[I], -1.0);"
    (variant,) = check(unswitch, FLOATS, body, "0=f32:256", "--expect", "0=gold.bin", status=1)["variants"]
    assert "what an output held before" in variant["reason"]


def test_an_unordered_output_may_be_partly_written_and_read_back(unswitch):
    body = "if (I < 100) { data[I + MODE] = I; data[I + MODE] += 1; }"
    assert assert_both_pass(unswitch, WORDS, body, "0=u32:256", "--unordered", 0)["written"] == 100


# ---- Guard zones


@pytest.mark.parametrize(
    "declarations, buffer, body, distance",
    [
        (WORDS, "0=u32:256", "data[I] = I; if (MODE == 1) data[256 + I] = 0;", "1 KiB"),
        (FLOATS, "0=f32:256:index", "data[I] += 1; if (MODE == 1 && I == 0) data[256] *= 2;", "[34] bytes"),
        (block("uint8_t data[];"), "0=u8:255", "if (I < 255 + MODE) data[I] = uint8_t(1);", "1 byte"),
    ],
)
def test_a_write_past_the_end_names_the_buffer(unswitch, declarations, buffer, body, distance):
    reason = reason_of_second(unswitch, declarations, body, buffer)
    assert re.search(rf"writes past the end of binding 0 \(data\), by {distance}", reason)


def test_an_ignored_buffer_is_guarded_and_a_breach_is_not_held_against_the_next_variant(unswitch):
    declarations = WORDS + "layout(binding = 1) buffer C { uint scratch[]; };"
    flags = ("--buffer", "1=u32:256", "--ignore", 1, "--tune", "MODE=0,1,2")
    body = "data[I] = I; scratch[I + MODE % 2] = I;"
    variants = check(unswitch, declarations, body, "0=u32:256", *flags, status=1)["variants"]
    assert [variant["status"] for variant in variants] == ["ok", "wrong", "ok"]
    assert "past the end of binding 1 (scratch)" in variants[1]["reason"]


def test_a_result_that_depends_on_what_lies_past_the_end_is_wrong(unswitch):
    body = "data[I] = MODE == 1 && I == 255 ? data[256] : 0;"
    assert "outside a buffer" in reason_of_second(unswitch, WORDS, body, "0=u32:256:index")


def test_a_shader_sees_the_real_length(unswitch):
    unswitch.write("gold.bin", np.full(100, 100, "u4").tobytes())
    body = "if (I < data.length()) data[I] = data.length() + MODE / 2;"
    assert_both_pass(unswitch, WORDS, body, "0=u32:100", "--expect", "0=gold.bin")


@pytest.mark.parametrize("value", ["I + 1", "data[I + 300] + 7"])
def test_relying_on_robust_access_is_ok_with_a_warning(unswitch, value):
    experiment = check(unswitch, WORDS, f"data[I] = {value};", "0=u32:100:index", "--robust")
    assert experiment["variants"][0]["status"] == "ok"
    (warning,) = experiment["warnings"]
    assert "past the end of binding 0 (data)" in warning and "only with robust" in warning


# ---- References


def references(experiment):
    return [[output["reference"] for output in variant["outputs"]] for variant in experiment["variants"]]


@pytest.mark.slow
def test_ok_says_when_there_was_nothing_to_compare_with(unswitch):
    unswitch.write("gold.bin", np.arange(256, dtype="u4").tobytes())
    kernel = (WORDS, "data[I] = I;", "0=u32:256")
    for flags, recorded, is_alone in [
        ((), [["none"]], True),
        (("--ignore", 0), [["ignored"]], True),
        (("--expect", "0=gold.bin"), [["expected"]], False),
        (TWO_MODES, [["variants"], ["baseline"]], False),
    ]:
        assert references(check(unswitch, *kernel, *flags)) == recorded
        assert ("ok, no reference" in unswitch(*arguments(unswitch, *kernel, *flags)).stdout) == is_alone


@pytest.mark.parametrize(
    "second, is_same",
    [
        ("defines: {FAST: true}", True),
        ("defines: {FSAT: 1}", True),
        ("spec: {MODE: 0}", True),
        ("defines: {FAST: 1}", False),
        ("spec: {MODE: 1}", False),
        ("push: {n: 300}", False),
        ("groups: 5", False),
        ("", False),
    ],
)
def test_two_variants_that_are_one_shader_are_pointed_out(unswitch, second, is_same):
    body = """if (I >= min(n, 256)) return;
        #if FAST
        data[I] = I << 1;
        #else
        data[I] = I * 2 + MODE / 2;
        #endif
        """
    push = "layout(push_constant) uniform P { uint n; };"
    unswitch.write("kernel.comp", f"{HEADER}{WORDS}{push}\nvoid main() {{ {body} }}\n")
    case = "shader: kernel.comp\nbuffers: {0: 'u32:256'}\ngroups: 4\npush: {n: 256}\n"
    unswitch.write("case.yaml", f"{case}variants: [{{name: slow}}, {{name: fast, {second}}}]\n")
    warnings = unswitch.json("run", "case.yaml", "--check")["experiments"][0]["warnings"]
    assert ["slow and fast are the same shader" in warning for warning in warnings] == [True] * is_same


def test_nan_in_the_baseline_is_counted(unswitch):
    body = "hits[I] = Hit(I % 4 == 0 ? uintBitsToFloat(0x7fc00000) : 1, 1, ~0u);"
    (warning,) = check(unswitch, HITS, body, "0=f32:768")["warnings"]
    assert "NaN in 64 of the 512 floats of binding 0" in warning


def test_rounding_in_place_may_change_any_number_of_elements(unswitch):
    body = "if (I % (1 + 7 * MODE) == 0) data[I] = uintBitsToFloat(floatBitsToUint(data[I]) + 1);"
    assert assert_both_pass(unswitch, FLOATS, body, "0=f32:256:random:1:2")["written"] == 32


def test_output_that_equals_the_expected_values_is_right_even_if_unchanged(unswitch):
    unswitch.write("gold.bin", np.arange(256, dtype="u4").tobytes())
    flags = ("--expect", "0=gold.bin")
    (warning,) = check(unswitch, WORDS, "data[I] *= 1 + MODE;", "0=u32:256:index", *flags)["warnings"]
    assert "changed nothing" in warning
    (variant,) = check(unswitch, WORDS, "data[I] *= 1 + MODE;", "0=u32:256:zero", *flags, status=1)[
        "variants"
    ]
    assert "wrote nothing" in variant["reason"]


# ---- Hints

SUM_IN_F16 = """float16_t sum = 0.0hf;
    for (uint k = 0; k < 8; k++) sum += float16_t(sin(I * 8 + (MODE == 0 ? k : 7 - k)));
    data[I] = float(sum);"""


@pytest.mark.parametrize("body, is_f16", [(SUM_IN_F16, True), ("data[I] = sin(I) + 1e-3 * MODE;", False)])
def test_a_narrow_failure_gives_a_tolerance_that_passes_and_is_not_far_too_loose(unswitch, body, is_f16):
    reason = reason_of_second(unswitch, FLOATS, body, "0=f32:256")
    assert ("looks like f16 rounding" in reason) == is_f16
    rtol, atol = map(float, re.search(r"--rtol (\S+) --atol (\S+) would pass", reason).groups())
    assert_both_pass(unswitch, FLOATS, body, "0=f32:256", "--rtol", rtol, "--atol", atol)
    reason_of_second(unswitch, FLOATS, body, "0=f32:256", "--rtol", rtol / 3, "--atol", atol / 3)


def test_a_wide_failure_gives_no_tolerance(unswitch):
    assert "would pass" not in reason_of_second(unswitch, FLOATS, "data[I] = (I + 1) << MODE;", "0=f32:256")


def test_tuned_points_that_agree_against_the_defaults_say_so(unswitch):
    kernel = (WORDS, "data[I] = MODE < 2 ? MODE : I;", "0=u32:256", "--tune", "MODE=1,2,4")
    _, odd, *agreeing = check(unswitch, *kernel, status=1)["variants"]
    assert "agree" not in odd["reason"] and len(agreeing) == 2
    for variant in agreeing:
        assert "MODE=2 and MODE=4 agree with each other, and not with MODE=0" in variant["reason"]
    repaired = check(unswitch, *kernel, "--spec", "MODE=2", status=1)["variants"]
    assert {variant["name"]: variant["status"] for variant in repaired} == {
        "MODE=2": "ok",
        "MODE=1": "wrong",
        "MODE=4": "ok",
    }


def test_a_tuned_point_that_cannot_be_built_is_skipped(unswitch):
    declarations = WORDS + "shared uint tile[2 - MODE];"
    body = "tile[0] = 1; barrier(); data[I] = tile[0];"
    variants = check(unswitch, declarations, body, "0=u32:256", "--tune", "MODE=0,1,2")["variants"]
    assert [variant["status"] for variant in variants] == ["ok", "ok", "skipped"]
    assert "tile has 0 elements" in variants[2]["reason"]


# ---- Summaries


def test_only_outputs_that_are_ok_and_compared_get_a_summary_that_follows_their_contents(unswitch):
    declarations = FLOATS + "layout(binding = 1) buffer C { uint scratch[]; };"
    body = "data[I] = MODE == 3 ? 0 : MODE == 2 ? I * NUDGE : I; scratch[I] = MODE;"
    flags = ("--buffer", "1=u32:256", "--ignore", 1, "--tune", "MODE=0,1,2,3")
    variants = check(unswitch, declarations, body, "0=f32:256", *flags, status=1)["variants"]
    first, same, rounded, wrong = (variant["outputs"][0].get("summary") for variant in variants)
    assert first == same and wrong is None
    assert rounded["digest"] != first["digest"] and rounded["floats"] == first["floats"]
    assert not any("summary" in variant["outputs"][1] for variant in variants)


def test_an_atomic_reads_an_output_that_is_declared_write_only(unswitch):
    source = """#version 450
        layout(binding = 0) writeonly buffer B { uint b; };
        void main() { atomicAdd(b, 1); }"""
    done = unswitch("run", unswitch.write("add.comp", source), "--buffer", "0=u32:1", "--groups", 1, status=1)
    assert "depends on what an output held" in done.stderr


@pytest.mark.parametrize(
    "declarations, body, buffer, status",
    [
        (FLOATS, "data[I * 4096 + 17] = MODE == 0 ? 3e-6 : 0;", "0=f32:1M:const:1e30", 1),
        (FLOATS, "data[I] = I % 64 != 0 ? 1e6 + I : MODE == 0 ? 0.5 : -0.5;", "0=f32:256", 1),
        (FLOATS, "data[I] = I % 8 != 0 ? sin(float(I)) : 1e-8 * (1 + I % 5 + MODE);", "0=f32:256", 0),
        (
            block("P p[];", "struct P { vec3 at; vec3 to; uint id; };")
            + "layout(binding = 0) buffer R { float raw[]; };",
            "p[I] = P(vec3(I), vec3(1), I); raw[I * 8 + 3] = MODE;",
            "0=f32:2K",
            1,
        ),
    ],
    ids=["rare among sentinels", "rare among large values", "residue", "padding written by an alias"],
)
def test_small_values_count_unless_they_are_residue(unswitch, declarations, body, buffer, status):
    unswitch(*arguments(unswitch, declarations, body, buffer, *TWO_MODES), status=status)


def test_a_variant_may_not_clear_what_the_baseline_keeps_in_its_padding(unswitch):
    unswitch.write(
        "wide.comp", f"{HEADER}{block('vec4 p[];')} void main() {{ p[I] = vec4(p[I].xyz * 2, 0); }}"
    )
    unswitch(*arguments(unswitch, block("vec3 p[];"), "p[I] *= 2;", "0=f32:1K:random", "wide.comp"), status=1)


def test_no_atol_is_offered_that_would_hide_a_smaller_member(unswitch):
    body = "p[I] = vec2((1e5 + I) * (MODE == 0 ? 1.0 : 1.0001), 0.001 * (I + 1));"
    run = arguments(unswitch, block("vec2 p[];"), body, "0=f32:512", *TWO_MODES)
    (rtol,) = re.findall(r"--rtol (\S+) would pass", unswitch(*run, status=1).stderr)
    unswitch(*run, "--rtol", rtol)
