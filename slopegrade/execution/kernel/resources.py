"""The limits that the operating system holds at once. The grader's watchdog holds them too, a moment later."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil
from ipykernel.parentpoller import ParentPollerUnix

from slopegrade.execution.protocol import Setup

_OPEN_FILES = 256

if sys.platform != "win32":
    import resource

    def _lower(kind: int, soft: int, hard: int) -> None:
        with suppress(ValueError, OSError):  # the machine's own limit is lower still
            resource.setrlimit(kind, (soft, hard))


def limit(setup: Setup) -> None:
    if sys.platform == "win32":
        return
    _lower(resource.RLIMIT_CORE, 0, 0)
    _lower(resource.RLIMIT_NOFILE, _OPEN_FILES, _OPEN_FILES)
    _lower(resource.RLIMIT_FSIZE, setup.file_bytes, setup.file_bytes)
    if sys.platform == "linux":
        with suppress(OSError):  # if the machine runs out of memory, a kernel should go before the grader
            Path("/proc/self/oom_score_adj").write_text("1000")
        allowed = psutil.Process().memory_info().data + setup.memory_bytes
        _lower(resource.RLIMIT_DATA, allowed, allowed + setup.memory_bytes)


def make_room_for_checks() -> None:
    """Whatever the notebook's experiments still hold, the checks get a full allowance of their own."""
    if sys.platform == "linux":
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        _lower(resource.RLIMIT_DATA, hard, hard)


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        from slopegrade.execution.sandbox.linux import die_with_parent

        die_with_parent()
    elif sys.platform != "win32":
        ParentPollerUnix(parent_pid=parent).start()
