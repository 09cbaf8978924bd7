"""`weft booksim`'s run procedure and output, against closed forms and BookSim's own formats."""

import json
import re
import unittest

from weft_case import WeftCase, without_host

MESH = """topology = mesh; k = 4; n = 2; routing_function = dor; num_vcs = 2;
packet_size = 4; injection_rate = 0.02; sample_period = 200;
"""
LABELS = ["Packet latency", "Network latency", "Flit latency", "Fragmentation",
          "Injected packet rate", "Accepted packet rate", "Injected flit rate",
          "Accepted flit rate"]
# Each node sends one packet two links far, and no two share a link.
LONE_PACKETS = "k=2 traffic=bitcomp sim_type=batch batch_size=1"


def figure(output, label):
    return float(re.findall(rf"^{label}(?: average =| is| =) (\S+)", output, re.MULTILINE)[-1])


class Procedure(WeftCase):
    def setUp(self):
        super().setUp()
        self.write("c.cfg", MESH)

    def text(self, settings="", status=0):
        return self.weft(f"booksim c.cfg {settings}", status=status).stdout

    def test_the_closing_block_has_booksims_lines_in_order(self):
        expected = ["Warmed up ...Time used is N cycles", "Time taken is N cycles",
                    "====== Overall Traffic Statistics ======", "====== Traffic class N ======"]
        for label in LABELS:
            expected += [f"{name} = N (N samples)"
                         for name in (f"{label} average", "\tminimum", "\tmaximum")]
        expected += [f"{label} average = N (N samples)"
                     for label in ("Injected packet size", "Accepted packet size", "Hops")]
        self.assertEqual(re.sub(r"\d[\d.e+-]*", "N", self.text()).splitlines(),
                         expected + ["Total run time N"])

    def test_the_results_line_repeats_each_classs_block(self):
        output = self.text("print_csv_results=1 classes=2 packet_size={1,4}"
                           " traffic={uniform,hotspot({{3,5}})}")
        lines = re.findall(r"^results:(.*)", output, re.MULTILINE)
        blocks = output.split("====== Traffic class")[1:]
        self.assertEqual(len(lines), 2)
        for index, (line, block) in enumerate(zip(lines, blocks)):
            fields = line.split(",")
            self.assertEqual((len(fields), fields[0], fields[3]), (31, str(index), "0.02"))
            self.assertEqual([float(field) for field in fields[5:28:3]],
                             [figure(block, label) for label in LABELS])

    def test_lone_packets_take_their_closed_form(self):
        output = self.text(LONE_PACKETS + " credit_delay=2")
        self.assertEqual(figure(output, "Hops"), 3)
        self.assertEqual(figure(output, "Packet latency"), 5 * 3 + 2 + 3)
        self.assertEqual(figure(output, "Flit latency"), 5 * 3 + 2)
        self.assertEqual(figure(output, "Fragmentation"), 0)
        # These two are BookSim's for the same config.
        self.assertEqual(figure(output, "Overall avg batch duration"), 21)
        self.assertEqual(figure(output, "Time taken"), 25)

    def test_measurement_ends_after_three_calm_periods_or_at_the_cap(self):
        for settings, cycles in [("stopping_thres=-1 acc_stopping_thres=-1", 600),
                                 ("stopping_thres=0 max_samples=8", 1000)]:
            config = self.result(f"booksim c.cfg {settings}")["config"]
            self.assertEqual((config["warmup"], config["cycles"]), (600, cycles))

    def test_warm_up_can_find_its_own_end_or_fail_to(self):
        settings = "warmup_periods=0 warmup_thres=0.5 acc_warmup_thres=0.5"
        self.assertIn("Time used is 400 cycles", self.text(settings))
        output = self.text(settings + " max_samples=1")
        self.assertIn("Too many sample periods needed to converge", output)
        self.assertNotIn("Overall", output)

    def test_overload_is_unstable_unless_throughput_is_asked_for(self):
        overload = "injection_rate=0.5 latency_thres=200 print_csv_results=1"
        output = self.text(overload)
        self.assertIn("Average latency for class 0 exceeded 200 cycles. Aborting simulation.\n"
                      "Simulation unstable, ending ...\n", output)
        self.assertNotIn("results:", output)
        result = self.result(f"booksim c.cfg {overload} sim_type=throughput max_samples=4")
        self.assertEqual(result["status"], "saturated")
        self.assertEqual(result["booksim"]["verdict"], "finished")
        self.assertEqual(result["packets"]["in_flight"], 0)

    def test_a_deadlock_is_reported_in_every_mode(self):
        ring = "topology=torus n=1 k=8 routing_function=dim_order num_vcs=1 traffic=tornado " \
               "packet_size=20 vc_buf_size=2 injection_rate=0.05"
        for mode in "sim_type=latency latency_thres=-1", "sim_type=throughput", "sim_type=batch":
            with self.subTest(mode):
                output = self.text(f"{ring} {mode}", status=1)
                self.assertRegex(output, r"deadlock.*\n\t.* -> .*, VC 0")
        self.assertEqual(self.result(f"booksim c.cfg {ring}", status=1)["status"], "deadlock")

    def test_repeats_are_averaged(self):
        output = self.text("sim_count=3")
        self.assertEqual(output.count("Time taken is"), 3)
        self.assertIn("(3 samples)", output)
        self.assertNotEqual(figure(output, "Packet latency"), figure(self.text(), "Packet latency"))
        twice = self.text(LONE_PACKETS + " batch_count=2")
        self.assertEqual(figure(twice, "Time taken"), 21 + 23)

    def test_unmeasured_classes_are_left_out(self):
        output = self.text("classes=2 measure_stats={0,1}")
        self.assertEqual(re.findall(r"Traffic class (\d)", output), ["1"])

    def test_source_queues_can_be_left_out(self):
        output = self.text("include_queuing=0 injection_rate=0.1")
        self.assertEqual(figure(output, "Packet latency"), figure(output, "Network latency"))

    def test_a_result_runs_again_as_wefts_own(self):
        for settings in "", "use_read_write=1 num_vcs=16 classes=2", "sim_type=batch batch_size=20":
            with self.subTest(settings):
                first = self.result(f"booksim c.cfg {settings}")
                self.write("first.json", json.dumps(first))
                again = self.result("run first.json")
                self.assertEqual(first["format"], "weft-result/1")
                self.assertEqual(first["latency"]["mean"], again["latency"]["mean"])
                self.assertEqual(first["accepted"], again["accepted"])

    def test_the_printed_config_is_the_same_network(self):
        first = self.result("booksim c.cfg")
        self.weft("booksim c.cfg --print-config -o c.ini")
        again = self.result("run c.ini --warmup 600 --cycles", first["config"]["cycles"])
        self.assertEqual(first["latency"]["mean"], again["latency"]["mean"])

    def test_threads_change_nothing(self):
        words = "booksim c.cfg k=6 max_samples=4 --threads"
        one, three = (without_host(self.result(words, count)) for count in (1, 3))
        self.assertEqual(one, three)

    def test_no_path_in_a_config_is_written(self):
        kept = self.write("kept", "mine")
        self.write("c.cfg", MESH + "stats_out = kept; watch_out = new; sent_packets_out = new;"
                                   "sim_power = 1; power_output_file = kept; output = kept;")
        self.text()
        self.assertEqual(kept.read_text(), "mine")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["c.cfg", "kept"])


if __name__ == "__main__":
    unittest.main()
