"""A test case that runs workloads on a 4x4 mesh."""

import csv

from weft_case import WeftCase

MESH = "run --topology mesh:4x4"


def latency(hops, flits):
    """Five cycles a router with its link, two to enter, and one for each later flit."""
    return 5 * (hops + 1) + 2 + flits - 1


class WorkloadCase(WeftCase):
    def play(self, kind, content, more=""):
        self.write("input", content)
        return self.result(f"{MESH} --workload {kind}:input{more}")

    def refuses(self, kind, content, *phrases):
        self.write("input", content)
        self.refused(f"{MESH} --workload {kind}:input", *phrases)

    def log(self, name="log.csv"):
        with open(self.folder / name, newline="") as file:
            return [{key: int(value) for key, value in row.items()} for row in csv.DictReader(file)]
