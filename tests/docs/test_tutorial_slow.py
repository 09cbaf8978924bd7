"""Every command of the tutorial runs, and says what the page says that it does."""

import json
import os
import re
import unittest

from tool_case import BUILD, ToolCase
from weft_case import ROOT


class Tutorial(ToolCase):
    def test_the_commands_run_in_order(self):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.S)
        outputs = [self.tool("bash", "-e", "-c", block, PATH=f"{BUILD}:{os.environ['PATH']}")
                   for block in blocks]
        self.assertNotIn("saturated", outputs[0].lower())
        self.assertIn("saturated", outputs[1].lower())
        self.assertIn("0.1429", outputs[2])
        self.assertIn("not safe", outputs[3])
        self.assertIn("valid", outputs[-1].lower())
        dor, duato = json.loads((self.folder / "routings.json").read_text())["curves"]
        self.assertGreater(duato["saturation"], 2 * dor["saturation"])
        networks = json.loads((self.folder / "networks.csv.json").read_text())["curves"]
        self.assertEqual(len(networks), 6)
        self.assertTrue((self.folder / "latency.pdf").read_bytes().startswith(b"%PDF"))


if __name__ == "__main__":
    unittest.main()
