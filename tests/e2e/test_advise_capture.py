"""`advise` on a capture, by the counted clock of tests/faults. tests/advise has the close calls."""

import json
import struct
import subprocess

import jsonschema
import pytest
from capturing import HOST, VALIDATION, profile_in
from conftest import BINARY, ROOT, over_stand_in

SCHEMA = json.loads((ROOT / "docs" / "schema" / "plan.schema.json").read_text())
BRIEFLY = ("--max-time", 0.02)

# A compiler that knows `scale` to be 0 writes 0 where the product is -0.
SCALING = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint NEVER_READ = 0;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };
layout(push_constant) uniform Push { float scale; uint rounds, mask; };
float sign_of(float x) { return float(floatBitsToUint(x) >> 31); }
void main() {
    uint i = gl_GlobalInvocationID.x, x = i;
    for (uint n = 0; n < rounds; n++) x = x * x + n;
    target[i] = source[i ^ (x & mask)] * scale;
}
"""


def capture(unswitch, *command):
    unswitch("capture", "c", "--check", "--only", "*", "--", *command)
    return profile_in(unswitch.folder / "c")


def capture_scaling(unswitch, scale, source=SCALING, target="4K:const:5", rounds=2000, flags=()):
    """With the tool itself as the program. Returns the profile and the kernel."""
    unswitch.write("scaling.comp", source)
    inputs = ("--buffer", "0=f32:4K:const:-1", "--buffer", f"1=f32:{target}", "--threads", "4K")
    values = ("--push", f"scale={scale},rounds={rounds},mask=0", "--spec", "NEVER_READ=1")
    profile = capture(unswitch, BINARY, "run", "scaling.comp", *inputs, *values, *flags, "--check")
    (kernel,) = [
        each for each in profile["kernels"] if "scale" in [member["name"] for member in each["push"]]
    ]
    return profile, kernel


def save_profile(unswitch, profile):
    unswitch.write("c/profile.json", json.dumps(profile))


def plan_of(unswitch):
    plan = json.loads((unswitch.folder / "c" / "plan.json").read_text())
    jsonschema.validate(plan, SCHEMA)
    return plan


def advise(unswitch, *flags, **fault):
    """The report in one line, and the plan."""
    done = unswitch("advise", "c", *BRIEFLY, *flags, env=over_stand_in(fault_clock="size", **fault))
    return " ".join(done.stdout.split()), plan_of(unswitch)


def reasons(plan):
    return {kernel["name"]: kernel["reason"] for kernel in plan["unplanned"]}


def planned_kernel(plan, kernel):
    (planned,) = [each for each in plan["kernels"] if each["hash"] == kernel["hash"]]
    return planned


def is_planned(plan, name):
    return any(kernel["name"] == name for kernel in plan["kernels"])


def test_the_steps_are_said_once_for_all_kernels(unswitch):
    profile, kernel = capture_scaling(unswitch, 2)
    case = next(each for each in profile["cases"] if each["kernel"] == kernel["name"])
    unswitch.write("c/cases/second.yaml", (unswitch.folder / "c" / case["file"]).read_text())
    profile["kernels"].append(kernel | {"name": "second", "hash": "0" * 16})
    profile["cases"].append(case | {"kernel": "second", "file": "cases/second.yaml"})
    save_profile(unswitch, profile)
    report, _ = advise(unswitch, "--details")
    assert report.count("const uint rounds_spec") == 2 and report.count("Add this before the code") == 1
    assert "This is also the module of" in report


def test_the_plan_of_a_kernel_that_gains_is_applied(unswitch):
    profile, kernel = capture_scaling(unswitch, 2)
    report, plan = advise(unswitch, "-o", "advice.html", "-o", "advice.json")
    planned = planned_kernel(plan, kernel)
    assert [member["name"] for member in planned["members"]] == ["scale", "rounds", "mask"]
    assert planned["values"] == ["2, 2000, 0"] and planned["saved"]["ns"] > 0
    assert {"kernel": kernel["name"], "name": "NEVER_READ", "id": 0, "values": 1} in plan["idle_constants"]
    assert json.loads((unswitch.folder / "advice.json").read_text()) == plan
    assert "unswitch apply c -- " in report
    page = (unswitch.folder / "advice.html").read_text()
    assert "const uint rounds_spec = 2000u;" in page and "NEVER_READ" in page

    done = unswitch("apply", "c", "--", *profile["command"])
    assert "Replaced " in done.stderr and "had no twin" not in done.stderr

    unswitch.write("c/plan.json", json.dumps(plan | {"kernels": [planned | {"hash": "0" * 16}]}))
    assert "is not the module that was made for" in unswitch("apply", "c", "--", "true", status=2).stderr


def test_members_with_few_values_are_tried_and_one_that_never_repeats_is_not(unswitch):
    capture(unswitch, HOST, "modes", 10)
    report, plan = advise(unswitch, "--details")
    assert "modes count, mode, steps 3 " in report and "modes count, steps 1 " in report
    assert all(member["name"] != "add" for kernel in plan["kernels"] for member in kernel["members"])
    done = unswitch("apply", "c", "--", HOST, "modes", 10, env=VALIDATION)
    assert done.stdout.startswith("modes ") and done.stdout.count("\n") == 1


def test_images_addresses_and_indirect_grids_are_weighed(unswitch):
    scenes = ("pushed-addresses", "sampled-images", "indirect", "robust")
    capture(unswitch, HOST, *scenes)
    _, plan = advise(unswitch)
    assert all("push members" in reason for reason in reasons(plan).values())
    assert {kernel["name"] for kernel in plan["kernels"]} == {"robust", "indirect", "grid_writer"}
    assert all(member["type"] != "u64" for kernel in plan["kernels"] for member in kernel["members"])
    unswitch("apply", "c", "--", HOST, *scenes)


def planned_members(plan, kernel):
    return [member["name"] for member in planned_kernel(plan, kernel)["members"]]


def test_a_member_that_changes_only_the_sign_of_zero_stays_pushed(unswitch):
    _, kernel = capture_scaling(unswitch, 0)
    report, plan = advise(unswitch, "--other-work", "1M")
    assert planned_members(plan, kernel) == ["rounds", "mask"] and "cooled by --other-work for" in report
    assert f"Left pushed, to keep the output's rounding: scale of {kernel['name']}" in report
    assert "--rtol 1e-3 allows that" in report and "Not bit for bit" not in report
    assert plan["rtol"] is None and not any(each["inexact"] for each in plan["kernels"])


def assert_same_output_when_applied(unswitch, profile):
    done = unswitch("apply", "c", "--", *profile["command"], "--dump", "applied")
    unswitch(*profile["command"][1:], "--dump", "plain")
    applied, plain = (
        [path.read_bytes() for path in sorted((unswitch.folder / name).rglob("*.*"))]
        for name in ("applied", "plain")
    )
    assert "Replaced " in done.stderr and applied and applied == plain


def test_a_twin_whose_sum_rounds_otherwise_is_mended_by_an_fma(unswitch):
    # A compiler that knows `scale` adds the two constants first, unless the sum is precise.
    profile, kernel = capture_scaling(unswitch, 0.1, SCALING.replace("* scale;", "+ 0.1 + scale * 4;"))
    report, plan = advise(unswitch)
    assert planned_members(plan, kernel) == ["scale", "rounds", "mask"]
    assert f"Fused, to keep the output's rounding: {kernel['name']}" in report
    assert "Left pushed" not in report and "allows that" not in report
    assert not any(each["inexact"] for each in plan["kernels"])
    assert_same_output_when_applied(unswitch, profile)


def test_a_short_loop_is_unrolled_where_that_gains(unswitch):
    profile, kernel = capture_scaling(unswitch, 2, rounds=60)
    report, plan = advise(unswitch, "--details")
    planned = planned_kernel(plan, kernel)
    hints = [
        subprocess.check_output(["spirv-dis", unswitch.folder / "c" / planned[key]], text=True).count(
            " Unroll"
        )
        for key in ("module", "unrolled_module")
    ]
    assert hints == [0, 1]
    assert (
        "and unrolling loops in 1 kernel, should save" in report
        and "Without that the plan would save" in report
    )
    assert "scale, rounds, mask; unrolled" in report and "also write [[unroll]]" in report
    assert_same_output_when_applied(unswitch, profile)

    unswitch.write(
        f"c/{planned['unrolled_module']}", (unswitch.folder / "c" / planned["module"]).read_bytes()
    )
    assert "is not the module that was made for" in unswitch("apply", "c", "--", "true", status=2).stderr


# A compiler that knows the count works the sines out itself, and more exactly than the device.
WEIGHTS = SCALING.replace("x = i;", "x = 0; float sum = 0;").replace("* scale;", "* scale * sum;")
WEIGHTS = WEIGHTS.replace("x = x * x + n;", "sum += sin(sin(sin(exp(sin(0.1 * n)))));")


def test_an_unrolled_twin_that_rounds_otherwise_needs_a_tolerance(unswitch):
    _, kernel = capture_scaling(unswitch, 2, WEIGHTS, rounds=60)
    report, plan = advise(unswitch, "--details")
    assert f"Not unrolled: {kernel['name']}: a twin gave other output" in report and "allows that" in report
    assert not any(each["unrolled_module"] or each["inexact"] for each in plan["kernels"])
    report, plan = advise(unswitch, "--rtol", "1e-3")
    planned = planned_kernel(plan, kernel)
    assert planned["unrolled_module"] and planned["inexact"] and "Not bit for bit" in report


def test_a_long_loop_is_not_even_tried_unrolled(unswitch):
    capture_scaling(unswitch, 2, rounds=65)
    assert "unroll" not in advise(unswitch, "--details")[0].lower()


def capture_off_by(unswitch, step):
    """The twin writes 0 for `step`, among values near 1."""
    source = SCALING.replace("= source", f"= {step} * sign_of(source").replace("* scale", "* scale)")
    return capture_scaling(unswitch, 0, source, "1M:random:1:2")


@pytest.mark.parametrize(("flag", "key"), [("--rtol", "rtol"), ("--atol", "atol")])
def test_a_tolerance_admits_a_twin_that_differs_and_all_say_so(unswitch, flag, key):
    profile, kernel = capture_off_by(unswitch, 1e-4)
    report, plan = advise(unswitch, flag, "1e-3")
    assert planned_members(plan, kernel) == ["scale", "rounds", "mask"] and plan[key] == 1e-3
    assert [each["name"] for each in plan["kernels"] if each["inexact"]] == [kernel["name"]]
    said = f"the twins of {kernel['name']} round otherwise. `advise {flag} 0.001`"
    assert said in report and "allows that" not in report
    assert said in unswitch("apply", "c", "--", *profile["command"], status=None).stderr


def test_a_twin_beyond_the_tolerance_is_treated_as_without_one(unswitch):
    _, kernel = capture_off_by(unswitch, 1e-4)
    report, plan = advise(unswitch, "--rtol", "1e-8")
    assert planned_members(plan, kernel) == ["rounds", "mask"]
    assert not any(each["inexact"] for each in plan["kernels"]) and "a larger --rtol" in report


def test_a_tolerance_leaves_integers_exact(unswitch):
    source = SCALING.replace("float target", "uint target").replace(
        "= source", "= 1000000 + uint(sign_of(source"
    )
    _, kernel = capture_scaling(unswitch, 0, source.replace("* scale", "* scale))"))
    _, plan = advise(unswitch, "--rtol", "0.1")
    assert "a twin gave other output" in reasons(plan)[kernel["name"]]


def test_a_tolerance_leaves_integers_exact_in_a_buffer_that_also_gets_floats(unswitch):
    ids = "layout(binding = 2) writeonly buffer Ids { uint ids[]; };\nfloat sign_of"
    source = SCALING.replace("float sign_of", ids).replace(
        "target[i] =", "if (i == 0) ids[0] = 7 + uint(sign_of(source[0] * scale)); else target[i] ="
    )
    _, kernel = capture_scaling(unswitch, 0, source, flags=("--bind", "2=1"))
    _, plan = advise(unswitch, "--atol", "1e-6")
    assert "a twin gave other output" in reasons(plan)[kernel["name"]]


def test_a_case_that_changed_nothing_vouches_for_no_twin(unswitch):
    capture(unswitch, HOST, "plain", "already-written")
    _, plan = advise(unswitch)
    assert "a wrong twin could match" in reasons(plan)["already_written"] and is_planned(plan, "plain")


def test_a_kernel_whose_twin_differs_beyond_rounding_is_never_planned(unswitch):
    _, kernel = capture_off_by(unswitch, 1e-2)
    report, plan = advise(unswitch)
    assert "allows that" not in report
    reason = reasons(plan)[kernel["name"]]
    assert "a twin gave other output, beyond rounding" in reason and "\n" not in reason


def add_shape(unswitch, profile, kernel, push, **changes):
    kernel["shapes"].append(kernel["shapes"][0] | {"push": push.hex(), "saved": False} | changes)
    kernel["dispatches"] = 100
    save_profile(unswitch, profile)


@pytest.mark.parametrize("changes", [{}, {"case": None}])
def test_twins_are_checked_with_the_values_that_have_no_case_of_their_own(unswitch, changes):
    profile, kernel = capture_scaling(unswitch, 2)
    add_shape(unswitch, profile, kernel, struct.pack("<fII", 0, 2000, 0), **changes)
    _, plan = advise(unswitch)
    assert planned_members(plan, kernel) == ["rounds", "mask"]


def test_a_kernel_whose_twins_are_slow_to_compile_is_not_tried_unrolled(unswitch):
    profile, kernel = capture_scaling(unswitch, 2, rounds=60)
    for scale in range(3, 18):
        add_shape(unswitch, profile, kernel, struct.pack("<fII", scale, 60, 0), groups=[1, 1, 1], case=None)
    _, plan = advise(unswitch, slow_builds=320)
    planned = planned_kernel(plan, kernel)
    assert planned["compile_ns"] > 5e9 and not planned["unrolled_module"]


def test_twins_are_checked_with_each_value_of_a_member_that_stays_pushed(unswitch):
    source = SCALING.replace("float scale;", "float mode, scale;")
    source = source.replace("target[i] =", "if (mode < 1) target[i] = source[i] * mode; else target[i] =")
    profile, kernel = capture_scaling(unswitch, "0,mode=0", source)
    add_shape(unswitch, profile, kernel, struct.pack("<ffII", 1, 0, 2000, 0))
    _, plan = advise(unswitch)
    assert planned_members(plan, kernel) == ["rounds", "mask"]


def test_rounding_is_told_in_a_buffer_that_the_case_gives_as_integers(unswitch):
    profile, kernel = capture_scaling(unswitch, 0)
    for case in profile["cases"]:
        path = unswitch.folder / "c" / case["file"]
        path.write_text(path.read_text().replace("f32:", "u32:"))
    _, plan = advise(unswitch)
    assert planned_members(plan, kernel) == ["rounds", "mask"]


def test_the_sign_of_zero_counts_in_a_structure_of_several_types(unswitch):
    source = SCALING.replace("float target[];", "uint last; float target[4095];")
    source = source.replace("target[i] =", "last = 1; if (i < 4095) target[i] =")
    _, kernel = capture_scaling(unswitch, 0, source)
    _, plan = advise(unswitch)
    assert planned_members(plan, kernel) == ["rounds", "mask"]


def test_a_case_that_is_damaged_or_differs_does_not_lose_the_others(unswitch):
    profile = capture(unswitch, HOST, "plain", "resubmitted", "simultaneous", "timeline", "subgroup-size")
    cases = unswitch.folder / "c" / "cases"
    (cases / "resubmitted.yaml").write_text("shader: [")
    simultaneous = cases / "simultaneous.yaml"
    simultaneous.write_text(simultaneous.read_text().replace("steps: 4", "steps: 5"))
    next(case for case in profile["cases"] if case["kernel"] == "timeline")["replay"] = "differs"
    save_profile(unswitch, profile)
    _, plan = advise(unswitch)
    assert "resubmitted.yaml" in reasons(plan)["resubmitted"]
    assert "its case gave other output" in reasons(plan)["simultaneous"]
    assert "its replay does not give the program's output" in reasons(plan)["timeline"]
    assert is_planned(plan, "plain")


def test_a_kernel_is_not_planned_if_one_of_its_cases_failed_or_another_has_its_hash(unswitch):
    profile = capture(unswitch, HOST, "plain", "resubmitted", "timeline")
    case = next(case for case in profile["cases"] if case["kernel"] == "resubmitted")
    profile["cases"].append(case | {"file": "cases/resubmitted.2.yaml", "replay": "failed"})
    kernel = next(kernel for kernel in profile["kernels"] if kernel["name"] == "timeline")
    profile["kernels"].append(kernel | {"name": "timeline-2", "cases": []})
    save_profile(unswitch, profile)
    _, plan = advise(unswitch)
    assert "cases/resubmitted.2.yaml failed" in reasons(plan)["resubmitted"]
    assert "cannot tell the two apart" in reasons(plan)["timeline"]
    assert [kernel["name"] for kernel in plan["kernels"]] == ["plain"]


def test_a_crash_in_the_driver_loses_one_kernel(unswitch):
    profile = capture(unswitch, HOST, "plain", "resubmitted")
    first, second = profile["kernels"]
    _, plan = advise(unswitch, fatal_value=first["constants"][0]["bits"])
    assert "crashed" in reasons(plan)[first["name"]]
    assert is_planned(plan, second["name"])


def test_a_capture_from_another_device_is_named(unswitch):
    profile = capture(unswitch, HOST, "plain")
    here = dict(profile["device"])
    profile["device"] |= {"name": "Some <other> GPU", "device_id": 77}
    save_profile(unswitch, profile)
    done = unswitch("advise", "c", "--device", "llvmpipe", *BRIEFLY, "--format", "html")
    assert "The capture is from another device, Some &lt;other&gt; GPU." in done.stdout
    assert plan_of(unswitch)["device"] == {key: value for key, value in here.items() if key != "driver"}

    command = [BINARY, "advise", "c"]
    refused = subprocess.run(command, cwd=unswitch.folder, capture_output=True, text=True, check=False)
    assert refused.returncode == 3
    assert "the capture is from Some <other> GPU" in refused.stderr and "give --device" in refused.stderr


def test_a_plan_outlives_a_run_that_measures_nothing_and_its_modules_go_with_it(unswitch):
    capture_scaling(unswitch, 2)
    twins = unswitch.folder / "c" / "twins"
    unswitch.write("c/twins/0123456789abcdef.spv", "of an earlier plan")
    _, plan = advise(unswitch)
    assert {f"twins/{path.name}" for path in twins.iterdir()} == {each["module"] for each in plan["kernels"]}
    for case in (unswitch.folder / "c" / "cases").glob("*.yaml"):
        case.unlink()
    assert "no case of the capture" in unswitch("advise", "c", status=None).stderr
    assert plan_of(unswitch) == plan


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--vary", "push:*"), "--vary is not for a whole capture"),
        (("--rtol", "-1"), "a tolerance is finite and at least 0"),
        (("--check",), "--check is not for a whole capture"),
        (("-o", "advice.csv"), "has no csv"),
        (("-o", "c/profile.json"), "would replace the input c/profile.json"),
    ],
)
def test_flags_that_make_no_sense_for_a_capture_are_refused(unswitch, flags, message):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "plain")
    assert message in unswitch("advise", "c", *flags, status=2).stderr


def test_a_folder_with_nothing_to_weigh_is_refused(unswitch):
    (unswitch.folder / "c").mkdir()
    assert "c is no capture" in unswitch("advise", "c", status=2).stderr
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "plain")
    assert "give the capture's folder" in unswitch("advise", "c/profile.json", status=2).stderr
    assert "is no folder" in unswitch("apply", "c/profile.json", "--", "true", status=2).stderr
    assert "plain: no case was saved" in unswitch("advise", "c", status=2).stderr
