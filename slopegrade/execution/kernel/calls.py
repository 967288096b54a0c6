"""Answering the checks' calls, after the notebook has run."""

import copy
import gc
import os
import pickle
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from slopegrade.execution.channel import Channel
from slopegrade.execution.kernel import habits, resources
from slopegrade.execution.kernel.failures import describe
from slopegrade.execution.kernel.shell import ForgivingShell, end_if_forked_from
from slopegrade.execution.protocol import BAD_REQUEST, NOT_CALLABLE, NOT_PLAIN, UNDEFINED, Failure, Setup, channel_over
from slopegrade.execution.requests import (
    NEXT_CHECK,
    Call,
    NotAFunctionError,
    Request,
    UndefinedError,
    notebook_function,
    notebook_variable,
)
from slopegrade.execution.wire import Encoder, NotPlainError, encode

# Answers are sent at least this often, so that the time limit falls on one call and not on a whole batch.
_FLUSH_SECONDS = 0.25
_FLUSH_ITEMS = 20_000


def serve(shell: ForgivingShell, setup: Setup, channel: Channel, connection: socket.socket | None) -> None:
    """Serve calls until the grader hangs up. Never returns."""
    try:
        shell.undo_damage()
        restored = shell.names.restore()
        habits.settle_for_calls()
        resources.make_room_for_checks()
        channel.send(encode([restored]))
        if connection is None or setup.is_stateless:
            _serve_in_place(shell, setup, channel)
        else:
            _serve_from_copies(shell, setup, connection)
    finally:
        os._exit(0)


def _serve_from_copies(shell: ForgivingShell, setup: Setup, connection: socket.socket) -> None:
    """Each check gets a forked copy of the kernel, so that whatever it breaks dies with it."""
    gc.freeze()
    while descriptors := socket.recv_fds(connection, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as check:
            pid = os.fork()
            if pid == 0:
                os.close(connection.detach())
                habits.seed()
                _answer_all(shell, setup, channel_over(check))
                return
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)


def _serve_in_place(shell: ForgivingShell, setup: Setup, channel: Channel) -> None:
    """Without a fork, the names and generators are put back between checks."""
    original = dict(shell.user_ns)
    while True:
        habits.seed()
        _answer_all(shell, setup, channel)
        for name in shell.user_ns.keys() - original.keys():
            del shell.user_ns[name]
        shell.user_ns.update(original)
        habits.settle_for_calls()


def _answer_all(shell: ForgivingShell, setup: Setup, channel: Channel) -> None:
    while (message := channel.receive()) != NEXT_CHECK:
        shell.undo_damage()
        _answer(shell, setup, channel, message)


def _answer(shell: ForgivingShell, setup: Setup, channel: Channel, message: bytes) -> None:
    """Send the answers in batches. An empty batch announces a failure: the call's index, and what happened."""
    batch, started, done = Encoder(setup.returned_bytes), time.monotonic(), 0
    process = os.getpid()
    try:
        function, calls = _unpickled(message)
        for arguments, keywords in calls:
            if len(calls) > 1:  # calls may share an array, and a function may change it
                arguments, keywords = copy.deepcopy((arguments, keywords))
            shell.output.text = ""
            habits.tidy_figures(saving=False)
            try:
                batch.add(function(*arguments, **keywords))
            finally:
                end_if_forked_from(process)
            is_due = time.monotonic() - started > _FLUSH_SECONDS or batch.items > _FLUSH_ITEMS
            if is_due or done + 1 == len(calls):
                channel.send(batch.message())
                batch, started = Encoder(setup.returned_bytes, batch.size), time.monotonic()
            done += 1
    except BaseException as error:
        shell.undo_damage()
        channel.send(encode([]))
        channel.send(encode([done, asdict(_failure(error, shell, setup))]))


def _unpickled(message: bytes) -> tuple[Callable[..., Any], list[Call]]:
    request: Request = pickle.loads(message)
    if request.calls is None:
        return notebook_variable, [((request.name,), {})]
    try:
        return notebook_function(request.name), pickle.loads(request.calls)
    except (UndefinedError, NotAFunctionError, MemoryError):
        raise
    except Exception as error:  # a check sent something from a module that the kernel cannot see
        raise pickle.UnpicklingError(BAD_REQUEST, str(error)) from None


def _failure(error: BaseException, shell: ForgivingShell, setup: Setup) -> Failure:
    if isinstance(error, UndefinedError):
        return Failure(UNDEFINED, "", missing=error.args[0])
    if isinstance(error, NotAFunctionError):
        return Failure(NOT_CALLABLE, error.args[1], missing=error.args[0])
    if isinstance(error, pickle.UnpicklingError) and error.args[:1] == (BAD_REQUEST,):
        return Failure(*error.args)
    if isinstance(error, NotPlainError):
        return Failure(NOT_PLAIN, str(error)[: setup.output_chars])
    return describe(error, shell.work, setup.output_chars, printed=shell.output.text)
