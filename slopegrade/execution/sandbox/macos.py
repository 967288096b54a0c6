"""macOS: a Seatbelt profile, applied through the call that `sandbox-exec` itself makes."""

import ctypes
import json
from collections.abc import Iterable
from pathlib import Path

from slopegrade.execution.protocol import Confinement
from slopegrade.execution.sandbox import paths


def prepare() -> None:
    paths.installation()


def profile(confinement: Confinement, scratch: Path) -> str:
    """Everything is denied but what is listed. Seatbelt compares resolved paths, which these are."""
    whole, listed = paths.readable(confinement.private)
    return f"""(version 1)
(deny default)
(allow process-fork process-exec file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.version" "kern.hostname" "kern.boottime" "kern.maxfilesperproc"))
(allow file-read* file-map-executable {_filters("subpath", whole)} {_filters("literal", [Path("/"), *listed])})
(allow file-read* file-write-data {_filters("literal", map(Path, paths.DEVICES))})
(allow file-read* file-write* {_filters("subpath", [scratch])})
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local unix-socket {_filters("subpath", [scratch])}))
"""


def _filters(kind: str, members: Iterable[Path]) -> str:
    return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in members)


def _enter_seatbelt(confinement: Confinement, scratch: Path) -> str:
    error = ctypes.c_char_p()
    status = ctypes.CDLL(None).sandbox_init(
        profile(confinement, scratch).encode(), ctypes.c_uint64(0), ctypes.byref(error)
    )
    return "Seatbelt" if status == 0 else ""


MECHANISMS = {"seatbelt": _enter_seatbelt}
