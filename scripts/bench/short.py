#!/usr/bin/env python3
"""Verdicts on a dispatch of a few microseconds, where one tick of the clock is near the threshold."""

import statistics
from collections import Counter

from engine import Engine
from tool import Tool, parser, report

FEW_STEPS, MANY_STEPS = 32, 1056


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--microseconds", type=float, default=3)
    flags.add_argument("--percent", type=float, default=3, help="the planted slowdown")
    options = flags.parse_args()
    engine = Engine(Tool(options))
    engine.threads = "4K"
    print(engine.device["name"], engine.device["driver"])

    both = engine.run("--push", f"steps={FEW_STEPS},run=0", "--tune", f"steps={FEW_STEPS},{MANY_STEPS}")
    few_ns, many_ns = (variant["median_ns"] for variant in both["experiments"][0]["variants"])
    step_ns = (many_ns - few_ns) / (MANY_STEPS - FEW_STEPS)
    wanted_ns = 1000 * options.microseconds
    # Multiples of 4 suit an unrolled loop.
    engine.steps = FEW_STEPS + 4 * max(0, round((wanted_ns - few_ns) / step_ns / 4))

    experiments = engine.repeat(200, "TWIN=1,2")
    time_ns = statistics.median(each["variants"][0]["median_ns"] for each in experiments)
    verdicts = Counter(each["variants"][1]["verdict"] for each in experiments)
    met = verdicts["same"] >= 190 and verdicts["faster"] + verdicts["slower"] <= 1
    report(f"{time_ns / 1000:.2f} µs against itself", str(dict(verdicts)), "190 same, at most 1 false", met)
    print(f"       {sum(each['clock_slowdown'] is not None for each in experiments)} had a clock warning")

    extra = 4 * max(1, round(time_ns * options.percent / 100 / step_ns / 4))
    slowed = [
        each["variants"][1] for each in engine.repeat(100, f"steps={engine.steps},{engine.steps + extra}")
    ]
    real = 100 * (statistics.median(variant["ratio"]["value"] for variant in slowed) - 1)
    found = sum(variant["verdict"] == "slower" for variant in slowed)
    report(f"a planted slowdown of {real:.2f}%", f"slower in {found} of 100", "95", found >= 95)


if __name__ == "__main__":
    main()
