"""Drivers that fail, lie, crash and hang, played by the stand-in loader of tests/faults."""

import json
import re
from collections import Counter

import pytest
from stand_in import KERNEL, RUN

OBJECTS = {
    "vkAllocateMemory": "vkFreeMemory",
    "vkCreateComputePipelines": "vkDestroyPipeline",
    "vkCreateRayTracingPipelinesKHR": "vkDestroyPipeline",
}
DISASSEMBLY_CALL = "vkGetPipelineExecutableInternalRepresentationsKHR"
IMAGE_CALLS = (
    "vkCreateImage",
    "vkBindImageMemory",
    "vkCreateImageView",
    "vkCreateBufferView",
    "vkCreateSampler",
)


def leaked(calls):
    balance = Counter()
    for call in calls:
        if call in OBJECTS or call.startswith("vkCreate"):
            balance[OBJECTS.get(call, call.replace("Create", "Destroy"))] += 1
        elif call.startswith(("vkDestroy", "vkFree")):
            balance[call] -= 1
    return {name: count for name, count in balance.items() if count}


def is_fallible(call):
    return not call.startswith(("vkDestroy", "vkFree", "vkCmd"))


def fail_one(unswitch, faulty, arguments, call, nth, **keywords):
    earlier = unswitch.write("out/result.json", "an earlier result")
    done, calls = faulty(*arguments, "-o", earlier, status=3, fault_call=call, fault_at=nth, **keywords)
    assert done.stderr.count("unswitch: ") == 1 and done.stderr.count("\n") == 1, done.stderr
    assert (
        f"out of memory; use smaller buffers or close other programs that use it ({call} gave" in done.stderr
    )
    assert not leaked(calls), f"after call {nth} of {call}"
    assert [path.name for path in earlier.parent.iterdir()] == ["result.json"]
    assert earlier.read_text() == "an earlier result" or json.loads(earlier.read_text())["incomplete"]


@pytest.mark.slow
def test_each_call_fails_in_turn_with_one_message_no_leak_and_no_damaged_file(unswitch, faulty):
    _, calls = faulty(*RUN, status=0, fault="statistics")
    assert not leaked(calls)
    counts = Counter(filter(is_fallible, calls))
    for call, count in counts.items():
        # Those of a submission repeat as long as sampling does; a dozen reach every place that makes one.
        repeats = call in (
            "vkResetCommandPool",
            "vkBeginCommandBuffer",
            "vkEndCommandBuffer",
            "vkResetFences",
        )
        for nth in range(1, min(count, 2 if repeats else 3 if "Query" in call else 12) + 1):
            fail_one(unswitch, faulty, RUN, call, nth, fault="statistics")
    fail_one(unswitch, faulty, RUN, "vkCreateDebugUtilsMessengerEXT", 1, validate=True)

    source = "".join(path.read_text() for path in (unswitch.root / "src" / "gpu").glob("*.c"))
    checked = set(re.findall(r"VULKAN(?:_CREATE)?\(error,[^;]*?(vk\w+)", source))
    assert {call for call in checked - set(counts) if "RayTracing" not in call} == {
        "vkCreateDebugUtilsMessengerEXT",
        DISASSEMBLY_CALL,
        *IMAGE_CALLS,
    }


@pytest.mark.slow
def test_the_calls_of_images_fail_as_cleanly(unswitch, faulty):
    unswitch.write(
        "image.comp",
        """#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, r32f) writeonly uniform imageBuffer texels;
void main() { imageStore(texels, 0, textureLod(picture, vec2(0), 0)); }
""",
    )
    inputs = ("--image=0=r8:2x2:random", "--sampler=0=linear", "--image=1=r32f:1")
    arguments = ("run", "image.comp", *inputs, "--groups=1", "--check")
    _, calls = faulty(*arguments, status=0)
    assert not leaked(calls)
    for call in (*IMAGE_CALLS, "vkAllocateMemory"):
        assert call in calls
        for nth in range(1, calls.count(call) + 1):
            fail_one(unswitch, faulty, arguments, call, nth)


def test_the_calls_of_ray_tracing_fail_as_cleanly(unswitch, faulty):
    if not any(
        device["callable_shaders"]
        for device in unswitch.json("devices")["devices"]
        if device["kind"] == "software"
    ):
        pytest.skip("this lavapipe has no ray tracing")
    for call in ("vkCreateRayTracingPipelinesKHR", "vkGetRayTracingShaderGroupHandlesKHR"):
        fail_one(unswitch, faulty, ("study", "calls", "--quick", "--check"), call, 1)


