"""Runs BookSim 2 or `weft booksim` and reads the closing lines that both print."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLOSING_BLOCK = "====== Overall Traffic Statistics ======"


def weft_command() -> list[str]:
    program = Path(os.environ.get("WEFT", ROOT / "build" / "weft")).resolve()
    if not os.access(program, os.X_OK):
        sys.exit(f"{program} is not a program: build weft, or set WEFT to its path")
    return [str(program), "booksim", "--threads", "1"]


def booksim_command() -> list[str]:
    program = Path(os.environ.get("BOOKSIM", "")).resolve()
    if not program.is_file() or not os.access(program, os.X_OK):
        sys.exit("set BOOKSIM to the path of BookSim 2's program")
    return [str(program)]


def figures_in(output: str) -> dict[str, list[float]]:
    """Each average of the closing block by its label, with one value a traffic class."""
    figures: dict[str, list[float]] = {}
    block = output.partition(CLOSING_BLOCK)[2]
    for label, value in re.findall(r"^(\w[\w ]*) average = (\S+)", block, re.MULTILINE):
        figures.setdefault(label, []).append(float(value))
    # BookSim labels the least, the mean and the most all "min".
    for value in re.findall(r"^Overall \w+ batch duration = (\S+)", block, re.MULTILINE)[1:2]:
        figures["Batch duration"] = [float(value)]
    for value in re.findall(r"^Time taken is (\d+) cycles", output, re.MULTILINE):
        figures["Time taken"] = [float(value)]
    return figures


def simulate(program: list[str], config: Path, *settings: str) -> dict[str, list[float]]:
    """Runs in the config's folder, where BookSim looks for the files that it names."""
    command = [*program, config.name, *settings]
    done = subprocess.run(command, cwd=config.parent, capture_output=True, text=True)
    if CLOSING_BLOCK not in done.stdout:
        last_words = done.stdout[-500:] + done.stderr
        raise RuntimeError(f"{' '.join(command)} gave no result:\n{last_words}")
    return figures_in(done.stdout)
