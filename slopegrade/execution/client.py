"""nbclient, connected to a kernel that is already running, and spared its fixed waits."""

import asyncio
from collections.abc import Callable
from typing import Any

import nbformat
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient

from slopegrade.execution.messaging import SILENT, DatelessSession
from slopegrade.execution.protocol import SERVE

_MAX_MESSAGE_BYTES = 8 * 2**20
_POLL_SECONDS = 0.02


class ConnectionLostError(Exception):
    """The kernel died, or sent what no kernel would."""


class _OutputlessClient(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: nbformat.NotebookNode, cell_index: int) -> None:
        if msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)


class CellRunner:
    def __init__(self, address: dict[str, Any], key: bytes, is_alive: Callable[[], bool]) -> None:
        self._is_alive = is_alive
        self._loop = asyncio.SelectorEventLoop()
        self._loop.set_exception_handler(lambda *_: None)
        self._context = zmq.asyncio.Context()
        self._context.setsockopt(zmq.MAXMSGSIZE, _MAX_MESSAGE_BYTES)
        self._context.setsockopt(zmq.RCVHWM, 8)
        self._context.setsockopt(zmq.RECONNECT_IVL, -1)  # the student could put something else at that address
        self._kernel = AsyncKernelClient(context=self._context, log=SILENT, session=DatelessSession(key=key), **address)
        self._kernel.allow_stdin = False
        self._reply: dict[str, Any] = {}
        self._client = _OutputlessClient(
            nbformat.NotebookNode(cells=[None]),
            log=SILENT,
            allow_errors=True,
            record_timing=False,
            on_cell_executed=lambda execute_reply, **_: self._reply.update(execute_reply),
        )
        self._client.kc = self._kernel

    def run(self, number: int, code: str) -> Any:
        """Run a cell, and return the metadata of the kernel's reply."""
        self._kernel.session.metadata = {"cell": number}
        self._reply.clear()
        cell = nbformat.NotebookNode(cell_type="code", source=code, metadata=nbformat.NotebookNode(), outputs=[])
        self._wait(self._client.async_execute_cell(cell, 0))
        return self._reply.get("metadata")

    def hand_over(self) -> None:
        """Tell the kernel that the notebook is over, and that calls follow."""

        async def send() -> None:
            self._kernel.shell_channel.send(self._kernel.session.msg(SERVE))

        self._wait(send())

    def close(self) -> None:
        if self._loop.is_closed():
            return
        if pending := asyncio.all_tasks(self._loop):
            for task in pending:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(pending))
        self._context.destroy(linger=0)
        self._loop.close()

    def _wait(self, work: Any) -> None:
        async def while_alive() -> None:
            task = asyncio.ensure_future(work)
            while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
                if not self._is_alive():
                    raise ConnectionLostError
            task.result()

        try:
            self._loop.run_until_complete(while_alive())
        except Exception as error:
            raise ConnectionLostError from error
