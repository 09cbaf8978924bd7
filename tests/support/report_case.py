"""What the tests of `weft report` share."""

import json
import re

from weft_case import WeftCase

SHORT = "--warmup 200 --cycles 1000"

# Each would make a file called `ran`, or change what is shown, if it were more than text.
AWKWARD_TEXTS = [
    "`touch ran`",
    '"; system("touch ran"); #',
    "<b>x</i> & a\n!touch ran\nb",
    "'; system('touch ran'); #",
    "</text></svg><script>document.title='ran'</script>",
    "@macro x^2_{/Symbol a} \\n \\U+221E %s \\",
    "=1+1",
    "&#x0; &amp; ]]> é→ id='a' 1\t2\uffff3",
]


def one_line(text):
    return re.sub("[\x00-\x1f\uffff]", " ", text)


class ReportCase(WeftCase):
    def sweep(self):
        """Writes sweep.json: two curves, each with two stable points and a saturated one."""
        self.weft("sweep --topology mesh:4x4 --traffic transpose --routing dor --routing duato "
                  f"--load 0.1,0.2,1 {SHORT} --interval 200 --threads 1 -o sweep.json")
        return json.loads((self.folder / "sweep.json").read_text())
