"""A workload's memory must not grow with its length."""

import resource
import unittest

from workload_case import MESH, WorkloadCase


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (24 << 20, 24 << 20))


class Streaming(WorkloadCase):
    def test_a_long_dependent_trace_and_its_log_fit_in_little_memory(self):
        count = 600000
        rows = "".join(f"{i},{i % 16},{i * 7 % 16},1,{i - 64 if i >= 64 else ''}\n"
                       for i in range(count))
        done = self.weft(f"{MESH} --workload trace:- --packet-log log.csv", preexec_fn=limit_memory,
                         input="cycle,source,destination,flits,after\n" + rows)
        self.assertIn(f"{count} packets", done.stdout)

    def test_a_long_message_fits_in_little_memory(self):
        done = self.weft(f"{MESH} --workload incast:16MB,ranks=2 --packet-size 1",
                         preexec_fn=limit_memory)
        self.assertIn("1000000 packets", done.stdout)


if __name__ == "__main__":
    unittest.main()
