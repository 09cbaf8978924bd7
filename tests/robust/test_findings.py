"""What random configurations and fuzzing have found, each in its smallest form."""

import unittest

from weft_case import WeftCase


class Findings(WeftCase):
    def test_a_routing_for_any_network_is_proved_on_a_regular_one_too(self):
        words = "run --topology mesh:3x3 --warmup 0 --cycles 10 --routing"
        self.refused(f"{words} shortest", "can deadlock", "--allow-deadlock")
        self.weft(f"{words} shortest --allow-deadlock")
        self.weft(f"{words} updown")


if __name__ == "__main__":
    unittest.main()
