#!/usr/bin/env python3
"""Time benchbook side by side with Hugo and check-jsonschema, and print the ratios.

The commands of a comparison take turns, and each figure is the median of its
rounds. Memory is the peak resident size. The inputs are generated into --work
once and kept. The exit status is 1 if a planted duplicate is missed, or another
is reported; a target that is missed is only marked.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BENCHBOOK = str(ROOT / "bin/benchbook")
SCHEMA = str(ROOT / "schema/json/snapshot.schema.json")
SNAPSHOT = ROOT / "archive/results/homelab-2026-09-30.json"
BASE_RUNS = 10_000


@dataclass(frozen=True)
class Job:
    command: list[str]
    cwd: Path
    status: int = 0
    output: Path | None = None  # removed before each round, off the clock


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def warm(folder: Path) -> None:
    """Read the input once, so that every round finds it in the page cache."""
    for parent, _, names in os.walk(folder):
        for name in names:
            Path(parent, name).read_bytes()


def run_once(job: Job) -> Cost:
    if job.output:
        shutil.rmtree(job.output, ignore_errors=True)
        os.sync()
    warm(job.cwd / "archive" if (job.cwd / "archive").exists() else job.cwd)
    start = time.perf_counter()
    process = subprocess.Popen(job.command, cwd=job.cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != job.status:
        sys.exit(f"{' '.join(job.command[:4])} in {job.cwd}: exit status {process.returncode}, expected {job.status}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def measure(jobs: list[Job], rounds: int) -> list[Cost]:
    turns = [[run_once(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs))
        for costs in zip(*turns)
    ]


def row(work: str, ours: object, theirs: object, result: str, target: str, met: bool) -> None:
    print(f"| {work} | {ours} | {theirs} | {result} | {target}{'' if met else ' **missed**'} |", flush=True)


def generate(folder: Path, runs: int, rows_per_file: int) -> Path:
    planted = folder / "planted.json"
    if not planted.exists():
        script = [sys.executable, str(ROOT / "tools/make-archive.py"), str(runs), str(folder / "archive")]
        planted.write_bytes(subprocess.check_output([*script, "--rows-per-file", str(rows_per_file)]))
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "add", "archive"], cwd=folder, check=True)
    return folder


def check_duplicates(folder: Path) -> None:
    """Compare in a child, as a large heap here would count toward later children's peak."""
    subprocess.run([sys.executable, __file__, "--check-duplicates", str(folder)], check=True)


def compare_duplicates(folder: Path) -> None:
    report = subprocess.run([BENCHBOOK, "validate", "--format", "json"], cwd=folder, capture_output=True, check=False)
    found = {
        (finding["related"][0].split("/")[-1], finding["run"].split("/")[-1])
        for finding in json.loads(report.stdout)["findings"]
        if finding["rule"] == "duplicate"
    }
    planted = {tuple(pair) for pair in json.loads((folder / "planted.json").read_text())["duplicates"]}
    row(f"duplicates, {folder.name}", f"{len(found)} found", f"{len(planted)} planted", "", "the same pairs", found == planted)
    sys.exit(found != planted)


def validate_job(folder: Path, *flags: str) -> Job:
    return Job([BENCHBOOK, "validate", *flags], folder, status=1)  # the planted duplicates are errors


def staged_job(folder: Path) -> Job:
    return validate_job(folder, "--staged")


def site_job(folder: Path) -> Job:
    return Job([BENCHBOOK, "site"], folder, output=folder / "public")


def bench_site(base: Path, rounds: int) -> None:
    hugo = base / "hugo"
    if not hugo.exists():
        subprocess.run([sys.executable, str(ROOT / "tools/make-hugo-site.py"), str(base / "archive"), str(hugo)], check=True)
    ours, theirs = measure([site_job(base), Job(["hugo", "--quiet"], hugo, output=hugo / "public")], rounds)
    time_share, memory_share = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    row("`site`, 10,000 runs", ours, f"Hugo: {theirs}", f"{time_share:.2f}× the time, {memory_share:.2f}× the memory",
        "0.8×, 0.5×", time_share <= 0.8 and memory_share <= 0.5)


