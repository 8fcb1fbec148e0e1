"""`apply`, with plans that are written here. The host compares each of its outputs with the CPU's."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import jsonschema
import pytest
from capturing import HOST, VALIDATION
from conftest import ROOT

STIR = ROOT / "tests" / "host" / "shaders" / "stir.comp"
MEMBERS = ["count", "mode", "steps", "add"]
UNSUPPORTED = 77
VALIDATED = VALIDATION | {"VK_LOADER_DRIVERS_SELECT": "*lvp*"}


def build_twin(unswitch, members, spoiled):
    """The host's shader with those members as constants from 1 on. A spoiled one gives other output."""
    source = STIR.read_text()
    head, body = source.split("void main()")
    for constant, name in enumerate(members, 1):
        head += f"layout(constant_id = {constant}) const uint fixed_{name} = 0;\n"
        body = re.sub(rf"\b{name}\b", f"fixed_{name}", body)
    unswitch.write("twin.comp", head + "void main()" + (body.replace("= x +", "= ~x +") if spoiled else body))
    compiler = ["glslangValidator", "--quiet", "-V", "twin.comp", "-o", "dir/twin.spv"]
    subprocess.run(compiler, cwd=unswitch.folder, check=True)


def make_plan(unswitch, *scene, members=("mode",), values=("1",), spoiled=False):
    """Plans each kernel of the scene that is made of the host's usual shader."""
    done = unswitch("capture", "dir", "--max-data", 0, "--", HOST, *scene, status=None, env=VALIDATED)
    if done.returncode == UNSUPPORTED:
        pytest.skip("this lavapipe lacks what the scene needs")
    profile = json.loads((unswitch.folder / "dir" / "profile.json").read_text())
    build_twin(unswitch, members, spoiled)
    stir = Path(HOST).with_name("stir.spv").read_bytes()
    plan = {
        "schema": 1,
        "device": {key: value for key, value in profile["device"].items() if key != "driver"},
        "kernels": [
            {
                "name": kernel["name"],
                "hash": kernel["hash"],
                "module": "twin.spv",
                "original": kernel["module"],
                "members": [
                    {"offset": 4 * MEMBERS.index(name), "type": "u32", "constant": constant}
                    for constant, name in enumerate(members, 1)
                ],
                "values": list(values),
            }
            for kernel in profile["kernels"]
            if kernel["dispatches"] and (unswitch.folder / "dir" / kernel["module"]).read_bytes() == stir
        ],
    }
    jsonschema.validate(plan, json.loads((ROOT / "docs" / "schema" / "plan.schema.json").read_text()))
    save(unswitch, plan)
    return plan


def save(unswitch, plan):
    unswitch.write("dir/plan.json", json.dumps(plan))


def apply(unswitch, *scene, flags=(), status=0):
    done = unswitch("apply", "dir", *flags, "--", HOST, *scene, status=status, env=VALIDATED)
    assert "Validation" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done


def counts(done):
    """The dispatches that were replaced, all dispatches, and the twins."""
    found = re.search(r"Replaced (\d+) of (\d+) dispatch.*?with (\d+) twin", done.stderr)
    assert found, done.stderr
    return tuple(map(int, found.groups()))


def alone(*scene):
    environment = os.environ | VALIDATED
    return subprocess.run([HOST, *scene], env=environment, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("scene", "dispatches", "twins"),
    [
        ("plain", 3, 1),
        ("vulkan-1-0", 3, 1),
        ("pipelines", 10, 4),
        ("inline-module", 3, 1),
        ("shader-objects", 5, 2),
        ("robust-2", 3, 1),
        ("robust-pipeline", 3, 1),
        ("dispatch-base", 2, 2),
        ("secondary", 4, 2),
        ("resubmitted", 5, 1),
        ("reset-commands", 3, 1),
        ("timeline", 2, 1),
        ("threads", 200, 4),
        ("devices", 7, 3),
        ("fork", 7, 3),
    ],
)
def test_twins_replace_every_dispatch_and_the_output_stays(unswitch, scene, dispatches, twins):
    make_plan(unswitch, scene, members=("mode", "steps", "add"), values=("1, 4, 7",))
    done = apply(unswitch, scene)
    assert counts(done) == (dispatches, dispatches, twins)
    assert done.stdout == alone(scene) != ""


def test_every_scene_of_the_host_runs_with_twins(unswitch):
    usage = subprocess.run([HOST], capture_output=True, text=True, check=False).stderr
    scenes = re.findall(r"^  (\S+) *$", usage, re.MULTILINE)
    scenes.remove("stale-descriptor")  # Mesa 22 writes to the destroyed buffer, which damages the heap
    make_plan(unswitch, *scenes, values=("0", "1", "2"))
    done = apply(unswitch, *scenes)
    assert done.stdout == alone(*scenes)
    assert "had no twin" not in done.stderr and "failed" not in done.stderr


@pytest.mark.parametrize("scene", ["plain", "shader-objects", "secondary"])
def test_it_is_the_twin_that_runs(unswitch, scene):
    make_plan(unswitch, scene, spoiled=True)
    assert "the GPU's output is not the CPU's" in apply(unswitch, scene, status=1).stderr


def test_other_values_run_the_original(unswitch):
    make_plan(unswitch, "plain", members=("mode", "add"), values=("1, 6",), spoiled=True)
    done = apply(unswitch, "plain", flags=("--max-twins", 1))
    assert counts(done) == (0, 3, 1)


def test_each_dispatch_gets_the_twin_of_the_values_that_were_pushed_in_parts(unswitch):
    make_plan(unswitch, "push-in-parts", members=("count", "mode"), values=("256, 0", "256, 1", "256, 2"))
    assert counts(apply(unswitch, "push-in-parts")) == (6, 6, 3)


