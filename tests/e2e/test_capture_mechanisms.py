"""`capture` on each scene of tests/host, with the validation layer below ours."""

import re
import subprocess

import pytest
import yaml
from capturing import CURRENT_STACK, HOST, VALIDATION, profile_in, shell


def output_alone(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


class Capture:
    """Scenes whose output was the same under the layer. Kernels go by their debug names."""

    def __init__(self, unswitch, *scenes, flags=(), status=0):
        command = (HOST, *scenes)
        done = unswitch(
            "capture", "c", "--check", "--only", "*", *flags, "--", *command, env=VALIDATION, status=status
        )
        assert done.stdout == output_alone(*command)
        self.unswitch, self.folder = unswitch, unswitch.folder / "c"
        self.report = " ".join(done.stderr.split())
        self.profile = profile_in(self.folder)
        self.kernels = {kernel["debug_name"]: kernel for kernel in self.profile["kernels"]}

    def case(self, name):
        return yaml.safe_load((self.folder / self.kernels[name]["cases"][0]).read_text())

    def distinct(self, name):
        return {member["name"]: member["distinct"] for member in self.kernels[name]["push"]}

    def assert_replays(self, dispatches, unsaved=(), blind_to_factor=()):
        """Every kernel ran so often, and has cases that match, and that would not with another constant."""
        assert {name: kernel["dispatches"] for name, kernel in self.kernels.items()} == dispatches
        saved = {name for name, count in dispatches.items() if count and name not in unsaved}
        assert {name for name, kernel in self.kernels.items() if kernel["cases"]} == saved, self.report
        assert {case["replay"] for case in self.profile["cases"]} == {"matches"}, self.report
        for name in saved.difference(blind_to_factor):
            path = self.folder / self.kernels[name]["cases"][0]
            self.unswitch("run", path, "--check", "--spec", "FACTOR=3", status=1, validate=False)


def capture_each(unswitch, dispatches):
    """For scenes with one kernel, which has the scene's name."""
    capture = Capture(unswitch, *dispatches)
    capture.assert_replays(dispatches)
    return capture


def test_validation_sees_what_our_layer_adds(unswitch):
    """Or no test here could show a message of ours."""
    done = unswitch(
        "capture", "c", "--max-data", 0, "--", HOST, "plain", env=VALIDATION | {"VK_LOADER_DEBUG": "layer"}
    )
    stack = done.stderr.split("vkCreateDevice layer callstack")[1]
    assert stack.index("VK_LAYER_UNSWITCH_capture") < stack.index("VK_LAYER_KHRONOS_validation")


def test_pipelines(unswitch):
    capture = Capture(unswitch, "pipelines", "push-in-parts", "vulkan-1-0")
    odd_name = 'a name/with: "marks"'
    capture.assert_replays(
        {"built-twice": 3, odd_name: 3, None: 4, "never-used": 0, "push-in-parts": 6, "vulkan-1-0": 3}
    )
    assert capture.kernels["built-twice"]["pipelines"] == 2
    assert len({kernel["module_hash"] for kernel in capture.kernels.values()}) == 1
    assert "1 of 7 pipelines" in capture.report
    assert capture.distinct("push-in-parts") == {"count": 1, "mode": 3, "steps": 1, "add": 1}
    assert sorted(shape["dispatches"] for shape in capture.kernels["push-in-parts"]["shapes"]) == [1, 2, 3]


@pytest.mark.skipif(not CURRENT_STACK, reason="needs the current lavapipe")
def test_shader_objects_and_recent_pipelines(unswitch):
    capture = Capture(unswitch, "shader-objects", "inline-module", "robust-pipeline")
    capture.assert_replays(
        {"shader-objects": 3, "between-shader-objects": 2, "inline-module": 3, "robust-pipeline": 3}
    )
    assert [name for name, kernel in capture.kernels.items() if kernel["shader_object"]] == ["shader-objects"]
    assert [name for name in capture.kernels if "robust" in capture.case(name)] == ["robust-pipeline"]


def test_robustness_and_subgroups(unswitch):
    capture = capture_each(unswitch, {"plain": 3, "robust": 3, "robust-2": 3, "subgroup-size": 1})
    assert {name for name in capture.kernels if "robust" in capture.case(name)} == {"robust", "robust-2"}
    case = capture.case("subgroup-size")
    assert int(case["subgroup-size"]) == capture.kernels["subgroup-size"]["subgroup_size"] > 0
    assert "full-subgroups" in case
    assert not {"subgroup-size", "full-subgroups"} & capture.case("plain").keys()
    assert capture.case("plain")["queue"] == "graphics"


def test_descriptors(unswitch):
    once = ["stale-descriptor", "copied-descriptors", "set-template", "push-template", "dynamic-offsets"]
    capture = Capture(unswitch, *once, "reset-sets", "push-descriptors")
    capture.assert_replays(dict.fromkeys([*once, "before-reset", "reset-sets"], 1) | {"push-descriptors": 2})
    assert len(capture.case("stale-descriptor")["buffers"]) == 2


def test_buffers(unswitch):
    once = ["overlap", "written-in-part", "already-written", "short-lived-data"]
    capture = capture_each(unswitch, dict.fromkeys(once, 1) | {"in-place": 3})
    source, target = capture.case("in-place")["bind"].values()
    assert source == target
    source, target = capture.case("overlap")["bind"].values()
    assert target.startswith(source.split("@")[0] + "@1024")


def test_addresses(unswitch):
    scenes = ["pushed-addresses", "uniform-addresses", "stored-addresses"]
    capture = Capture(unswitch, *scenes)
    capture.assert_replays(dict.fromkeys(scenes, 1), unsaved=["stored-addresses"])
    for name in scenes[:2]:
        assert str(capture.case(name)).count("address(") == 2
    reason = capture.kernels["stored-addresses"]["not_saved"]
    assert "address" in reason and reason in capture.report


def test_images(unswitch):
    capture = capture_each(
        unswitch, {"storage-images": 1, "image-parts": 1, "sampled-images": 2, "texel-buffers": 1}
    )
    samplers = " ".join(capture.case("sampled-images")["samplers"].values())
    assert "linear:repeat" in samplers and "nearest" in samplers


def test_grids(unswitch):
    capture = Capture(unswitch, "indirect", "dispatch-base")
    capture.assert_replays(
        {"grid-writer": 1, "indirect": 1, "dispatch-base": 1, "zero-base": 1},
        unsaved=["dispatch-base"],
        blind_to_factor=["grid-writer"],
    )
    assert capture.kernels["indirect"]["shapes"][0]["indirect"]
    assert capture.case("indirect")["groups"] == "5,1,1"
    assert capture.kernels["dispatch-base"]["not_saved"] in capture.report


def test_command_buffers(unswitch):
    dispatches = {"secondary": 2, "resubmitted": 5, "simultaneous": 3, "reset-commands": 3}
    dispatches |= {"never-submitted": 0, "timeline": 2}
    Capture(unswitch, *dispatches).assert_replays(dispatches | {"executed-twice": 2})


def test_threads_devices_and_processes(unswitch):
    capture = Capture(unswitch, "threads", "devices", "exec", "fork")
    capture.assert_replays({"threads": 200, "devices": 7, "exec": 3, "child": 4, "fork": 7})
    assert capture.profile["processes"] == 3
    assert capture.kernels["threads"]["pipelines"] == 4


@pytest.mark.parametrize(("scene", "status"), [(("exit", "5"), 5), (("crash",), -11)])
def test_an_end_that_destroys_nothing(unswitch, scene, status):
    Capture(unswitch, *scene, status=status).assert_replays({scene[0]: 3})


@pytest.mark.parametrize("whole_device", [0, 1])
def test_commands_that_overlapped_are_saved_once_the_program_finds_them_idle(unswitch, whole_device):
    unswitch("capture", "c", "--check", "--", HOST, "idle-exit", whole_device)
    assert [case["replay"] for case in profile_in(unswitch.folder / "c")["cases"]] == ["matches"]


def late_kernels(unswitch, *numbers):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "late", *numbers)
    return {kernel["name"]: kernel for kernel in profile_in(unswitch.folder / "c")["kernels"]}


