"""Holding a kernel to its limits from outside, where no code of the student's can interfere."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from slopegrade.course import Limits
from slopegrade.errors import GraderError
from slopegrade.execution.scratch import MAX_ENTRIES, is_within

TICK = 0.05
# On the wall clock a kernel gets this many times its limit. Only a starved machine gets that far, so it is our fault.
BACKSTOP = 50
MEGABYTE = 2**20


def over_memory(limits: Limits) -> str:
    return f"used more than {limits.memory_mb:,} MB of memory"


def over_quota(limits: Limits) -> str:
    return f"wrote more than {limits.files_mb:,} MB, or {MAX_ENTRIES:,} files"


class Watchdog:
    """Kills the kernel, with all that it started, as soon as it passes a limit, and keeps the reason."""

    def __init__(self, pid: int, scratch: Path, limits: Limits, file_bytes: int) -> None:
        self.charged = 0.0  # seconds of computing, or of sleeping while the grader waits
        self.reason = ""
        self._pid = pid
        self._scratch = scratch
        self._limits = limits
        self._file_bytes = file_bytes
        self._memory_bytes = 0
        self._cpu_seconds = 0.0
        self._clock: _Clock | None = None
        self._is_starved = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self._cpu_seconds = _cpu_seconds(self._members())
        self.renew_memory()
        self._thread.start()

    def renew_memory(self) -> None:
        """Allow the memory limit on top of what the kernel holds now."""
        with suppress(psutil.Error):
            self._memory_bytes = psutil.Process(self._pid).memory_info().rss + self._limits.memory_mb * MEGABYTE

    @contextmanager
    def timing(self, seconds: float, step: Callable[[], object] = lambda: None, total: float = 0) -> Iterator[None]:
        """Limit the block's time. Whenever `step` changes, the limit starts afresh, up to `total` in all."""
        self._clock = _Clock(seconds, step, total or seconds)
        try:
            yield
        finally:
            self._clock = None
            if self._is_starved:
                raise GraderError("The machine is too busy to run the notebook. Grade it again later.")

    def is_alive(self) -> bool:
        try:
            return not self.reason and psutil.Process(self._pid).status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def kill_strays(self) -> None:
        """End every process but the kernel itself."""
        for pid in self._member_ids():
            if pid != self._pid:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

    def kill(self) -> None:
        if sys.platform != "linux":  # only there are processes kept from leaving their group
            for member in self._members():
                with suppress(psutil.Error):
                    member.kill()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()
        self.kill()

    def _watch(self) -> None:
        while not self._stop.wait(TICK):
            if reason := self._inspect():
                self.reason = reason
                self.kill()
                return

    def _inspect(self) -> str:
        members = self._members()
        if len(members) > self._limits.processes + 2:  # the kernel, and its copy for the current check
            return f"started more than {self._limits.processes} processes"
        if _is_over(members, self._memory_bytes):
            return over_memory(self._limits)
        if not is_within(self._scratch, self._file_bytes):
            return over_quota(self._limits)
        previous, self._cpu_seconds = self._cpu_seconds, _cpu_seconds(members)
        used = max(self._cpu_seconds - previous, 0.0)
        if (clock := self._clock) is None:
            return ""
        if used < TICK and not _is_waiting_for_the_machine(members, used):
            used = TICK
        self.charged += used
        if reason := clock.advance(used):
            return reason
        self._is_starved = clock.wall > BACKSTOP * max(clock.total, 1)
        return "was starved" if self._is_starved else ""

    def _members(self) -> list[psutil.Process]:
        members = []
        for pid in self._member_ids():
            with suppress(psutil.Error):
                members.append(psutil.Process(pid))
        return members

    def _member_ids(self) -> set[int]:
        members = {self._pid}
        if sys.platform != "linux":
            with suppress(psutil.Error):
                members.update(child.pid for child in psutil.Process(self._pid).children(recursive=True))
        if sys.platform != "win32":
            for pid in psutil.pids():
                try:
                    if os.getpgid(pid) == self._pid:
                        members.add(pid)
                except OSError:
                    continue
        return members


class _Clock:
    def __init__(self, seconds: float, step: Callable[[], object], total: float) -> None:
        self.seconds = seconds
        self.total = total
        self.wall = 0.0  # counted in ticks, so that a suspended machine loses no time
        self._step = step
        self._current: object = None
        self._in_step = self._in_all = 0.0

    def advance(self, used: float) -> str:
        """Count a tick, and say which time has run out, if any."""
        if (step := self._step()) != self._current:
            self._current, self._in_step = step, 0.0
        self.wall += TICK
        self._in_step += used
        self._in_all += used
        if self._in_step > self.seconds:
            return f"ran for more than {self.seconds:g} s"
        return "used up the time that was left" if self._in_all > self.total else ""


def _measured(members: list[psutil.Process], measure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for member in members:
        with suppress(psutil.Error):
            total += measure(member)
    return total


def _cpu_seconds(members: list[psutil.Process]) -> float:
    return _measured(members, lambda member: sum(member.cpu_times()[:4]))


def _is_over(members: list[psutil.Process], limit: int) -> bool:
    if _measured(members, lambda member: member.memory_info().rss) <= limit:
        return False
    return sys.platform != "linux" or _measured(members, _proportional_memory) > limit


def _proportional_memory(member: psutil.Process) -> float:
    """Forked processes share pages, which this counts once. It is slow to measure."""
    try:
        return member.memory_full_info().pss
    except psutil.AccessDenied:
        return member.memory_info().rss


def _is_waiting_for_the_machine(members: list[psutil.Process], used: float) -> bool:
    """Whether the kernel wants to compute, as opposed to sleeping or waiting for what will never come."""
    if sys.platform != "linux":  # elsewhere a sleeping process also counts as running
        return used > 0
    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return _measured(members, lambda member: member.status() in busy) > 0
