#!/usr/bin/env python3
"""Give benchbook oversized and lopsided archives, under a cap on memory and time.

Each oversized archive must be refused with a message that names the limit or fault.
Each lopsided one must give a site, or its command's answer. The caps lie far
above what a case needs, and below what a missing limit or a quadratic step takes.
It needs Linux, whose limit on data also covers mapped memory.
"""

import argparse
import gzip
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
MEMORY_CAP = 3_000_000_000
CPU_CAP_S = 90
RUNS = 20_000
HEADER = "hardware,model,input_tokens,output_tokens,context,decode_tps\n"
BATCHED = "|PP|TG|B|N_KV|T_PP s|S_PP t/s|T_TG s|S_TG t/s|T s|S t/s|\n" + "|-" * 10 + "|\n"

Files = dict[str, str | bytes]


@dataclass(frozen=True)
class Case:
    name: str
    files: Callable[[], Files]
    refusal: str = ""  # what the message must say; empty if the command must succeed
    command: tuple[str, ...] = ("site",)


def repeated(count: int, template: str, separator: str = "") -> str:
    """Join count copies of template, with # standing for each one's number."""
    return separator.join(template.replace("#", str(i + 1)) for i in range(count))


def table(count: int, row: str = "Rig,Heron,512,128,4096,10.#1") -> str:
    return HEADER + repeated(count, row + "\n")


def alias_bomb() -> str:
    return "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1},' * 9}]\n" for i in range(1, 20))


def beyond_a_limit() -> Iterator[Case]:
    yield Case("file size", lambda: {"a.json": bytes(257 * MIB)}, "limit of 256 MiB")
    yield Case("gzip bombs", lambda: {f"{i}.json.gz": gzip.compress(bytes(MIB)) * 4096 for i in range(8)}, "unpacked, .* 256 MiB")
    yield Case("nesting", lambda: {"a.json": "[" * 100 * MIB}, "nested deeper than the limit of 100")
    yield Case("string", lambda: {"a.json": '{"a": "' + "x" * 100 * MIB + '"}'}, "string is longer than the limit")
    yield Case("values", lambda: {"a.json": '{"a": [' + "1," * 100 * MIB + "1]}"}, "8,000,000 values")
    yield Case("listed numbers", lambda: {"a.json": '{"a": [[' + "1," * 100 * MIB + "1]]}"}, "16,000,000 numbers")
    yield Case("listed numbers of a wrong type", lambda: {"a.json": '{"duration": 1, "completed": 1, "total_input_tokens": 1, "ttfts": [['
               + "1," * 15_900_000 + "1]]}"}, "expected number")
    yield Case("documents", lambda: {"a.jsonl": "{}\n" * 15_000_000}, "8,000,000 values")
    yield Case("lines", lambda: {"a.txt": "x" + "\n" * 200 * MIB, "a.txt.meta.yaml": "hardware: h"}, "16,000,000 lines")
    yield Case("prose", lambda: {"a.md": "|a|b|\n|-|-|\n" * 7_000_000, "a.md.meta.yaml": "hardware: h"}, "1,000,000 lines outside JSON")
    yield Case("table rows", lambda: {"a.csv": table(900_000)}, "100,000 runs")
    yield Case("JSON rows", lambda: {"a.json": '{"snapshot": "x", "runs": [' + repeated(10**6, '{"id": "#", "status": "complete"}', ",") + "]}"}, "100,000 runs")
    yield Case("console blocks", lambda: {"a.txt": "== Serving Benchmark Result ==\nSuccessful requests: 1\n" * 400_000}, "100,000 runs")
    yield Case("violations", lambda: {"a.json": '{"snapshot": "x", "runs": [], "definitions": {' + repeated(500_000, '"k#": 1', ",") + "}}"}, "expected string")
    yield Case("YAML aliases", lambda: {"benchbook.yaml": alias_bomb()}, "aliases expanded")
    yield Case("settings", lambda: {"a.csv": table(10), "meta.yaml": "settings:\n" + repeated(200_000, " s#: 1\n")}, "at most 1,000 keys")
    yield Case("shared text", lambda: {"a.csv": table(RUNS), "meta.yaml": "notes:\n" + " - n\n" * 400_000}, "512 MiB")
    yield Case("pattern", lambda: {"a" * 60: table(1), "benchbook.yaml": 'ignore: ["' + "{a,a}" * 40 + 'b"]'}, "groups in braces")
    yield Case("path rules", lambda: {"a.csv": table(1), "benchbook.yaml": "paths:\n" + repeated(50_000, "- {match: a#}\n")}, "2,?000")
    yield Case("path pattern", lambda: {"a.csv": table(1), "benchbook.yaml": 'paths: [{match: "' + "*a" * MIB + '"}]'}, "limit of 1000 bytes")
    yield Case("table maps", lambda: {"a.csv": table(1), "a.csv.meta.yaml": "tables:\n" + repeated(50_000, "- {under: a#}\n")}, "200")
    yield Case("batched rows", lambda: {"a.log": BATCHED + "|512|128|1|640|0.128|4000|1|128|1.128|567.38|\n" * 150_000}, "100,000 runs")
    update = ("table", "--update", "archive/.tables.md")
    yield Case("marked file", lambda: {"a.csv": table(1), ".tables.md": "x" * 5 * MIB}, "limit of 4 MiB", update)
    yield Case("marked tables", lambda: {"a.csv": table(1), ".tables.md": "<!-- benchbook:table -->\n<!-- /benchbook -->\n" * 50_000}, "100", update)


