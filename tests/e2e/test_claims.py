"""The studies cases, calls, dead-path and divergence, against their CPU references."""

import json
import os

import pytest

pytestmark = pytest.mark.slow

RAY_VARIANTS = {"raygen", "callable"}
VARIANTS = {
    "cases": {"spec", "switch", "if-chain", "search", "select"},
    "calls": {"switch", "dont-inline", "pipelines"} | RAY_VARIANTS,
    "dead-path": {"spec", "branch", "shuffle", "vote", "shuffle+vote", "pipelines", "spec+array"},
    "divergence": {"select", "branch", "packed"},
}
TOPICS = {
    "cases": ["chain of ifs", "dense labels", "sparse labels", "26 dense cases", "instruction cache"],
    "calls": ["function pointer", "DontInline", "constant argument", "table of pipelines"],
    "dead-path": ["a shuffle", "a vote", "a dead path's values", "shared memory", "second pipeline"],
    "divergence": ["both sides", "neighbours disagree", "idle threads"],
}


def assert_all_ran(result):
    for experiment in result["experiments"]:
        for variant in experiment["variants"]:
            if variant["name"] in RAY_VARIANTS and variant["status"] == "skipped":
                assert not os.environ.get("UNSWITCH_CURRENT_STACK"), "current Mesa has callable shaders"
                assert "rayTracing" in variant["reason"]
            else:
                assert variant["status"] == "ok", (experiment["id"], variant["name"], variant["reason"])


def values_of(result, name):
    return {e["params"][name] for e in result["experiments"] if name in e["params"]}


@pytest.mark.parametrize("study", VARIANTS)
def test_a_quick_run_is_right_and_answers_each_question(unswitch, study):
    result = unswitch.json("study", study, "--quick", "--max-time", "0.02")
    assert_all_ran(result)
    assert {v["name"] for e in result["experiments"] for v in e["variants"]} == VARIANTS[study]
    findings = json.dumps(result["findings"])
    assert [topic for topic in TOPICS[study] if topic not in findings] == []

    assert result["plots"]
    for plot in result["plots"]:
        points = [e["params"] for e in result["experiments"] if plot["where"].items() <= e["params"].items()]
        assert len({point[plot["x"]] for point in points}) == len(points) >= 2, plot["name"]


def test_every_dead_path_is_right_when_taken_and_when_not(unswitch):
    result = unswitch.json("study", "dead-path", "--check", "--seed", "7")
    assert_all_ran(result)
    assert values_of(result, "live") == {"memory", "arithmetic", "load-loop", "math-loop"}
    assert values_of(result, "condition") == {"pushed", "loaded"}


def test_divergence_covers_all_lanes_and_runs_up_to_a_workgroup(unswitch):
    result = unswitch.json("study", "divergence", "--check", "--seed", "7")
    assert_all_ran(result)
    assert values_of(result, "run") == {2**power for power in range(9)}
    lanes = values_of(result, "lanes")
    assert (min(lanes), max(lanes)) == (1, result["device"]["subgroup_size"])
