#!/usr/bin/env python3
"""Runs the search of `tune` on recorded spaces. Needs no GPU.

A space is a CSV file with a heading, a column for each key, and last a time, which is empty where the point
failed. Each gets a line: its name, then the median over the seeds of the best time found over the best that
exists, after 100 and after 200 trials. Their geometric means and the search's own cost go to standard error.
"""

import csv
import math
import statistics
import subprocess
import sys
from pathlib import Path

import tool

TRIALS = (100, 200)

Times = dict[tuple[str, ...], float]


def read_space(path: Path) -> Times:
    with path.open(newline="", encoding="utf-8-sig") as file:
        heading, *rows = [[cell.strip() for cell in row] for row in csv.reader(file) if row]
    if len(heading) < 2 or any(len(row) != len(heading) for row in rows):
        raise ValueError("each row needs a value for each key, and then a time")
    times = {tuple(row[:-1]): float(row[-1] or "inf") for row in rows}
    if not all(time > 0 for time in times.values()) or not any(map(math.isfinite, times.values())):
        raise ValueError("times must be positive, and at least one point must have one")
    return times


def describe(times: Times, seeds: int) -> str:
    """The space as search_replay.c reads it."""
    columns = [sorted(set(column)) for column in zip(*times, strict=True)]
    words: list[object] = [seeds, max(TRIALS), len(columns), len(times)]
    for values in columns:
        try:
            values[:] = sorted(values, key=float)
            words += [len(values), 1, *values]
        except ValueError:
            words += [len(values), 0, *range(len(values))]
    indices = [{value: index for index, value in enumerate(values)} for values in columns]
    places = {point: [index[value] for index, value in zip(indices, point, strict=True)] for point in times}
    for point in sorted(times, key=places.__getitem__):
        words += [*places[point], times[point]]
    return " ".join(map(str, words))


def main() -> None:
    flags = tool.parser(__doc__)
    flags.add_argument("spaces", nargs="+", type=Path, metavar="SPACE.csv")
    flags.add_argument("--seeds", type=int, default=15)
    options = flags.parse_args()
    replay = options.binary.resolve().with_name("search_replay")
    if not replay.exists():
        sys.exit(f"{replay} is missing; build the project, or name its build's unswitch with --binary")
    medians, seconds = [], []
    for path in options.spaces:
        try:
            times = read_space(path)
        except (OSError, ValueError) as error:
            sys.exit(f"{path}: {error}")
        done = subprocess.run(
            [replay], input=describe(times, options.seeds), capture_output=True, text=True, check=True
        )
        runs = [[float(word) for word in line.split()] for line in done.stdout.splitlines()]
        best = min(times.values())
        medians.append(
            [statistics.median(min(run[1 : 1 + count]) / best for run in runs) for count in TRIALS]
        )
        seconds += [run[0] for run in runs]
        print(path.stem, *(f"{median:.3f}" for median in medians[-1]), flush=True)
    means = " ".join(f"{statistics.geometric_mean(column):.3f}" for column in zip(*medians, strict=True))
    print(
        f"geometric mean {means}; one search took at most {max(seconds):.2f} s of CPU time", file=sys.stderr
    )


if __name__ == "__main__":
    main()
