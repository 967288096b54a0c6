"""The warm process: it imports what a kernel needs once, and forks a kernel on request.

It never sees the course or a submission, so a kernel inherits nothing private from it.
"""

import gc
import json
import os
import signal
import socket
import traceback
from contextlib import suppress
from pathlib import Path

from slopegrade.execution.kernel.preloading import preload
from slopegrade.execution.kernel.start import become_kernel, warm_up
from slopegrade.execution.protocol import channel_over
from slopegrade.execution.sandbox.linux import adopt_orphans
from slopegrade.execution.scratch import remove_scratch


def main() -> None:
    grader = socket.socket(fileno=os.dup(0))
    adopt_orphans()
    warm_up()
    kernels: dict[int, str] = {}
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(grader, 2**16, 1)
            match json.loads(request or "null"):
                case ["preload", modules, font_cache]:
                    preload(modules, font_cache)
                case ["fork", scratch]:
                    Path(scratch).mkdir(0o700)
                    pid = _fork_kernel(grader, descriptors[0])
                    kernels[pid] = scratch
                    grader.send(str(pid).encode())
                case ["release", pid] if pid in kernels:
                    _clear_up(pid, kernels.pop(pid))
                case None:
                    break
    except ConnectionError:
        pass  # the grader was killed
    finally:
        for pid, scratch in kernels.items():
            _clear_up(pid, scratch)
    os._exit(0)


def _fork_kernel(grader: socket.socket, descriptor: int) -> int:
    gc.freeze()  # so that the kernel's collector does not touch, and so copy, every inherited page
    pid = os.fork()
    if pid == 0:
        try:
            grader.close()
            os.setsid()
            connection = socket.socket(fileno=descriptor)
            become_kernel(channel_over(connection), connection, parent=os.getppid())
        except (EOFError, ConnectionError):
            pass
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(descriptor)
    return pid


def _clear_up(pid: int, scratch: str) -> None:
    # The kernel is reaped only here, so until now no other process can have been given its id.
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)
    remove_scratch(Path(scratch))
