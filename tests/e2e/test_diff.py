"""`unswitch diff` as a gate."""

import re

import pytest
from reports import fixture_path, load, make_wrong, save, slow_down, variants

OLD = fixture_path("study")


def diff_against(unswitch, result, *flags, status=0):
    return unswitch("diff", OLD, save(unswitch, "new.json", result), *flags, status=status).stdout


def test_two_real_runs_of_one_study_pass(unswitch):
    done = unswitch("diff", OLD, fixture_path("study-again"))
    assert f"No regression past 5% in {len(variants(load('study')))} timed variants." in done.stdout


def test_a_regression_fails_and_is_named(unswitch):
    result = load("study")
    slow_down(variants(result)[-1], 1.1)
    text = diff_against(unswitch, result, status=1)
    row = next(line for line in text.splitlines() if "+10.0%" in line)
    assert row.startswith(result["experiments"][-1]["id"]) and row.endswith("slower")
    assert "1 regression past 5%" in text
    assert "No regression past 20%" in diff_against(unswitch, result, "--threshold", "20")


def test_a_regression_that_came_with_a_warning_repeats_it(unswitch):
    result = load("study")
    slow_down(variants(result)[-1], 1.2)
    result["experiments"][0]["warnings"] = ["Of an unchanged experiment."]
    result["experiments"][-1]["warnings"] = ["The GPU ran slower."]
    (warning,) = unswitch.json("diff", OLD, save(unswitch, "new.json", result), status=1)["warnings"]
    assert warning.endswith("has a warning: The GPU ran slower.")


def test_a_speed_up_and_more_registers_are_shown_and_pass(unswitch):
    result = load("study")
    slow_down(variants(result)[0], 0.5)
    variants(result)[1]["driver_statistics"]["Register Count"] = 99
    text = diff_against(unswitch, result)
    assert "-50.0%" in text and "→ 99" in text and "+0.0%" not in text


def test_a_variant_that_became_wrong_fails_with_its_reason(unswitch):
    result = load("study")
    make_wrong(variants(result)[1], "element 7 differs")
    text = diff_against(unswitch, result, status=1)
    assert "1 variant became wrong" in text and "element 7 differs" in text
    unswitch("diff", "new.json", "new.json")
    assert "fixed" in unswitch("diff", "new.json", OLD).stdout


def test_added_and_removed_experiments_are_listed(unswitch):
    result = load("study")
    result["experiments"][0]["id"] = "renamed"
    changes = unswitch.json("diff", OLD, save(unswitch, "new.json", result))["changes"]
    assert {change["experiment"] for change in changes if change["verdict"] == "added"} == {"renamed"}
    assert sum(change["verdict"] == "removed" for change in changes) == len(
        result["experiments"][0]["variants"]
    )


def test_a_long_diff_gives_a_new_experiment_one_row(unswitch):
    result = load("study")
    result["experiments"].append({**result["experiments"][0], "id": "fresh"})
    (row,) = (line for line in diff_against(unswitch, result).splitlines() if line.startswith("fresh"))
    assert row.endswith("spec, push, ubo, baked, hoisted  added")
    assert diff_against(unswitch, result, "--details").count("\nfresh") == 5


def test_another_driver_gives_a_warning(unswitch):
    result = load("study")
    result["device"]["driver"] = "Newer 2.0"
    assert "Warning: the drivers differ" in diff_against(unswitch, result)


def test_unrelated_results_are_not_called_free_of_regressions(unswitch):
    done = unswitch("diff", OLD, fixture_path("run"))
    assert "Nothing was compared" in done.stdout and "No regression" not in done.stdout


def test_results_of_check_compare_by_status(unswitch):
    text = unswitch("diff", fixture_path("check"), fixture_path("check")).stdout
    assert "none became wrong" in text and "No times were compared" in text


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "empty"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "schema 2"),
        (lambda text: text.replace('"median_ns":', '"median":', 1), "variants[0].median_ns is missing"),
        (lambda text: '{"benchmarks": []}', "not a result"),
    ],
)
def test_a_damaged_file_gives_status_2_and_the_cause(unswitch, damage, cause):
    unswitch.write("bad.json", damage(OLD.read_text(encoding="utf-8")))
    for files in (["bad.json", OLD], [OLD, "bad.json"]):
        done = unswitch("diff", *files, status=2)
        assert "bad.json" in done.stderr and cause in done.stderr and not done.stdout


def test_the_diff_never_replaces_a_result(unswitch):
    path = save(unswitch, "new.json", load("study"))
    before = path.read_bytes()
    assert "would replace an input" in unswitch("diff", OLD, "new.json", "-o", "./new.json", status=2).stderr
    assert path.read_bytes() == before


def test_a_failing_gate_still_writes_its_files(unswitch):
    result = load("study")
    slow_down(variants(result)[0], 2)
    diff_against(unswitch, result, "-o", "a.md", "-o", "a.html", status=1)
    for name in ("a.md", "a.html"):
        assert "1 regression" in (unswitch.folder / name).read_text(encoding="utf-8")
    assert "no csv" in unswitch("diff", OLD, OLD, "-o", "a.csv", status=2).stderr


@pytest.mark.parametrize("name", ["table", "markdown", "html"])
def test_the_verdict_comes_first(unswitch, name):
    slower, shorter = load("study"), load("study")
    slow_down(variants(slower)[0], 2)
    shorter["experiments"].pop()
    for result, flags, status, verdict in [
        (load("study"), [], 0, "passed"),
        (slower, [], 1, "FAILED"),
        (shorter, [], 0, "passed, with blind spots"),
        (shorter, ["--strict"], 1, "FAILED"),
    ]:
        text = diff_against(unswitch, result, "--format", name, *flags, status=status)
        title, conclusion = re.findall(r"\w.*", re.sub("<.*?>", "", text.split("<body>")[-1]))[:2]
        assert title == f"unswitch diff: {verdict}" and "regression past 5%" in conclusion
        assert "new.json" in text
