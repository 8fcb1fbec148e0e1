#!/usr/bin/env python3
"""How long five forms of one shader take for four AMD chips, and whether the figures repeat."""

import json
import statistics

from tool import ROOT, Tool, parser, report

CHIPS = "amd:vega10,amd:navi10,amd:navi21,amd:navi31"
FORMS = "spec,push,ubo,baked,hoisted"


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--runs", type=int, default=10)
    options = flags.parse_args()
    tool = Tool(options)
    seconds = []
    figures = set()
    for _ in range(options.runs):
        result = tool.answer("compile", ROOT / "examples" / "blur.yaml", "--forms", FORMS, "--target", CHIPS)
        seconds.append(tool.seconds)
        figures.add(json.dumps(result["experiments"]))
    compiled = sum(
        variant["status"] == "ok" for each in result["experiments"] for variant in each["variants"]
    )
    print(result["device"]["driver"])
    measured = f"{statistics.median(seconds):.2f} s, and {max(seconds):.2f} s at most"
    report(f"{compiled} variants, from GLSL", measured, "20 in 2 s", compiled == 20 and max(seconds) <= 2)
    report(f"distinct sets of figures in {options.runs} runs", str(len(figures)), "1", len(figures) == 1)


if __name__ == "__main__":
    main()
