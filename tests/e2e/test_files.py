"""No output replaces an input or a shader's source, and a run that is ended leaves nothing behind."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from user_shaders import CASE, INPUTS, SCALE, build, dumped, scaled, shader

INDEX = np.arange(100, dtype="u4").tobytes()
RUN = ["run", "scale.comp", *INPUTS, "--check"]
REWRITE = ["rewrite", "scale.comp", "--to", "push", "--vary", "SCALE"]
INCLUDING = SCALE.replace("\n", '\n#extension GL_GOOGLE_include_directive : require\n#include "%s"\n', 1)
OUTPUT = "layout(binding = 0) buffer B { uint data[]; };"
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.fixture(autouse=True)
def scale(unswitch):
    unswitch.write("scale.comp", SCALE)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refused(unswitch, *arguments):
    """The message of a command that is refused, and has touched nothing."""
    before = tree(unswitch.folder)
    done = unswitch(*arguments, status=2)
    assert tree(unswitch.folder) == before and not done.stdout
    return done.stderr


def test_a_dump_does_not_replace_the_expected_values(unswitch):
    unswitch(*RUN, "--dump", "gold")
    expect = ["--expect", "1=gold/original.0.1.bin"]
    for folder in ("gold", "./gold/", "new/../gold", unswitch.folder / "gold"):
        message = refused(unswitch, *RUN, "--spec", "SCALE=4", *expect, "--dump", folder)
        assert "would replace an input, gold/original.0.1.bin; give --dump another folder" in message


def test_dumps_that_hit_no_input_are_written(unswitch):
    unswitch(*RUN, "--dump", "dump")
    unswitch(*RUN, "--dump", "dump", "--spec", "SCALE=4")
    assert dumped(unswitch) == scaled(4, 1)
    # With --vary the variants are spec and push, and with a sweep the dumps are a folder further down.
    flags = ["--dump", "dump", "--expect", "1=dump/original.0.1.bin"]
    unswitch(*RUN, *flags, "--spec", "SCALE=4", "--vary", "SCALE")
    unswitch(*RUN, *flags, "--sweep", "SCALE=4,5", status=1)
    assert dumped(unswitch) == dumped(unswitch, "push") == scaled(4, 1)
    unswitch.write("dump/original.0.7.bin", INDEX)
    unswitch(*RUN, "--dump", "dump", "--buffer", "0=u32:@dump/original.0.7.bin")


@pytest.mark.parametrize(
    "command",
    [
        [*RUN, "--vary", "SCALE", "--sweep", "bias=1,2", "--dump", "out"],
        ["advise", "scale.comp", *INPUTS, "--vary", "bias", "--check", "--dump", "out"],
        ["run", "scale.comp", *INPUTS, "--vary=SCALE", "--sweep=bias=1,2", "--max-time=0.01", "--plots=out"],
        ["run", "scale.comp", *INPUTS, "--max-time=0.01", "--plots=out"],
        ["advise", "scale.comp", *INPUTS, "--max-time=0.01", "--plots=out"],
    ],
    ids=["dumps of run", "dumps of advise", "plots of a sweep", "plots of run", "plots of advise"],
)
def test_every_file_that_goes_into_a_folder_is_foreseen(unswitch, command):
    unswitch(*command)
    written = [path for path in (unswitch.folder / "out").rglob("*") if path.is_file()]
    assert written
    for path in written:
        path.write_bytes(INDEX)
        unswitch.write("data.bin", "").unlink()
        (unswitch.folder / "data.bin").symlink_to(path)
        assert "would replace an input" in refused(unswitch, *command, "--buffer", "0=u32:@data.bin")


def test_an_input_may_lie_among_the_plots(unswitch):
    data = unswitch.write("out/timeline.svg", INDEX)
    unswitch("run", "scale.comp", *INPUTS, f"--buffer=0=u32:@{data}", "--max-time=0.01", "--plots=out")
    assert data.read_bytes() == INDEX and (unswitch.folder / "out" / "times.svg").exists()


@pytest.mark.parametrize("command", ["run", "advise"])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_result_replaces_no_file_of_the_case(unswitch, command, link):
    unswitch.write("scale.comp", INCLUDING % "outer.h")
    unswitch.write("lib/outer.h", '#include "inner.h"\n')
    inputs = ["scale.comp", "case.yaml", "lib/outer.h", "inner.h", "late.bin", "expected.bin"]
    unswitch.write("inner.h", "// found beside the shader\n")
    unswitch.write("late.bin", INDEX)
    unswitch.write("expected.bin", INDEX)
    shapes = "shapes:\n  - {name: a}\n  - {name: b, buffers: {0: 'u32:@late.bin'}}\n"
    unswitch.write("case.yaml", CASE + shapes)
    for number, name in enumerate(inputs):
        link(unswitch.folder / name, unswitch.folder / f"{number}.json")
        flags = ["-Ilib", "--expect", "1=expected.bin", "-o", f"{number}.json"]
        assert f"would replace an input, {name};" in refused(unswitch, command, "case.yaml", *flags)


def test_an_output_of_the_case_file_is_held_to_the_rule(unswitch):
    unswitch.write("data.json", INDEX)
    unswitch.write("case.yaml", CASE.replace("u32:100:index", "u32:@data.json") + "output: data.json\n")
    assert "would replace an input" in refused(unswitch, "run", "case.yaml")


@pytest.mark.parametrize("command", [["inspect", "scale.comp"], REWRITE])
@pytest.mark.parametrize("search", [["-Ilib"], ["--compiler", "glslangValidator -Ilib"]])
def test_an_include_is_not_replaced(unswitch, command, search):
    unswitch.write("scale.comp", INCLUDING % "table.txt")
    unswitch.write("lib/table.txt", '// A cycle ends.\n#if 0\n#include "../lib/table.txt"\n#endif\n')
    assert "would replace an input" in refused(unswitch, *command, *search, "-o", "lib/table.txt")


def test_the_source_of_another_shader_is_not_replaced(unswitch):
    unswitch.write("other.comp", SCALE)
    unswitch.write("library.glsl", "uint twice(uint x) { return 2 * x; }\n")
    unswitch.write("kernel.txt", "// Licence\n/* and more */\n" + SCALE)
    (unswitch.folder / "link.spv").symlink_to("library.glsl")
    for name in ("other.comp", "library.glsl", "kernel.txt", "link.spv"):
        assert "would replace a shader's source" in refused(unswitch, *REWRITE, "-o", name)
    for command in (RUN, ["inspect", "scale.comp"], ["study", "uniform"]):
        assert "would replace a shader's source" in refused(unswitch, *command, "-o", "kernel.txt")
    unswitch.write("common.h", "#define N 4\n")
    assert "no SPIR-V module" in refused(unswitch, *REWRITE, "-o", "common.h")


def test_rewrite_replaces_a_module_or_an_empty_file_of_any_name(unswitch):
    output = unswitch.write("module.bin", "")
    unswitch(*REWRITE, "-o", output)
    first = output.read_bytes()
    unswitch(*REWRITE, "--to", "ubo", "-o", output)
    assert first and output.read_bytes() != first


def test_a_template_is_refused_before_any_of_its_files_is_written(unswitch):
    unswitch.write("old.yaml", CASE)
    assert "exists" in refused(unswitch, "inspect", "scale.comp", "--template", "-o=new.yaml", "-o=old.yaml")


def test_a_plot_does_not_replace_the_result_that_it_is_made_from(unswitch):
    result = unswitch("run", "scale.comp", *INPUTS, "--max-time=0.01", "--format=json").stdout
    saved = unswitch.write("times.svg", result)
    assert "would replace the input" in unswitch("report", saved, "--plots", ".", status=2).stderr
    assert saved.read_text() == result


def test_a_shader_from_a_pipe_is_read_once(unswitch):
    module = (unswitch.folder / build(unswitch, "scale", SCALE)).read_bytes()
    command = unswitch.command("run", "/dev/stdin", *INPUTS, "--check", "--dump=dump")
    subprocess.run(command, cwd=unswitch.folder, input=module, capture_output=True, check=True)
    assert dumped(unswitch) == scaled(3, 1)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return found


def state_of(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "X"


@contextmanager
def started(unswitch, *arguments, hangup=signal.SIG_DFL):
    def set_signals():  # whatever the test runner has inherited
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, hangup)

    (unswitch.folder / "tmp").mkdir(exist_ok=True)
    with subprocess.Popen(
        unswitch.command(*arguments, validate=False),
        cwd=unswitch.folder,
        env={**os.environ, "TMPDIR": str(unswitch.folder / "tmp")},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=set_signals,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def slow_compiler(unswitch):
    """A wrapper, deaf to polite signals, whose child waits for the file `go` and leaves its id in `child`."""
    script = """#!/bin/sh
