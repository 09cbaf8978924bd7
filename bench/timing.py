"""Runs `weft run` as a whole process and measures it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

ROOT = Path(__file__).resolve().parents[1]


def program(variable: str, default: Path | str = "") -> str:
    path = Path(os.environ.get(variable, default)).resolve()
    if not path.is_file() or not os.access(path, os.X_OK):
        sys.exit(f"set {variable} to the path of the program, or build it")
    return str(path)


def weft() -> str:
    return program("WEFT", ROOT / "build" / "weft")


@dataclass
class Run:
    result: dict[str, Any]
    cpu_seconds: float
    errors: str

    @property
    def seconds(self) -> float:
        """From set-up to result, by the clock on the wall."""
        return float(self.result["host"]["seconds"])

    @property
    def nanoseconds_a_hop(self) -> float:
        return float(1e9 * self.cpu_seconds / self.result["flit_hops"])


def run(options: str, command: Sequence[str] = ()) -> Run:
    """`command` stands for `weft`, with whatever should start it."""
    words = [*(command or [weft()]), "run", *shlex.split(options), "--format", "json"]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(words, stdout=output, stderr=errors, stdin=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{shlex.join(words)} failed:\n{errors.read()}")
        return Run(json.load(output), usage.ru_utime + usage.ru_stime, errors.read())


def for_cycles(cycles: int) -> str:
    return f"--warmup 0 --cycles {cycles} --no-drain"
