"""The statistics of `weft run` against known truths, and its independence of threads."""

import resource
import unittest

from weft_case import WeftCase, without_host


class Statistics(WeftCase):
    def coverage(self, words, seeds):
        runs = [self.result(f"run {words} --seed {seed}") for seed in range(seeds)]
        self.assertEqual({run["status"] for run in runs}, {"ok"})
        truth = (sum(run["latency"]["mean"] * run["packets"]["measured"] for run in runs)
                 / sum(run["packets"]["measured"] for run in runs))
        return sum(abs(run["latency"]["mean"] - truth) <= run["latency"]["ci95"]
                   for run in runs) / seeds

    def test_the_interval_covers_the_long_run_mean(self):
        share = self.coverage("--topology mesh:2x2 --load 0.4 --precision 0.03", 200)
        self.assertTrue(0.9 <= share < 0.995, share)

    def test_it_does_under_long_bursts(self):
        share = self.coverage("--topology mesh:2 --load 0.2 --precision 0.1"
                              " --injection mmpp:ratio=3,burst=500", 60)
        self.assertGreaterEqual(share, 0.85)

    def test_the_verdict_is_right_within_one_percent(self):
        # Two sources share the middle link each way, so this saturates at exactly one half.
        for load, status in ((0.495, "ok"), (0.505, "saturated")):
            result = self.result(f"run --topology mesh:4 --traffic bitcomp --load {load}")
            self.assertEqual(result["status"], status)

    def test_a_rough_precision_does_not_rush_the_verdict(self):
        for seed in (1, 2):
            result = self.result("run --topology mesh:8x8 --traffic transpose --load 0.146"
                                 f" --precision 0.2 --seed {seed}")
            self.assertEqual(result["status"], "saturated")

    def test_a_few_starving_sources_are_noticed(self):
        # Only two links are overloaded, each shared by 7 of the 56 senders.
        result = self.result("run --topology mesh:8x8 --traffic transpose --load 0.15")
        self.assertEqual(result["status"], "saturated")
        self.assertGreater(result["accepted"], 0.98 * 0.15)
        self.assertLess(result["slowest_source"], 0.95 * 0.15)

    def test_threads_change_nothing(self):
        network = "run --topology dragonfly:p=2 --routing ugal --precision 0.05 --interval 500"
        for words, status in ((f"{network} --load 0.3", 0),
                              (f"{network} --load 1 --traffic adversarial", 0),
                              ("run --topology torus:12x12 --vcs 1 --allow-deadlock --load 1", 1)):
            results = [self.result(f"{words} --threads {count}", status=status)
                       for count in (1, 2, 3)]
            self.assertEqual([result["host"]["threads"] for result in results[:2]], [1, 2])
            for result in results[1:]:
                self.assertEqual(without_host(result), without_host(results[0]))

    def test_the_limit_on_address_space_is_respected(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))

        done = self.weft("run --topology torus:100x100x100", status=2, preexec_fn=limit)
        self.assertIn("0.49 GiB are available", done.stderr)


if __name__ == "__main__":
    unittest.main()