def test_new_grids_and_kernels_are_timed_after_very_many_new_shapes(unswitch):
    kernels = late_kernels(unswitch, 25000)
    assert [shape["samples"] for shape in kernels["busy"]["shapes"] if shape["groups"][0] > 1] == [1] * 7
    assert kernels["late"]["gpu_ns"] > 0


def test_new_pushed_values_are_timed_however_long_the_kernel_has_run(unswitch):
    shapes = late_kernels(unswitch, 60000, 1)["busy"]["shapes"]
    assert [shape["samples"] for shape in shapes if shape["dispatches"] == 1] == [1] * 14


def test_values_of_members(unswitch):
    capture = Capture(unswitch, "modes", "4", "many", "3000", "700", "50")
    capture.assert_replays({"modes": 24, "many": 3000})
    assert capture.distinct("modes") == {"count": 1, "mode": 3, "steps": 1, "add": 24}
    assert capture.distinct("many")["add"] == 50


def test_data_past_the_budget(unswitch):
    capture = Capture(unswitch, "large", "4", "plain", flags=("--max-data", "1M"))
    capture.assert_replays({"large": 1, "plain": 3}, unsaved=["large"])
    assert "--max-data" in capture.kernels["large"]["not_saved"]


def test_equal_data_is_one_file(unswitch):
    capture = Capture(unswitch, "already-written", "plain", "plain")
    case = capture.case("already-written")
    ((target, expected),) = case["expect"].items()
    assert case["buffers"][target].endswith(expected)
    files = [path.read_bytes() for path in capture.folder.glob("cases/data/*")]
    assert len(set(files)) == len(files) == 5
    assert capture.profile["data_bytes"] == sum(map(len, files))


