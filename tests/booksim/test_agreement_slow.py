"""Every stored figure of BookSim's, within the tolerances of bench/booksim_accuracy.py."""

import sys
import unittest

from weft_case import ROOT

sys.path.insert(0, str(ROOT / "bench"))
import booksim_accuracy as accuracy  # noqa: E402

SEEDS = 4


class Agreement(unittest.TestCase):
    def agreeing(self, comparisons, count):
        comparisons = list(comparisons)
        self.assertEqual(len(comparisons), count)
        self.assertEqual([str(each) for each in comparisons if not each.agrees], [])
        return comparisons

    def test_latency_and_hops_at_four_loads(self):
        comparisons = self.agreeing(accuracy.compare_curves(SEEDS, []), 2 * 64)
        self.assertLess(accuracy.median_latency_error(comparisons),
                        accuracy.MEDIAN_LATENCY_TOLERANCE)

    def test_throughput_in_overload(self):
        self.agreeing(accuracy.compare_overloads(2, []), 12)

    def test_classes_replies_subnets_and_batches(self):
        self.agreeing(accuracy.compare_features(SEEDS, []), 44)


if __name__ == "__main__":
    unittest.main()
