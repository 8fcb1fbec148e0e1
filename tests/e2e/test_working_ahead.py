"""What is built side by side, ahead of need or kept for later must change no result."""

import json

import numpy as np
import pytest
from stand_in import RUN

BUILD, STAMP = "vkCreateComputePipelines", "vkCmdWriteTimestamp"
SWEEP = (*RUN, "--sweep", "STEP=1..4", "--queue", "graphics")

# Large enough that a GPU compares it with a copy, and that it is read in several chunks.
WORDS = 4 * 2**20 + 1024
LARGE = """#version 450
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint SPOILED = 0;
layout(constant_id = 1) const uint SKIPPED = 0;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) writeonly buffer Out { uint outputs[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i + 1 != SKIPPED) outputs[i] = inputs[i] + uint(i + 1 == SPOILED);
}
"""


def run_large(unswitch, faulty, *flags, status=0, **fault):
    unswitch.write("large.comp", LARGE)
    buffers = ("--buffer", f"0=u32:{WORDS}:index", "--buffer", f"1=u32:{WORDS}")
    arguments = ("run", "large.comp", *buffers, "--threads", WORDS, "--check", "--format", "json", *flags)
    done, calls = faulty(*arguments, status=status, **fault)
    return json.loads(done.stdout)["experiments"][0]["variants"], calls


@pytest.mark.parametrize("jobs, overlaps", [(1, False), (3, True)])
def test_jobs_says_whether_pipelines_are_built_at_once(faulty, jobs, overlaps):
    tuned = (*RUN, "--tune", "STEP=1..3", "--ignore", 0, "--check", "--jobs", jobs)
    assert ("overlap" in faulty(*tuned, status=0, validate=True, slow_builds=200)[1]) == overlaps


@pytest.mark.parametrize("jobs", ["0", "-1", "many", "1025"])
def test_jobs_is_a_small_whole_number(faulty, jobs):
    assert "a whole number from 1 to 1024" in faulty(*RUN, "--jobs", jobs, status=2)[0].stderr


@pytest.mark.slow
def test_a_software_device_builds_nothing_while_it_is_timed(faulty):
    _, calls = faulty(*SWEEP, "--jobs", 2, status=0, slow_builds=200)
    order = [call for call in calls if call in (BUILD, STAMP, "vkCreateShaderModule")]
    assert "overlap" not in calls
    # Each experiment's samples come between its own build and the start of the next.
    assert " ".join(order).count(f"{STAMP} vkCreateShaderModule") == 4
    assert f"vkCreateShaderModule {STAMP}" not in " ".join(order)


@pytest.mark.slow
def test_a_gpu_builds_for_later_experiments_and_keeps_its_buffers(faulty):
    _, calls = faulty(*SWEEP, "--jobs", 2, status=0, validate=True, slow_builds=200, fault="discrete")
    assert "overlap" in calls  # each experiment has one pipeline
    _, of_one = faulty(*RUN, "--queue", "graphics", status=0, fault="discrete")
    assert calls.count("vkAllocateMemory") == of_one.count("vkAllocateMemory")


@pytest.mark.slow
def test_a_crash_in_a_build_for_later_is_blamed_on_its_own_variant(unswitch, faulty):
    done, _ = faulty(*SWEEP, "--check", "-o", "result.json", status=3, fatal_value=4, fault="discrete")
    assert "while building variant original of kernel/STEP=4: the driver crashed" in done.stderr
    result = json.loads((unswitch.folder / "result.json").read_text())
    assert [experiment["params"]["STEP"] for experiment in result["experiments"]] == [1, 2, 3]


@pytest.mark.slow
def test_outputs_that_repeat_are_not_read_back_and_get_the_same_result(unswitch, faulty):
    harmless = ("--tune", f"SPOILED=0,{WORDS + 1},{WORDS + 2}")
    on_gpu, calls = run_large(unswitch, faulty, *harmless, fault="discrete", validate=True)
    read_back, _ = run_large(unswitch, faulty, *harmless)
    assert [variant["outputs"] for variant in on_gpu] == [variant["outputs"] for variant in read_back]
    assert calls.count("vkCmdDispatch") == 1 + 6 + 5  # the device's test, the runs, and their comparisons


@pytest.mark.slow
@pytest.mark.parametrize("key", ["SPOILED", "SKIPPED"])
def test_one_word_that_differs_from_the_copy_is_found(unswitch, faulty, key):
    tuned = ("--tune", f"{key}=0,1,{WORDS + 1},{WORDS}")
    variants, _ = run_large(unswitch, faulty, *tuned, status=1, fault="discrete")
    assert [variant["status"] for variant in variants] == ["ok", "wrong", "ok", "wrong"]
    assert f"[{WORDS - 1}] is" in variants[3]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("fill", ["const:7", "random"])
def test_a_change_in_the_last_chunk_of_a_filled_buffer_is_kept_with_the_rest(unswitch, fill):
    unswitch.write(
        "last.comp",
        f"""#version 450
layout(constant_id = 0) const uint ALSO = {WORDS - 1};
layout(binding = 0) buffer B {{ uint data[]; }};
void main() {{ data[ALSO] = 1; data[{WORDS - 1}] = 2; }}
""",
    )
    flags = ("--buffer", f"0=u32:{WORDS}:{fill}", "--groups", 1, "--check", "--dump", "out")
    result = unswitch.json("run", "last.comp", *flags, "--tune", f"ALSO={WORDS - 1},5", status=1)
    first, second = result["experiments"][0]["variants"]
    assert first["outputs"][0]["written"] == 1
    assert f"1 of {WORDS} elements differ" in second["reason"]
    if fill != "random":
        dump = np.fromfile(min((unswitch.folder / "out").iterdir()), np.uint32)
        assert (dump == 7).sum() == WORDS - 1


def test_a_long_build_is_not_made_twice(faulty):
    _, calls = faulty(*RUN, "--queue", "graphics", status=0, slow_builds=200, fault="discrete")
    assert calls.count(BUILD) == calls.count("vkCreatePipelineLayout")
