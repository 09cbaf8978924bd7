#!/usr/bin/env python3
"""Times whole `weft booksim` processes beside BookSim 2, on one thread.

    BOOKSIM=path/to/booksim bench/booksim_speed.py [--rounds N] [WORKLOAD...]

Rounds are interleaved, and the speed-up is given by mean CPU time and by the least. Peak memory
comes from GNU time. The exit status is 1 if the two programs did not do the same work.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from booksim_common import CLOSING_BLOCK, ROOT, booksim_command, figures_in, weft_command

WORKLOADS = ROOT / "bench" / "workloads"
STABLE = ["mesh8", "torus16_long", "mesh32", "dragonfly1056_ugal", "mesh32_lowload"]
SATURATED = ["mesh8_saturated", "dragonfly72_saturated"]
WEFT_RUNS_A_ROUND = 10  # they are short, so it takes many to meet as much noise as BookSim does

# The programs draw different random numbers, and the lightest workload measures 1,000 packets.
SAME_WORK = {"Time taken": 0.05, "Accepted flit rate": 0.10, "Hops": 0.05}
SAME_LATENCY = {"Packet latency": 0.10}
# After the last delivery, only BookSim's clock waits for credits to cross a global link.
GLOBAL_LINK_CYCLES = 100


@dataclass
class Contender:
    command: list[str]
    seconds: list[float] = field(default_factory=list)
    mebibytes: float = 0
    figures: dict[str, list[float]] = field(default_factory=dict)

    def run(self, config: Path, wrapper: list[str]) -> float:
        """Returns the CPU time of the whole process."""
        with tempfile.TemporaryFile("w+") as log:
            process = subprocess.Popen([*wrapper, *self.command, str(config)], stdout=log,
                                       stderr=log)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            log.seek(0)
            output = log.read()
        if CLOSING_BLOCK not in output:
            sys.exit(f"{self.command[0]} gave no result on {config.name}:\n{output[-1000:]}")
        self.figures = figures_in(output)
        return float(usage.ru_utime + usage.ru_stime)

    def time(self, config: Path) -> None:
        self.seconds.append(self.run(config, []))

    def weigh(self, config: Path) -> float:
        """A child of this script would inherit the interpreter's peak memory as its own."""
        with tempfile.NamedTemporaryFile("r") as report:
            seconds = self.run(config, ["time", "--format=%M", "--output", report.name])
            self.mebibytes = int(report.read().split()[-1]) / 1024
        return seconds


def differences(name: str, booksim: Contender, weft: Contender) -> list[str]:
    found = []
    for label, tolerance in (SAME_WORK if name in SATURATED else SAME_WORK | SAME_LATENCY).items():
        theirs, ours = booksim.figures[label][0], weft.figures[label][0]
        idle = GLOBAL_LINK_CYCLES if label == "Time taken" and "dragonfly" in name else 0
        if not (theirs - idle) * (1 - tolerance) <= ours <= theirs * (1 + tolerance):
            found.append(f"{name}: {label} is {ours:g} in weft and {theirs:g} in BookSim")
    return found


def race(name: str, rounds: int) -> tuple[Contender, Contender]:
    config = WORKLOADS / f"{name}.cfg"
    booksim, weft = Contender(booksim_command()), Contender(weft_command())
    for number in range(rounds):
        if number == 0:
            booksim.seconds.append(booksim.weigh(config))
            weft.weigh(config)
        else:
            booksim.time(config)
        for _ in range(WEFT_RUNS_A_ROUND):
            weft.time(config)
    return booksim, weft


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", default=STABLE + SATURATED,
                        help="by default all of: %(default)s")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not set(arguments.workloads) <= set(STABLE + SATURATED):
        parser.error(f"give at least one round, and workloads among {STABLE + SATURATED}")
    if not shutil.which("time"):
        parser.error("GNU time is needed (Debian's package `time`)")
    booksim_command()

    print("| Workload | BookSim, s | weft, s | Speed-up | By least times | BookSim, MiB "
          "| weft, MiB |\n|---|--:|--:|--:|--:|--:|--:|")
    ratios, problems = {}, []
    for name in arguments.workloads:
        booksim, weft = race(name, arguments.rounds)
        theirs, ours = statistics.mean(booksim.seconds), statistics.mean(weft.seconds)
        ratios[name] = (theirs / ours, min(booksim.seconds) / min(weft.seconds))
        problems += differences(name, booksim, weft)
        print(f"| {name} | {theirs:.2f} | {ours:.4f} | {ratios[name][0]:.0f} "
              f"| {ratios[name][1]:.0f} | {booksim.mebibytes:.1f} | {weft.mebibytes:.1f} |",
              flush=True)
    stable = [ratios[name] for name in STABLE if name in ratios]
    if stable:
        by_mean, by_least = (statistics.geometric_mean(column) for column in zip(*stable))
        print(f"\nGeometric mean of the {len(stable)} below saturation: {by_mean:.0f}, "
              f"or by least times {by_least:.0f}")
    print("\n".join(problems) or "Both programs did the same work.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
