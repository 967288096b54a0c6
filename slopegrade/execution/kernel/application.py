"""ipykernel's application, without the parts that only a person at a front end needs."""

import asyncio
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import zmq
from ipykernel.displayhook import ZMQDisplayHook
from ipykernel.iostream import IOPubThread
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from IPython.core.profiledir import ProfileDir
from traitlets import Type
from traitlets.config import Config

from slopegrade.execution.kernel.shell import CellCompiler, ForgivingShell
from slopegrade.execution.protocol import SERVE, Setup


class GradedKernel(IPythonKernel):
    shell_class = Type(ForgivingShell)
    shell: ForgivingShell

    def init_metadata(self, parent: dict[str, Any]) -> dict[str, Any]:
        self.shell.start_cell(parent["metadata"]["cell"])
        return {}

    def finish_metadata(self, parent: object, metadata: object, reply_content: object) -> dict[str, Any]:
        return {"failures": [(index, asdict(failure)) for index, failure in self.shell.failures]}


class KernelApplication(IPKernelApp):
    kernel_class = Type(GradedKernel)

    @classmethod
    def prepare(cls) -> None:
        """Build the application and its shell, which need no socket or thread and so survive a fork."""
        sys.modules["debugpy"] = None  # type: ignore[assignment]  # or ipykernel loads a debugger that nobody uses
        import_module("ipykernel.debugger")
        config = Config()
        config.HistoryManager.enabled = False
        config.Kernel._execute_sleep = 0.0
        config.Completer.use_jedi = False
        # The shell wants a profile, and writes nothing there. An existing, inert folder serves.
        profile = ProfileDir()
        profile.unobserve_all()
        profile.location = sys.prefix
        application = cls.instance(config=config, profile_dir=profile, log_level="CRITICAL")
        ForgivingShell.instance(config=config, profile_dir=profile, ipython_dir=sys.prefix, compiler_class=CellCompiler)
        application.session  # noqa: B018 (built on first use)

    def open(self, setup: Setup, serve: Callable[[], None]) -> dict[str, str | int]:
        """Bind the sockets and start the kernel. Returns the address at which a client finds it."""
        asyncio.set_event_loop(asyncio.SelectorEventLoop())
        self.session.key, self.session.pid = setup.key, os.getpid()
        if os.name == "posix":
            self.transport, self.ip = "ipc", str(Path(setup.scratch) / "kernel")
        self.init_sockets()
        self.init_io()
        self.init_kernel()
        self.kernel.shell.kernel = self.kernel
        self.kernel.shell_handlers[SERVE] = lambda *_: serve()
        return {
            "transport": self.transport,
            "ip": self.ip,
            "shell_port": self.shell_port,
            "iopub_port": self.iopub_port,
        }

    def init_iopub(self, context: Any) -> None:
        # As in ipykernel, but without the TCP port on which it gathers the output of subprocesses.
        publisher = context.socket(zmq.XPUB)
        self.iopub_port = self._bind_socket(publisher, self.iopub_port)
        self.iopub_thread = IOPubThread(publisher, pipe=False, session=self.session)
        self.iopub_thread.start()
        self.iopub_socket = self.iopub_thread.background_socket

    def init_io(self) -> None:
        self.displayhook = ZMQDisplayHook(self.session, self.iopub_socket)
