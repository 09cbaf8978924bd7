"""A test case that also starts `weft-mpi`, on this machine and with more ranks than cores."""

import os
import shlex
import shutil
import subprocess
import unittest

from weft_case import WEFT, WeftCase

WEFT_MPI = WEFT.with_name("weft-mpi")
MPIRUN = shutil.which("mpirun")

OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Shared memory only, which also spares each rank a search for network hardware.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # Open MPI does not free all that it allocates.
    "ASAN_OPTIONS": "detect_leaks=0",
}


@unittest.skipUnless(MPIRUN and WEFT_MPI.exists(), "needs Open MPI and a built weft-mpi")
class MpiCase(WeftCase):
    def mpirun(self, *arguments, status=0):
        """Runs `mpirun ARGUMENTS...` and checks its exit status, unless that is None."""
        command = [MPIRUN, "--oversubscribe", "--bind-to", "none", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, timeout=500,
                              env={**os.environ, **OPEN_MPI_SETTINGS})
        if status is not None:
            self.assertEqual(done.returncode, status, f"{shlex.join(command)}\n{done.stderr}")
        return done

    def weft_mpi(self, ranks, words, *more, status=0):
        """Runs `weft-mpi WORDS MORE...` on that many ranks."""
        return self.mpirun("-n", ranks, WEFT_MPI, *shlex.split(words), *more, status=status)
