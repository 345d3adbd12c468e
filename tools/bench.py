#!/usr/bin/env python3
"""Measure benchbook against its targets of speed and size, and print a Markdown table.

The commands of a comparison take turns, and each figure is the median of its
rounds. Memory is the peak resident size. The inputs are generated into --work
once and kept. The exit status is 1 if a command fails or reads too little; a
target that is missed is only marked.
"""

import argparse
import shutil
import sys
from pathlib import Path

from benchmarks.inputs import ROOT, Inputs
from benchmarks.measure import Timer
from benchmarks.rows import PROGRAMS, ROWS, Bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", action="append", choices=list(ROWS), help="measure only this; may be repeated")
    parser.add_argument("--work", type=Path, default=ROOT / ".cache/bench", help="the folder that keeps the generated inputs")
    parser.add_argument("--rounds", type=int, default=5, help="rounds for each figure; the longest commands get half")
    parser.add_argument("--cpu", action="store_true", help="compare processor time and not elapsed time, on a busy machine")
    parser.add_argument("--program", type=Path, default=ROOT / "bin/benchbook", help="the benchbook to measure")
    parser.add_argument("--site", type=Path, action="append", default=[], help="a built site for the row `page`; may be repeated")
    args = parser.parse_args()

    names: list[str] = args.row or list(ROWS)
    for name in names:
        if name in PROGRAMS and not shutil.which(PROGRAMS[name]):
            sys.exit(f"{PROGRAMS[name]} is not on the PATH; docs/performance.md says how to install it")
    bench = Bench(str(args.program.resolve()), Inputs(args.work.resolve()), Timer(args.cpu), args.rounds, args.site)
    print("| Work | benchbook | Against | Result | Target | |\n|---|---|---|---|---|---|", flush=True)
    for name in names:
        for row in ROWS[name](bench):
            print(row, flush=True)


if __name__ == "__main__":
    main()