def bench_validate(base: Path, work: Path, rounds: int) -> None:
    checker = ["check-jsonschema", "--schemafile", SCHEMA]
    files = sorted(str(path) for path in (base / "archive/results").glob("*.json"))
    *ours, theirs = measure([validate_job(base), staged_job(base), Job(checker + files, base)], rounds)
    for name, cost in zip(["`validate`", "`validate --staged`"], ours):
        speedup = theirs.seconds / cost.seconds
        row(f"{name}, 10,000 runs", cost, f"check-jsonschema: {theirs}", f"{speedup:.1f}× faster", "10×", speedup >= 10)

    starter = work / "starter"
    (starter / "archive").mkdir(parents=True, exist_ok=True)
    shutil.copy(SNAPSHOT, starter / "archive")
    small, theirs = measure([Job([BENCHBOOK, "validate"], starter), Job([*checker, str(SNAPSHOT)], starter)], 3 * rounds)
    speedup = theirs.seconds / small.seconds
    row("`validate`, the starter's snapshot", small, f"check-jsonschema: {theirs}", f"{speedup:.1f}× faster", "5×", speedup >= 5)


def bench_scale(base: Path, folder: Path, runs: int, name: str, rounds: int) -> None:
    # Short commands vary most, and cost least to repeat.
    short = 3 * rounds if runs == BASE_RUNS else rounds
    for command, job, turns in [("validate", validate_job, short), ("validate --staged", staged_job, short), ("site", site_job, rounds)]:
        usual, ours = measure([job(base), job(folder)], turns)
        share = (ours.seconds / runs) / (usual.seconds / BASE_RUNS)
        row(f"`{command}`, {name}", ours, f"base case: {usual}", f"{share:.2f}× the time for each run",
            "1.3×, 3 GB", share <= 1.3 and ours.megabytes < 3000)


def report_size(site: Path) -> None:
    total = largest = 0
    for folder, _, names in os.walk(site):
        for name in names:
            size = os.path.getsize(os.path.join(folder, name))
            total += size
            largest = max(largest, size if name.endswith(".html") else 0)
    print(f"| the site, 100,000 runs | {total / 1e6:,.0f} MB | | largest page {largest / 1e3:.0f} KB | | |", flush=True)


def bench_explore(site: Path, rounds: int) -> None:
    command = ["go", "test", "./site", "-run", "^$", "-bench", "Explore", "-benchtime", f"{rounds}x"]
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"BENCHBOOK_BENCH_SITE": str(site)}, text=True)
    times = {what: float(ms) for ms, what in re.findall(r"([\d.]+) ms/(\w+)", output)}
    row("Explore, 100,000 runs", f"opens in {times['opening'] / 1e3:.1f} s", "", f"slowest filter or sort {times['change']:.0f} ms",
        "200 ms", times["change"] <= 200)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / ".cache/bench")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="leave out 100,000 runs")
    parser.add_argument("--check-duplicates", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.check_duplicates:
        compare_duplicates(args.check_duplicates)
    for program in ["hugo", "check-jsonschema", "git", *([] if args.quick else ["chromium"])]:
        if not shutil.which(program):
            sys.exit(f"{program} is not on the PATH; docs/performance.md says how to install it")

    work: Path = args.work.resolve()
    print("| Work | benchbook | Against | Result | Target |\n|---|---|---|---|---|", flush=True)
    base = generate(work / "10000-runs", BASE_RUNS, 100)
    bench_site(base, args.rounds)
    bench_validate(base, work, args.rounds)
    folders = [base, generate(work / "10000-files", BASE_RUNS, 1)]
    bench_scale(base, folders[-1], BASE_RUNS, "10,000 files", args.rounds)
    if not args.quick:
        folders.append(generate(work / "100000-runs", 100_000, 100))
        bench_scale(base, folders[-1], 100_000, "100,000 runs", min(3, args.rounds))
        report_size(folders[-1] / "public")
        bench_explore(folders[-1] / "public", args.rounds)
    for folder in folders:
        check_duplicates(folder)


if __name__ == "__main__":
    main()
