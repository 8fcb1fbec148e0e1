#!/usr/bin/env python3
"""Whether identical runs of all studies pass `unswitch diff`, each against each."""

import itertools
import json
import subprocess
from pathlib import Path

from tool import Tool, parser, report


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--runs", type=int, default=5)
    flags.add_argument("--keep", type=Path, help="a folder that keeps the result files")
    options = flags.parse_args()
    tool = Tool(options)
    folder = (options.keep or tool.folder).resolve()
    paths = [folder / f"studies{index}.json" for index in range(options.runs)]
    for path in paths:
        experiments = tool.measure("study", "-o", path)["experiments"]
        dipped = sum(experiment["clock_slowdown"] is not None for experiment in experiments)
        print(
            f"{tool.seconds:.0f} s; a dip remains in {dipped} of {len(experiments)} experiments", flush=True
        )

    pairs = list(itertools.combinations(paths, 2))
    failed = 0
    for pair in pairs:
        statuses = []
        for old, new in (pair, pair[::-1]):
            command = [tool.binary, "diff", str(old), str(new), "--strict", "--format", "json"]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            statuses.append(done.returncode)
            print(f"{old.stem}, {new.stem}: {json.loads(done.stdout)['conclusion']}")
        failed += any(statuses)
    report("pairs that fail in either order", f"{failed} of {len(pairs)}", "none", failed == 0)


if __name__ == "__main__":
    main()
