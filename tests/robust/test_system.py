"""A full disk, a closed pipe and too little memory: status 3, the cause, and nothing lost."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest

from capped_case import SANITIZED, CappedCase
from weft_case import ROOT, WEFT, without_host

SEEDS = ROOT / "tests" / "fuzz" / "seeds"
RUN = "run --topology mesh:2x2 --warmup 10 --cycles 300"
SWEEP = "sweep --topology mesh:2x2 --warmup 10 --cycles 100 --threads 1 --load 0.1"
WRITERS = [RUN, f"{RUN} --format json", f"{RUN} --format csv", SWEEP, "list",
           "check --topology mesh:2x2", "model --topology torus:4x4 --packet-size 16",
           "schedule alltoall --topology torus:4x4 --format json",
           "schedule broadcast --topology torus:4x4 --export svg",
           f"verify {SEEDS}/schedule/broadcast.json", f"booksim {SEEDS}/booksim/replies.cfg",
           f"booksim {SEEDS}/booksim/replies.cfg --print-config"]


class System(CappedCase):
    def fails_to_print(self, words, descriptor, cause):
        done = subprocess.run([WEFT, *shlex.split(words)], stdout=descriptor, text=True,
                              stderr=subprocess.PIPE, cwd=self.folder)
        self.assertEqual((words, done.returncode), (words, 3))
        self.assertIn(cause, done.stderr)

    def keeps(self, name, words, file_bytes=20):
        before = (self.folder / name).read_bytes()
        self.assertIn("File too large", self.capped(words, 3, file_bytes=file_bytes).stderr)
        self.assertEqual((self.folder / name).read_bytes(), before)
        self.assertEqual(os.listdir(self.folder), [name])

    def test_standard_output_on_a_full_disk(self):
        with open("/dev/full", "w") as full:
            for words in WRITERS:
                self.fails_to_print(words, full, "No space left")

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for words in WRITERS:
            self.fails_to_print(words, writer, "Broken pipe")

    def test_a_disk_that_fills_leaves_the_earlier_file(self):
        self.write("kept", "an earlier result")
        for words in set(WRITERS) - {SWEEP}:
            with self.subTest(words):
                self.keeps("kept", f"{words} -o kept")
        self.keeps("kept", f"{RUN} --packet-log kept")
        self.keeps("kept", "run --topology mesh:2x2 --workload incast --packet-log kept")

    def test_a_file_that_is_replaced_keeps_its_mode(self):
        shared = self.write("shared", "an earlier result")
        shared.chmod(0o664)
        self.weft(f"{RUN} -o shared", umask=0o077)
        self.assertEqual(shared.stat().st_mode & 0o777, 0o664)

    def test_standard_output_may_be_named_when_its_file_has_no_name(self):
        with tempfile.TemporaryFile() as file:
            subprocess.run([WEFT, *RUN.split(), "--format", "json", "-o", "/dev/stdout"],
                           stdout=file, check=True)
            self.assertEqual(json.load(file)["endpoints"], 4)

    def test_a_report_on_a_disk_that_fills_leaves_the_earlier_one(self):
        self.write("kept.csv", "an earlier report")
        self.keeps("kept.csv", f"report {SEEDS}/result/run.json -o kept.csv")

    def test_a_sweep_keeps_its_earlier_points_and_goes_on_from_them(self):
        words = f"{SWEEP},0.2,0.3 -o"
        self.weft(words, "whole.json")
        whole = (self.folder / "whole.json").read_text()
        self.capped(f"{words} kept.json", 3, file_bytes=len(whole) * 3 // 4)
        kept = json.loads((self.folder / "kept.json").read_text())
        self.assertIn(len(kept["curves"][0]["points"]), (1, 2))
        self.weft(words, "kept.json")
        self.assertEqual(without_host(json.loads((self.folder / "kept.json").read_text())),
                         without_host(json.loads(whole)))

    @unittest.skipIf(SANITIZED, "a sanitizer cannot run under a memory cap")
    def test_memory_that_runs_out_leaves_the_earlier_file(self):
        kept = self.write("kept", "an earlier result")
        done = self.capped("schedule broadcast --topology torus:2048x2048 -o kept", 3, seconds=10,
                           mebibytes=100)
        self.assertIn("out of memory", done.stderr)
        self.assertEqual(kept.read_text(), "an earlier result")


if __name__ == "__main__":
    unittest.main()
