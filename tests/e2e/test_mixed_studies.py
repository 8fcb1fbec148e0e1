"""The studies `mixed` and `loop-tail`, end to end."""

import pytest

pytestmark = pytest.mark.slow

MIXED_VARIANTS = ["switch", "select", "binned", "regroup", "presorted"]


def variants_of(experiment):
    return {variant["name"]: variant for variant in experiment["variants"]}


def test_mixed_is_right_for_every_number_of_types_mix_and_depth(unswitch):
    experiments = unswitch.json("study", "mixed", "--check")["experiments"]
    assert [tuple(e["params"][key] for key in ("types", "mix", "depth")) for e in experiments] == [
        (types, mix, depth)
        for types in (26, 3)
        for mix in ("random", "skewed", "single")
        for depth in (1, 16, 64, 256)
    ]
    for experiment in experiments:
        assert [(v["name"], v["status"]) for v in experiment["variants"]] == [
            (n, "ok") for n in MIXED_VARIANTS
        ]


def test_quick_mixed_answers_for_26_random_types(unswitch):
    result = unswitch.json("study", "mixed", "--quick", "--max-time", "0.02")
    wanted = {"types": 26, "mix": "random", "depth": 64}
    (experiment,) = [e for e in result["experiments"] if e["params"] == wanted]
    assert all(variant["median_ns"] > 0 for variant in experiment["variants"])
    assert variants_of(experiment)["presorted"]["note"] == "different input order"
    assert result["findings"][0]["experiment"] == experiment["id"]
    assert "26 functions in random order" in result["findings"][0]["answer"]
    assert {"mixed-depth", "mixed-mix"} <= {plot["name"] for plot in result["plots"]}


def test_loop_tail_is_right_for_every_mean(unswitch):
    experiments = unswitch.json("study", "loop-tail", "--check")["experiments"]
    assert [e["params"]["mean"] for e in experiments] == [4, 16, 64, 256]
    assert {variant["status"] for e in experiments for variant in e["variants"]} == {"ok"}


def test_quick_loop_tail_sets_a_prediction_beside_the_time(unswitch):
    result = unswitch.json("study", "loop-tail", "--quick", "--max-time", "0.02")
    variants = variants_of(result["experiments"][-1])
    assert list(variants) == ["even", "random", "long-tail", "sorted", "regroup", "regroup-random"]
    predicted = variants["long-tail"]["note"].removeprefix("longest lanes predict ")
    assert 1 < float(predicted.removesuffix("×")) < result["device"]["subgroup_size"]
    assert result["findings"][0]["experiment"] == result["experiments"][-1]["id"]
    assert [plot["name"] for plot in result["plots"]] == ["loop-tail"]
