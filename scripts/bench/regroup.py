#!/usr/bin/env python3
"""Holds regroup.glsl to its targets, on the `mixed` study's own modules, and prints Markdown tables.

The first table has 26 random types: the plain switch, the default tile, the best tile and the CUDA peer,
whose sort within tiles is shown with its best shape and ranking at each depth.
The second has one type for all items, and gives the worst of the 26.
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path
from typing import Any

from tool import ROOT, Tool, parser

TYPES = 26
DEPTHS = (1, 16, 64, 256)
TILES = ((128, 8), (256, 4), (256, 8), (320, 8), (384, 6), (384, 8), (512, 5), (512, 6), (512, 7), (768, 6))

# For an H100 and 2^24 items. Another card's targets scale with its plain switch.
TARGET_US = {1: 99, 16: 113, 64: 252, 256: 840}
SWITCH_US = {1: 341, 16: 933, 64: 3730, 256: 11620}
DEFAULT_OVER_BEST = 1.20
ONE_TYPE_OVER_SWITCH = 1.05

Json = dict[str, Any]


def regrouped(name: str, **spec: int) -> Json:
    shader = str(ROOT / "spirv" / "mixed_regroup_26.spv")
    variant: Json = {"name": name, "shader": shader, "per-thread": "REGROUP_PER_THREAD"}
    return {**variant, "spec": spec} if spec else variant


def measure(options: argparse.Namespace, variants: list[Json], shapes: list[tuple[str, int]]) -> Json:
    """Runs the plain switch and `variants` on each shape: a fill for the types, and a depth."""
    items = options.items
    case = {
        "threads": items,
        "push": {"count": items},
        "buffers": {"1": f"f32:{items}:random:0.4:0.75", "2": f"f32:{items}"},
        "atol": 1e-4,
        "variants": [{"name": "switch", "shader": str(ROOT / "spirv" / "mixed_switch_26.spv")}, *variants],
        "shapes": [
            {"name": f"shape{i}", "buffers": {"0": f"u32:{items}:{fill}"}, "push": {"depth": depth}}
            for i, (fill, depth) in enumerate(shapes)
        ],
    }
    tool = Tool(options)
    (tool.folder / "regroup.yaml").write_text(json.dumps(case), encoding="utf-8")
    result: Json = tool.measure("run", "regroup.yaml", "--max-time", 0.15)
    print(f"\n{result['device']['name']}, {result['device']['driver']}, {items} items")
    return result


def times_us(experiment: Json) -> dict[str, float]:
    return {v["name"]: v["median_ns"] / 1000 for v in experiment["variants"] if v["status"] == "ok"}


def print_row(title: str, cells: list[str]) -> None:
    print("| " + " | ".join([title, *cells]) + " |")


def print_header(title: str) -> None:
    print()
    print_row(title, [f"depth {depth}" for depth in DEPTHS])
    print("|---" + "|--:" * len(DEPTHS) + "|")


def judged(text: str, met: bool) -> str:
    return text if met else f"{text} (missed)"


def print_peer(peer: Path) -> None:
    rows = list(csv.DictReader(subprocess.check_output([peer.resolve()], text=True).splitlines()))
    for variant in dict.fromkeys(row["variant"] for row in rows):
        cells = []
        for depth in DEPTHS:
            tunings = [row for row in rows if row["variant"] == variant and int(row["depth"]) == depth]
            best = min(tunings, key=lambda row: float(row["median_us"]))
            which = f" ({best['tuning']}, the best of {len(tunings)})" if best["tuning"] else ""
            cells.append(f"{float(best['median_us']):.0f}{which}")
        print_row(f"CUDA {variant}, on {rows[0]['device']}", cells)


def random_types(options: argparse.Namespace) -> None:
    tiles = [regrouped(f"{t}x{n}", REGROUP_THREADS=t, REGROUP_PER_THREAD=n) for t, n in TILES]
    shapes = [(f"random:0:{TYPES - 1}", depth) for depth in DEPTHS]
    result = measure(options, [regrouped("default"), *tiles], shapes)
    times = [times_us(experiment) for experiment in result["experiments"]]
    print_header(f"{TYPES} random types, µs")
    if options.cuda_peer:
        print_peer(options.cuda_peer)
    for name in times[0]:
        print_row(name, [f"{each[name]:.0f}" for each in times])

    as_stated = "H100" in result["device"]["name"] and options.items == "16M"
    targets, margins = [], []
    for depth, each in zip(DEPTHS, times, strict=True):
        best = min(time for name, time in each.items() if name != "switch")
        target = TARGET_US[depth] * (1 if as_stated else each["switch"] / SWITCH_US[depth])
        targets.append(judged(f"{best:.0f} / {target:.0f}", best <= target))
        margins.append(judged(f"{each['default'] / best:.2f}", each["default"] <= best * DEFAULT_OVER_BEST))
    print_row("best tile / target", targets)
    print_row(f"default over best, at most {DEFAULT_OVER_BEST:.2f}", margins)


def one_type(options: argparse.Namespace) -> None:
    shapes = [(f"const:{kind}", depth) for depth in DEPTHS for kind in range(TYPES)]
    experiments = measure(options, [regrouped("default")], shapes)["experiments"]
    ratios = [experiment["variants"][1]["ratio"]["value"] for experiment in experiments]
    by_depth = [ratios[start : start + TYPES] for start in range(0, len(ratios), TYPES)]
    print_header("One type, default over switch")
    print_row("best type", [f"{min(each):.3f}" for each in by_depth])
    print_row("mean", [f"{sum(each) / TYPES:.3f}" for each in by_depth])
    worst = [
        judged(f"{max(each):.3f}, type {each.index(max(each))}", max(each) <= ONE_TYPE_OVER_SWITCH)
        for each in by_depth
    ]
    print_row(f"worst, at most {ONE_TYPE_OVER_SWITCH}", worst)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--cuda-peer", type=Path, help="cuda_mixed, built from tests/cuda")
    flags.add_argument("--items", default="16M", help="a count, with K or M (default 16M, as in the peer)")
    tables = {"random": random_types, "one-type": one_type}
    flags.add_argument("--only", choices=tables, help="print just this table")
    options = flags.parse_args()
    for name, print_table in tables.items():
        if options.only in (None, name):
            print_table(options)


if __name__ == "__main__":
    main()
