"""The latency model's reference rows, and the flags that describe each."""

import csv

from weft_case import DATA

with open(DATA / "model" / "golden.csv", newline="") as file:
    ROWS = list(csv.DictReader(file))


def flags(row):
    return ("--topology torus:{radices} --routing duato --router ideal --vcs {V} --packet-size {M} "
            "--injection mmpp:l1={lambda1},l2={lambda2},s1={sigma1},s2={sigma2}").format(**row)
