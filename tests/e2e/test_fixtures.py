"""Files that earlier versions wrote or read must still open. Add a folder for each release; change none."""

import json
import re
import shutil

import jsonschema
import pytest
from capturing import profile_in
from conftest import ROOT
from reports import FIXTURES, variants

RESULTS = sorted(FIXTURES.glob("*/*.json"))
CASES = sorted(FIXTURES.glob("*/*.yaml"))
CAPTURES = sorted(FIXTURES.glob("*/capture"))


def name_of(path):
    return str(path.relative_to(FIXTURES))


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def holds(whole, part):
    """Whether all of `part` is in `whole`, to which a later version may have added keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def unescaped(path):
    """Without the backslashes that Markdown puts in names."""
    return path.read_text(encoding="utf-8").replace("\\", "")


@pytest.mark.parametrize("path", RESULTS, ids=name_of)
def test_a_kept_result_opens_and_loses_nothing(unswitch, path):
    kept = read(path)
    assert holds(
        unswitch.json("report", path, "-o", "a.html", "-o", "a.md", "-o", "a.csv", "-o", "a.txt"), kept
    )
    names = [each["name"] for each in kept.get("targets") or [kept["device"]]]
    for file in ("a.html", "a.md", "a.csv", "a.txt"):
        assert all(name in unescaped(unswitch.folder / file) for name in names)
    assert unswitch.json("diff", path, path)["matched"] > 0


@pytest.mark.parametrize("path", [path for path in CASES if path.stem != "tune"], ids=name_of)
def test_a_kept_case_still_makes_the_same_experiments(unswitch, path):
    """The ids must hold too, or a user's saved baseline would match nothing."""
    unswitch("run", path, "--check", "-o", "now.json")
    changes = unswitch.json("diff", path.with_suffix(".json"), "now.json")["changes"]
    assert {change["verdict"] for change in changes} == {"not timed"}


@pytest.mark.parametrize("path", [path for path in CASES if path.stem == "tune"], ids=name_of)
def test_a_kept_tuning_still_tries_the_same_points(unswitch, path):
    def searched(result):
        (tuning,) = [experiment["tuning"] for experiment in result["experiments"]]
        return tuning["present"], sorted(json.dumps(point["values"]) for point in tuning["points"])

    kept = read(path.with_suffix(".json"))
    assert searched(unswitch.json("tune", path, "--max-time", 0.02)) == searched(kept)
    report = unswitch("report", path.with_suffix(".json")).stdout
    assert kept["experiments"][0]["tuning"]["paste"].strip() in report


def test_a_kept_compile_still_reports_its_figures(unswitch):
    report = unswitch("report", FIXTURES / "0.1-later" / "compile.json").stdout
    assert "nothing was timed" in report and "baked compiles to the same code as spec" in report
    assert re.search(r"^amd:vega10 +spec +12 +100% +0 +348 B$", report, re.MULTILINE)


@pytest.fixture(params=CAPTURES, ids=name_of)
def moved_capture(unswitch, request):
    return shutil.copytree(request.param, unswitch.folder / "some where" / "else")


def test_a_kept_capture_opens_and_loses_nothing(unswitch, moved_capture):
    kept = profile_in(moved_capture)
    assert holds(unswitch.json("report", moved_capture, "-o", "a.html", "-o", "a.md", "-o", "a.txt"), kept)
    for name in ("a.html", "a.md", "a.txt"):
        report = unescaped(unswitch.folder / name)
        assert all(kernel["name"] in report for kernel in kept["kernels"])


def test_a_kept_capture_still_replays_bit_for_bit(unswitch, moved_capture):
    replays = variants(unswitch.json("run", moved_capture, "--check", "--strict"))
    assert len(replays) == len(profile_in(moved_capture)["cases"])
    outputs = [output for replay in replays for output in replay["outputs"]]
    assert {(output["reference"], output["max_error"]) for output in outputs} == {("expected", 0)}


def test_a_kept_plan_still_replaces_its_kernel(unswitch, moved_capture):
    """The program is the tool on the kept case, so that the kernel stays when the tests' host changes."""
    plan = read(moved_capture / "plan.json")
    jsonschema.validate(plan, read(ROOT / "docs" / "schema" / "plan.schema.json"))
    (kernel,) = plan["kernels"]
    case = moved_capture / "cases" / f"{kernel['name']}.yaml"
    program = unswitch.command("run", case, "--check", validate=False)  # --validate edits the module

    unswitch("capture", "here", "--max-data", 0, "--", *program)
    device = profile_in(unswitch.folder / "here")["device"]
    plan["device"] = {key: device[key] for key in plan["device"]}  # a plan is for one version of one driver
    (moved_capture / "plan.json").write_text(json.dumps(plan))

    outcome = unswitch("apply", moved_capture, "--", *program).stderr
    assert re.search(rf"Replaced [1-9]\d* of .* with {len(kernel['values'])} twins", outcome), outcome
