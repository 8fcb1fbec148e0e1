#!/usr/bin/env python3
"""Measures the time and memory of capturing a million dispatches, each with other pushed bytes.

The program is tests/host, so build with the tests. Choose its device with VK_LOADER_DRIVERS_SELECT.
"""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tool import Tool, parser, report

# Runs the program, then notes its peak memory and the time at which it ended.
METER = """import resource, subprocess, sys, time
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, time.monotonic(), flush=True)
"""


@dataclass
class Cost:
    program_s: float
    program_mib: float
    tool_s: float
    tool_mib: float


def peak_mib(process: int) -> float:
    """Of that process alone, where the system's totals would include its children; 0 once it has ended."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return sum(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM:"))


def cost_of(tool: Tool, before: list[str], dispatches: int) -> Cost:
    host = str(Path(tool.binary).parent / "tests" / "host" / "host")
    program = [sys.executable, "-c", METER, host, "many", str(dispatches), "1000", str(dispatches)]
    start = time.monotonic()
    tool_mib = 0.0
    with subprocess.Popen(
        [*before, *program], cwd=tool.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None:
            tool_mib = max(tool_mib, peak_mib(process.pid))
            time.sleep(0.005)
        output, errors = process.communicate()
    if process.returncode != 0:
        sys.exit(errors)
    program_mib, ended = map(float, output.split())
    return Cost(ended - start, program_mib, time.monotonic() - ended, tool_mib)


def measure(tool: Tool, dispatches: int) -> tuple[float, float]:
    """The seconds that the capture takes, and the MiB that it adds."""
    plain = cost_of(tool, [], dispatches)
    captured = cost_of(tool, [tool.binary, "capture", "many", "--"], dispatches)
    counted = json.loads((tool.folder / "many" / "profile.json").read_text())["dispatches"]
    if counted != dispatches:
        sys.exit(f"the profile has {counted} of {dispatches} dispatches")
    layer_mib = captured.program_mib - plain.program_mib
    print(
        f"{dispatches:,} dispatches: the program takes {plain.program_s:.2f} s alone, and "
        f"{captured.program_s:.2f} s and {layer_mib:.0f} MiB more under the layer; "
        f"then the tool takes {captured.tool_s:.2f} s and {captured.tool_mib:.0f} MiB",
        flush=True,
    )
    return captured.program_s + captured.tool_s, layer_mib + captured.tool_mib


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--dispatches", type=int, default=1_000_000)
    options = flags.parse_args()
    tool = Tool(options)
    quarter_s, _ = measure(tool, options.dispatches // 4)
    whole_s, mib = measure(tool, options.dispatches)
    report("memory of layer and tool together", f"{mib:.0f} MiB", "at most 256 MiB", mib <= 256)
    growth = whole_s / quarter_s
    report("time for 4 times the dispatches", f"{growth:.1f} times", "in proportion: under 5", growth < 5)


if __name__ == "__main__":
    main()
