#!/usr/bin/env python3
"""Write a synthetic archive of snapshot files, for measuring speed and scale.

Each row is a complete row of the starter snapshot, moved to a made-up machine and
model, with its rates and times scaled together so that it stays self-consistent.
One row in every --duplicate-every is an undeclared, relabelled copy of an earlier
row. The planted pairs are printed as JSON. The figures are not measurements.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

STARTER = Path(__file__).resolve().parents[1] / "archive/results/homelab-2026-09-30.json"
RATES = {"decode", "prefill", "decode_tps", "prefill_tps", "median_decode_tps", "median_prefill_tps"}
TIMES = {"latency", "wall", "ttft", "wall_s", "elapsed_s", "ttft_s"}
QUANTS = ["Q2_K_XL", "IQ4_XS", "Q4_K_M", "Q8_0"]


def scaled(node: Any, speed: float, factor: float = 1.0) -> Any:
    """Return a copy of node with rates multiplied, and times divided, by speed."""
    if not isinstance(node, dict):
        return node if node is None or factor == 1.0 else node * factor
    copy = {}
    for key, value in node.items():
        inner = speed if key in RATES else 1 / speed if key in TIMES else 1.0 if key == "n" else factor
        copy[key] = scaled(value, speed, inner)
    return copy


def machine(template: dict[str, Any], number: int) -> dict[str, Any]:
    return template | {"name": f"Rig {number}", "installed_gpus": f"1 × Card {number} 24 GB"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--shape", choices=["spread", "one-model", "repeats"], default="spread",
                        help="many machines and models, one of each, or one setup and workload")
    parser.add_argument("--rows-per-file", type=int, default=100)
    parser.add_argument("--duplicate-every", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    starter = json.loads(STARTER.read_text(encoding="utf-8"))
    templates = [r for r in starter["runs"] if r["status"] == "complete" and not r.get("duplicate_of")]
    machines, models = max(2, args.runs // 200), max(2, args.runs // 100)
    quants = QUANTS
    if args.shape != "spread":
        machines = models = 1
    if args.shape == "repeats":
        templates, quants = templates[:1], QUANTS[:1]
    slowest, fastest = (0.95, 1.05) if args.shape == "repeats" else (0.4, 4.0)
    results = args.archive / "results"
    results.mkdir(parents=True, exist_ok=True)

    planted: list[list[str]] = []
    earlier: list[dict[str, Any]] = []
    for part, start in enumerate(range(0, args.runs, args.rows_per_file)):
        rows = []
        for index in range(start, min(start + args.rows_per_file, args.runs)):
            labels = {"id": f"run-{index + 1}", "run": f"synthetic/{index + 1}.jsonl"}
            if earlier and (index + 1) % args.duplicate_every == 0:
                original = earlier.pop(rng.randrange(len(earlier)))
                rows.append(original | labels | {"runtime": "llama.cpp"})
                planted.append([original["id"], labels["id"]])
                continue
            rig, family, quant = rng.randrange(machines), f"Model{rng.randrange(models)}-27B", rng.choice(quants)
            row = scaled(rng.choice(templates), rng.uniform(slowest, fastest)) | labels | {
                "model": f"{family} · {quant}",
                "model_family": family,
                "quant": quant,
                "hardware": f"Rig {rig}",
                "gpu_count": 1,
                "gpu_used": f"1 × Card {rig} 24 GB",
                "date": f"2026{rng.randint(1, 9):02}{rng.randint(1, 28):02}T{rng.randrange(24):02}0000Z",
            }
            rows.append(row)
            if index % 50 == 0:
                earlier.append(row)
        rigs = sorted({int(row["hardware"].split()[1]) for row in rows})
        document = starter | {
            "scope": "Synthetic rows for a scale test.",
            "source_sha256": f"{rng.getrandbits(256):064x}",
            "hardware": [machine(starter["hardware"][1], rig) for rig in rigs],
            "runs": rows,
        }
        text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
        (results / f"synthetic-{part:05}.json").write_text(text, encoding="utf-8")
    print(json.dumps({"runs": args.runs, "duplicates": planted}))


if __name__ == "__main__":
    main()
