"""The choice of device and queue, and dips of the clock, played by the stand-in loader."""

import json

import pytest
from reports import load
from stand_in import RUN


def result_of(faulty, *arguments, **fault):
    return json.loads(faulty(*arguments, "--format", "json", status=0, **fault)[0].stdout)


def test_a_device_that_executes_nothing_is_refused_and_listed_as_such(faulty):
    done, _ = faulty(*RUN, "--check", status=3, fault_drop="vkCmdDispatch")
    assert "it executes nothing" in done.stderr and done.stdout == ""
    devices = result_of(faulty, "devices", fault_drop="vkCmdDispatch")["devices"]
    assert all("executes nothing" in device["unusable"] for device in devices)
    assert not any(device["default"] for device in devices)


def test_the_default_passes_over_a_device_that_executes_nothing(unswitch, faulty):
    devices = result_of(faulty, "devices", fault="idle-twin")["devices"]
    assert devices[0]["kind"] == "discrete" and "executes nothing" in devices[0]["unusable"]
    assert not devices[0]["default"] and any(device["default"] for device in devices)


def test_the_queue_is_recorded_and_one_that_is_missing_is_refused(unswitch, faulty):
    assert result_of(faulty, *RUN)["settings"]["queue"] == "graphics"
    assert "has only a graphics queue" in unswitch(*RUN, "--queue", "compute", status=3).stderr
    assert unswitch.json(*RUN, "--queue", "compute", "--check")["settings"]["queue"] == "graphics"
    assert "graphics or compute" in unswitch(*RUN, "--queue", "video", status=2).stderr


def test_a_time_that_depends_on_the_queue_is_given_for_both(faulty):
    (experiment,) = result_of(faulty, *RUN, fault="fast-queue")["experiments"]
    (variant,) = experiment["variants"]
    assert variant["other_queue_ns"] < variant["median_ns"] / 2
    assert any("on the graphics queue and" in warning for warning in experiment["warnings"])

    (experiment,) = result_of(faulty, *RUN, fault="two-queues")["experiments"]
    assert experiment["variants"][0]["other_queue_ns"] == experiment["variants"][0]["median_ns"]
    assert not any("queue" in warning for warning in experiment["warnings"])


def test_a_chosen_queue_is_the_only_one_and_diff_tells_it_apart(unswitch, faulty):
    faulty(*RUN, "-o", "first.json", status=0, fault="two-queues")
    _, calls = faulty(*RUN, "--queue", "compute", "-o", "compute.json", status=0, fault="two-queues")
    assert calls.count("vkCreateDevice") == 1
    result = json.loads((unswitch.folder / "compute.json").read_text())
    assert result["settings"]["queue"] == "compute"
    assert result["experiments"][0]["variants"][0]["other_queue_ns"] is None
    assert (
        "the queues differ: graphics, then compute" in unswitch("diff", "first.json", "compute.json").stdout
    )


@pytest.mark.slow
def test_dead_path_runs_on_both_queues_and_keeps_its_ids(faulty):
    result = result_of(faulty, "study", "dead-path", "--quick", "--max-time", 0.001, fault="two-queues")
    queues = {experiment["id"]: experiment["params"]["queue"] for experiment in result["experiments"]}
    shared = "dead-path/live=memory,condition=pushed,values=1,shared_kib=16"
    assert (queues[shared], queues[f"{shared},queue=compute"]) == ("graphics", "compute")
    assert any("on the compute queue" in finding["text"] for finding in result["findings"])


@pytest.mark.slow
def test_a_dipped_experiment_is_measured_again_after_the_others(faulty):
    # The stand-in dips by the newest pipeline, so they must be built in turn.
    result = result_of(faulty, *RUN, "--sweep", "STEP=1,2", "--jobs", 1, fault="dip", dipped_pipelines=1)
    assert [experiment["params"]["STEP"] for experiment in result["experiments"]] == [1, 2]
    for experiment in result["experiments"]:
        assert experiment["clock_slowdown"] is None and experiment["variants"][0]["median_ns"] == 100


@pytest.mark.slow
def test_a_dip_that_remains_is_recorded(faulty):
    (experiment,) = result_of(faulty, *RUN, "--jobs", 1, fault="dip", dipped_pipelines=9)["experiments"]
    assert experiment["clock_slowdown"] == pytest.approx(1.08)
    assert any("1.08 times slower" in warning for warning in experiment["warnings"])


def test_a_dip_in_a_file_of_version_0_1_is_allowed_for(unswitch):
    old, new = load("run"), load("run")
    for experiment in new["experiments"]:
        for variant in experiment["variants"]:
            variant["median_ns"] *= 3
            variant["samples_ns"] = [3 * sample for sample in variant["samples_ns"]]
    unswitch.write("old.json", json.dumps(old))
    unswitch("diff", "old.json", unswitch.write("new.json", json.dumps(new)), status=1)
    for experiment in new["experiments"]:
        experiment["warnings"] = ["The GPU ran up to 3.00 times slower than at its best, so these times"]
    unswitch("diff", "old.json", unswitch.write("new.json", json.dumps(new)), status=0)