@pytest.mark.parametrize(
    "fault, call, message",
    [
        ("crash", "vkQueueSubmit", "the driver crashed (Segmentation fault). The likely causes are"),
        ("crash", "vkCreateComputePipelines", "while building variant original of"),
        ("hang", "vkWaitForFences", "the driver did not return within 5 s"),
        ("lost", "vkWaitForFences", "the device was lost"),
    ],
)
@pytest.mark.slow
def test_finished_experiments_outlive_the_driver(unswitch, faulty, fault, call, message):
    sweep = (*RUN, "--sweep", "STEP=1..3", "--check", "--timeout", 5, "-o", "result.json")
    last = faulty(*sweep, status=0)[1].count(call)
    done, _ = faulty(*sweep, status=3, fault=fault, fault_call=call, fault_at=last)
    result = json.loads((unswitch.folder / "result.json").read_text())
    assert message in done.stderr and "variant original" in done.stderr and "STEP=3" in done.stderr
    assert [experiment["params"]["STEP"] for experiment in result["experiments"]] == [1, 2]
    assert message in result["incomplete"]


def test_a_crash_while_listing_devices_is_reported(faulty):
    done, _ = faulty("devices", status=3, fault="crash", fault_call="vkCreateInstance", fault_at=1)
    assert "while looking for devices: the driver crashed" in done.stderr


@pytest.mark.parametrize(
    "fault, message",
    [
        ("no-timestamps", "has no timestamps"),
        ("zero-stamps", "do not advance"),
        ("fast-stamps", "cannot be trusted"),
    ],
)
def test_timestamps_that_cannot_be_trusted_give_no_time_but_still_allow_checks(faulty, fault, message):
    done, _ = faulty(*RUN, status=3, fault=fault)
    assert message in done.stderr and done.stdout == ""
    faulty(*RUN, "--check", status=0, fault=fault)


def test_a_narrow_counter_that_wraps_agrees_with_the_host(faulty):
    done, _ = faulty(*RUN, "--format", "json", status=0, fault="narrow-stamps")
    (experiment,) = json.loads(done.stdout)["experiments"]
    assert 0 < experiment["host_clock_ratio"] <= 1
    for sample in experiment["variants"][0]["samples_ns"]:
        assert sample / 52.083 == pytest.approx(round(sample / 52.083), rel=1e-6, abs=0.02)


@pytest.mark.slow
def test_a_gpu_has_its_clock_gauged_and_a_software_device_does_not(faulty):
    done, on_gpu = faulty(*RUN, "--jobs", 1, "--format", "json", status=0, validate=True, fault="discrete")
    result = json.loads(done.stdout)
    assert result["device"]["kind"] == "discrete" and result["experiments"][0]["variants"][0]["median_ns"] > 0
    in_software = faulty(*RUN, "--jobs", 1, status=0)[1]
    # Each pipeline has one layout, however often it is compiled.
    assert on_gpu.count("vkCreatePipelineLayout") == in_software.count("vkCreatePipelineLayout") + 1
    assert not leaked(on_gpu)


def test_statistics_keep_the_drivers_names_and_lose_its_stray_bits(faulty):
    done, _ = faulty(*RUN, "--format", "json", status=0, fault="statistics")
    statistics = json.loads(done.stdout)["experiments"][0]["variants"][0]["driver_statistics"]
    assert statistics == {"Register Count": 40, "Local Memory Size": 0}


def test_run_saves_only_the_machine_code_and_fails_cleanly_at_it(unswitch, faulty):
    done, calls = faulty(*RUN, "--isa", "isa", "--format", "json", status=0, fault="statistics")
    assert not leaked(calls)
    for variant in json.loads(done.stdout)["experiments"][0]["variants"]:
        assert (unswitch.folder / "isa" / f"{variant['name']}.isa").read_text() == "first\nsecond\n"
        assert (variant["registers"], variant["spills"], variant["occupancy"]) == (40, 0, None)
    for nth in (1, 2, 3):
        fail_one(unswitch, faulty, (*RUN, "--isa", "isa"), DISASSEMBLY_CALL, nth, fault="statistics")


@pytest.mark.slow
def test_a_slow_compiler_is_not_blamed_on_the_grid(faulty):
    done, _ = faulty(
        *("compile", "kernel.comp", "--device", "llvmpipe", "--timeout", 2),
        status=3,
        fault="hang",
        fault_call="vkCreateInstance",
        fault_at=1,
    )
    assert "may take longer to compile; raise --timeout" in done.stderr


def test_compile_takes_the_present_device_where_it_reports_and_submits_nothing(faulty):
    done, calls = faulty("compile", "kernel.comp", "--format", "json", status=0, fault="statistics")
    result = json.loads(done.stdout)
    assert [(target["name"], target["route"]) for target in result["targets"]] == [("local", None)]
    assert result["experiments"][0]["variants"][0]["registers"] == 40
    assert "vkCreateComputePipelines" in calls and not {"vkQueueSubmit", "vkAllocateMemory"} & set(calls)


