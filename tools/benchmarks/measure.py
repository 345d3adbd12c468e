"""Time commands, and take their peak memory.

A child's peak counts that of this process, so nothing here may hold a large input.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    command: list[str]
    cwd: Path
    source: Path  # read before each round, so that it is in the page cache
    status: int = 0
    output: Path | None = None  # removed before each round, off the clock


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def files_below(folder: Path) -> list[Path]:
    return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]


def bytes_below(folder: Path) -> int:
    return sum(os.path.getsize(os.path.join(parent, name)) for parent, _, names in os.walk(folder) for name in names)


def warm(folder: Path) -> None:
    for path in files_below(folder):
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


@dataclass(frozen=True)
class Timer:
    cpu: bool  # user and system time in place of elapsed time

    def once(self, job: Job) -> Cost:
        if job.output:
            shutil.rmtree(job.output, ignore_errors=True)
            os.sync()
        warm(job.source)
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(job.command, cwd=job.cwd, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != job.status:
                errors.seek(0)
                sys.exit(f"{' '.join(job.command[:4])} in {job.cwd}: exit status {process.returncode}, "
                         f"expected {job.status}\n{errors.read(2000).decode(errors='replace')}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(usage.ru_utime + usage.ru_stime if self.cpu else elapsed, peak / 1e6)

    def medians(self, jobs: list[Job], rounds: int) -> list[Cost]:
        turns = [[self.once(job) for job in jobs] for _ in range(rounds)]
        return [
            Cost(statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs))
            for costs in zip(*turns)
        ]
