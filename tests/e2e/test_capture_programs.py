"""`capture` on a program that is not ours."""

import os
import re
import subprocess

import pytest
from capturing import CURRENT_STACK, VALIDATION, profile_in
from conftest import BINARY

BLUR = [
    *("ffmpeg", "-v", "error", "-nostdin", "-init_hw_device", "vulkan=v", "-filter_hw_device", "v"),
    *("-f", "lavfi", "-i", "testsrc2=s=128x96:r=3:d=1"),
    *("-vf", "format=yuv420p,hwupload,gblur_vulkan,hwdownload,format=yuv420p", "-f", "framemd5", "-"),
]


def with_sanitizer(command):
    """A sanitized layer needs the sanitizer's library loaded first. The program's leaks are its own."""
    layer = BINARY.parent / "layer" / "libunswitch_layer.so"
    runtime = re.search(r"/\S*libasan\S*", subprocess.check_output(["ldd", layer], text=True))
    return (
        ["env", f"LD_PRELOAD={runtime[0]}", "ASAN_OPTIONS=detect_leaks=0", *command] if runtime else command
    )


def frames(output):
    return re.findall(r"^0,.*", output, re.M)


def complaints(output):
    return set(re.findall(r"Validation (?:Error|Warning): \[ (\S+) \]", output))


@pytest.mark.skipif(CURRENT_STACK, reason="Debian 12's FFmpeg cannot run on that driver")
def test_ffmpeg_blurs_and_its_dispatches_replay(unswitch):
    alone = subprocess.check_output(BLUR, env=os.environ | VALIDATION, text=True)
    captured = unswitch("capture", "c", "--check", "--only", "*", "--", *with_sanitizer(BLUR), env=VALIDATION)
    assert frames(captured.stdout) == frames(alone) and len({line.split()[-1] for line in frames(alone)}) == 3
    assert complaints(captured.stdout) <= complaints(alone)  # FFmpeg has some of its own
    profile = profile_in(unswitch.folder / "c")
    assert [bool(kernel["cases"]) for kernel in profile["kernels"]] == [True, True]  # one for each direction
    assert {case["replay"] for case in profile["cases"]} == {"matches"}, captured.stderr
    assert "push values" not in captured.stderr.lower()  # it pushes none
