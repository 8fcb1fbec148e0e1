"""Runs the built binary on lavapipe. UNSWITCH names another binary than build/unswitch."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from stand_in import KERNEL

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("UNSWITCH", ROOT / "build" / "unswitch")).resolve()
MEASURING_COMMANDS = {"study", "run", "advise", "tune"}


def over_stand_in(**fault):
    """The environment for the stand-in loader. tests/faults/loader.c names the faults."""
    environment = {name.upper(): str(value) for name, value in fault.items()}
    return environment | {"LD_LIBRARY_PATH": str(BINARY.parent / "tests" / "faults")}


class Tool:
    """The binary, run in a test's own folder."""

    root = ROOT
    binary = BINARY

    def __init__(self, folder):
        self.folder = folder

    def command(self, *arguments, validate=True):
        words = [str(argument) for argument in arguments]
        if words and words[0] in MEASURING_COMMANDS and "--target" not in words:
            words += [] if "--device" in words else ["--device", "llvmpipe"]
            words += ["--validate"] if validate else []
        return [str(BINARY), *words]

    def __call__(self, *arguments, status=0, validate=True, env=None):
        """Asserts the exit status, unless it is None, and returns the finished process."""
        done = subprocess.run(
            self.command(*arguments, validate=validate),
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=900,
            check=False,
        )
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **keywords):
        return json.loads(self(*arguments, "--format", "json", **keywords).stdout)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path


@pytest.fixture
def unswitch(tmp_path):
    return Tool(tmp_path)


@pytest.fixture
def faulty(unswitch):
    """Runs the tool over the stand-in, and returns the process and the calls that succeeded."""
    unswitch.write("kernel.comp", KERNEL)

    def run(*arguments, status, validate=False, **fault):
        log = unswitch.write("calls.log", "")
        done = unswitch(
            *arguments, status=status, validate=validate, env=over_stand_in(fault_log=log, **fault)
        )
        return done, log.read_text().split()

    return run