@pytest.mark.parametrize(
    "flags, between",
    [
        ((), "Dispatch"),
        (("--evict",), "Dispatch"),
        (("--other-work", "1M"), "FillBuffer PipelineBarrier Dispatch"),
    ],
)
def test_each_sample_is_restored_outside_a_bracket_that_barriers_close(faulty, flags, between):
    # lavapipe runs commands in order whatever the barriers, so only the recording can show this.
    done, calls = faulty(*RUN, *flags, "--format", "json", status=0)
    commands = " ".join(call.removeprefix("vkCmd") for call in calls if call.startswith("vkCmd"))
    bracket = "PipelineBarrier WriteTimestamp PipelineBarrier Dispatch WriteTimestamp"
    samples = len(json.loads(done.stdout)["experiments"][0]["variants"][0]["samples_ns"])
    assert commands.count("WriteTimestamp") == 2 * commands.count(bracket)
    # The first dispatch restores. The one between evicts, or else takes the delay that would follow a copy.
    assert commands.count(f"PipelineBarrier Dispatch PipelineBarrier {between} {bracket}") > samples


RESTORING = "vkCmdPipelineBarrier vkCmdDispatch " * 2 + "vkCmdPipelineBarrier vkCmdWriteTimestamp"


@pytest.mark.parametrize("groups, is_restored", [("1", False), ("{indirect: data}", True)])
def test_a_buffer_that_no_shader_reads_is_restored_only_as_a_grid(unswitch, faulty, groups, is_restored):
    unswitch.write("empty.comp", "#version 450\nvoid main() {}\n")
    unswitch.write("write.comp", KERNEL.replace("+= STEP", "= 2"))
    passes = (
        f"[{{shader: empty.comp, groups: {groups}}}, {{shader: write.comp, bind: {{0: data}}, groups: 1}}]"
    )
    unswitch.write("case.yaml", f"buffers: {{data: 'u32:64:const:1'}}\npasses: {passes}\n")
    _, calls = faulty("run", "case.yaml", "--max-time", 0.001, status=0)
    assert (RESTORING in " ".join(calls)) == is_restored


def test_an_output_that_the_shader_reads_is_poisoned_anew_for_each_sample(unswitch, faulty):
    unswitch.write(
        "kernel.comp",
        KERNEL.replace("data[gl_GlobalInvocationID.x] += STEP", "atomicExchange(data[0], STEP)"),
    )
    done, calls = faulty(
        "run",
        "kernel.comp",
        "--buffer",
        "0=u32:1",
        "--groups",
        1,
        "--max-time",
        0.01,
        "--format",
        "json",
        status=0,
    )
    samples = len(json.loads(done.stdout)["experiments"][0]["variants"][0]["samples_ns"])
    assert " ".join(calls).count(RESTORING) > samples


def test_no_loader_no_driver_and_no_layer_each_get_their_own_message(unswitch):
    unswitch.write("kernel.comp", KERNEL)
    for name in ("libvulkan.so.1", "libvulkan.so"):
        unswitch.write(f"broken/{name}", "not a library")
    for environment, message in [
        ({"LD_LIBRARY_PATH": str(unswitch.folder / "broken")}, "the Vulkan loader is not installed"),
        ({"VK_DRIVER_FILES": "/nonexistent"}, "Install your GPU's Vulkan driver"),
        ({"VK_LAYER_PATH": "/nonexistent"}, "--validate needs the layer"),
    ]:
        assert message in unswitch(*RUN, status=3, env=environment).stderr


def test_a_missing_barrier_fails_the_run_under_validation(faulty):
    # With the fills of --other-work, since Debian 12's layer reports no hazard between these dispatches.
    done, _ = faulty(*RUN, "--other-work", "1M", status=1, validate=True, fault_drop="vkCmdPipelineBarrier")
    assert "the validation layer gave" in done.stderr and "hazard" in done.stderr.lower()


def test_a_fault_in_the_check_of_a_hoisted_variant_names_that_variant(unswitch, faulty):
    unswitch.write(
        "s.comp",
        """#version 450
        layout(local_size_x = 4) in;
        layout(push_constant) uniform P { uint k; };
        layout(binding = 0) buffer O { uint o[]; };
        void main() { o[gl_GlobalInvocationID.x] = SUM; }""",
    )
    case = """
    {shader: s.comp, buffers: {0: "u32:4"}, push: {k: 3}, groups: 1, vary: [k], values: {k: [1, 3]},
     forms: [push, hoisted], variants: [{name: a, defines: [SUM=k+k]}, {name: b, defines: [SUM=2*k]}]}"""
    flags = "run", unswitch.write("case.yaml", case), "--check", "--jobs=1"
    # The third pipeline is the last of a.
    done, _ = faulty(*flags, status=3, fault_call="vkCreateComputePipelines", fault_at=4)
    assert "while building variant b,hoisted (unmodified) of" in done.stderr
