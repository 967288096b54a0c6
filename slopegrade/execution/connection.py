"""The grader's handle on one kernel process, from its start to its removal."""

import os
import pickle
import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from slopegrade.course import Limits
from slopegrade.errors import GraderError
from slopegrade.execution import wire
from slopegrade.execution.channel import Channel, WireError
from slopegrade.execution.client import CellRunner, ConnectionLostError
from slopegrade.execution.launcher import Launcher
from slopegrade.execution.protocol import (
    FILE_LIMIT,
    MEMORY_LIMIT,
    NO_LIMIT,
    PROGRESS,
    PROGRESS_FILE,
    WORK_FOLDER,
    Confinement,
    Failure,
    Greeting,
    Setup,
    channel_over,
)
from slopegrade.execution.requests import NEXT_CHECK
from slopegrade.execution.scratch import fill_scratch, is_within, new_scratch_path
from slopegrade.execution.watchdog import MEGABYTE, Watchdog, over_memory, over_quota
from slopegrade.notebook.program import Place

_START_SECONDS = 20


class StoppedError(Exception):
    """The student's code passed a limit or ended its process. The message completes "Your function …"."""

    def __init__(self, reason: str, passed_a_limit: bool) -> None:
        super().__init__(reason)
        self.passed_a_limit = passed_a_limit


class CallFailedError(Exception):
    def __init__(self, index: int, failure: Failure) -> None:
        self.index = index
        self.failure = failure


@dataclass(frozen=True)
class Surroundings:
    """What every kernel of one submission is given."""

    launcher: Launcher
    limits: Limits
    confinement: Confinement | None
    files: Mapping[str, bytes]
    graded: list[str]
    usage: dict[str, list[str]]
    is_stateless: bool = False


class Kernel:
    def __init__(self, surroundings: Surroundings) -> None:
        self._limits = surroundings.limits
        self._check: Channel | None = None
        with ExitStack() as resources:
            self._resources = resources
            try:
                self._start(surroundings)
            except (EOFError, OSError, ConnectionLostError) as error:
                raise GraderError(f"The kernel did not start ({error!r}).") from error
            self._resources = resources.pop_all()

    def _start(self, surroundings: Surroundings) -> None:
        limits, launcher = surroundings.limits, surroundings.launcher
        given = {f"{WORK_FOLDER}/{name}": content for name, content in surroundings.files.items()}
        scratch = new_scratch_path()
        process = launcher.launch(scratch)
        self._resources.callback(launcher.release, process, scratch)
        fill_scratch(scratch, {**given, PROGRESS_FILE: PROGRESS.pack(0, 0, NO_LIMIT)})
        self._scratch, self._file_bytes = scratch, limits.files_mb * MEGABYTE + sum(map(len, given.values()))
        self._given = {scratch / name: _stamp(scratch / name) for name in given}
        self._progress = self._resources.enter_context((scratch / PROGRESS_FILE).open("rb", buffering=0))
        self._channel = Channel(process.reader, process.writer)
        self._resources.callback(self._channel.close)
        if process.socket:
            self._resources.callback(process.socket.close)
        self._socket = None if surroundings.is_stateless else process.socket  # over which to ask for forked copies
        self.watchdog = Watchdog(process.pid, scratch, limits, self._file_bytes)
        self._resources.callback(self.watchdog.close)
        setup = Setup(
            scratch=str(scratch),
            key=os.urandom(16).hex().encode(),
            confinement=surroundings.confinement,
            memory_bytes=limits.memory_mb * MEGABYTE,
            file_bytes=self._file_bytes,
            returned_bytes=limits.returned_mb * MEGABYTE,
            output_chars=limits.output_chars,
            graded=surroundings.graded,
            usage=surroundings.usage,
            is_stateless=surroundings.is_stateless,
        )
        self._channel.send(pickle.dumps(setup))
        self.greeting = Greeting(**wire.decode(self._channel.receive())[0])
        self._runner = CellRunner(self.greeting.connection, setup.key, self.watchdog.is_alive)
        self._resources.callback(self._runner.close)
        self.watchdog.start()
        with self.watchdog.timing(_START_SECONDS):
            self._runner.run(0, "pass")  # a kernel that cannot do this must not be blamed on the student's first cell

    def close(self) -> None:
        if self._check and self._socket:
            self._check.close()
        self._resources.close()

    @property
    def is_sound(self) -> bool:
        """Whether it is alive, with room to write, and still has the files that it was given."""
        has_its_files = all(_stamp(path) == stamp for path, stamp in self._given.items())
        return has_its_files and self.watchdog.is_alive() and is_within(self._scratch, self._file_bytes)

    def last_statement(self) -> Place:
        return self._read_progress()[:2]

    def run_cell(self, number: int, code: str, seconds_left: float) -> list[tuple[int, Failure]]:
        """Run a cell, and return the statements that failed, by index."""
        with self._guarded(), self.watchdog.timing(self._limits.cell_seconds, self.last_statement, seconds_left):
            metadata = msgspec.convert(self._runner.run(number, code) or {}, dict[str, Any])
            return msgspec.convert(metadata.get("failures", []), list[tuple[int, Failure]])

    def finish_notebook(self) -> list[str]:
        """Make ready for calls. Returns the graded names that had been overwritten, and are now restored."""
        with self._guarded(), self.watchdog.timing(self._limits.cell_seconds):
            self._runner.hand_over()
            (restored,) = msgspec.convert(wire.decode(self._channel.receive(MEGABYTE)), tuple[list[str]])
        self._runner.close()
        self.watchdog.renew_memory()
        self._given = {path: _stamp(path) for path in self._given}
        return restored

    def call(self, request: bytes, count: int, seconds: float, total: float) -> list[Any]:
        """Make the `count` calls of a request, each within `seconds` and all within `total`."""
        answers: list[Any] = []
        room = self._limits.returned_mb * MEGABYTE + wire.MAX_OUTLINE_BYTES
        with self._guarded(), self.watchdog.timing(seconds, answers.__len__, total):
            self._check = self._check or self._open_check()
            self._check.send(request)
            while len(answers) < count:
                message = self._check.receive(room)
                room -= len(message)
                if not (batch := wire.decode(message)):
                    report = wire.decode(self._check.receive(wire.MAX_OUTLINE_BYTES))
                    raise CallFailedError(*msgspec.convert(report, tuple[int, Failure]))
                answers += batch
            if len(answers) > count:
                raise WireError("too many answers")
        return answers

    def end_check(self) -> None:
        check, self._check = self._check, None
        if check and self._socket:
            check.close()
            self.watchdog.kill_strays()
        elif check:
            with suppress(OSError):
                check.send(NEXT_CHECK)

    def _open_check(self) -> Channel:
        if self._socket is None:
            return self._channel
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._socket, [b"."], [theirs.fileno()])
            return channel_over(ours)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError, ConnectionLostError):
            confessed = {MEMORY_LIMIT: over_memory(self._limits), FILE_LIMIT: over_quota(self._limits)}
            reason = self.watchdog.reason or confessed.get(self._read_progress()[2], "")
            raise StoppedError(reason or "ended or crashed the Python process", bool(reason)) from None
        except (WireError, msgspec.ValidationError):
            self.watchdog.reason = "interfered with the grader's connection"
            raise StoppedError(self.watchdog.reason, passed_a_limit=True) from None

    def _read_progress(self) -> tuple[int, int, bytes]:
        self._progress.seek(0)
        return PROGRESS.unpack(self._progress.read(PROGRESS.size).ljust(PROGRESS.size, b"\0"))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
