"""DGB and its baselines against derived bounds and against runs of its first author's simulator
(tests/data/routing/dgb_reference.csv), on the small networks and with that simulator's router."""

import csv
import unittest

from weft_case import DATA, WeftCase

ROUTER = "--packet-size 1 --router-delay 1 --speedup 1.6 --allocator islip --no-drain --threads 1"
HYPERX = "--link-latency 50 --buffer 128 --alloc-iters 3"
NETWORKS = {
    "F8": (f"hyperx:8,c=8 {HYPERX}", 2),
    "F16": (f"hyperx:16,c=16 {HYPERX}", 2),
    "X4": (f"hyperx:4x4,c=4 {HYPERX}", 2),
    "D72": ("dragonfly:p=2,a=4,h=2 --buffer 32 --global-buffer 256 --alloc-iters 4", 4),
}
PATTERNS = {"UR": "uniform:self=1", "ADV+1": "adversarial", "HALF": "half:self=1",
            "BITCOMP": "bitcomp", "PERMUTATION": "randperm"}
ROUTINGS = {"DGB": "dgb:feedback=ideal", "MIN": "min", "VAL-router": "val", "UGAL-L": "ugal",
            "UGAL-HW": "ugal-hw"}
RESULTS = {}


class Reference(WeftCase):
    def point(self, network, routing, pattern, load, more="--warmup 3000 --cycles 2000", spare=0):
        topology, vcs = NETWORKS[network]
        words = (f"run --topology {topology} --vcs {vcs + spare} {ROUTER} {more} "
                 f"--routing {ROUTINGS.get(routing, routing)} --traffic {PATTERNS[pattern]} "
                 f"--load {float(load)}")
        if words not in RESULTS:
            RESULTS[words] = self.result(words)
        return RESULTS[words]

    def latency(self, *point):
        return self.point(*point)["latency"]["mean"]

    def share(self, network, pattern, load):
        return self.point(network, "DGB", pattern, load)["minimal_share"]

    def throughput(self, network, routing, pattern):
        return self.point(network, routing, pattern, 1)["accepted"]

    def test_reference_rows(self):
        with open(DATA / "routing" / "dgb_reference.csv", newline="") as file:
            rows = [row for row in csv.DictReader(file)
                    if row["seed"] == "1" and row["network"] in ("F8", "X4", "D72")]
        self.assertGreater(len(rows), 90)
        for row in rows:
            routing = row["routing"]
            spec = f"ugal:scaled=1,bias={row['static_bias']}" if routing == "STATIC" else routing
            point = (row["network"], spec, row["traffic"], row["load"])
            result = self.point(*point)
            with self.subTest(point=point):
                if row["overloaded"] == "1":
                    ratio = result["accepted"] / float(row["accepted"])
                    self.assertTrue((0.95 if routing == "DGB" else 0.8) <= ratio <= 1.2, ratio)
                    continue
                self.assertAlmostEqual(result["latency"]["mean"] / float(row["latency"]), 1,
                                       delta=0.07)
                if routing in ("DGB", "UGAL-L"):
                    self.assertAlmostEqual(result["minimal_share"], float(row["share_minimal"]),
                                           delta=0.03)

    def test_latency_against_baselines(self):
        for network, pattern, load, baseline, most in [
                ("F8", "UR", 0.5, "MIN", 1.02), ("F8", "ADV+1", 0.1, "UGAL-L", 0.75),
                ("F8", "ADV+1", 0.45, "UGAL-L", 0.87), ("F8", "HALF", 0.3, "UGAL-L", 0.82),
                ("D72", "UR", 0.1, "MIN", 1.03), ("D72", "UR", 0.1, "UGAL-L", 0.87),
                ("D72", "ADV+1", 0.3, "UGAL-HW", 0.93)]:
            with self.subTest(point=(network, pattern, load, baseline)):
                self.assertLessEqual(self.latency(network, "DGB", pattern, load),
                                     most * self.latency(network, baseline, pattern, load))
        self.assertGreaterEqual(self.point("D72", "DGB", "ADV+1", 0.3)["accepted"], 0.29)

    def test_minimal_share(self):
        self.assertGreaterEqual(self.share("F8", "UR", 0.5), 0.99)
        self.assertGreaterEqual(self.share("F8", "ADV+1", 0.1), 0.92)
        self.assertGreaterEqual(self.share("F8", "HALF", 0.3), 0.98)
        self.assertAlmostEqual(self.share("F8", "ADV+1", 0.45), 0.27, delta=0.02)
        self.assertLessEqual(self.share("F8", "ADV+1", 0.45), 1.03 / (8 * 0.45))

    def test_throughput(self):
        for network, pattern, least in [("F8", "UR", 0.95), ("F8", "ADV+1", 0.47),
                                        ("D72", "UR", 0.90), ("D72", "ADV+1", 0.48)]:
            with self.subTest(point=(network, pattern)):
                ideal = self.throughput(network, "DGB", pattern)
                self.assertGreaterEqual(ideal, least)
                self.assertAlmostEqual(self.throughput(network, "dgb", pattern) / ideal, 1,
                                       delta=0.1)

    def test_half_throughput_against_baselines(self):
        for network, baseline, least in [
                ("F8", "UGAL-HW", 1.35), ("F16", "UGAL-HW", 1.55), ("D72", "UGAL-HW", 1.35),
                ("D72", "UGAL-L", 1.15), ("X4", "UGAL-HW", 1.15), ("X4", "UGAL-L", 1.15)]:
            with self.subTest(point=(network, baseline)):
                ideal = self.throughput(network, "DGB", "HALF")
                self.assertGreaterEqual(ideal, least * self.throughput(network, baseline, "HALF"))
                self.assertAlmostEqual(self.throughput(network, "dgb", "HALF") / ideal, 1,
                                       delta=0.1)

    def test_derived_throughputs(self):
        for network, routing, pattern, exact in [
                ("F8", "MIN", "ADV+1", 1 / 8), ("D72", "MIN", "ADV+1", 1 / 8),
                ("F8", "MIN", "HALF", 1 / 2), ("F8", "VAL-router", "HALF", 8 / 12),
                ("F8", "VAL-router", "UR", 8 / 14), ("F8", "VAL-router", "ADV+1", 1 / 2)]:
            with self.subTest(point=(network, routing, pattern)):
                self.assertAlmostEqual(self.throughput(network, routing, pattern) / exact, 1,
                                       delta=0.03)
        for routing in ROUTINGS:
            self.assertLessEqual(self.throughput("F8", routing, "ADV+1"), 1.03 / 2)
            self.assertLessEqual(self.throughput("D72", routing, "ADV+1"), 1.03 * 9 / 16)

    def test_latency_settles_after_a_step(self):
        for first, second in (("UR", "ADV+1"), ("ADV+1", "UR")):
            series = self.point("F8", "DGB", first, 0.3,
                                f"--warmup 0 --cycles 5000 --interval 50 --seeds 10 "
                                f"--phases 3000={PATTERNS[second]}")["series"]["latency"]
            final = sum(series[85:95]) / 10
            self.assertGreater(abs(series[55] / final - 1), 0.3)
            for latency in series[70:95]:
                self.assertAlmostEqual(latency / final, 1, delta=0.05)

    def test_measuring_tails_changes_little(self):
        for point in (("F8", "HALF", 0.8), ("D72", "ADV+1", 0.3)):
            tails = self.latency(point[0], "dgb:feedback=ideal,tails=1", *point[1:])
            self.assertAlmostEqual(tails / self.latency(point[0], "DGB", *point[1:]), 1, delta=0.02)

    def test_other_baselines_escape_the_adversary(self):
        """Minimal routing carries 1/8 here."""
        for network, routing, spare in [
                *(("D72", name, 0) for name in ("val:via=group", "ugal-g", "pb", "crt",
                                                "dgb:feedback=piggyback")),
                ("D72", "par", 1), ("D72", "q-adaptive", 1),
                *(("F8", name, 0) for name in ("ugal-g", "crt", "dimwar", "omniwar"))]:
            with self.subTest(point=(network, routing)):
                result = self.point(network, routing, "ADV+1", 0.25, spare=spare)
                self.assertGreater(result["accepted"], 0.24)

    def test_toll_beats_dgb(self):
        for network, least in (("X4", 1.1), ("D72", 1.05)):
            product = 1
            for pattern in ("UR", "ADV+1", "HALF", "PERMUTATION"):
                toll, dgb = (self.point(network, name, pattern, 1, "--warmup 2000 --cycles 1500",
                                        spare=1)["accepted"] for name in ("toll", "dgb"))
                self.assertGreaterEqual(toll, 0.98 * dgb, (network, pattern))
                product *= toll / dgb
            self.assertGreaterEqual(product ** 0.25, least)


if __name__ == "__main__":
    unittest.main()
