"""Grading many submissions at once, in worker processes that each hold a `Grader`."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue
from typing import TYPE_CHECKING, BinaryIO, Self, TypeVar, cast

from slopegrade.course import Course
from slopegrade.execution.channel import Channel
from slopegrade.execution.environment import ONE_THREAD, python_command
from slopegrade.results import Result

if TYPE_CHECKING:  # it imports nbformat, for which the workers' start should not wait
    from slopegrade.grading.job import Job

Key = TypeVar("Key")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class WorkerSettings:
    root: Path
    sandbox: bool
    private: tuple[Path, ...]


class Worker:
    """One grading process. Whatever ends it costs only the submission in hand, whose grade is withheld."""

    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def start(self) -> None:
        if self._process is None:
            self._process = process = subprocess.Popen(
                python_command("slopegrade.grading.worker"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **ONE_THREAD, "PYTHONOPTIMIZE": ""},
                start_new_session=True,  # Ctrl-C is for the parent, and a worker stops when its input closes
            )
            self._channel = Channel(cast(BinaryIO, process.stdout), cast(BinaryIO, process.stdin))
            self._channel.send(pickle.dumps(self._settings))

    def grade(self, job: "Job") -> Result:
        for _ in range(2):  # once more, in case something outside ended the process
            try:
                self.start()
                self._channel.send(pickle.dumps(job))
                return Result.from_json(self._channel.receive())
            except (EOFError, OSError):
                if self._is_closed:
                    break
                self._stop()
        return Result.withheld("The grading process died twice on this submission.", job.assignment)

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError):
                self._channel.writer.close()
            process.wait()
            self._channel.reader.close()


class Pool:
    def __init__(
        self, course: Course, jobs: int | None = None, sandbox: bool = True, private: Iterable[Path] = ()
    ) -> None:
        self.size = jobs or usable_cores()
        settings = WorkerSettings(course.root, sandbox, tuple(path.resolve() for path in private))
        self._workers = [Worker(settings) for _ in range(self.size)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with ThreadPoolExecutor(self.size) as closers:
            closers.map(Worker.close, self._workers)

    def start(self) -> None:
        """Start every worker now, not at its first job, so that they load while the caller prepares the jobs."""
        for worker in self._workers:
            worker.start()

    def grade_all(self, jobs: Iterable[tuple[Key, "Job"]]) -> Iterator[tuple[Key, Result]]:
        """Results as they finish. Jobs are drawn only as workers come free, so memory does not grow with the class."""
        running: dict[Future[Result], Key] = {}
        for key, job in jobs:
            running[self._threads.submit(self.grade, job)] = key
            if len(running) >= 2 * self.size:
                yield from _finished(running)
        while running:
            yield from _finished(running)

    def grade(self, job: "Job") -> Result:
        """Grade on the next free worker. Any thread may call this."""
        worker = self._idle.get()
        try:
            return worker.grade(job)
        finally:
            self._idle.put(worker)


def _finished(running: dict[Future[Result], Key]) -> Iterator[tuple[Key, Result]]:
    for future in wait(running, return_when=FIRST_COMPLETED).done:
        yield running.pop(future), future.result()
