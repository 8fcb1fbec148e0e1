#!/usr/bin/env python3
"""Measures the time and memory of capturing a million dispatches, each with other pushed bytes.

The program is tests/host, so build with the tests. Choose its device with VK_LOADER_DRIVERS_SELECT. The
replays' process is left out of the memory: it holds the driver and one case, however long the program ran.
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


def cost_of(tool: Tool, before: list[str], host: list[str]) -> Cost:
    program = [sys.executable, "-c", METER, *host]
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


def measure(tool: Tool, host: Path, dispatches: int, per_submission: int) -> tuple[float, float]:
    """The seconds that the capture takes, and the MiB that it adds."""
    program = [str(host), "many", str(dispatches), str(per_submission), str(dispatches)]
    plain = cost_of(tool, [], program)
    captured = cost_of(tool, [tool.binary, "capture", "many", "--"], program)
    profile = json.loads((tool.folder / "many" / "profile.json").read_text())
    if profile["dispatches"] != dispatches:
        sys.exit(f"the profile has {profile['dispatches']} of {dispatches} dispatches")
    layer_mib = captured.program_mib - plain.program_mib
    print(
        f"{dispatches:,} dispatches on {profile['device']['name']}: "
        f"the program takes {plain.program_s:.2f} s alone, and "
        f"{captured.program_s:.2f} s and {layer_mib:.0f} MiB more under the layer; "
        f"then the tool takes {captured.tool_s:.2f} s and {captured.tool_mib:.0f} MiB",
        flush=True,
    )
    return captured.program_s + captured.tool_s, layer_mib + captured.tool_mib


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--dispatches", type=int, default=1_000_000)
    flags.add_argument("--per-submission", type=int, default=1000, help="dispatches in a command buffer")
    flags.add_argument(
        "--host", type=Path, help="with its modules beside it; the default is the binary's own"
    )
    options = flags.parse_args()
    if options.device:
        flags.error("the program chooses the device; narrow its choice with VK_LOADER_DRIVERS_SELECT")
    tool = Tool(options)
    host = (options.host or Path(tool.binary).parent / "tests" / "host" / "host").resolve()
    tenth_s, _ = measure(tool, host, options.dispatches // 10, options.per_submission)
    whole_s, mib = measure(tool, host, options.dispatches, options.per_submission)
    report("memory of layer and tool together", f"{mib:.0f} MiB", "at most 256 MiB", mib <= 256)
    growth = whole_s / tenth_s
    report("time for 10 times the dispatches", f"{growth:.1f} times", "in proportion: under 12", growth < 12)


if __name__ == "__main__":
    main()
