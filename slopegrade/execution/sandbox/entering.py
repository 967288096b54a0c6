"""Choosing this platform's mechanism."""

import sys
from pathlib import Path

from slopegrade.execution.protocol import Confinement

__all__ = ["enter", "prepare"]

if sys.platform == "linux":
    from slopegrade.execution.sandbox.linux import MECHANISMS, prepare
elif sys.platform == "darwin":
    from slopegrade.execution.sandbox.macos import MECHANISMS, prepare
else:
    MECHANISMS = {}

    def prepare() -> None:
        pass


def enter(confinement: Confinement, scratch: Path) -> str:
    """Confine this process for good, and name the mechanism, if any. Only the canary can tell that it works."""
    for name in confinement.mechanisms:
        if name in MECHANISMS and (description := MECHANISMS[name](confinement, scratch)):
            return description
    return ""
