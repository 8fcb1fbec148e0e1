"""What a report opens with: the answers, the overview of several studies, and `scripts/run`."""

import copy
import fcntl
import os
import pty
import re
import shutil
import struct
import subprocess
import termios

import pytest
from reports import AWKWARD, AWKWARD_AS_SHOWN, fixture_path, load, make_wrong, save, variants

FORMS = ["spec", "push", "ubo", "baked", "hoisted"]


def studies(*names):
    """The kept study under each of the names, with a key and answers. Its first experiment has the figure."""
    kept = load("study")
    result = {**kept, "studies": [], "findings": [], "plots": [], "experiments": []}
    for name in names:
        experiments = copy.deepcopy(kept["experiments"])
        for experiment in experiments:
            experiment.update(study=name, id=f"{name}/{experiment['id']}", warnings=[])
        for variant, value in zip(experiments[0]["variants"][1:], [4, 2, 1, 1], strict=True):
            variant.update(ratio={"value": value, "low": value, "high": value}, verdict="slower")
        result["experiments"] += experiments
        result["studies"].append(
            {
                "name": name,
                "question": f"Is {name} slow?",
                "variants": [{"name": form, "meaning": f"what {form} means"} for form in [*FORMS, "absent"]],
                "params": [
                    {"name": "depth", "meaning": "what depth means, in words enough to need wrapping"}
                ],
            }
        )
        for question, answer in ((f"Is {name} slow?", f"Yes, {name} is."), ("Why?", f"Because of {name}.")):
            finding = {"study": name, "question": question, "answer": answer, "text": f"{question} {answer}"}
            result["findings"].append({**finding, "experiment": experiments[0]["id"]})
    return result


def without_findings(result, study):
    result["findings"] = [finding for finding in result["findings"] if finding["study"] != study]
    return result


def shown(unswitch, result, *flags):
    return unswitch("report", save(unswitch, "a.json", result), *flags).stdout


def assert_in_order(text, *parts):
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


def test_several_studies_get_their_answers_and_one_chart(unswitch):
    assert "█" not in shown(unswitch, studies("one", "two"))
    text = shown(unswitch, studies("uniform", "two"))
    assert_in_order(
        text,
        "Is uniform slow? (uniform)\n  Yes, uniform is.",
        "█",
        "Is two slow? (two)\n  Yes, two is.",
        "--full",
    )
    bars = {line.split()[0]: line.count("█") for line in text.splitlines() if "█" in line}
    assert bars == {"spec": 4, "push": 16, "ubo": 8, "baked": 4, "hoisted": 4}
    assert text.count("what push means") == 1 and "Why?" not in text and "depth" not in text


def test_a_noisy_ratio_is_marked_and_an_unclear_one_gets_no_bar(unswitch):
    result = studies("uniform", "two")
    variants(result)[1].update(ratio={"value": 1.8, "low": 0.7, "high": 2}, verdict="unclear")
    variants(result)[2]["ratio"].update(low=1.5, high=3)
    text = shown(unswitch, result)
    assert re.search(r"push +unclear +what push", text) and re.search(r"ubo +~2.00× +█{16} ", text)


@pytest.mark.parametrize("flag", ["--full", "--details"])
def test_a_flag_brings_every_table_and_finding(unswitch, flag):
    text = shown(unswitch, studies("one", "two"), flag)
    assert_in_order(text, "Yes, one is.", "precision", "Because of one.", "Yes, two is.", "Because of two.")


def test_one_study_has_its_answer_then_its_key_then_its_table(unswitch):
    text = shown(unswitch, studies("one"))
    assert_in_order(
        text, "Is one slow?", "Yes, one is.", "what spec means", "what depth means", "precision", "Why?"
    )
    assert "absent" not in text


def test_a_study_without_an_answer_says_why(unswitch):
    wrong = without_findings(studies("one", "two"), "two")
    make_wrong(variants(wrong)[-1], "it differs")
    assert re.search(
        r"\(two\)\n  No answer: hoisted gave wrong output in 1 of \d+ exp", shown(unswitch, wrong)
    )

    cut_short = {**without_findings(studies("one", "two"), "two"), "incomplete": "interrupted"}
    assert "(two)\n  No answer: the run ended before" in shown(unswitch, cut_short)

    checked = {**studies("one", "two"), "findings": []}
    checked["settings"]["check"] = True
    variants(checked)[1].update(status="skipped", reason="no such feature")
    text = shown(unswitch, checked)
    assert text.count("Not timed. The outputs of") == 2 and text.count("push were skipped") == 1


def test_the_overview_warns_of_its_own_figures_and_counts_other_warnings(unswitch):
    result = studies("one", "two")
    result["experiments"][0]["warnings"] = ["the clock drifted"]
    result["experiments"][1]["warnings"] = ["elsewhere"]
    text = shown(unswitch, result)
    assert "Yes, one is.\n  Warning: the clock drifted" in text
    assert "elsewhere" not in text and "2 warnings" in text


