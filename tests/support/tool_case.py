"""A test case that also runs compilers and other tools."""

import os
import subprocess

from weft_case import WEFT, WeftCase

BUILD = WEFT.parent


class ToolCase(WeftCase):
    def tool(self, *command, **environment):
        """Runs a command in the scratch folder, which must succeed, and returns its output."""
        done = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True,
                              text=True, timeout=550, env={**os.environ, **environment})
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def install(self):
        """Installs the build under the scratch folder, and returns the prefix."""
        prefix = self.folder / "prefix"
        self.tool("cmake", "--install", BUILD, "--prefix", prefix)
        return prefix

    def flags(self, prefix, *options):
        folder = next(prefix.rglob("weft.pc")).parent
        return self.tool("pkg-config", *options, "weft", PKG_CONFIG_PATH=str(folder)).split()
