#!/usr/bin/env python3
"""DGB's CPU time a flit-hop as a multiple of UGAL's, and its memory on a large dragonfly."""

import resource
from statistics import mean

from timing import for_cycles, run

CASES = (
    ("dragonfly:p=4 --packet-size 4 --load 0.2", 6000),
    ("dragonfly:p=4 --packet-size 1 --load 0.2", 3000),
    ("hyperx:16,c=16 --link-latency 50 --packet-size 4 --load 0.4", 10000),
    ("hyperx:16,c=16 --link-latency 50 --packet-size 1 --load 0.4", 6000),
)
LARGE = "dragonfly:p=8 --packet-size 1 --load 0.2"
ROUNDS = 9


def cost(case: str, cycles: int, routing: str) -> float:
    options = f"--topology {case} --routing {routing} --threads 1 {for_cycles(cycles)}"
    return run(options).nanoseconds_a_hop


def main() -> None:
    print("| Network and load | UGAL, ns | DGB, ns | Ratio | By least times |\n"
          "|---|--:|--:|--:|--:|")
    for case, cycles in CASES:
        ugal, dgb = zip(*([cost(case, cycles, name) for name in ("ugal", "dgb")]
                          for _ in range(ROUNDS)))
        print(f"| `{case}` | {mean(ugal):.0f} | {mean(dgb):.0f} | {mean(dgb) / mean(ugal):.2f} "
              f"| {min(dgb) / min(ugal):.2f} |", flush=True)
    cost(LARGE, 2000, "dgb")
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\n{LARGE}: DGB takes {largest / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
