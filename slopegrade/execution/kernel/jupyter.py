"""ipykernel's kernel on two sockets and one thread, without what only a person at a front end needs."""

import asyncio
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import zmq
from ipykernel.ipkernel import IPythonKernel
from IPython.core.profiledir import ProfileDir
from traitlets import Type
from traitlets.config import Config
from zmq.eventloop.zmqstream import ZMQStream

from slopegrade.execution.kernel.shell import CellCompiler, ForgivingShell
from slopegrade.execution.messaging import SILENT, DatelessSession
from slopegrade.execution.protocol import SERVE, Setup


class GradedKernel(IPythonKernel):
    shell_class = Type(ForgivingShell)
    shell: ForgivingShell
    session: DatelessSession

    @classmethod
    def build(cls) -> "GradedKernel":
        """A kernel that has no socket or thread yet, and so survives a fork."""
        sys.modules["debugpy"] = None  # type: ignore[assignment]  # or ipykernel loads a debugger that nobody uses
        import_module("ipykernel.debugger")
        config = Config()
        config.HistoryManager.enabled = False
        config.Kernel._execute_sleep = 0.0
        # The shell wants folders for its profile, and writes nothing there. Any that exists will do.
        profile = ProfileDir()
        profile.unobserve_all()
        profile.location = sys.prefix
        shared = {"config": config, "profile_dir": profile}
        shell = ForgivingShell.instance(ipython_dir=sys.prefix, compiler_class=CellCompiler, **shared)
        shell.kernel = cls.instance(session=DatelessSession(), log=SILENT, **shared)
        return shell.kernel

    def listen(self, setup: Setup, serve: Callable[[], None]) -> dict[str, str | int]:
        """Bind the sockets, and return the address at which a client finds them."""
        asyncio.set_event_loop(asyncio.SelectorEventLoop())
        self.session.key, self.session.pid = setup.key, os.getpid()
        self.shell_handlers[SERVE] = lambda *_: serve()
        context = zmq.Context()
        requests, self.iopub_socket = context.socket(zmq.ROUTER), context.socket(zmq.XPUB)
        self.shell_stream = ZMQStream(requests)
        sockets = {"shell_port": requests, "iopub_port": self.iopub_socket}
        if os.name != "posix":
            ports = {name: socket.bind_to_random_port("tcp://127.0.0.1") for name, socket in sockets.items()}
            return {"transport": "tcp", "ip": "127.0.0.1", **ports}
        prefix = str(Path(setup.scratch) / "kernel")
        ports = {name: port for port, name in enumerate(sockets, 1)}
        for name, socket in sockets.items():
            socket.bind(f"ipc://{prefix}-{ports[name]}")
        return {"transport": "ipc", "ip": prefix, **ports}

    def run(self) -> None:
        self.iopub_socket.recv()  # the client's subscription: from now on, nothing published is lost
        self.start()
        self.io_loop.start()

    async def do_execute(self, code: str, *_: object, **__: object) -> dict[str, Any]:
        # The grader has translated the cell's magics already. Doing it again would shift its line numbers.
        await self.shell.run_cell_async(code, transformed_cell=code)
        return {"status": "ok"}

    def init_metadata(self, parent: dict[str, Any]) -> dict[str, Any]:
        self.shell.start_cell(parent["metadata"]["cell"])
        return {}

    def finish_metadata(self, parent: object, metadata: object, reply_content: object) -> dict[str, Any]:
        return {"failures": [(index, asdict(failure)) for index, failure in self.shell.failures]}

    def _publish_execute_input(self, *_: object) -> None:
        """No other client needs to see the code."""

    def _publish_status(self, status: str, channel: str, parent: object = None) -> None:
        if status == "idle":  # all that nbclient waits for
            super()._publish_status(status, channel, parent)
