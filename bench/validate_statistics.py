#!/usr/bin/env python3
"""Checks the statistics of `weft run` and `weft sweep` against known truths.

usage: [WEFT=build/weft] bench/validate_statistics.py [coverage] [verdict] [sweep]
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

WEFT = os.environ.get("WEFT", str(Path(__file__).resolve().parents[1] / "build" / "weft"))

COVERAGE_SEEDS = 200
COVERAGE_CASES = [
    "--topology mesh:8x8 --load 0.25",
    "--topology mesh:4x4 --load 0.4",
    "--topology mesh:4x4 --load 0.4 --cycles 2000",
    "--topology mesh:3x3 --load 0.3 --injection mmpp:ratio=3,burst=500 --precision 0.05",
]

VERDICT_SEEDS = 10
# Each network has a link that is full at exactly this load.
VERDICT_CASES = [
    ("--topology mesh:4 --traffic bitcomp", 1 / 2),
    ("--topology mesh:8x8 --traffic transpose", 1 / 7),
]


def weft(words: str) -> Any:
    command = [WEFT, *words.split(), "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def seeded_runs(words: str, seeds: int) -> list[Any]:
    return [weft(f"run {words} --seed {seed}") for seed in range(1, seeds + 1)]


def coverage() -> bool:
    """The long-run mean is that of all the seeds' packets together."""
    passed = True
    for words in COVERAGE_CASES:
        runs = seeded_runs(words, COVERAGE_SEEDS)
        truth = (sum(run["latency"]["mean"] * run["packets"]["measured"] for run in runs)
                 / sum(run["packets"]["measured"] for run in runs))
        covered = sum(abs(run["latency"]["mean"] - truth) <= (run["latency"]["ci95"] or 0)
                      for run in runs) / len(runs)
        print(f"{covered:.1%} of {len(runs)} intervals cover the mean: {words}", flush=True)
        passed &= covered >= 0.9
    return passed


def verdict() -> bool:
    passed = True
    for words, limit in VERDICT_CASES:
        for share, expected in ((0.99, "ok"), (1.01, "saturated")):
            runs = seeded_runs(f"{words} --load {share * limit:.6f}", VERDICT_SEEDS)
            right = sum(run["status"] == expected for run in runs)
            print(f"{right} of {len(runs)} are {expected} at {share:.0%} of the limit: {words}",
                  flush=True)
            passed &= right >= 0.9 * len(runs)
    return passed


def sweep() -> bool:
    words = "sweep --topology mesh:8x8 --traffic transpose --routing dor --routing duato"
    began, used = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    dor, duato = (curve["saturation"] for curve in weft(words)["curves"])
    used = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used
    print(f"dor saturates at {dor} ({7 * dor:.1%} of 1/7) and duato at {duato}, found in"
          f" {time.monotonic() - began:.1f} s ({used:.1f} s of CPU): weft {words}")
    return bool(0.95 <= 7 * dor <= 1.01 and duato >= 1.7 * dor)


def main() -> int:
    checks = {"coverage": coverage, "verdict": verdict, "sweep": sweep}
    names = sys.argv[1:] or list(checks)
    if not set(names) <= set(checks):
        print(__doc__, file=sys.stderr)
        return 2
    return 0 if all([checks[name]() for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
