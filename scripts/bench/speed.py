#!/usr/bin/env python3
"""How long whole runs take, and whether building pipelines side by side changes their compile times."""

import statistics
from pathlib import Path
from typing import Any

from tool import Tool, parser, report


def compile_times(result: Any) -> dict[tuple[str, str], float]:
    """Each pipeline's, under the first variant that used it."""
    first: dict[float, tuple[str, str]] = {}
    for experiment in result["experiments"]:
        for variant in experiment["variants"]:
            if variant["compile_ns"]:
                first.setdefault(variant["compile_ns"], (experiment["id"], variant["name"]))
    return {place: time for time, place in first.items()}


def compare_compile_times(what: str, together: Any, alone: Any) -> None:
    ours, theirs = compile_times(together), compile_times(alone)
    ratios = sorted(ours[place] / theirs[place] for place in ours.keys() & theirs.keys())
    within = sum(0.8 <= ratio <= 1.2 for ratio in ratios)
    measured = (
        f"{within} of {len(ratios)} within 20%; "
        f"median {statistics.median(ratios):.2f}×, from {ratios[0]:.2f}× to {ratios[-1]:.2f}×"
    )
    report(f"compile times of {what}, over those taken alone", measured, "all", within == len(ratios))


def timed(tool: Tool, seconds: int, *arguments: object) -> Any:
    result = tool.measure(*arguments)
    report(" ".join(map(str, arguments)), f"{tool.seconds:.1f} s", f"{seconds} s", tool.seconds <= seconds)
    return result


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--advise", type=Path, help="a case for ggml's conv2d, which the target is for")
    options = flags.parse_args()
    tool = Tool(options)
    timed(tool, 6, "study", "uniform")
    together = timed(tool, 25, "study")
    compare_compile_times("the studies", together, tool.measure("study", "--jobs", 1, "--max-time", 0.001))
    if options.advise:
        timed(tool, 15, "advise", options.advise.resolve())


if __name__ == "__main__":
    main()
