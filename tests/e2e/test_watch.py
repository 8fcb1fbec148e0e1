import signal
import subprocess
import threading

import pytest
from user_shaders import CASE, SCALE, dumped, scaled

INCLUDING = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "factor.glsl"'


@pytest.fixture
def watcher(unswitch):
    unswitch.write("scale.comp", SCALE.replace("#version 450", INCLUDING).replace("* SCALE", "* FACTOR"))
    unswitch.write("case.yaml", CASE)
    command = unswitch.command("run", "case.yaml", "--watch", "-Ilib", "--dump=dump", "--max-time=0.05")
    with subprocess.Popen(
        command, cwd=unswitch.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        deadline = threading.Timer(300, process.kill)
        deadline.start()
        yield process
        deadline.cancel()
        process.kill()


def next_run(process):
    text = ""
    while "Watching for changes" not in text:
        line = process.stdout.readline()
        assert line, text
        text += line
    return text


@pytest.mark.slow
def test_every_save_runs_again_and_no_mistake_ends_the_watch(unswitch, watcher):
    assert "factor.glsl" in next_run(watcher)

    unswitch.write("lib/factor.glsl", "#define FACTOR 2\n")
    assert "run before" not in next_run(watcher)
    assert dumped(unswitch) == scaled(2, 1)

    unswitch.write("case.yaml", CASE + "oops: 1\n")
    assert "unknown key 'oops'" in next_run(watcher)

    unswitch.write("case.yaml", CASE.replace("bias: 1", "bias: 9"))
    assert "Compared with the run before" in next_run(watcher)
    assert dumped(unswitch) == scaled(2, 9)

    watcher.send_signal(signal.SIGINT)
    assert "Sanitizer" not in watcher.stdout.read()
    assert watcher.wait() == 130