def test_several_results_answer_each_question_in_turn(unswitch):
    files = [save(unswitch, "a.json", studies("one", "two")), save(unswitch, "b.json", studies("one"))]
    text = unswitch("report", *files).stdout
    assert "(one)\n  A: Yes, one is.\n  B: Yes, one is.\n" in text
    assert "(two)\n  A: Yes, two is.\n  B: Not run.\n" in text
    full = unswitch("report", *files, "--full").stdout
    assert "Why?\n  A: Because of one.\n  B: Because of one.\n" in full and full.count("what spec means") == 2


def test_a_file_without_answers_opens_with_its_findings(unswitch):
    old = load("study")
    opening = old["findings"][0]["text"][:40]
    assert_in_order(unswitch("report", fixture_path("study")).stdout, "Study uniform", opening, "precision")
    beside = unswitch("report", fixture_path("study"), save(unswitch, "b.json", studies("one"))).stdout
    assert f"Study uniform\n  A: {opening}" in beside


def test_a_users_case_keeps_its_table_beside_studies(unswitch):
    text = unswitch("report", fixture_path("run"), save(unswitch, "b.json", studies("one", "two"))).stdout
    assert "95% interval" in text and "Because of two." in text


def test_a_wrong_variant_of_a_users_case_is_said_first(unswitch):
    result = load("run")
    make_wrong(variants(result)[1], "it differs")
    assert_in_order(
        shown(unswitch, result), "push gave wrong output.", result["findings"][0]["text"][:20], "verdict"
    )


@pytest.mark.parametrize("names", [["one"], ["uniform", "two"]])
def test_a_narrow_terminal_holds_the_answers_and_the_key(unswitch, names):
    result = studies(*names)
    result["experiments"] = [
        {**experiment, "params": {"depth": 1}}
        for experiment in result["experiments"][:: len(load("study")["experiments"])]
    ]
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 44, 0, 0))
    command = unswitch.command("report", save(unswitch, "a.json", result))
    subprocess.run(command, stdout=writer, env={**os.environ, "NO_COLOR": "1"}, check=True)
    text = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(writer)
    assert "what hoisted means" in text and max(len(line) for line in text.splitlines()) <= 44


@pytest.mark.parametrize("flags", [[], ["--full"]])
def test_questions_answers_and_keys_stay_text(unswitch, flags):
    result = studies("one", "two")
    for key in result["studies"]:
        key["question"] = key["variants"][1]["meaning"] = AWKWARD
    for finding in result["findings"]:
        finding.update(question=AWKWARD, answer=AWKWARD)
    assert AWKWARD_AS_SHOWN in shown(unswitch, result, *flags)
    markdown = shown(unswitch, result, "--format", "markdown", *flags)
    prose, questions = re.subn(r"(?m)^\*\*(.*)\*\*$", r"\1", markdown.partition("```")[0])
    assert questions >= 2 and not re.search(r"[<`*\[\x1b]|@f", re.sub(r"\\.|<!-- -->", "_", prose))


@pytest.fixture
def run_script(unswitch):
    """`scripts/run` in a tree whose cmake and unswitch only talk, on a system without apt."""
    shutil.copytree(unswitch.root / "scripts", unswitch.folder / "scripts")
    unswitch.write("bin/cmake", '#!/bin/sh\necho chatter\nexit "$BUILD_STATUS"\n').chmod(0o755)
    unswitch.write("build/unswitch", '#!/bin/sh\necho "ran $*"\nexit "$RUN_STATUS"\n').chmod(0o755)
    for tool in ("bash", "dirname", "realpath"):
        (unswitch.folder / "bin" / tool).symlink_to(shutil.which(tool))

    def run(build_status, run_status):
        env = {
            "PATH": str(unswitch.folder / "bin"),
            "BUILD_STATUS": str(build_status),
            "RUN_STATUS": str(run_status),
        }
        return subprocess.run(
            "scripts/run", cwd=unswitch.folder, env=env, capture_output=True, text=True, check=False
        )

    return run


def test_the_run_script_says_where_its_files_are_and_shows_only_a_failed_build(run_script):
    done = run_script(0, 0)
    ran, said = done.stdout.split("\n", 1)
    assert ran == "ran study --quick -o build/studies.json -o build/studies.html"
    assert "build/studies.html" in said and "report build/studies.json --full" in said
    assert done.returncode == 0 and "chatter" not in done.stderr

    done = run_script(0, 3)
    assert (done.returncode, done.stdout) == (3, ran + "\n")

    done = run_script(1, 0)
    assert (done.returncode, done.stdout) == (1, "") and "chatter" in done.stderr
