"""The command line itself: help, the man page, completion, and mistakes in flags."""

import re
import subprocess

import pytest

COMMANDS = ["devices", "study", "inspect", "run", "advise", "compile", "rewrite", "report", "diff", "help"]


def flags_in(help_text):
    return set(re.findall(r"^  (--?[\w-]+)", help_text, re.MULTILINE))


def test_no_arguments_lists_the_commands_as_an_error(unswitch):
    done = unswitch(status=2)
    assert done.stdout == ""
    assert all(f"  {command} " in done.stderr for command in COMMANDS)
    assert unswitch("--help").stdout == done.stderr


def test_version(unswitch):
    assert re.fullmatch(r"unswitch \d+\.\d+\.\d+\n", unswitch("--version").stdout)


def test_help_lists_only_the_commands_own_flags(unswitch):
    text = unswitch("help", "diff").stdout
    assert text == unswitch("diff", "--help").stdout
    assert flags_in(text) == {"--strict", "--threshold", "--format", "-o", "--details"}


def test_man_page_and_manual_have_every_flag(unswitch):
    page = unswitch("help", "--man").stdout.replace("\\-", "-")
    manual = (unswitch.root / "docs" / "commands.md").read_text()
    flags = set().union(*(flags_in(unswitch("help", command).stdout) for command in COMMANDS))
    assert len(flags) > 40
    assert {flag for flag in flags if not re.search(rf"\\fB{flag}[ \\]", page)} == set()
    assert {flag for flag in flags if not re.search(rf"`{flag}[ `]", manual)} == set()


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["re"], ["rewrite", "report"]),
        (["run", "--thr"], ["--threads", "--threshold"]),
        (["diff", "--thr"], ["--threshold"]),
        (["run", "--forms", "spec,h"], ["spec,hoisted"]),
        (["devices", "--format", ""], ["table", "json"]),
        (["study", "unif"], ["uniform"]),
        (["run", "--dump", ""], []),
    ],
)
def test_completion(unswitch, words, offered):
    script = unswitch("help", "--completion").stdout
    script += 'COMP_WORDS=(unswitch "$@"); COMP_CWORD=$#; _unswitch; echo "${COMPREPLY[@]}"'
    done = subprocess.run(["bash", "-c", script, "bash", *words], capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], "did you mean run?"),
        (["study", "--quik"], "did you mean --quick?"),
        (
            ["diff", "a", "b", "--evict"],
            "--evict is not an option of diff, but of study, run, advise and tune",
        ),
        (["diff", "a"], "Usage: unswitch diff OLD.json NEW.json"),
        (["devices", "0"], "unexpected argument '0'"),
        (["inspect", "a", "--entry"], "--entry needs a value"),
        (["inspect", "a", "--entry", "--template"], "--entry needs a value"),
        (["inspect", "a", "--format=jsno"], "did you mean json?"),
        (["study", "--max-time", "0"], "--max-time: 0 is not above 0"),
        (["study", "--timeout", "nan"], "--timeout: nan is not above 0"),
        (["study", "--threshold", "-1"], "--threshold: -1 is not a percentage"),
        (["study", "--threshold", "1,5"], "--threshold: expected a number"),
        (["study", "--seed", "-1"], "--seed: -1 does not fit"),
        (["run", "a", "--buffer", "f32:4"], "expected [SET.]BINDING=TYPE:COUNT[:FILL]"),
        (["inspect", "--", "--template"], "cannot read --template"),
    ],
)
def test_bad_usage(unswitch, arguments, message):
    done = unswitch(*arguments, status=2)
    assert done.stdout == ""
    assert done.stderr.startswith("unswitch: ") and message in done.stderr


def test_an_error_sends_no_control_characters_to_the_terminal(unswitch):
    message = unswitch("inspect", "a\x1b[2J\x9b\rb", status=2).stderr
    assert "[2J" in message and not re.search("[\x1b\x9b\r]", message)


def test_the_worker_starts_when_the_dynamic_loader_is_run_by_hand(unswitch):
    loader = re.search(rb"/[\w/.-]*/ld-[\w.-]+", unswitch.binary.read_bytes())[0].decode()
    assert "llvmpipe" in subprocess.check_output([loader, unswitch.binary, "devices"], text=True)