@pytest.mark.parametrize("scene", ["modes", "pipeline-modes", "object-modes"])
def test_new_values_are_learned(unswitch, scene):
    make_plan(unswitch, scene, 1, values=())
    done = apply(unswitch, scene, 10, 2)
    replaced, dispatches, twins = counts(done)
    assert 0 < replaced <= dispatches - 3 and twins == 3
    assert "3 for new values" in done.stderr and "had no twin when recorded" in done.stderr
    assert "No check has seen the twins for new values" in done.stderr


def test_the_unrolled_module_serves_the_planned_values_and_no_new_ones(unswitch):
    plan = make_plan(unswitch, "modes", 1, spoiled=True)
    (unswitch.folder / "dir" / "twin.spv").rename(unswitch.folder / "dir" / "spoiled.spv")
    build_twin(unswitch, ("mode",), spoiled=False)
    (kernel,) = plan["kernels"]
    kernel["unrolled_module"] = "spoiled.spv"
    save(unswitch, plan)
    assert "the GPU's output is not the CPU's" in apply(unswitch, "modes", 10, 2, status=1).stderr
    kernel["values"] = []
    save(unswitch, plan)
    assert counts(apply(unswitch, "modes", 10, 2))[0] > 0


def test_the_cap_leaves_the_later_values_to_the_original(unswitch):
    make_plan(unswitch, "modes", 1, values=("2", "0", "1"))
    done = apply(unswitch, "modes", 2, flags=("--max-twins", 2))
    assert counts(done) == (8, 12, 2)
    assert "The cap was met: 2 twins" in done.stderr


def test_new_values_leave_room_for_a_planned_kernel_that_is_built_later(unswitch):
    make_plan(unswitch, "late", 9, members=("add",), values=("7",))
    done = apply(unswitch, "late", 9, flags=("--max-twins", 4))
    assert counts(done)[0] == 1 and "The cap was met" in done.stderr


def test_a_member_that_never_repeats_gets_few_twins(unswitch):
    make_plan(unswitch, "many", 1, members=("add",), values=())
    done = apply(unswitch, "many", 300, 100, 300)
    replaced, dispatches, twins = counts(done)
    assert (replaced, dispatches) == (0, 300) and twins <= 64
    assert "The cap was met" in done.stderr


@pytest.mark.parametrize("key", ["vendor_id", "device_id", "driver_version"])
def test_a_plan_for_another_device_is_harmless(unswitch, key):
    plan = make_plan(unswitch, "plain", spoiled=True)
    plan["device"][key] += 1
    save(unswitch, plan)
    assert "another device or driver version (llvmpipe" in apply(unswitch, "plain").stderr


def test_a_plan_for_another_program_is_harmless(unswitch):
    make_plan(unswitch, "plain", spoiled=True)
    assert "The plan is for another program" in apply(unswitch, "resubmitted").stderr


def test_an_empty_plan_and_a_program_without_vulkan_are_named(unswitch):
    plan = make_plan(unswitch, "plain")
    assert "opened no device" in unswitch("apply", "dir", "--", "true").stderr
    save(unswitch, plan | {"kernels": []})
    assert "the plan has no kernels" in apply(unswitch, "plain").stderr


@pytest.mark.parametrize(("scene", "status"), [(("exit", 5), 5), (("crash",), -signal.SIGSEGV)])
def test_the_ending_is_the_programs_own_and_the_count_survives_it(unswitch, scene, status):
    make_plan(unswitch, *scene)
    done = apply(unswitch, *scene, status=status)
    assert counts(done) == (3, 3, 1)
    assert done.stdout.startswith(scene[0])


def test_a_plan_with_a_byte_order_mark_and_crlf_is_read(unswitch):
    plan = make_plan(unswitch, "plain")
    unswitch.write("dir/plan.json", "\ufeff" + json.dumps(plan, indent=1).replace("\n", "\r\n"))
    assert counts(apply(unswitch, "plain")) == (3, 3, 1)


def test_a_bad_plan_is_refused_before_the_program_starts(unswitch):
    plan = make_plan(unswitch, "plain", members=("mode", "steps"), values=("1, 4",))
    kernel = plan["kernels"][0]
    mode, steps = kernel["members"]
    unswitch.write("dir/text.spv", "no module")
    for change, message in [
        ({"values": ["1"]}, "one for each member"),
        ({"values": ["1, -4"]}, 'in the values "1, -4"'),
        ({"members": [], "values": []}, "it has no members"),
        ({"members": [mode], "values": []}, "no member sets its module's constant 2"),
        ({"members": [mode, steps | {"offset": 6}]}, "overlaps another"),
        ({"members": [mode, steps | {"offset": 254}]}, "past the limit"),
        ({"members": [mode, steps | {"offset": 64}]}, "no u32 push member at 64"),
        ({"members": [mode, steps | {"constant": 0}]}, "no new u32 constant 0"),
        ({"members": [mode, steps | {"constant": 1}]}, "two members have the constant 1"),
        ({"module": "../twin.spv"}, "outside the capture's folder"),
        ({"module": "missing.spv"}, "missing.spv"),
        ({"module": "text.spv"}, "text.spv"),
    ]:
        save(unswitch, plan | {"kernels": [kernel | change]})
        done = apply(unswitch, "plain", status=2)
        assert message in done.stderr and "kernel plain" in done.stderr and not done.stdout
    unswitch.write("dir/plan.json", json.dumps(plan)[:-20])
    assert "plan.json" in apply(unswitch, "plain", status=2).stderr
    (unswitch.folder / "dir" / "plan.json").unlink()
    assert "make one with `unswitch advise dir`" in apply(unswitch, "plain", status=2).stderr
    assert "--max-twins" in apply(unswitch, "plain", flags=("--max-twins", "many"), status=2).stderr
