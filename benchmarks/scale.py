"""How time and the grader's own memory grow with the class."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.timing import ENVIRONMENT, heading, row
from benchmarks.tools import Slopegrade

SIZES = (200, 2000)


def measure(folder: Path) -> None:
    ours = Slopegrade(folder)
    heading("Submissions", "Time", "Peak memory of the batch and its workers", "With the warm processes too")
    for students in SIZES:
        command, out = ours.batch_command(students)
        own = with_warm = 0
        started = time.perf_counter()
        with psutil.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as batch:
            while batch.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    workers = batch.children()
                    warm = [child for worker in workers for child in worker.children()]
                    own = max(own, _resident([batch, *workers]))
                    with_warm = max(with_warm, _resident([batch, *workers, *warm]))
                time.sleep(0.1)
        seconds = time.perf_counter() - started
        ours.confirm(out, students)
        row(f"{students:,}", f"{seconds:.1f} s", f"{own / 2**20:.0f} MB", f"{with_warm / 2**20:.0f} MB")


def _resident(processes: list[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)