# ---- The layer runs out, and the program does not notice


def test_no_memory_left(unswitch):
    scenes = "HOST push-template secondary sampled-images"
    limits = sorted({*range(8), *(int(1.3**power) for power in range(34))})
    script = f"for n in {' '.join(map(str, limits))}; do FAULT_ALLOCATIONS=$n {scenes} || exit; done"
    script = f"export VK_LAYER_PATH='{unswitch.binary.parent}/tests/faults/layer'; {script}"
    done = unswitch("capture", "c", "--check", "--", *shell(script))
    assert done.stdout == output_alone(*shell(scenes)) * len(limits)
    stopped = len(re.findall("the program goes on: .*no memory left", done.stderr))
    assert 8 < stopped < len(limits), "the limits must reach from too little to enough"
    profile = profile_in(unswitch.folder / "c")
    assert any("no memory left" in warning for warning in profile["warnings"])
    assert {case["replay"] for case in profile["cases"]} == {"matches"}


@pytest.mark.skipif(CURRENT_STACK, reason="that lavapipe's memory is a file, which the limit also stops")
@pytest.mark.parametrize("scene", ["large 1", "many 2000 100 2000"], ids=["data", "log"])
def test_no_disk_left(unswitch, scene):
    """A write past the limit would end the program. Mesa's cache makes such writes."""
    script = f"ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true HOST plain {scene}"
    done = unswitch("capture", "c", "--check", "--only", "*", "--", *shell(script))
    assert done.stdout == output_alone(*shell(script))
    assert "File too large" in " ".join(done.stderr.split("Capture of")[1].split())
    cases = profile_in(unswitch.folder / "c")["cases"]
    assert [case["replay"] for case in cases if case["kernel"] == "plain"] == ["matches"]
