"""Turning a process into a confined IPython kernel."""

import gc
import os
import pickle
import socket
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from slopegrade.execution.channel import Channel
from slopegrade.execution.kernel import calls, habits, resources
from slopegrade.execution.kernel.jupyter import GradedKernel
from slopegrade.execution.kernel.preloading import preload
from slopegrade.execution.protocol import WORK_FOLDER, Greeting, Setup
from slopegrade.execution.sandbox import entering as sandbox
from slopegrade.execution.sandbox.canary import canary
from slopegrade.execution.wire import encode


def main() -> None:
    """A fresh kernel, whose channel is its standard input and output."""
    parent, font_cache, *modules = sys.argv[1:]
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    warm_up()
    preload(modules, font_cache)
    become_kernel(channel, None, int(parent))


def warm_up() -> None:
    """The part of a kernel's start that is the same for every notebook, and starts no thread."""
    np.ones((64, 64)) @ np.ones((64, 64))  # BLAS takes its buffers now, outside the student's allowance
    sandbox.prepare()
    habits.tolerate()
    GradedKernel.build()


def become_kernel(channel: Channel, connection: socket.socket | None, parent: int) -> None:
    setup: Setup = pickle.loads(channel.receive())
    scratch = Path(setup.scratch)
    _move_into(scratch)
    resources.limit(setup)
    mechanism = sandbox.enter(setup.confinement, scratch) if setup.confinement else ""
    guards = canary(setup.confinement, scratch, parent) if setup.confinement else {}
    resources.die_with(parent)
    kernel = GradedKernel.instance()
    address = kernel.listen(setup, serve=lambda: calls.serve(kernel.shell, setup, channel, connection))
    kernel.shell.begin(setup)
    channel.send(encode([asdict(Greeting(address, mechanism, guards))]))
    with Path(os.devnull).open("r+b") as nowhere:
        for descriptor in (0, 1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    gc.enable()
    kernel.run()


def _move_into(scratch: Path) -> None:
    work, home = scratch / WORK_FOLDER, scratch / "home"
    work.mkdir(exist_ok=True)
    home.mkdir()
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR"), str(home)))
    tempfile.tempdir = str(home)
    os.chdir(work)
    sys.path.append(str(work))  # last, so that a helper file never replaces a library
    sys.dont_write_bytecode = True
    sys.argv = [""]
