"""Classes, replies, subnets, windows and batches in `weft run`, against closed forms."""

import json
import unittest

from weft_case import WeftCase, without_host

MESH = "run --topology mesh:4x4 --warmup 300 --cycles 2000"
# Two endpoints that send to each other: a packet of P flits takes 11 + P cycles.
PAIR = "run --topology mesh:2 --traffic bitcomp"
OVERLOADED_PAIR = PAIR + " --warmup 500 --cycles 2000 --no-drain"


class Classes(WeftCase):
    def assert_within(self, value, expected, share):
        self.assertAlmostEqual(value, expected, delta=share * expected)

    def test_classes_divide_the_load_or_have_their_own(self):
        result = self.result(MESH + " --load 0.2 --packet-size 1 --class a:load-share=3 --class b"
                                    " --class c:load=0.08,packet-size=2")
        self.assertEqual([each["name"] for each in result["classes"]], ["a", "b", "c"])
        for each, load in zip(result["classes"], (0.15, 0.05, 0.08)):
            self.assert_within(each["accepted"], load, 0.1)

    def test_the_higher_priority_gets_its_load_in_an_overload(self):
        result = self.result(OVERLOADED_PAIR + " --packet-size 1"
                             " --class low:load=1,vcs=0-3 --class high:load=0.8,priority=1,vcs=4-7")
        low, high = result["classes"]
        self.assertEqual(result["config"]["vcs"], 8)
        self.assert_within(high["accepted"], 0.8, 0.03)
        self.assertLess(low["accepted"], 0.22)

    def test_a_class_keeps_to_its_vcs(self):
        """One VC passes a one-flit packet every three cycles."""
        for vcs, carried in ("1", 1 / 3), ("1-2", 2 / 3):
            result = self.result(f"{OVERLOADED_PAIR} --class a:load=1,packet-size=1,vcs={vcs}")
            self.assert_within(result["accepted"], carried, 0.01)

    def test_subnets_add_capacity_unless_a_class_keeps_to_one(self):
        narrow = OVERLOADED_PAIR + " --vcs 1 --packet-size 1 --load 1 --subnets 2"
        self.assert_within(self.result(narrow)["accepted"], 2 / 3, 0.1)
        self.assert_within(self.result(narrow + " --class a:subnet=1")["accepted"], 1 / 3, 0.01)

    def test_a_window_of_one_takes_a_round_trip_a_packet(self):
        """A reply, and the next request, leave in the cycle after an arrival."""
        result = self.result(PAIR + " --batch 10 --window 1 --packet-size 1 --reply-size 5")
        self.assertEqual(result["packets"]["delivered"], 2 * 2 * 10)
        self.assertAlmostEqual(result["cycles"], 10 * (12 + 1 + 16 + 1), delta=1)

    def test_a_batch_without_a_window_fills_the_link(self):
        result = self.result(PAIR + " --batch 100 --packet-size 8")
        self.assertEqual((result["packets"]["created"], result["packets"]["delivered"]), (200, 200))
        self.assertAlmostEqual(result["cycles"], 100 * 8 + 11, delta=4)

    def test_each_size_has_its_own_reply(self):
        """Every request and its reply have six flits together."""
        result = self.result(PAIR + " --batch 50 --class memory:packet-size=1:3,5:1,reply-size=5/1")
        self.assertEqual(result["flit_hops"], 2 * 50 * 6 * 2)

    def test_a_result_runs_again_from_another_folder(self):
        self.write("study/flows.csv", "source,destination,weight\n0,5,1\n3,9,2\n")
        self.write("study/run.ini", "topology = mesh:4x4\ncycles = 500\nwarmup = 100\n"
                                    "class = flows:traffic=matrix:flows.csv,reply-size=2\n"
                                    "class = rest:traffic=hotspot:1,2,weights=3,1,load=0.01\n")
        first = self.result("run study/run.ini")
        self.write("first.json", json.dumps(first))
        self.assertEqual(without_host(self.result("run first.json")), without_host(first))

    def test_mistakes_are_refused_with_their_fix(self):
        for words, phrase in [("--class load=0.1", "class's name"),
                              ("--class a --class A", "rename"),
                              ("--class a:prority=1", "priority"),
                              ("--class a:vcs=2-1", "range such as 0-1"),
                              ("--class a:vcs=2-4 --vcs 4", "raise --vcs"),
                              ("--class a:vcs=0 --routing val", "needs 2 VCs"),
                              ("--class a:subnet=1", "--subnets 2"),
                              ("--class a:reply-vcs=0", "reply-size"),
                              ("--class a:reply-size=1/2", "one for each size"),
                              ("--class a:batch=5 --class b", "every class or to none"),
                              ("--class a:load=0.1 --load 0.2", "load-share"),
                              ("--class a:traffic=nowhere", "nowhere"),
                              (" ".join(f"--class c{i}" for i in range(17)), "limit is 16")]:
            with self.subTest(words):
                self.refused(f"{MESH} {words}", phrase)


if __name__ == "__main__":
    unittest.main()