trap '' INT TERM HUP
(for _ in $(seq 1200); do [ -e go ] || sleep 0.1; done) &
echo $! > id && mv id child
wait
exec glslangValidator "$@"
"""
    unswitch.write("slow", script).chmod(0o755)
    return ["--compiler", "./slow"]


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_during_a_compile_leaves_nothing(unswitch, number):
    with started(unswitch, *RUN, *slow_compiler(unswitch)) as process:
        wait_for((unswitch.folder / "child").exists)
        assert os.listdir(unswitch.folder / "tmp")
        process.send_signal(number)
        assert process.wait(60) == -number
    child = int((unswitch.folder / "child").read_text())
    deadline = time.monotonic() + 20
    wait_for(lambda: state_of(child) in "ZX" or time.monotonic() > deadline)
    assert state_of(child) in "ZX" and not os.listdir(unswitch.folder / "tmp")


def test_under_nohup_a_compile_outlives_a_hang_up(unswitch):
    with started(unswitch, *RUN, *slow_compiler(unswitch), hangup=signal.SIG_IGN) as process:
        wait_for((unswitch.folder / "child").exists)
        process.send_signal(signal.SIGHUP)
        time.sleep(0.3)
        unswitch.write("go", "")
        assert process.wait(120) == 0


@contextmanager
def stopped_in_a_dump(unswitch):
    """A run and its worker, which is stopped while a dump is half written."""
    unswitch.write("fill.comp", shader("data[i] = i;", "layout(constant_id = 0) const uint N = 0;" + OUTPUT))
    dumps = unswitch.folder / "dump"
    dumps.mkdir()
    flags = ["--buffer=0=u32:8M:zero", "--threads=8", "--tune=N=0..15", "--check", "--dump=dump"]

    def partial():
        return [name for name in os.listdir(dumps) if not name.endswith(".bin")]

    def stop_in_time():
        wait_for(partial)
        os.kill(worker, signal.SIGSTOP)
        wait_for(lambda: state_of(worker) == "T")
        return partial() or os.kill(worker, signal.SIGCONT)

    with started(unswitch, "run", "fill.comp", *flags) as process:
        wait_for(lambda: os.listdir(dumps))
        worker = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        wait_for(stop_in_time)
        yield process, worker
    assert not partial()
    for whole in dumps.iterdir():
        assert whole.stat().st_size == 32 << 20
        whole.unlink()


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_during_a_dump_leaves_no_partial_file(unswitch, number):
    with stopped_in_a_dump(unswitch) as (process, _):
        os.killpg(process.pid, number)
        assert process.wait(60) == 130


def test_a_worker_that_dies_during_a_dump_leaves_no_partial_file(unswitch):
    with stopped_in_a_dump(unswitch) as (process, worker):
        os.kill(worker, signal.SIGKILL)
        assert process.wait(60) == 3
