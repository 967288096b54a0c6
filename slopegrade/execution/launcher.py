"""Starting kernel processes: forked from a warm process on Linux, and fresh where forking is unsafe or absent.

This module imports little, so that the warm process can be started before the grader's own slow imports.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol, cast

from slopegrade.errors import GraderError
from slopegrade.execution.environment import kernel_environment, python_command
from slopegrade.execution.kernel.preloading import worth_preloading
from slopegrade.execution.scratch import remove_scratch


@dataclass(frozen=True)
class KernelProcess:
    pid: int  # on POSIX it leads a process group, which holds all that the student's code starts
    reader: BinaryIO
    writer: BinaryIO
    socket: socket.socket | None  # present when the kernel can fork a copy of itself for each check


class Launcher(Protocol):
    def preload(self, modules: Iterable[str]) -> None:
        """Say what the next notebook imports, so that the slow, common libraries are ready."""

    def launch(self, scratch: Path) -> KernelProcess:
        """Make this folder, and start a kernel that waits for its set-up."""

    def release(self, process: KernelProcess, scratch: Path) -> None:
        """Clear up after a kernel that has been killed."""

    def close(self) -> None: ...


def default_launcher() -> Launcher:
    return ForkingLauncher() if sys.platform == "linux" else FreshLauncher()


def _font_cache() -> str:
    from platformdirs import user_cache_path

    return str(user_cache_path("slopegrade") / "matplotlib")


class ForkingLauncher:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._loaded: set[str] = set()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the launcher)
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._warm = subprocess.Popen(
                python_command("slopegrade.execution.kernel.warm"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                env=kernel_environment(),
                cwd="/",
                start_new_session=True,  # it must outlive an interrupted grader, to clear up
            )

    def preload(self, modules: Iterable[str]) -> None:
        if wanted := [name for name in worth_preloading(modules) if name not in self._loaded]:
            self._loaded.update(wanted)
            self._tell("preload", wanted, _font_cache())

    def launch(self, scratch: Path) -> KernelProcess:
        if self._warm.poll() is not None:
            self.close()
            self._start()
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self._socket, [json.dumps(["fork", str(scratch)]).encode()], [theirs.fileno()])
                pid = int(self._socket.recv(64))
            except (OSError, ValueError):
                ours.close()
                self._errors.seek(0)
                last_words = self._errors.read()[-2000:].decode(errors="replace")
                raise GraderError(f"The process that starts kernels has stopped.\n{last_words}") from None
        return KernelProcess(pid, ours.makefile("rb"), ours.makefile("wb"), ours)

    def release(self, process: KernelProcess, scratch: Path) -> None:
        if not self._tell("release", process.pid):
            remove_scratch(scratch)

    def close(self) -> None:
        self._socket.close()
        self._warm.wait()
        self._errors.close()

    def _tell(self, *request: object) -> bool:
        with suppress(OSError):
            return self._socket.send(json.dumps(request).encode()) > 0
        return False


class FreshLauncher:
    def __init__(self) -> None:
        self._modules: list[str] = []
        self._running: dict[int, subprocess.Popen[bytes]] = {}

    def preload(self, modules: Iterable[str]) -> None:
        self._modules = worth_preloading(modules)

    def launch(self, scratch: Path) -> KernelProcess:
        scratch.mkdir(0o700)
        process = subprocess.Popen(
            python_command("slopegrade.execution.kernel.start", str(os.getpid()), _font_cache(), *self._modules),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**kernel_environment(), "HOME": str(scratch), "USERPROFILE": str(scratch)},
            cwd=scratch,
            start_new_session=True,
        )
        self._running[process.pid] = process
        return KernelProcess(process.pid, cast(BinaryIO, process.stdout), cast(BinaryIO, process.stdin), None)

    def release(self, process: KernelProcess, scratch: Path) -> None:
        running = self._running.pop(process.pid)
        running.kill()
        running.wait()
        remove_scratch(scratch)

    def close(self) -> None:
        """Nothing outlives a fresh kernel."""
