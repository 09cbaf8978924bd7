#!/usr/bin/env python3
"""Compares `weft booksim` with BookSim 2's stored figures in tests/data/booksim.

    bench/booksim_accuracy.py [--seeds N] [--rows] [CONFIG...]

The exit status is 1 if any figure is outside its tolerance.
"""

import argparse
import csv
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from booksim_common import ROOT, booksim_command, simulate, weft_command

DATA = ROOT / "tests" / "data" / "booksim"
LATENCY_TOLERANCE = {"low": 0.03, "40": 0.03, "70": 0.05, "85": 0.10}
HOPS_TOLERANCE = 0.03
OVERLOAD_TOLERANCE = 0.07
FEATURE_TOLERANCE = 0.05
MEDIAN_LATENCY_TOLERANCE = 0.01
STARVED = 0.01  # flits a cycle from the slowest source, under which a total is mostly chance


@dataclass
class Comparison:
    group: str
    case: str
    theirs: float
    ours: float
    tolerance: float

    @property
    def error(self) -> float:
        return self.ours / self.theirs - 1

    @property
    def agrees(self) -> bool:
        return abs(self.error) <= self.tolerance

    def __str__(self) -> str:
        return (f"{self.group}, {self.case}: BookSim {self.theirs:g}, weft {self.ours:g}, "
                f"{self.error:+.1%}{'' if self.agrees else ', OUTSIDE its tolerance'}")


def rows_of(table: str, configs: list[str]) -> list[dict[str, str]]:
    with open(DATA / table, newline="") as file:
        return [row for row in csv.DictReader(file) if not configs or row["config"] in configs]


def mean_figures(program: list[str], config: str, seeds: int,
                 *settings: str) -> dict[str, list[float]]:
    runs = [simulate(program, DATA / f"{config}.cfg", *settings, f"seed={seed}")
            for seed in range(1, seeds + 1)]
    return {label: [statistics.fmean(values) for values in zip(*(run[label] for run in runs))]
            for label in runs[0]}


def compare_curves(seeds: int, configs: list[str]) -> Iterator[Comparison]:
    for row in rows_of("results.csv", configs):
        point = row["load_point"]
        load = "low load" if point == "low" else f"{point}% of saturation"
        ours = mean_figures(weft_command(), row["config"], seeds,
                            f"injection_rate={row['injection_rate']}",
                            f"sample_period={row['sample_period']}")
        yield Comparison(f"Latency at {load}", row["config"], float(row["packet_latency"]),
                         ours["Packet latency"][0], LATENCY_TOLERANCE[point])
        yield Comparison("Hops", f"{row['config']} at {load}", float(row["hops"]),
                         ours["Hops"][0], HOPS_TOLERANCE)


def compare_overloads(seeds: int, configs: list[str]) -> Iterator[Comparison]:
    for row in rows_of("saturation.csv", configs):
        if float(row["overload_slowest_source_flit_rate"] or 0) < STARVED:
            continue
        period = 1500 if row["config"].startswith("dragonfly") else 1000
        ours = mean_figures(weft_command(), row["config"], seeds, "sim_type=throughput",
                            f"injection_rate={row['overload_injection_rate']}",
                            f"sample_period={period}")
        yield Comparison("Throughput in overload", row["config"],
                         float(row["overload_accepted_flit_rate"]),
                         ours["Accepted flit rate"][0], OVERLOAD_TOLERANCE)


def measure_features(program: list[str], seeds: int,
                     configs: list[str]) -> Iterator[tuple[dict[str, str], float]]:
    """A case that varies much from seed to seed asks for more seeds in its rows."""
    runs: dict[tuple[str, str], dict[str, list[float]]] = {}
    for row in rows_of("features.csv", configs):
        case = row["config"], row["settings"]
        if case not in runs:
            runs[case] = mean_figures(program, case[0], max(seeds, int(row["seeds"])),
                                      *case[1].split())
        yield row, runs[case][row["figure"]][int(row["class"])]


def compare_features(seeds: int, configs: list[str]) -> Iterator[Comparison]:
    for row, ours in measure_features(weft_command(), seeds, configs):
        case = f"{row['config']} {row['settings']}".strip()
        yield Comparison(row["feature"], f"{case}, {row['figure']} of class {row['class']}",
                         float(row["value"]), ours, FEATURE_TOLERANCE)


def record_features() -> None:
    rows = [row | {"value": f"{value:.5g}"}
            for row, value in measure_features(booksim_command(), 1, [])]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def median_latency_error(comparisons: list[Comparison]) -> float:
    errors = [abs(each.error) for each in comparisons if each.group.startswith("Latency")]
    return statistics.median(errors or [0])


def print_summary(comparisons: list[Comparison]) -> None:
    print("| Figure | Cases | Median error | Largest error | Tolerance |")
    print("|---|--:|--:|--:|--:|")
    for group in dict.fromkeys(each.group for each in comparisons):
        members = [each for each in comparisons if each.group == group]
        errors = [abs(each.error) for each in members]
        print(f"| {group} | {len(members)} | {statistics.median(errors):.2%} | {max(errors):.2%} "
              f"| {members[0].tolerance:.0%} |")
    print(f"\nMedian latency error over all loads: {median_latency_error(comparisons):.2%}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=8, help="runs averaged for each case")
    parser.add_argument("--rows", action="store_true", help="print every comparison")
    parser.add_argument("configs", nargs="*", metavar="CONFIG", help="such as mesh8_dor_uniform")
    parser.add_argument("--record", action="store_true",
                        help="print features.csv with the figures that BOOKSIM=path gives")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("give at least one seed")
    if arguments.record:
        record_features()
        return 0
    comparisons = []
    for compare in compare_curves, compare_overloads, compare_features:
        for comparison in compare(arguments.seeds, arguments.configs):
            comparisons.append(comparison)
            if arguments.rows or not comparison.agrees:
                print(comparison, flush=True)
    if not comparisons:
        parser.error(f"no stored figures match; the configs are in {DATA}")
    print_summary(comparisons)
    return 0 if (all(each.agrees for each in comparisons)
                 and median_latency_error(comparisons) < MEDIAN_LATENCY_TOLERANCE) else 1


if __name__ == "__main__":
    sys.exit(main())
