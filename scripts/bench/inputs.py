#!/usr/bin/env python3
"""Holds the handling of users' inputs to its targets, and prints Markdown tables.

The first table times `inspect` on generated modules. The second times whole `run --check` processes on large
buffers, less a run on tiny ones, and gives their peak host memory. On a software device the buffers
themselves are host memory, so only a GPU's figures count there. The third does the same for a large
image; a software device's own two runs of the shader are in those times.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tool

MIB = 1 << 20

INSPECT_MS = 20  # for 200 KB, and in proportion above that
SECONDS_PER_GIB = 3
MEMORY_OVER_BUFFERS = 2.5
IMAGE_SECONDS = 1  # for 4096 x 4096 of rgba16f

# Copies as much as the two buffers have in common. Every value of VARIANT gives the same output.
COPY = """#version 450
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint VARIANT = 0;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Copy { float copy[]; };
void main() {
    for (uint i = gl_GlobalInvocationID.x; i < copy.length(); i += gl_NumWorkGroups.x * 256) {
        copy[i] = VARIANT > 99 ? 0.0 : source[i % source.length()];
    }
}
"""

# Tiles the source over the copy.
PAINT = """#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba16f) readonly uniform image2D source;
layout(binding = 1, rgba16f) writeonly uniform image2D copy;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(copy, at, imageLoad(source, at % imageSize(source)));
}
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def cost_of(*command: str | Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def generated_module(folder: Path, functions: int) -> Path:
    """Each function has a constant of its own, a chain derived from it, a loop and a branch."""
    lines = ["#version 450", "layout(local_size_x = 64) in;", "layout(binding = 0) buffer B { int data[]; };"]
    for i in range(functions):
        lines.append(f"layout(constant_id = {i}) const int C{i} = {i};")
        steps = " ".join(f"x = x * (C{i} + {step}) + data[x & 7];" for step in range(8))
        lines.append(
            f"int f{i}(int x) {{ for (int j = 0; j < C{i}; j++) if (x > j) {{ {steps} }} return x; }}"
        )
    lines += ["void main() {", *(f"data[0] = f{i}(data[0]);" for i in range(functions)), "}"]
    source, module = folder / "generated.comp", folder / f"generated-{functions}.spv"
    source.write_text("\n".join(lines))
    cost_of("glslangValidator", "-V", source, "-o", module)
    return module


def bench_inspect(binary: Path, folder: Path) -> None:
    print("| module | inspect, median of 21 | target | peak memory |\n|--:|--:|---|--:|")
    for functions in (100, 1000):
        module = generated_module(folder, functions)
        costs = [cost_of(binary, "inspect", module) for _ in range(21)]
        milliseconds = statistics.median(cost.seconds for cost in costs) * 1000
        size = module.stat().st_size
        allowed = INSPECT_MS * size / 200_000
        print(
            f"| {size / 1000:.0f} KB | {milliseconds:.1f} ms | {allowed:.0f} ms, "
            f"{verdict(milliseconds <= allowed)} | {costs[0].peak_bytes / MIB:.0f} MiB or less |"
        )


def bench_buffers(binary: Path, folder: Path, mebibytes: int, device: list[str]) -> None:
    shader, data = folder / "copy.comp", folder / "data.bin"
    shader.write_text(COPY)
    with data.open("wb") as file:
        file.writelines(b"\x01\x02\x03\x3f" * (MIB // 4) for _ in range(mebibytes))
    count = mebibytes * MIB // 4

    def run(source: str, copy: str, *flags: str) -> Cost:
        buffers = ["--buffer", f"0=f32:{source}", "--buffer", f"1=f32:{copy}"]
        return cost_of(binary, "run", shader, *buffers, "--groups", "16K", "--check", *device, *flags)

    run("1:zero", "1")  # warms the system's caches
    start_up = run("1:zero", "1").seconds
    large, random, tune = str(count), f"{count}:random", "--tune=VARIANT=0..7"
    # The name, the arguments, how many large buffers there are, and how many are filled or checked in all.
    rows = [
        ("fill: random", [random, "1"], 1, 1),
        ("fill: from a file", [f"@{data}", "1"], 1, 1),
        ("check: one variant", ["1M:random", large], 1, 1),
        ("check: against a file", [f"@{data}", large, f"--expect=1={data}"], 2, 2),
        ("check: 8 variants", ["1M:random", large, tune], 1, 8),
        ("check: unordered", ["1M:random", large, "--tune=VARIANT=0,1", "--unordered=1"], 1, 2),
    ]
    print(f"\n| {mebibytes} MiB of f32 | each buffer | target | peak memory over buffers | target |")
    print("|---|--:|---|--:|---|")
    for name, arguments, buffers, passes in rows:
        cost = run(*arguments)
        seconds = (cost.seconds - start_up) / passes
        memory = cost.peak_bytes / (buffers * mebibytes * MIB)
        print(
            f"| {name} | {seconds:.2f} s | {verdict(seconds <= SECONDS_PER_GIB * mebibytes / 1024)} "
            f"| {memory:.2f}× | {verdict(memory < MEMORY_OVER_BUFFERS)} |"
        )


def bench_images(binary: Path, folder: Path, device: list[str]) -> None:
    shader = folder / "paint.comp"
    shader.write_text(PAINT)

    def seconds(source: int, copy: int) -> float:
        images = [f"--image=0=rgba16f:{source}x{source}:random", f"--image=1=rgba16f:{copy}x{copy}"]
        flags = [*images, f"--threads={copy},{copy}", "--check", *device]
        return statistics.median(cost_of(binary, "run", shader, *flags).seconds for _ in range(3))

    start_up = seconds(16, 16)
    print(f"\n| 4096 x 4096 of rgba16f | median of 3 | target of {IMAGE_SECONDS} s |\n|---|--:|---|")
    for name, source, copy in [("fill: random", 4096, 16), ("check", 16, 4096), ("both", 4096, 4096)]:
        taken = seconds(source, copy) - start_up
        print(f"| {name} | {taken:.2f} s | {verdict(taken <= IMAGE_SECONDS)} |")


def main() -> None:
    parser = tool.parser(__doc__)
    parser.add_argument("--mebibytes", type=int, default=1024, help="of one large buffer")
    arguments = parser.parse_args()
    device = ["--device", arguments.device] if arguments.device else []
    with tempfile.TemporaryDirectory() as folder:
        bench_inspect(arguments.binary.resolve(), Path(folder))
        bench_buffers(arguments.binary.resolve(), Path(folder), arguments.mebibytes, device)
        bench_images(arguments.binary.resolve(), Path(folder), device)


if __name__ == "__main__":
    main()
