"""Timing whole processes, and printing the figures as a Markdown table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
GRADE = (sys.executable, ROOT / "grade.py")
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Command = Sequence[str | Path]


def run(command: Command, cwd: Path | None = None, exit_code: int = 0) -> float:
    """Run a command to its end, and return its wall time in seconds."""
    path = os.pathsep.join([str(Path(command[0]).parent), os.environ["PATH"]])  # a peer finds its own kernel by this
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=cwd, env={**ENVIRONMENT, "PATH": path}, capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - started
    if done.returncode != exit_code:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return seconds


def medians(measures: dict[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Take turns, so that a slow spell of the machine falls on all alike. A first round fills the disk cache."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(repeats + 1)]
    return {name: median(each[name] for each in rounds[1:]) for name in measures}


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
