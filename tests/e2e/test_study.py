"""`devices`, and `study` on the main study."""

import json
import os
import pty
import re
import signal
import subprocess

import pytest

FORMS = ["spec", "push", "ubo", "baked", "hoisted"]


def test_devices_says_what_lavapipe_can_and_cannot_measure(unswitch):
    text = unswitch("devices").stdout
    assert "tell nothing about GPUs" in text
    assert re.search(r"can +check outputs, take times", text)
    assert re.search(r"cannot +report registers", text)
    devices = unswitch.json("devices")["devices"]
    assert [device["default"] for device in devices].count(True) == 1
    assert any(device["kind"] == "software" and device["timestamps"] for device in devices)


def test_a_device_is_chosen_by_index_or_name(unswitch):
    software = next(device for device in unswitch.json("devices")["devices"] if device["kind"] == "software")
    unswitch.write("one.comp", "#version 450\nlayout(binding=0) buffer B { uint b; }; void main() { b = 1; }")
    for wanted in (software["index"], "LLVMpipe", "lavapipe"):
        flags = ["--buffer", "0=u32:1", "--groups", 1, "--check", "--device", wanted]
        result = unswitch.json("run", "one.comp", *flags)
        assert result["device"]["name"] == software["name"]
    for wanted in ("99", "no such card"):
        assert software["name"] in unswitch("study", "--device", wanted, status=3).stderr


def test_the_list_needs_no_device_and_a_typo_gets_the_nearest_name(unswitch):
    listed = unswitch("study", "--list", env={"VK_DRIVER_FILES": "/nonexistent"}).stdout
    names = [line.split()[0] for line in listed.splitlines()]
    assert names == ["uniform", "divergence", "loop-tail", "mixed", "calls", "cases", "dead-path"]
    assert "Did you mean 'uniform'?" in unswitch("study", "unifrom", status=2).stderr


@pytest.mark.slow
def test_every_variant_of_the_whole_study_matches_the_reference(unswitch):
    experiments = unswitch.json("study", "uniform", "--check")["experiments"]
    assert {experiment["params"]["precision"] for experiment in experiments} == {"f32", "f64"}
    assert {experiment["params"]["body"] for experiment in experiments} == {"plain", "storing", "rolled"}
    assert len({experiment["id"] for experiment in experiments}) == len(experiments)
    for experiment in experiments:
        assert [variant["name"] for variant in experiment["variants"]] == FORMS
        for variant in experiment["variants"]:
            (output,) = variant["outputs"]
            assert (variant["status"], variant["median_ns"], variant["ratio"]) == ("ok", None, None)
            assert output["compared"] and output["written"] == output["count"]


@pytest.mark.slow
def test_a_timed_run_is_consistent_with_its_own_samples(unswitch):
    table = unswitch("study", "uniform", "--quick", "-o", "result.json").stdout
    result = json.loads((unswitch.folder / "result.json").read_text())
    assert "tell nothing about GPUs" in table and "\033" not in table
    assert " ".join(result["findings"][0]["text"].split()) in " ".join(table.split())
    for experiment in result["experiments"]:
        baseline, *others = experiment["variants"]
        assert baseline["ratio"] is None and baseline["verdict"] is None
        assert 0 < experiment["host_clock_ratio"] <= 1 and experiment["floor_ns"] > 0
        for variant in others:
            ratios = [
                own / base for own, base in zip(variant["samples_ns"], baseline["samples_ns"], strict=True)
            ]
            ratio = variant["ratio"]
            assert len(ratios) >= 6 and min(ratios) <= ratio["value"] <= max(ratios)
            assert ratio["low"] <= ratio["value"] <= ratio["high"]
            assert (variant["verdict"] == "slower") == (ratio["low"] > 1.01)
            assert (variant["break_even"] is not None) == (variant["verdict"] in ("slower", "faster"))
            assert variant["compile_ns"] > 0


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_experiments(unswitch):
    terminal, its_end = pty.openpty()
    command = unswitch.command("study", "uniform", "-o", "result.json")
    with subprocess.Popen(
        command,
        cwd=unswitch.folder,
        env={**os.environ, "TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=its_end,
        start_new_session=True,
    ) as process:
        os.close(its_end)
        progress = b""
        while not re.search(rb"\[[2-9]/\d+, about \d+ s left\]", progress):
            progress += os.read(terminal, 4096)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the worker too
        table = process.communicate(timeout=60)[0].decode()
    os.close(terminal)
    result = json.loads((unswitch.folder / "result.json").read_text())
    assert process.returncode == 130
    assert len(result["experiments"]) >= 2 and result["findings"] == []
    assert "interrupted" in result["incomplete"] and "interrupted" in table
