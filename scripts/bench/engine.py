#!/usr/bin/env python3
"""How far the engine's verdicts and times can be trusted, and how long they take. See docs/method.md."""

import statistics
from collections import Counter
from typing import Any

from tool import Tool, parser, report

RUNS_IN_A_PROCESS = 10

# TWIN changes nothing, but makes the driver build a second pipeline. `run` changes nothing either.
SHADER = """#version 450
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint TWIN = 1;
layout(binding = 0) readonly buffer In { float inputs[]; };
layout(binding = 1) writeonly buffer Out { float outputs[]; };
layout(push_constant) uniform Push { uint steps, run; };
void main() {
    float value = inputs[gl_GlobalInvocationID.x];
    // It settles, so more steps change no result.
    for (uint i = 0; i < steps; i++) value = value * value * 0.5 + 0.2;
    outputs[gl_GlobalInvocationID.x] = value + float((run ^ TWIN) >> 16);
}
"""


class Engine:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        (tool.folder / "loop.comp").write_text(SHADER)
        self.threads = "4K"
        self.device = self.run("--push", "steps=64,run=0", "--check")["device"]
        self.is_software = self.device["kind"] == "software"
        self.threads = "16K" if self.is_software else "4M"
        self.steps = 512

    def run(self, *flags: object) -> Any:
        buffers = ["--buffer", f"0=f32:{self.threads}:random:0:1", "--buffer", f"1=f32:{self.threads}"]
        return self.tool.measure("run", "loop.comp", *buffers, "--threads", self.threads, *flags)

    def repeat(self, runs: int, tuning: str) -> list[Any]:
        flags = ["--push", f"steps={self.steps}", "--tune", tuning, "--sweep", f"run=1..{RUNS_IN_A_PROCESS}"]
        flags += ["--max-time", "0.25"] if self.is_software else []
        processes = range(1, runs // RUNS_IN_A_PROCESS + 1)
        return [each for seed in processes for each in self.run(*flags, "--seed", seed)["experiments"]]

    def against_itself(self) -> None:
        experiments = self.repeat(200, "TWIN=1,2")
        verdicts = Counter(experiment["variants"][1]["verdict"] for experiment in experiments)
        false = verdicts["faster"] + verdicts["slower"]
        if self.is_software:
            report("a variant against itself", str(dict(verdicts)), "at most 10 false of 200", false <= 10)
            return
        met = false <= 2 and verdicts["same"] >= 190
        report("a variant against itself", str(dict(verdicts)), "at most 2 false, 190 same", met)
        spent = sorted((each["warm_up_ns"] + each["sampling_ns"]) / 1e6 for each in experiments)
        size = statistics.median(each["variants"][0]["median_ns"] for each in experiments) / 1e3
        measured = f"median {statistics.median(spent):.0f} ms, longest {spent[-1]:.0f} ms, for {size:.0f} µs"
        report("warm-up and sampling of a pair", measured, "100 ms", spent[-1] <= 100)

    def planted(self) -> None:
        percent = 50 if self.is_software else 2
        # Time is not in proportion to steps, so the slope is measured. Multiples of 4 suit an unrolled loop.
        both = self.run(
            "--push", f"steps={self.steps},run=0", "--tune", f"steps={self.steps},{2 * self.steps}"
        )
        slope = both["experiments"][0]["variants"][1]["ratio"]["value"] - 1
        extra = 4 * round(self.steps * percent / 100 / slope / 4)
        slowed = [
            each["variants"][1] for each in self.repeat(100, f"steps={self.steps},{self.steps + extra}")
        ]
        real = 100 * (statistics.median(variant["ratio"]["value"] for variant in slowed) - 1)
        found = sum(variant["verdict"] == "slower" for variant in slowed)
        report(
            f"a planted slowdown of {real:.2f}%",
            f"slower in {found} of 100",
            f"95 at {percent}%",
            found >= 95,
        )

    def separate_processes(self) -> None:
        runs = [
            self.run("--push", "run=0", "--sweep", "steps=256,1024,8192")["experiments"] for _ in range(5)
        ]
        for same in zip(*runs, strict=True):
            medians = [experiment["variants"][0]["median_ns"] for experiment in same]
            spread = 100 * (max(medians) / min(medians) - 1)
            report(
                f"five processes at {min(medians) / 1e3:.0f} µs", f"{spread:.2f}% apart", "1%", spread <= 1
            )


def main() -> None:
    engine = Engine(Tool(parser(__doc__).parse_args()))
    print(engine.device["name"], engine.device["driver"])
    engine.against_itself()
    engine.planted()
    if not engine.is_software:
        engine.separate_processes()


if __name__ == "__main__":
    main()
