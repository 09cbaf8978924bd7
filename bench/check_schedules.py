#!/usr/bin/env python3
"""The long checks of collective schedules. Prints Markdown; exits with 1 if a check fails.

The program is $WEFT, or else build/weft. $CHECKER names another verifier of weft-schedule/1, which
is run as `$CHECKER FILE`, exits with 0 for a valid file and prints `steps=S lower_bound=L`.
"""

import argparse
import csv
import itertools
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any, Callable, Iterator

ROOT = Path(__file__).resolve().parents[1]
WEFT = os.environ.get("WEFT", str(ROOT / "build" / "weft"))
CHECKER = os.environ.get("CHECKER")
Json = dict[str, Any]


def run(*command: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(list(map(str, command)), capture_output=True, text=True)


def write_schedule(words: str, path: Path) -> None:
    subprocess.run([WEFT, "schedule", *words.split(), "-o", str(path)], check=True)


def verified(words: str, path: Path, second_opinion: bool) -> Json:
    """The figures of a schedule. Ends the script unless every verifier accepts it."""
    write_schedule(words, path)
    done = run(WEFT, "verify", path, "--format", "json")
    if done.returncode != 0:
        sys.exit(f"{words}: {done.stdout}{done.stderr}")
    result: Json = json.loads(done.stdout)
    if result["time"]["without_barriers"] > result["time"]["with_barriers"]:
        sys.exit(f"{words}: slower without barriers")
    if CHECKER and second_opinion:
        done = run(CHECKER, path)
        figures = f"steps={result['steps']} lower_bound={result['lower_bound']}"
        if done.returncode != 0 or not done.stdout.strip().endswith(figures):
            sys.exit(f"{words}: weft says {figures}, the checker {done.stdout}")
    return result


def growth_bound(nodes: int, ports: int) -> int:
    return next(steps for steps in itertools.count() if (ports + 1) ** steps >= nodes)


def check_tori(path: Path, largest: int) -> bool:
    """Both orders of two sides are one case, since the generators sort them."""
    chance = random.Random(1)
    misses = 0
    print("| ports | tori | at the bound | mean hops / diameter | worst |\n|---|---|---|---|---|")
    for ports in range(1, 5):
        stretches, optimal = [], 0
        for pair in itertools.combinations_with_replacement(range(1, largest + 1), 2):
            x, y = chance.sample(pair, 2)
            result = verified(f"broadcast --topology torus:{x}x{y} --ports {ports} --method flow "
                              f"--root {chance.randrange(x * y)}", path, chance.random() < 0.02)
            optimal += result["steps"] == growth_bound(x * y, min(ports, 2 * (x > 1) + 2 * (y > 1)))
            stretches.append(result["hops"] / result["diameter"] if x * y > 1 else 1)
        print(f"| {ports} | {len(stretches)} | {optimal} | {mean(stretches):.2f} | "
              f"{max(stretches):.2f} |", flush=True)
        misses += len(stretches) - optimal
    return misses == 0


def check_reference(path: Path) -> bool:
    with open(ROOT / "tests" / "data" / "broadcast_steps.csv") as file:
        rows = list(csv.DictReader(file))
    best = span = 0
    for row in rows:
        words = f"broadcast --topology torus:{row['torus']} --ports {row['ports']}"
        best += verified(words, path, True)["steps"] == int(row["lower_bound"])
        steps = verified(f"{words} --method span", path, True)["steps"]
        span += steps == int(row["construction_steps"])
    print(f"Of {len(rows)} reference rows, {best} meet the bound and {span} match by span.")
    return best == span == len(rows)


def check_exchanges(path: Path) -> bool:
    cubes = [f"hypercube:{d} --method {method} --ports {ports}" for d in range(1, 8)
             for method in ("window", "counter") for ports in range(1, d + 1)]
    shapes = [*itertools.combinations_with_replacement(range(1, 9), 2),
              *itertools.combinations_with_replacement(range(2, 5), 3)]
    tori = [f"torus:{'x'.join(map(str, sides))}" for sides in shapes]
    extra = {name: Counter(verified(f"alltoall --topology {case}", path, True)["extra_steps"]
                           for case in cases)
             for name, cases in (("hypercubes", cubes), ("tori", tori))}
    for name, counts in extra.items():
        print(f"All-to-all on {name}: {counts[0]} of {sum(counts.values())} meet the bound; "
              f"the worst is {max(counts)} above it.")
    return set(extra["hypercubes"]) == {0}


def mutations(schedule: Json, chance: random.Random) -> Iterator[Callable[[], object]]:
    steps = schedule["steps"]
    step, other = chance.choice(steps), chance.choice(steps)
    index = chance.randrange(len(step))
    transfer, route = step[index], step[index]["path"]
    node = chance.randrange(schedule["summary"]["nodes"] + 1)
    yield lambda: step.pop(index)
    yield lambda: other.append(transfer)
    yield lambda: other.append(step.pop(index))
    yield lambda: steps[-1].append({**transfer, "path": route[::-1]})
    yield lambda: chance.shuffle(step)
    yield lambda: steps.insert(chance.randrange(len(steps) + 1), [])
    yield lambda: steps.append(steps.pop(chance.randrange(len(steps))))
    yield route.reverse
    yield route.pop
    yield lambda: route.append(node)
    yield lambda: route.extend(route[-2:])
    yield lambda: transfer.update(path=[node, *route[1:]])
    yield lambda: transfer.update(chunk=chance.choice(other)["chunk"] or chance.choice([1, [0, 1]]))
    yield lambda: schedule.update(root=node)
    yield lambda: schedule.update(ports=schedule["ports"] + chance.choice([-1, 1]))
    yield lambda: schedule.update(buffering=not schedule["buffering"])
    yield lambda: schedule.update(switching=chance.choice(["circuit", "store-and-forward"]))
    yield lambda: schedule.update(topology=schedule["topology"].replace("torus:2x2", "hypercube:2"))
    yield lambda: schedule.pop(chance.choice(sorted(schedule)))


def check_mutations(path: Path, count: int) -> bool:
    originals = []
    for words in ("broadcast --topology torus:2x2", "broadcast --topology torus:5x7 --ports 3",
                  "broadcast --topology torus:2x3x4 --method span --root 9",
                  "broadcast --topology torus:4x5 --method relay", "alltoall --topology torus:2x2",
                  "alltoall --topology torus:3x4 --ports 3", "alltoall --topology hypercube:3",
                  "alltoall --topology hypercube:4 --ports 3 --method window"):
        write_schedule(words, path)
        originals.append(path.read_text())
    verdicts: Counter[tuple[bool, bool]] = Counter()
    for seed in range(count):
        chance = random.Random(seed)
        schedule = json.loads(chance.choice(originals))
        chance.choice(list(mutations(schedule, chance)))()
        path.write_text(json.dumps(schedule))
        ours, theirs = run(WEFT, "verify", path), run(CHECKER, path)
        agreed = ours.returncode in ((0,) if theirs.returncode == 0 else (1, 2))
        verdicts[agreed, ours.returncode == 0] += 1
        if not agreed:
            print(f"Seed {seed}: {ours.stdout}{ours.stderr}but the checker: {theirs.stdout}")
    print(f"Of {count} mutations, both verifiers accept {verdicts[True, True]} and both reject "
          f"{verdicts[True, False]}.")
    return verdicts[True, True] + verdicts[True, False] == count


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check_speed(path: Path) -> bool:
    print("| broadcast, written as JSON | CPU seconds | target |\n|---|---|---|")
    met = True
    for words, target in (*((f"torus:200x200 --ports {ports}", 2) for ports in range(1, 5)),
                          ("torus:1000x1000 --method span", 5)):
        start = cpu_seconds()
        write_schedule(f"broadcast --topology {words}", path)
        seconds = cpu_seconds() - start
        print(f"| `{words}` | {seconds:.2f} | {target} |")
        met &= seconds < target
    return met


def main() -> int:
    checks: dict[str, Callable[[Path], bool]] = {
        "speed": check_speed,
        "reference": check_reference,
        "exchanges": check_exchanges,
        "mutations": lambda path: check_mutations(path, options.mutations),
        "tori": lambda path: check_tori(path, options.largest),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks)}; by default all")
    parser.add_argument("--largest", type=int, default=64, help="the longest side of the tori")
    parser.add_argument("--mutations", type=int, default=1000, help="how many to try")
    options = parser.parse_args()
    names = options.checks or [name for name in checks if CHECKER or name != "mutations"]
    if not set(names) <= set(checks):
        parser.error(f"choose from {', '.join(checks)}")
    if "mutations" in names and not CHECKER:
        parser.error("mutations needs CHECKER=path")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            passed &= checks[name](Path(folder) / "schedule.json")
            print(flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