def lopsided() -> Iterator[Case]:
    yield Case("one setup", lambda: {"a.csv": table(RUNS)})
    yield Case("a workload for each run", lambda: {"a.csv": table(RUNS, "Rig,Heron,#,128,4096,10.#1")})
    yield Case("a setting for each run", lambda: {"a.csv": table(RUNS, "Rig,Heron,512,128,#,10.#1")})
    yield Case("a machine and a note for each run", lambda: {"a.csv": table(RUNS, "Rig #,Heron,512,128,4096,10.#1")}
               | {f"notes/hardware/rig-{i + 1}.md": "Loud." for i in range(RUNS)})
    yield Case("many machines that meet twice", lambda: {
        "a.csv": table(RUNS // 2, "Rig #,Heron,512,128,4096,10.#1") + repeated(RUNS // 2, "Rig #,Wren,512,128,4096,20.#1\n")})
    yield Case("two machines that meet often", lambda: {
        "a.csv": table(RUNS // 2, "Rig,Heron #,512,128,4096,10.#1") + repeated(RUNS // 2, "Desk,Heron #,512,128,4096,20.#1\n")})
    yield Case("an acceptance for each run", lambda: {
        "a.csv": table(3 * RUNS, ",Heron,512,128,4096,10.#1"),
        "benchbook.yaml": "accept:\n" + repeated(3 * RUNS, '- {rule: missing-identity, run: "#", reason: Lost.}\n')})
    yield Case("a case for each arm", lambda: {"a.json": "{" + repeated(RUNS, '"g/mtp#": {"startup": true, "decode_tps": {"c#": 10.#1}}', ",") + "}"})
    yield Case("one study of all files", lambda: {"meta.yaml": "study: all"}
               | {f"{i}.csv": HEADER + f"Rig,Heron,512,128,{i},10.{i}1\n" for i in range(RUNS)})
    yield Case("a pattern that backtracks", lambda: {"a" * 200 + ".csv": table(1), "benchbook.yaml": 'paths: [{match: "' + "*a" * 100 + '{model}b"}]'})
    yield Case("a long telemetry log", lambda: {"a.csv": table(1), "a-gpu.csv": "t,power_w\n" + repeated(3_000_000, "#,200\n")})
    yield Case("a word for each file", lambda: {f"w{i}/run_{i}.csv": HEADER + f"Rig,Heron,512,128,4096,10.{i}1\n" for i in range(5000)}, command=("suggest",))
    yield Case("long names", lambda: {"a.csv": table(8, "R" * 4 * MIB + "#," + "m-" * MIB + ",512,128,4096,10.#1")})
    yield Case("long notes", lambda: {
        "a.csv": table(1), "notes/links.md": "[a](" * 1_000_000, "notes/quotes.md": ">" * 60_000,
        "notes/table.md": "|a" * 5000 + "\n" + "|-" * 5000 + "\n" + "a\n" * 20_000})


def apply_caps() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_S, CPU_CAP_S))


def problem_of(case: Case, program: Path, folder: Path) -> str:
    for name, content in case.files().items():
        path = folder / "archive" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    # Eight workers show a limit that holds for each of them, and not for all together.
    done = subprocess.run([program, *case.command], cwd=folder, env=os.environ | {"GOMAXPROCS": "8"}, preexec_fn=apply_caps,
                          capture_output=True, text=True, check=False)
    if done.returncode != (1 if case.refusal else 0) or not re.search(case.refusal, done.stderr):
        return f"exit status {done.returncode}: {done.stderr[:400]}"
    return ""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--case", action="append", help="try only the cases of this name")
    args = parser.parse_args()
    program: Path = args.program.resolve()
    failed = False
    for case in [*beyond_a_limit(), *lopsided()]:
        if args.case and case.name not in args.case:
            continue
        before = cpu_seconds()
        with tempfile.TemporaryDirectory() as folder:
            problem = problem_of(case, program, Path(folder))
        print(f"{'FAILED' if problem else 'ok':6} {cpu_seconds() - before:5.1f} s  {case.name} {problem}".rstrip(), flush=True)
        failed = failed or bool(problem)
    sys.exit(failed)


if __name__ == "__main__":
    main()
