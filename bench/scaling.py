#!/usr/bin/env python3
"""Measures a million endpoints, threads, ranks and the growth of memory, on an idle machine.

    bench/scaling.py [large] [threads] [ranks] [memory]

Needs GNU time, 3 GiB of memory and, for `ranks`, mpirun and weft-mpi beside weft.
"""

import re
import sys
from operator import attrgetter
from pathlib import Path
from statistics import mean
from typing import Sequence

from timing import Run, for_cycles, run, weft

ROUNDS = 3
UGAL = "--routing ugal --packet-size 1 --load 0.15"
DRAGONFLY_16512 = f"--topology dragonfly:p=8,a=16,h=8 {UGAL} {for_cycles(2000)}"
MESH_128 = f"--topology mesh:128x128 --load 0.01 {for_cycles(2000)}"
WEIGH = ["time", "--append", "--output=/dev/stderr", "--format=peak %M KiB"]


def mebibytes(done: Run) -> float:
    """The peak of the largest process."""
    return max(int(size) for size in re.findall(r"peak (\d+) KiB", done.errors)) / 1024


def fastest(*contenders: tuple[str, Sequence[str]]) -> list[Run]:
    rounds = [[run(*contender) for contender in contenders] for _ in range(ROUNDS)]
    return [min(runs, key=attrgetter("seconds")) for runs in zip(*rounds)]


def large() -> None:
    print("| Network | Endpoints | Set-up, s | Run, s | MiB | ns a flit-hop | Small network, ns "
          "| Ratio | To its least time |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for network, small, traffic, small_cycles in (
            ("dragonfly:p=23,a=46,h=23", "dragonfly:p=4,a=8,h=4", UGAL, 20000),
            ("torus:100x100x100", "torus:10x10x10", "--load 0.01", 200000)):
        traffic += " --threads 1"
        set_up = run(f"--topology {network} {traffic} {for_cycles(1)}")
        small_run = f"--topology {small} {traffic} {for_cycles(small_cycles)}"
        base = [run(small_run).nanoseconds_a_hop for _ in range(ROUNDS)]
        whole = run(f"--topology {network} {traffic} {for_cycles(500)}", [*WEIGH, weft()])
        base += [run(small_run).nanoseconds_a_hop for _ in range(ROUNDS)]
        cost = whole.nanoseconds_a_hop
        print(f"| `{network}` | {whole.result['endpoints']:,} | {set_up.seconds:.1f} "
              f"| {whole.seconds:.0f} | {mebibytes(whole):.0f} | {cost:.0f} | {mean(base):.0f} "
              f"| {cost / mean(base):.2f} | {cost / min(base):.2f} |", flush=True)


def threads() -> None:
    print("| Network | 1 thread, s | Speed-up: 2 threads | 8 threads | default |\n"
          "|---|--:|--:|--:|--:|")
    for name, options in (
            ("16,512-endpoint dragonfly", DRAGONFLY_16512), ("128x128 mesh", MESH_128),
            ("8x8 mesh", f"--topology mesh:8x8 --load 0.25 {for_cycles(100000)}")):
        one, *others = fastest(*((f"{options} --threads {count}", ()) for count in (1, 2, 8, 0)))
        gains = " | ".join(f"{one.seconds / other.seconds:.2f}" for other in others)
        print(f"| {name} | {one.seconds:.2f} | {gains} |", flush=True)


def ranks() -> None:
    def on(count: int) -> list[str]:
        return ["mpirun", "-n", str(count), *WEIGH, str(Path(weft()).with_name("weft-mpi"))]

    print("| Load | 1 rank, s | Speed-up: 2 ranks | 1 rank, MiB | Each of 2, MiB | Window, cycles "
          "| Bytes between ranks a packet |\n|--:|--:|--:|--:|--:|--:|--:|")
    for load in (0.15, 0.5):
        options = f"{DRAGONFLY_16512} --threads 1".replace("--load 0.15", f"--load {load}")
        one, two = fastest((options, on(1)), (options, on(2)))
        host = two.result["host"]
        print(f"| {load} | {one.seconds:.2f} | {one.seconds / two.seconds:.2f} "
              f"| {mebibytes(one):.0f} | {mebibytes(two):.0f} "
              f"({mebibytes(two) / mebibytes(one):.0%}) | {host['window']} "
              f"| {host['bytes_between_ranks'] / two.result['packets']['created']:.1f} |",
              flush=True)


def memory() -> None:
    print("| Run | MiB | Ten times longer |\n|---|--:|--:|")
    for name, options in (
            ("32x32 mesh, load 0.05", "--topology mesh:32x32 --load 0.05"),
            ("32x32 mesh, saturated", "--topology mesh:32x32 --load 1"),
            ("1056 dragonfly, saturated, 2 threads",
             "--topology dragonfly:p=4,a=8,h=4 --traffic adversarial --load 1 --threads 2")):
        short, long = (mebibytes(run(f"{options} {for_cycles(cycles)}", [*WEIGH, weft()]))
                       for cycles in (5000, 50000))
        print(f"| {name} | {short:.1f} | {long:.1f} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (large, threads, ranks, memory)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
