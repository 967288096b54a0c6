"""Making ordinary notebook habits harmless: printing, prompts, debuggers, process pools and unseeded generators."""

import builtins
import getpass
import io
import multiprocessing
import pdb
import random
import sys
import threading
import warnings
from multiprocessing.context import BaseContext
from typing import Any

import numpy as np
import numpy.random.bit_generator

from slopegrade.execution.kernel import stand_ins
from slopegrade.execution.kernel.stand_ins import ignore


class Output(io.TextIOBase):
    """Standard output that keeps only its beginning, and cannot be closed."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.text = ""

    def write(self, text: str) -> int:
        if (room := self.limit - len(self.text)) > 0:
            self.text += text[:room]
        return len(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def reconfigure(self, **_: object) -> None:
        pass

    def install(self) -> None:
        sys.stdout = sys.stderr = self


def tolerate() -> None:
    pdb.set_trace = ignore
    stand_ins.install()
    _run_pools_in_threads()


def _run_pools_in_threads() -> None:
    """Process pools need semaphores in a folder that all users share, which the sandbox closes."""
    import concurrent.futures

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(self, *_: object, **options: Any) -> None:
            super().__init__(1, initializer=options.get("initializer"), initargs=options.get("initargs", ()))

    def pool(_: object = None, *arguments: Any, processes: object = None, **options: Any) -> object:
        from multiprocessing.pool import ThreadPool

        options.pop("maxtasksperchild", None)
        return ThreadPool(1, *arguments, **options)

    patches = [
        (concurrent.futures, "ProcessPoolExecutor", Executor),
        (multiprocessing, "Pool", pool),
        (BaseContext, "Pool", staticmethod(pool)),
        (BaseContext, "Lock", staticmethod(threading.Lock)),
    ]
    for owner, name, replacement in patches:
        setattr(owner, name, replacement)


def seed() -> None:
    """Seed every generator that code can reach without naming a seed, `default_rng()` among them."""
    random.seed(0)
    np.random.seed(0)
    numpy.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def tidy_figures(saving: bool) -> None:
    """Close the figures, as the inline backend would, and skip the slow drawing of those to come."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
        vars(pyplot).update(pause=ignore, waitforbuttonpress=ignore)
        pyplot.Figure.tight_layout = ignore
        if not saving:
            vars(pyplot)["savefig"] = pyplot.Figure.savefig = ignore


def settle_for_calls() -> None:
    """Undo the settings with which a notebook could fail a correct function."""
    warnings.resetwarnings()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    sys.settrace(None)
    vars(builtins)["input"] = vars(getpass)["getpass"] = _answer_nothing


def _answer_nothing(*_: object, **__: object) -> str:
    return ""
