#!/usr/bin/env python3
"""Compares CPU time a flit-hop with CNSim, under uniform traffic and minimal routing.

    CNSIM=path/to/ChipletNetworkSim bench/cnsim_speed.py [ROUNDS]

Both run on one thread, with the same VCs of 20 flits, for the same cycles; the least time of the
interleaved rounds counts. CNSim always sweeps, so it is ended as it prints its first load. The
exit status is 1 unless weft is ahead on every row.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import for_cycles, program, run

WARM_UP_SHARE = 0.5  # CNSim's, on top of its simulation_time


@dataclass
class Case:
    name: str
    side: int  # 0 for the dragonfly
    flits: int
    load: float
    cycles: int
    vcs: int = 2


CASES = [
    Case("8x8 mesh, 5 flits, 0.3", 8, 5, 0.3, 60000),
    Case("8x8 mesh, 1 flit, 0.15", 8, 1, 0.15, 60000),
    Case("16x16 mesh, 5 flits, 0.15", 16, 5, 0.15, 20000),
    Case("16x16 mesh, 16 flits, 0.1", 16, 16, 0.1, 30000),
    Case("1056 dragonfly, 5 flits, 0.3", 0, 5, 0.3, 4000, vcs=3),  # CNSim jams with two
]


def cnsim_config(case: Case) -> str:
    network = (f"topology = SingleChipMesh\nscale = {case.side}\nrouting_algorithm = XY"
               if case.side else "topology = DragonflySW\nsw_radix = 16\nrouting_algorithm = MIN")
    return (f"[Network]\n{network}\nbuffer_size = 20\nvc_number = {case.vcs}\n"
            f"[Workload]\ntraffic = uniform\npacket_length = {case.flits}\n"
            f"[Simulation]\ninjection_increment = {case.load}\nsimulation_time = {case.cycles}\n"
            "threads = 1\ntimeout_threshold = 100000\n"
            "[Files]\noutput_file = output.csv\nlog_file = log.txt\n")


def time_cnsim(case: Case) -> tuple[float, float]:
    """Nanoseconds a flit-hop, and the routers that a packet crosses."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.ini").write_text(cnsim_config(case))
        process = subprocess.Popen([program("CNSIM"), "case.ini"], cwd=folder, text=True,
                                   stdout=subprocess.PIPE)
        output = ""
        for line in process.stdout or ():
            output += line
            if "Other Hops" in line:
                break
        process.kill()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    packets = re.findall(r"Arrived: +(\d+)", output)
    if not packets:
        sys.exit(f"CNSim gave no result:\n{output}")
    links = sum(map(float, re.findall(r"Hops: (\S+)", output)))
    # Its dragonfly counts the two links to the endpoints as well.
    routers = links + 1 if case.side else links - 1
    flit_hops = int(packets[0]) * (1 + WARM_UP_SHARE) * case.flits * routers
    return 1e9 * (usage.ru_utime + usage.ru_stime) / flit_hops, routers


def time_weft(case: Case) -> tuple[float, float]:
    network = (f"mesh:{case.side}x{case.side}" if case.side else
               "dragonfly:p=4,a=8,h=4 --link-latency 4 --global-latency 4 --global-buffer 20")
    done = run(f"--topology {network} --vcs {case.vcs} --buffer 20 "
               f"--packet-size {case.flits} --load {case.load} --threads 1 "
               f"{for_cycles(int(case.cycles * (1 + WARM_UP_SHARE)))}")
    return done.nanoseconds_a_hop, done.result["hops"] + 1


def main() -> int:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    print("| Network and load | CNSim, ns | weft, ns | Speed-up |\n|---|--:|--:|--:|")
    ahead = True
    for case in CASES:
        timings = [(time_cnsim(case), time_weft(case)) for _ in range(rounds)]
        (theirs, their_routers), (ours, our_routers) = (min(side) for side in zip(*timings))
        if not abs(their_routers / our_routers - 1) < 0.03:
            sys.exit(f"{case.name}: paths of {their_routers} and {our_routers} routers differ")
        ahead &= ours < theirs
        print(f"| {case.name} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.2f} |", flush=True)
    return 0 if ahead else 1


if __name__ == "__main__":
    sys.exit(main())
