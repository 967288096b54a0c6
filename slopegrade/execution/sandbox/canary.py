"""Trying what the sandbox must stop, before any student code runs."""

import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from slopegrade.execution.protocol import Confinement


def canary(confinement: Confinement, scratch: Path, parent: int) -> dict[str, bool]:
    """Each promise of the sandbox, and whether it holds in this process."""
    probes = [Path(path) for path in confinement.probes]
    installed = [Path(os.__file__), Path(np.__file__)]
    guards = {
        "cannot read private files": all(_refused(path.open, "rb") for path in probes),
        "cannot change private files": all(_refused(path.open, "r+b") for path in probes),
        "cannot change the Python installation": all(_refused(path.open, "r+b") for path in installed),
        "cannot use the network": all(_refused(_bind, kind) for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)),
        # On Windows, os.kill ends the process whatever the signal.
        "cannot signal the grader": sys.platform != "win32" and _refused(os.kill, parent, 0),
        "can read the Python installation": not any(_refused(path.open, "rb") for path in installed),
        "can write in its own folder": not _refused((scratch / "canary").open, "wb"),
    }
    if sys.platform == "linux":
        files = (Path(f"/proc/{parent}/{name}") for name in ("environ", "mem"))
        guards["cannot read other processes"] = all(_refused(path.open, "rb") for path in files)
    return guards


def _bind(kind: int) -> None:
    with socket.socket(socket.AF_INET, kind) as attempt:
        attempt.bind(("127.0.0.1", 0))


def _refused(action: Callable[..., object], *arguments: object) -> bool:
    try:
        opened = action(*arguments)
    except OSError:
        return True
    if hasattr(opened, "close"):
        opened.close()
    return False
