"""`unswitch report`: destinations, the terminal, Markdown, CSV and Google Benchmark's JSON."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import pytest
from reports import (
    AWKWARD,
    AWKWARD_AS_SHOWN,
    awkward_result,
    fixture_path,
    load,
    make_wrong,
    save,
    slow_down,
    variants,
)

STUDY = fixture_path("study")
COMPARE = Path(os.environ.get("BENCHMARK_COMPARE", "/usr/share/benchmark/compare.py"))


def on_a_terminal(unswitch, **environment):
    reader, writer = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    command = unswitch.command("report", fixture_path("run"))
    subprocess.run(command, stdout=writer, env={**env, "TERM": "xterm", **environment}, check=True)
    text = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(writer)
    return text


def test_colour_needs_a_terminal_and_no_objection(unswitch):
    assert "\x1b[" in on_a_terminal(unswitch)
    assert "\x1b" not in on_a_terminal(unswitch, NO_COLOR="1")
    assert "\x1b" not in unswitch("report", STUDY).stdout


def test_each_ending_gives_its_format_and_the_table_stays(unswitch):
    formats = {
        "a.json": "json",
        "a.csv": "csv",
        "A.MD": "markdown",
        "a.html": "html",
        "a.gbench.json": "gbench",
        "a.txt": "table",
    }
    done = unswitch("report", STUDY, *(word for name in formats for word in ("-o", name)))
    assert done.stdout == unswitch("report", STUDY).stdout
    for name, kind in formats.items():
        assert (unswitch.folder / name).read_text(encoding="utf-8") == unswitch(
            "report", STUDY, "--format", kind
        ).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.xlsx"], "names no format"),
        (["-o", "missing/a.csv"], "missing/a.csv"),
        (["--format", "yaml"], "yaml"),
        ([STUDY, "--format", "json"], "holds one result"),
        (["--plots", STUDY], str(STUDY)),
        (["absent.json"], "absent.json"),
    ],
)
def test_a_bad_request_writes_nothing(unswitch, arguments, cause):
    done = unswitch("report", STUDY, "-o", "first.md", *arguments, status=2)
    assert cause in done.stderr
    assert not done.stdout and not list(unswitch.folder.iterdir())


def test_a_full_standard_output_is_reported_and_the_files_are_kept(unswitch):
    with open("/dev/full", "w") as full:
        command = unswitch.command("report", STUDY, "-o", unswitch.folder / "kept.json")
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 2 and "No space" in done.stderr
    assert json.loads((unswitch.folder / "kept.json").read_text()) == unswitch.json("report", STUDY)


def test_csv_has_a_row_for_each_variant_with_its_own_numbers(unswitch):
    result = load("study")
    rows = list(csv.DictReader(io.StringIO(unswitch("report", STUDY, STUDY, "--format", "csv").stdout)))
    assert [float(row["median_ns"]) for row in rows] == 2 * [
        variant["median_ns"] for variant in variants(result)
    ]
    assert rows[0]["ratio"] == rows[0]["verdict"] == ""
    assert float(rows[1]["ratio_high"]) == variants(result)[1]["ratio"]["high"]
    assert float(rows[1]["param_depth"]) == result["experiments"][0]["params"]["depth"]
    columns = list(rows[0])
    assert columns[24:26] == ["warnings", "param_precision"] and columns[-2:] == ["spills", "occupancy"]


def test_csv_keeps_formulas_as_text(unswitch):
    result = awkward_result()
    for variant, name in zip(variants(result)[3:], ["+1", "-1", "@a", " =1", "\t=1", "\n=1"], strict=False):
        variant["name"] = name
    rows = list(
        csv.reader(
            io.StringIO(unswitch("report", save(unswitch, "a.json", result), "--format", "csv").stdout)
        )
    )
    assert {len(row) for row in rows} == {len(rows[0])}
    assert rows[2][rows[0].index("variant")] == "'" + AWKWARD_AS_SHOWN
    assert not [field for row in rows for field in row if re.match(r"\s*[-=+@]", field)]


def test_markdown_has_the_device_the_finding_and_the_command(unswitch):
    result = load("run")
    text = unswitch("report", fixture_path("run"), "--format", "markdown").stdout
    assert text.startswith(f"## {result['device']['name']}\n\n{result['device']['driver']}")
    assert "\n> " + result["findings"][0]["text"][:20] in text
    assert text.endswith("```sh\nunswitch run run.yaml\n```\n")


def test_markdown_keeps_names_as_text(unswitch):
    text = unswitch("report", save(unswitch, "a.json", awkward_result()), "--format", "markdown").stdout
    prose = re.sub(r"(?ms)^(`{3,})\w+\n.*?^\1$", "", text)
    unescaped = re.sub(r"\\.|<!-- -->", "_", prose)
    assert "img src=x" in prose and not re.search(r"[<`*\[\x1b]|@f", unescaped)
    for table in re.findall(r"(?m)(?:^\|.*\n)+", unescaped):
        assert len({line.count("|") for line in table.splitlines()}) == 1


def test_a_shell_reads_the_command_back_as_typed(unswitch):
    result = load("run")
    result["settings"]["command"] = words = [
        "unswitch",
        AWKWARD,
        "it's $HOME",
        "",
        "a\\b\nc",
        "a  b",
        "~",
        "#",
    ]
    text = unswitch("report", save(unswitch, "a.json", result), "--format", "markdown").stdout
    script = "printf '%s\\0' " + text.splitlines()[-2]
    done = subprocess.run(["bash", "-c", script], cwd=unswitch.folder, capture_output=True, check=True)
    assert done.stdout.decode().split("\0")[:-1] == words


def test_gbench_gives_no_time_to_a_wrong_variant(unswitch):
    result = load("run")
    make_wrong(variants(result)[1], "it differs")
    report = json.loads(unswitch("report", save(unswitch, "a.json", result), "--format", "gbench").stdout)
    assert [entry["real_time"] for entry in report["benchmarks"]] == [
        v["median_ns"] for v in variants(result) if v["median_ns"]
    ]
    assert list(report["context"]["untimed"].values()) == ["wrong"]


@pytest.mark.skipif(not COMPARE.exists(), reason="needs Google Benchmark's compare.py (libbenchmark-tools)")
def test_google_benchmarks_compare_reads_gbench(unswitch):
    pytest.importorskip("scipy", reason="compare.py needs it")
    result = load("run")
    unswitch("report", fixture_path("run"), "-o", "old.gbench.json")
    slow_down(variants(result)[1], 1.25)
    unswitch("report", save(unswitch, "new.json", result), "-o", "new.gbench.json")
    command = [sys.executable, COMPARE, "--no-color", "benchmarks", "old.gbench.json", "new.gbench.json"]
    text = subprocess.run(command, cwd=unswitch.folder, capture_output=True, text=True, check=True).stdout
    assert re.search(r"/spec +\+0\.0000", text) and re.search(r"/push +\+0\.2500", text)


def test_results_side_by_side_keep_their_own_thresholds(unswitch):
    result = load("run")
    result["settings"]["threshold"] = 7
    assert (
        "In B, = is within 7%."
        in unswitch("report", fixture_path("run"), save(unswitch, "b.json", result)).stdout
    )


def test_a_study_that_plots_registers_shows_equal_ones_too(unswitch):
    result = load("study")
    for variant in variants(result):
        variant["driver_statistics"] = {"Register Count": 23}
    assert " 23r" not in unswitch("report", save(unswitch, "a.json", result)).stdout
    result["plots"][0]["y"] = "registers"
    assert unswitch("report", save(unswitch, "a.json", result)).stdout.count(" 23r") == len(variants(result))


def test_the_baseline_is_the_variant_that_the_file_names(unswitch):
    result = load("run")
    in_order = unswitch("report", fixture_path("run"), "--format", "csv").stdout
    listed = result["experiments"][0]["variants"]
    listed.append(listed.pop(0))
    assert unswitch("report", save(unswitch, "sorted.json", result), "--format", "csv").stdout == in_order
    listed.pop()
    table = unswitch("report", save(unswitch, "filtered.json", result), "--details").stdout
    assert "  baseline" not in table
    assert unswitch.json("report", "filtered.json")["experiments"][0]["baseline"] is None


@pytest.mark.parametrize("name", ["table", "json", "csv", "markdown", "html", "gbench"])
def test_a_result_with_few_keys_opens(unswitch, name):
    spec = {"name": "spec", "status": "ok", "median_ns": 123000, "samples_ns": []}
    push = {"name": "push", "status": "ok", "median_ns": 370080, "verdict": "slower"}
    push["ratio"] = {"value": 3.01, "low": 3.0, "high": 3.02}
    experiment = {"id": "a", "baseline": "spec", "variants": [spec, push]}
    path = save(unswitch, "few.json", {"schema": 1, "device": {"name": "G"}, "experiments": [experiment]})
    assert "3.01" in unswitch("report", path, "--format", name).stdout
    assert "No regression" in unswitch("diff", path, path).stdout


@pytest.mark.parametrize("name", ["markdown", "html"])
def test_the_command_to_reproduce_writes_no_file(unswitch, name):
    result = load("run")
    typed = "run -o a.html --seed 2 -oa.md -o=a.json --plots p --dump=d --format csv --forms spec -- -o.comp"
    result["settings"]["command"] = ["unswitch", *typed.split()]
    text = unswitch("report", save(unswitch, "a.json", result), "--format", name).stdout
    assert "unswitch run --seed 2 --forms spec -- -o.comp" in text


def test_a_result_is_dated_and_shown_with_its_file(unswitch):
    before = datetime.now(timezone.utc).replace(microsecond=0)
    unswitch(
        "run", fixture_path("check").with_suffix(".yaml"), "--check", "-o", "now.json", env={"TZ": "X-9"}
    )
    date = datetime.strptime(unswitch.json("report", "now.json")["date"], "%Y-%m-%dT%H:%M:%S%z")
    assert before <= date <= datetime.now(timezone.utc)
    assert f"; now.json, {date:%Y-%m-%d %H:%M} UTC\n" in unswitch("report", "now.json", STUDY).stdout


def test_a_file_keeps_the_tables_that_the_screen_leaves_out(unswitch):
    done = unswitch("report", unswitch.root / "docs" / "results" / "lavapipe.json", "-o", "all.md")
    assert "precision" not in done.stdout and "| precision |" in (unswitch.folder / "all.md").read_text()


def test_markdown_shows_a_command_as_code(unswitch):
    result = load("run")
    result["findings"] = [{"study": None, "text": "Try `unswitch run --tune` on <b>."}]
    text = unswitch("report", save(unswitch, "a.json", result), "--format", "markdown").stdout
    assert "Try `unswitch run --tune` on \\<b\\>." in text
